import { useTranslation } from "react-i18next";
import type { Moment } from "../../api/types";
import { preview } from "../../commands/operate";
import { exactTime, secondsOf } from "../../locales/time";
import { Button } from "../../ui/Button";

interface Props {
  moment: Moment;
  worktree?: string;
}

export function useRestoreLabel({ time, operation, loss }: Moment) {
  const { t } = useTranslation();
  return t(operation || loss ? "timeline.restoreBefore" : "timeline.restore", { time: exactTime(secondsOf(time)) });
}

export function RestoreButton({ moment, worktree }: Props) {
  const label = useRestoreLabel(moment);
  return <Button onClick={() => preview({ action: "restore", target: moment.id }, worktree)}>{label}</Button>;
}

/** It is nothing for a point that has no operation. */
export function UndoButton({ moment, worktree }: Props) {
  const { t } = useTranslation();
  if (!moment.operation) return null;
  return (
    <Button onClick={() => preview({ action: "undo", target: moment.id }, worktree)}>
      {t(moment.operation.category === "undo" ? "timeline.redo" : "timeline.undo")}
    </Button>
  );
}
