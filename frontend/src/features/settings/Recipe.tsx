import { useTranslation } from "react-i18next";
import { CopyButton } from "../../ui/CopyButton";
import { Output } from "../../ui/Feedback";
import styles from "./Settings.module.css";

/** Text for another program's configuration file. */
export function Recipe({ file, text }: { file: string; text: string }) {
  const { t } = useTranslation();
  return (
    <>
      <Output text={text} />
      <div className="row">
        <p className={`muted small selectable ${styles.where}`}>{t("agents.addTo", { file })}</p>
        <CopyButton text={text} />
      </div>
    </>
  );
}
