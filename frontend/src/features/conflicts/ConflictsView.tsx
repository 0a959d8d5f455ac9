import { CircleCheck, CirclePause } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { Group, Panel } from "react-resizable-panels";
import { useConflictList, useSituation } from "../../api/conflicts";
import { perform } from "../../api/plans";
import type { Stop } from "../../api/types";
import { abortLabel, continueLabel, isAboutPlan } from "../../commands/paused";
import { CommandButton } from "../../components/CommandButton";
import { FaultNotice } from "../../components/FaultNotice";
import { Progress } from "../../components/Progress";
import { named } from "../../locales/i18n";
import { useOperation } from "../../state/useOperation";
import { DismissButton, Placeholder } from "../../ui/Feedback";
import { FileLabel } from "../../ui/File";
import { List } from "../../ui/List";
import type { ListSelection } from "../../ui/listSelection";
import { only } from "../../ui/listSelection";
import { Divider, Pane } from "../../ui/Pane";
import { SidePanel } from "../../ui/SidePanel";
import { useListSelection } from "../../ui/useListSelection";
import { ConflictPane } from "./ConflictPane";
import styles from "./Conflicts.module.css";
import { ResolvedFiles } from "./ResolvedFiles";
import { sidesOf } from "./sides";
import { forgetUnwritten } from "./unwritten";

/** Conflicts with none of git's operations behind them end when the last is resolved. */
const withoutOperation = ["set_aside", "stash", "other"];

export function ConflictsView({ stop }: { stop: Stop }) {
  const { t } = useTranslation();
  const [chosen, setChosen] = useState<ListSelection>();
  const resume = useOperation((signal) => perform({ action: "continue" }, signal));
  const { conflicts, kind, step, steps, isPaused } = stop;
  const plan = useSituation().data?.plan;
  const sides = sidesOf(stop);
  const selection = useListSelection(conflicts, {
    keyOf: (file) => file,
    // Once a file is resolved, the next one follows.
    fallback: conflicts.find((file) => file >= (chosen?.current ?? "")) ?? conflicts[0],
    held: { value: chosen, onChange: setChosen },
  });
  const path = selection.current;
  const canContinue = !withoutOperation.includes(kind);
  const entries = useConflictList().data ?? [];
  const clashes = new Map(entries.map((entry) => [entry.path, entry.clash]));
  const nameOf = (file: string) => clashes.get(file) ?? file;
  const resolved = entries.filter((entry) => entry.resolved).map((entry) => entry.path);
  useEffect(() => forgetUnwritten(conflicts), [conflicts]);

  const header = (
    <h2>
      {t("conflicts.title")} <span className="muted">{conflicts.length || ""}</span>
    </h2>
  );
  return (
    <Group>
      <SidePanel id="conflicts">
        <Pane label={t("conflicts.title")} header={header} shaded>
          <div className={styles.summary}>
            <p>
              {named("stop", kind, {
                ours: stop.onto || sides.ours.name,
                theirs: sides.theirs.name,
                subject: stop.theirs.subject,
              })}
            </p>
            {steps > 0 && !isPaused && (
              <p className="muted small">{t("conflicts.step", { step, steps, subject: stop.theirs.subject })}</p>
            )}
          </div>
          <List
            label={t("conflicts.files")}
            count={conflicts.length}
            selection={selection}
            renderRow={(index) => <FileLabel file={{ path: nameOf(conflicts[index] ?? ""), kind: "conflicted" }} />}
          />
          {resolved.length > 0 && (
            <ResolvedFiles paths={resolved} nameOf={nameOf} onReopen={(file) => setChosen(only(file))} />
          )}
          <div className={`stack ${styles.actions}`}>
            {resume.fault && <FaultNotice fault={resume.fault} action={<DismissButton onClick={resume.reset} />} />}
            {resume.isRunning && <Progress label={t("approval.running")} onCancel={resume.cancel} />}
            {canContinue && (
              <CommandButton
                command="operation.continue"
                look="primary"
                disabled={resume.isRunning}
                onClick={resume.start}
              >
                {continueLabel(plan)}
              </CommandButton>
            )}
            <div className="row">
              {canContinue && kind !== "merge" && !isPaused && (
                <CommandButton command="operation.skip" disabled={resume.isRunning}>
                  {t("conflicts.skip")}
                </CommandButton>
              )}
              {(kind !== "other" || isAboutPlan(plan)) && (
                <CommandButton command="operation.abort" disabled={resume.isRunning}>
                  {abortLabel(plan)}
                </CommandButton>
              )}
            </div>
          </div>
        </Pane>
      </SidePanel>
      <Divider />
      <Panel id="conflict" minSize={400} className="stack">
        {path ? (
          <ConflictPane key={`${stop.theirs.commit} ${path}`} path={path} clash={clashes.get(path)} sides={sides} />
        ) : (
          <NoConflicts stop={stop} />
        )}
      </Panel>
    </Group>
  );
}

function NoConflicts({ stop }: { stop: Stop }) {
  const { t } = useTranslation();
  if (stop.isPaused) {
    return (
      <Placeholder icon={<CirclePause />} title={t("conflicts.pausedAfter", { subject: stop.ours.subject })}>
        <p>{t("conflicts.pausedText")}</p>
      </Placeholder>
    );
  }
  return (
    <Placeholder icon={<CircleCheck />} title={t("conflicts.done.title")}>
      <p>{t("conflicts.done.text")}</p>
    </Placeholder>
  );
}
