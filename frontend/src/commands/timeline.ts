import { t } from "i18next";
import { deletePoints, purgePath, savePoint } from "../api/timeline";
import type { Moment } from "../api/types";
import { askFor } from "../state/form";
import { show } from "../state/layout";
import type { Command } from "../ui/command";

export const askToSavePoint = () =>
  askFor({
    title: t("timeline.saveTitle"),
    description: t("timeline.saveText"),
    questions: [{ label: t("timeline.label"), optional: true }],
    button: t("settings.save"),
    submit: async ([label = ""], _, signal) => show({ point: await savePoint(label.trim(), signal) }),
  });

function askToDelete(moments: Moment[]) {
  const ids = moments.map(({ id }) => id);
  askFor({
    title: t("timeline.deleteTitle"),
    description: t("timeline.deleteText"),
    questions: [],
    button: t("timeline.deleteButton"),
    submit: (_answers, _, signal) => deletePoints(ids, signal),
  });
}

export const deletePointsCommand = (moments: Moment[]): Command => ({
  id: "timeline.delete",
  label: t("timeline.delete", { count: Math.max(1, moments.length) }),
  whyDisabled: moments.length === 0 && t("why.noPointSelected"),
  dangerous: true,
  run: () => askToDelete(moments),
});

const askToPurge = (initial = "") =>
  askFor({
    title: t("timeline.purgeTitle"),
    description: t("timeline.purgeText"),
    questions: [{ label: t("timeline.purgePath"), hint: t("timeline.purgeHint"), initial }],
    button: t("timeline.purgeButton"),
    submit: ([path = ""], _, signal) => purgePath(path, signal),
  });

/** A selected path is offered as the one to purge. */
export const purgeCommand = (paths: string[] = []): Command => ({
  id: "timeline.purge",
  label: t("timeline.purge"),
  whyDisabled: paths.length > 1 && t("why.severalFiles"),
  dangerous: true,
  run: () => askToPurge(paths[0]),
});
