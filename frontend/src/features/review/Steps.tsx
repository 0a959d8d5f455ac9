import { Bot, GitCommitHorizontal } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { useTranslation } from "react-i18next";
import { usePoints } from "../../api/timeline";
import type { Review, Standing } from "../../api/types";
import { agentName } from "../../locales/i18n";
import { shortAge } from "../../locales/time";
import { type Angle, lookAt, useReviewing } from "../../state/reviewing";
import { List } from "../../ui/List";
import { only } from "../../ui/listSelection";
import { useListSelection } from "../../ui/useListSelection";
import { useNow } from "../../ui/useNow";
import styles from "./Review.module.css";
import { turnsOf } from "./turns";

interface Step {
  key: string;
  title: string;
  facts: string;
  time: number;
  angle: Angle;
}

const height = 42;
const mostShown = 4;

/** The agent's turns and the commits. Choosing one shows only its change. */
export function Steps({ review, standing }: { review: Review; standing?: Standing }) {
  const { t } = useTranslation();
  const moments = usePoints().data?.moments;
  const turns = useMemo(() => turnsOf(moments ?? [], review, standing?.id), [moments, review, standing?.id]).map(
    ({ agent, prompt, time, points, files }) => ({
      // A turn that is under way gains points, but keeps its first.
      key: points.at(-1) ?? "",
      title: prompt ? `“${prompt}”` : t("review.turnOf", { name: agentName(agent) }),
      facts: t("count.files", { count: files.size }),
      time,
      angle: { points },
    }),
  );
  const commits = review.commits.map(({ id, subject, author, time }) => ({
    key: id,
    title: subject,
    facts: author,
    time,
    angle: { commit: id },
  }));
  return (
    <>
      <StepList title={t("review.turns")} steps={turns} icon={<Bot className={styles.agent} />} />
      <StepList title={t("history.commits")} steps={commits} icon={<GitCommitHorizontal className="muted" />} />
    </>
  );
}

function StepList({ title, steps, icon }: { title: string; steps: Step[]; icon: ReactNode }) {
  const now = useNow();
  const current = useReviewing(({ angle }) => angle?.commit ?? angle?.points?.at(-1));
  const selection = useListSelection(steps, {
    keyOf: ({ key }) => key,
    single: true,
    held: {
      value: current ? only(current) : undefined,
      onChange: (chosen) => lookAt(steps.find(({ key }) => key === chosen.current)?.angle),
    },
  });
  if (steps.length === 0) return null;

  function renderRow(index: number) {
    const step = steps[index];
    return (
      step && (
        <>
          {icon}
          <span className={`fill ${styles.lines}`} title={step.title}>
            <bdi className="clip">{step.title}</bdi>
            <span className="clip muted small">{`${step.facts} · ${shortAge(step.time, now)}`}</span>
          </span>
        </>
      )
    );
  }

  return (
    <div className={styles.steps} style={{ flexBasis: 32 + height * Math.min(steps.length, mostShown) }}>
      <h3>{title}</h3>
      <List label={title} count={steps.length} height={height} selection={selection} renderRow={renderRow} />
    </div>
  );
}
