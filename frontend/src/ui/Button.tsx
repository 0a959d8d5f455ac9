import type { ComponentProps, ReactNode } from "react";
import styles from "./Button.module.css";
import type { WhyDisabled } from "./command";

interface Props extends ComponentProps<"button"> {
  look?: "primary" | "plain" | "quiet";
  /** Disables it, and becomes its tooltip and its description. */
  whyDisabled?: WhyDisabled;
}

export function Button({ look = "plain", className = "", whyDisabled, ...props }: Props) {
  const disabled = whyDisabled ? { disabled: true, title: whyDisabled, "aria-description": whyDisabled } : {};
  return <button type="button" className={`${styles.button} ${styles[look]} ${className}`} {...props} {...disabled} />;
}

interface IconProps extends Omit<Props, "look"> {
  label: string;
  children: ReactNode;
}

export function IconButton({ label, ...props }: IconProps) {
  return <Button look="quiet" className={styles.icon} aria-label={label} title={label} {...props} />;
}
