import { ShieldCheck } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Preview } from "../../api/types";
import styles from "./Approval.module.css";

const canBeUndone = ({ irreversible, remoteEffects }: Preview) =>
  !irreversible && remoteEffects.every((effect) => effect.reversible);

/** Says nothing unless Undo can take back all that these do. */
export function UndoPromise({ previews }: { previews: Preview[] }) {
  const { t } = useTranslation();
  if (!previews.every(canBeUndone)) return null;
  return (
    <>
      <ShieldCheck className={styles.shield} />
      {t(previews.length > 1 ? "batch.promise" : "approval.promise")}
    </>
  );
}
