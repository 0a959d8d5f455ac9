import { useTranslation } from "react-i18next";
import { useTransfer } from "../api/sync";
import { named } from "../locales/i18n";
import { Button } from "../ui/Button";
import { Spinner } from "../ui/Feedback";
import styles from "./Progress.module.css";

/** Work under way. It shows only if the work is slow, so quick work does not flicker. */
export function Progress({ label, onCancel }: { label: string; onCancel?: () => void }) {
  const { t } = useTranslation();
  // Only work that can be cancelled can be a transfer.
  const transfer = useTransfer(({ progress }) => onCancel && progress);
  return (
    <div className={`row muted ${styles.progress}`} role="status" data-progress>
      <Spinner />
      <span className="clip">{transfer ? `${named("phase", transfer.phase)} ${transfer.percent}%` : label}</span>
      {onCancel && (
        <Button look="quiet" onClick={onCancel}>
          {t("common.cancel")}
        </Button>
      )}
    </div>
  );
}
