import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useCommit } from "../../api/history";
import { afterRun, propose, useIsReviewing } from "../../api/plans";
import type { Comparison, FileChange } from "../../api/types";
import { FilesAndDiff } from "../../components/ComparedFiles";
import { Dialog } from "../../components/Dialog";
import { FaultNotice } from "../../components/FaultNotice";
import { StoredDiff } from "../../components/StoredDiff";
import { checkedLines, checkOf, type Ticks, withFiles, withLines } from "../../state/checks";
import { endSplit, useSplitting } from "../../state/splitting";
import { useStoredDiff } from "../../state/storedDiff";
import { useTask } from "../../state/useTask";
import { Button } from "../../ui/Button";
import type { Picking } from "../../ui/diff/useCursor";
import { Checkbox, TextArea } from "../../ui/Form";
import styles from "./Split.module.css";

export function SplitDialog() {
  const { commit = "", message = "" } = useSplitting();
  const details = useCommit(commit).data;
  if (!details) return null;
  return (
    <Editor key={commit} id={commit} parent={details.commit.parents[0] ?? ""} files={details.files} message={message} />
  );
}

interface Props {
  id: string;
  parent: string;
  files: FileChange[];
  message: string;
}

function Editor({ id, parent, files, message }: Props) {
  const { t } = useTranslation();
  const all = files.map(({ path }) => path);
  const [ticks, setTicks] = useState<Ticks>({ unchecked: new Set(all), lines: new Map() });
  const [first, setFirst] = useState("");
  const [rest, setRest] = useState(message);
  const paths = all.filter((path) => checkOf(ticks, path));

  const review = useTask(async (signal) => {
    const request = { target: id, paths, lines: [...ticks.lines.values()], message: first };
    // A message that the user has not touched is not sent, so that it keeps its bytes.
    const plan = await propose({ action: "split", ...request, rest: rest === message ? undefined : rest }, signal);
    afterRun(plan, endSplit);
  });
  // The dialog stays under its preview, so that declining that loses no edit.
  if (useIsReviewing()) return null;

  function whyNotReady() {
    if (paths.length === 0) return t("why.nothingChecked");
    if (all.every((path) => checkOf(ticks, path) === true)) return t("why.allChecked");
    return (!first.trim() || !rest.trim()) && t("why.noSummary");
  }

  function toggle(items: Pick<Comparison, "file">[]) {
    const chosen = items.map(({ file }) => file.path);
    setTicks(withFiles(ticks, chosen, !chosen.every((path) => checkOf(ticks, path) === true)));
  }

  const footer = (
    <>
      <Button onClick={endSplit}>{t("common.cancel")}</Button>
      <Button look="primary" disabled={review.isRunning} whyDisabled={whyNotReady()} onClick={review.start}>
        {t("plan.preview")}
      </Button>
    </>
  );
  return (
    <Dialog
      title={t("surgery.splitTitle")}
      description={t("surgery.splitText")}
      width={1040}
      onClose={endSplit}
      hasEdits={paths.length > 0 || first !== "" || rest !== message}
      footer={footer}
    >
      <FilesAndDiff
        items={files.map((file) => ({ file, from: parent, to: id }))}
        onToggle={toggle}
        renderBox={(item) => (
          <Checkbox
            tabIndex={-1}
            aria-label={item.file.path}
            checked={checkOf(ticks, item.file.path)}
            onChange={() => toggle([item])}
          />
        )}
        renderDiff={(comparison) => <PickedDiff comparison={comparison} ticks={ticks} onChange={setTicks} />}
      />
      <div className={styles.messages}>
        <TextArea
          aria-label={t("surgery.first")}
          placeholder={t("surgery.first")}
          rows={4}
          value={first}
          onChange={setFirst}
        />
        <TextArea
          aria-label={t("surgery.second")}
          placeholder={t("surgery.second")}
          rows={4}
          value={rest}
          onChange={setRest}
        />
      </div>
      {review.fault && <FaultNotice fault={review.fault} />}
    </Dialog>
  );
}

interface PickedProps {
  comparison: Comparison;
  ticks: Ticks;
  onChange: (change: (ticks: Ticks) => Ticks) => void;
}

function PickedDiff({ comparison, ticks, onChange }: PickedProps) {
  const { path } = comparison.file;
  const stored = useStoredDiff(comparison, { isPicking: true });
  const diff = stored.query.data?.diff;
  const picking: Picking | undefined = diff?.versions
    ? {
        isChecked: checkedLines(ticks, path),
        setChecked: (lines, checked) => onChange((now) => withLines(now, path, diff, lines, checked)),
      }
    : undefined;
  return <StoredDiff stored={stored} picking={picking} />;
}
