import { type ComponentProps, type KeyboardEvent, type ReactNode, useId } from "react";
import styles from "./Form.module.css";

interface CheckboxProps extends Omit<ComponentProps<"input">, "checked" | "onChange"> {
  /** For one that leaves when it is ticked, so that the next slides under the pointer. */
  ignoresSecondClick?: boolean;
  checked: boolean | "mixed";
  onChange: (checked: boolean) => void;
}

export function Checkbox({ checked, onChange, ignoresSecondClick, ...props }: CheckboxProps) {
  const isSecondClick = (event: Event) => event instanceof MouseEvent && event.detail > 1;
  return (
    <input
      type="checkbox"
      className={styles.checkbox}
      checked={checked === true}
      ref={(box) => {
        if (box) box.indeterminate = checked === "mixed";
      }}
      onChange={(event) => {
        if (!ignoresSecondClick || !isSecondClick(event.nativeEvent)) onChange(event.target.checked);
      }}
      {...props}
    />
  );
}

export function Choice({ children, ...props }: CheckboxProps) {
  const id = useId();
  return (
    <label className="row" htmlFor={id}>
      <Checkbox id={id} {...props} />
      <span>{children}</span>
    </label>
  );
}

type Editable<Element extends "input" | "textarea"> = Omit<ComponentProps<Element>, "onChange"> & {
  onChange: (text: string) => void;
};

export function Input({ onChange, ...props }: Editable<"input">) {
  return (
    <input
      className={styles.text}
      spellCheck={false}
      autoCapitalize="off"
      autoCorrect="off"
      onChange={(event) => onChange(event.target.value)}
      {...props}
    />
  );
}

export function TextArea({ onChange, ...props }: Editable<"textarea">) {
  return <textarea className={styles.text} onChange={(event) => onChange(event.target.value)} {...props} />;
}

interface FieldProps extends Editable<"input"> {
  label: string;
  hint?: ReactNode;
  action?: ReactNode;
}

export function Field({ label, hint, action, ...props }: FieldProps) {
  const id = useId();
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      <div className="row">
        <Input id={id} aria-describedby={`${id}-hint`} {...props} />
        {action}
      </div>
      <p id={`${id}-hint`} className="muted small">
        {hint}
      </p>
    </div>
  );
}

interface OptionsProps {
  label: string;
  /** Each value's text. */
  options: Record<string, string>;
  value: string;
  onChange: (value: string) => void;
}

export function Options({ label, options, value, onChange }: OptionsProps) {
  const group = useId();
  return (
    <fieldset className={styles.options}>
      <legend>{label}</legend>
      {Object.entries(options).map(([option, text]) => (
        <label key={option} className="row">
          <input type="radio" name={group} checked={option === value} onChange={() => onChange(option)} />
          <span className="clip">{text}</span>
        </label>
      ))}
    </fieldset>
  );
}

export function Checks({ label, names, value, onChange }: Omit<OptionsProps, "options"> & { names: string[] }) {
  const ticked = value.split("\0");

  function toggle(name: string, on: boolean) {
    const next = names.filter((other) => (other === name ? on : ticked.includes(other)));
    onChange(next.map((other) => `${other}\0`).join(""));
  }

  return (
    <fieldset className={styles.options} hidden={names.length === 0}>
      <legend>{label}</legend>
      {names.map((name) => (
        <Choice key={name} checked={ticked.includes(name)} onChange={(on) => toggle(name, on)}>
          {name}
        </Choice>
      ))}
    </fieldset>
  );
}

/** False for the Enter that confirms an input method's candidate, which WebKit marks only by its key code. */
export const isEnter = (event: KeyboardEvent) =>
  event.key === "Enter" && !event.nativeEvent.isComposing && event.keyCode !== 229;
