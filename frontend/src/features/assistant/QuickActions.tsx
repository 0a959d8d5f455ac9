import { isQuickAction } from "../../commands/assistant";
import { commandsOf } from "../../commands/table";
import { useCommandTable } from "../../commands/useCommand";

import { Button } from "../../ui/Button";
import styles from "./Assistant.module.css";

/** Only those that apply now are shown. */
export function QuickActions() {
  const commands = commandsOf(useCommandTable());
  const offered = commands.filter(({ id, whyDisabled }) => isQuickAction(id) && !whyDisabled);
  return (
    <div className={styles.actions}>
      {offered.map(({ id, label, run }) => (
        <Button key={id} onClick={run}>
          {label}
        </Button>
      ))}
    </div>
  );
}
