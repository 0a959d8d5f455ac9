import type { ComponentProps, ReactNode } from "react";
import styles from "./Button.module.css";

interface Props extends ComponentProps<"button"> {
  look?: "primary" | "plain" | "quiet";
}

export function Button({ look = "plain", className = "", ...props }: Props) {
  return <button type="button" className={`${styles.button} ${styles[look]} ${className}`} {...props} />;
}

interface IconProps extends ComponentProps<"button"> {
  label: string;
  children: ReactNode;
}

export function IconButton({ label, ...props }: IconProps) {
  return <Button look="quiet" className={styles.icon} aria-label={label} title={label} {...props} />;
}
