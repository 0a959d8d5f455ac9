import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useBlame } from "../../api/files";
import type { Comparison, DiffLine, FileVersion } from "../../api/types";
import { StoredDiff } from "../../components/StoredDiff";
import { agentName } from "../../locales/i18n";
import { fullDate, shortAge } from "../../locales/time";
import { useLayout } from "../../state/layout";
import { revealCommit } from "../../state/selection";
import { useStoredDiff } from "../../state/storedDiff";
import { Button } from "../../ui/Button";
import { PathTitle } from "../../ui/File";
import { Pane } from "../../ui/Pane";
import { useNow } from "../../ui/useNow";
import styles from "./Files.module.css";

interface Place {
  commit: string;
  path: string;
}

/** A file at one commit with its blame, or what a commit changed in it. */
export function VersionPane({ at, version }: { at: Place; version?: FileVersion }) {
  const { t } = useTranslation();
  const [wantsChange, setWantsChange] = useState(false);
  const showsChange = version && (wantsChange || version.change.kind === "deleted");
  const header = (
    <>
      <PathTitle path={at.path} />
      {[false, true].map((change) => (
        <Button
          key={String(change)}
          look="quiet"
          aria-pressed={change === Boolean(showsChange)}
          onClick={() => setWantsChange(change)}
        >
          {t(change ? "files.change" : "files.blame")}
        </Button>
      ))}
    </>
  );
  return (
    <Pane label={t("files.content")} header={header}>
      {showsChange ? (
        <Change
          key={version.commit.id}
          file={version.change}
          from={version.commit.parents[0] ?? ""}
          to={version.commit.id}
        />
      ) : (
        <Blamed key={at.commit} {...at} />
      )}
    </Pane>
  );
}

const Change = (comparison: Comparison) => (
  <StoredDiff stored={useStoredDiff(comparison)} finding={useLayout().finding} />
);

function Blamed({ commit, path }: Place) {
  const now = useNow();
  const blame = useBlame(commit, path).data;
  const stored = useStoredDiff({ file: { path, kind: "added" }, from: "", to: commit });
  function margin({ new: number = 0 }: DiffLine) {
    const index = blame?.lines[number - 1] ?? -1;
    const turn = blame?.prompts.lines[number - 1] ?? -1;
    const goesOn = index === blame?.lines[number - 2] && turn === blame?.prompts.lines[number - 2];
    const by = goesOn ? undefined : blame?.commits[index];
    const agent = blame?.prompts.agents[turn];
    const prompt = agent && `${agentName(agent.name)}: “${agent.prompt}”`;
    if (!by) return <div className={styles.blame} />;
    return (
      <button
        type="button"
        className={styles.blame}
        title={[`${by.id.slice(0, 7)} ${by.subject}`, `${by.author}, ${fullDate(by.time)}`, prompt].join("\n").trim()}
        onClick={() => revealCommit(by.id, blame?.paths[index])}
      >
        <span className="clip">{agent ? agentName(agent.name) : by.author}</span>
        <span className="fill">{agent ? `“${agent.prompt}”` : by.subject}</span>
        {shortAge(by.time, now)}
      </button>
    );
  }
  return <StoredDiff stored={stored} margin={margin} finding={useLayout().finding} />;
}
