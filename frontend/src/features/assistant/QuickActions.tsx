import { useQuickActions } from "../../commands/assistant";
import { Button } from "../../ui/Button";
import styles from "./Assistant.module.css";

/** Only those that apply now are shown. */
export function QuickActions() {
  return (
    <div className={styles.actions}>
      {useQuickActions()
        .filter((action) => !action.disabled)
        .map(({ label, run }) => (
          <Button key={label} onClick={run}>
            {label}
          </Button>
        ))}
    </div>
  );
}
