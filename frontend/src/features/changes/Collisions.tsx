import { useTranslation } from "react-i18next";
import type { Change } from "../../api/types";
import { Notice } from "../../ui/Feedback";
import styles from "./CommitForm.module.css";

/** Names the tracked paths that are one file on this disk. Each row of such a path says so too. */
export function Collisions({ changes }: { changes: Change[] }) {
  const { t } = useTranslation();
  const [first, ...others] = changes.filter((change) => change.collidesWith);
  if (!first) return null;
  return (
    <div className={styles.form}>
      <Notice tone="warning">
        {t("changes.collision", { path: first.path, other: first.collidesWith })}{" "}
        {others.length > 0 && t("changes.moreCollisions", { count: others.length })}
      </Notice>
    </div>
  );
}
