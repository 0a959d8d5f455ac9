import { t } from "i18next";
import { deletePoints, purgePath, savePoint } from "../api/timeline";
import type { Moment } from "../api/types";
import { askFor } from "../state/form";
import { show } from "../state/layout";
import type { MenuItem } from "../ui/Menu";

export const askToSavePoint = () =>
  askFor({
    title: t("timeline.saveTitle"),
    description: t("timeline.saveText"),
    questions: [{ label: t("timeline.label"), optional: true }],
    button: t("settings.save"),
    submit: async ([label = ""], _, signal) => show({ point: await savePoint(label.trim(), signal) }),
  });

export const deleteItem = (moments: Moment[]): MenuItem => ({
  label: t("timeline.delete", { count: moments.length }),
  dangerous: true,
  disabled: moments.length === 0,
  run: () =>
    askFor({
      title: t("timeline.deleteTitle"),
      description: t("timeline.deleteText"),
      questions: [],
      button: t("timeline.deleteButton"),
      submit: (_answers, _, signal) =>
        deletePoints(
          moments.map(({ id }) => id),
          signal,
        ),
    }),
});

export const purgeItem = (initial = ""): MenuItem => ({
  label: t("timeline.purge"),
  dangerous: true,
  run: () =>
    askFor({
      title: t("timeline.purgeTitle"),
      description: t("timeline.purgeText"),
      questions: [{ label: t("timeline.purgePath"), hint: t("timeline.purgeHint"), initial }],
      button: t("timeline.purgeButton"),
      submit: ([path = ""], _, signal) => purgePath(path, signal),
    }),
});
