import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Group, Panel } from "react-resizable-panels";
import { perform } from "../../api/plans";
import type { Stop } from "../../api/types";
import { named } from "../../locales/i18n";
import { Button } from "../../ui/Button";
import { FaultNotice, Placeholder, Progress } from "../../ui/Feedback";
import { FileLabel } from "../../ui/File";
import { List } from "../../ui/List";
import { preview } from "../../ui/operate";
import { Divider, keepsItsSize, Pane } from "../../ui/Pane";
import { useTask } from "../../ui/useTask";
import { ConflictPane } from "./ConflictPane";
import styles from "./Conflicts.module.css";
import { sidesOf } from "./sides";

/** Conflicts with none of git's operations behind them end when the last is resolved. */
const withoutOperation = ["set_aside", "stash", "other"];

export function ConflictsView({ stop }: { stop: Stop }) {
  const { t } = useTranslation();
  const [chosen, setChosen] = useState("");
  const resume = useTask((signal) => perform({ action: "continue" }, signal));
  const { conflicts, kind, step, steps } = stop;
  const sides = sidesOf(stop);
  const path = conflicts.find((other) => other >= chosen) ?? conflicts[0];
  const canContinue = !withoutOperation.includes(kind);

  const header = (
    <h2>
      {t("conflicts.title")} <span className="muted">{conflicts.length || ""}</span>
    </h2>
  );
  return (
    <Group>
      <Panel id="conflicts" defaultSize={256} minSize={200} {...keepsItsSize}>
        <Pane label={t("conflicts.title")} header={header} shaded>
          <div className={styles.summary}>
            <p>
              {named("stop", kind, { ours: sides.ours.name, theirs: sides.theirs.name, subject: stop.theirs.subject })}
            </p>
            {steps > 0 && (
              <p className="muted small">{t("conflicts.step", { step, steps, subject: stop.theirs.subject })}</p>
            )}
          </div>
          <List
            label={t("conflicts.files")}
            count={conflicts.length}
            selected={path ? conflicts.indexOf(path) : -1}
            onSelect={(index) => setChosen(conflicts[index] ?? "")}
            renderRow={(index) => <FileLabel file={{ path: conflicts[index] ?? "", kind: "conflicted" }} />}
          />
          <div className={`stack ${styles.actions}`}>
            {resume.fault && <FaultNotice fault={resume.fault} />}
            {resume.isRunning && <Progress label={t("approval.running")} onCancel={resume.cancel} />}
            {canContinue && (
              <Button look="primary" disabled={conflicts.length > 0 || resume.isRunning} onClick={resume.start}>
                {t("common.continue")}
              </Button>
            )}
            <div className="row">
              {canContinue && kind !== "merge" && (
                <Button disabled={resume.isRunning} onClick={() => preview({ action: "skip" })}>
                  {t("conflicts.skip")}
                </Button>
              )}
              {kind !== "other" && (
                <Button disabled={resume.isRunning} onClick={() => preview({ action: "abort" })}>
                  {t("conflicts.abort")}
                </Button>
              )}
            </div>
          </div>
        </Pane>
      </Panel>
      <Divider />
      <Panel id="conflict" minSize={400} className="stack">
        {path ? (
          <ConflictPane key={`${stop.theirs.commit} ${path}`} path={path} sides={sides} />
        ) : (
          <Placeholder icon={<CircleCheck />} title={t("conflicts.done.title")}>
            <p>{t("conflicts.done.text")}</p>
          </Placeholder>
        )}
      </Panel>
    </Group>
  );
}
