import { t } from "i18next";
import {
  Archive,
  ArrowUp,
  Check,
  GitBranch,
  GitCommitHorizontal,
  GitMerge,
  History,
  Pin,
  Plus,
  RotateCcw,
  ShieldCheck,
  Tag,
  Trash2,
  TriangleAlert,
  Undo2,
} from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useSettings } from "../../api/settings";
import { savePoint, usePoints } from "../../api/timeline";
import type { Moment } from "../../api/types";
import { named, say } from "../../locales/i18n";
import { byteSize, clockTime, dayName, fullDate, secondsOf } from "../../locales/time";
import { Button } from "../../ui/Button";
import { Placeholder, Unloaded } from "../../ui/Feedback";
import { askFor } from "../../ui/FormDialog";
import { List } from "../../ui/List";
import { Pane } from "../../ui/Pane";
import { useNow } from "../../ui/useNow";
import styles from "./Timeline.module.css";

const icons: [RegExp, typeof Pin][] = [
  [/^undo|^abort/, Undo2],
  [/^restore|^reset|^uncommit/, RotateCcw],
  [/^discard|delete$|drop$|remove$/, Trash2],
  [/^stash|^bring_back/, Archive],
  [/^push|^tag_push|^sync_local/, ArrowUp],
  [/^tag/, Tag],
  [/^branch|^checkout|^worktree/, GitBranch],
  [/^resolve/, Check],
  [/^commit|^amend|^revert|^cherry_pick/, GitCommitHorizontal],
  [/./, GitMerge],
];

const pointHeight = 52;

export const askToSavePoint = (onSaved?: (id: string) => void) =>
  askFor({
    title: t("timeline.saveTitle"),
    description: t("timeline.saveText"),
    questions: [{ label: t("timeline.label"), optional: true }],
    button: t("settings.save"),
    submit: ([label = ""], _, signal) => savePoint(label.trim(), signal).then(onSaved),
  });

export function PointsPane({ selected, onSelect }: { selected?: Moment; onSelect: (id: string) => void }) {
  const { t } = useTranslation();
  const now = useNow();
  const query = usePoints();
  const days = useSettings().data?.settings.recovery.days;
  const [first, setFirst] = useState(0);
  const moments = query.data?.moments ?? [];
  const topDay = dayName(secondsOf((moments[first] ?? moments[0])?.time ?? ""), now);

  const header = (
    <>
      <h2 className="fill">{t("timeline.title")}</h2>
      <Button look="quiet" onClick={() => askToSavePoint(onSelect)}>
        <Plus />
        {t("timeline.save")}
      </Button>
    </>
  );
  return (
    <Pane label={t("timeline.title")} header={header} shaded data-focus="timeline">
      {!query.data ? (
        <Unloaded query={query} />
      ) : moments.length === 0 ? (
        <Placeholder icon={<History />} title={t("timeline.none.title")}>
          <p>{t("timeline.none.text")}</p>
        </Placeholder>
      ) : (
        <>
          <h3 className={styles.day}>{topDay}</h3>
          <List
            label={t("timeline.points")}
            count={moments.length}
            height={pointHeight}
            selected={selected ? moments.indexOf(selected) : -1}
            onSelect={(index) => onSelect(moments[index]?.id ?? "")}
            onRange={setFirst}
            renderRow={(index) => moments[index] && <Point moment={moments[index]} topDay={topDay} now={now} />}
          />
          <p className={`muted small ${styles.footer}`}>
            {t("timeline.summary", { count: moments.length, size: byteSize(query.data.bytes), days })}
          </p>
        </>
      )}
    </Pane>
  );
}

function Point({ moment, topDay, now }: { moment: Moment; topDay: string; now: number }) {
  const { t } = useTranslation();
  const { operation, problem, pinned } = moment;
  const time = secondsOf(moment.time);
  const isAlarming = Boolean(problem) || operation?.outcome === "interrupted";
  const ofAction = icons.find(([pattern]) => pattern.test(operation?.action ?? ""))?.[1] ?? ShieldCheck;
  const Icon = isAlarming ? TriangleAlert : pinned ? Pin : ofAction;
  const facts = [
    moment.branch,
    operation ? named("author", operation.origin, { client: operation.client ?? "" }) : t("timeline.saved"),
    operation && operation.outcome !== "completed" && !operation.isStep && named("outcome", operation.outcome),
    pinned && t("timeline.pinned"),
  ];
  const day = dayName(time, now);
  return (
    <div className={styles.point} data-alarming={isAlarming}>
      <Icon />
      <span className="clip">
        {problem ? t("timeline.damaged") : operation ? say(operation.title) : moment.label || t("timeline.unlabelled")}
      </span>
      <time className="muted small" title={fullDate(time)}>
        {day !== topDay && `${day} `}
        {clockTime(time)}
      </time>
      <span className="clip muted small">{facts.filter(Boolean).join(" · ")}</span>
    </div>
  );
}
