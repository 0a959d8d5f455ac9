import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import { copyText } from "../../api/desktop";
import { propose } from "../../api/plans";
import { attempt } from "../../ui/activity";
import type { MenuItem } from "../../ui/Menu";

export function useCommitMenu(commit: string | undefined): MenuItem[][] {
  const { t } = useTranslation();
  const branch = useStatus().data?.branch || "HEAD";
  if (!commit) return [];
  const reset = (mode: "soft" | "mixed" | "hard"): MenuItem => ({
    label: t(`history.reset.${mode}`, { branch }),
    hint: t(`history.reset.${mode}Hint`),
    dangerous: mode === "hard" || undefined,
    run: () =>
      attempt(t("common.previewing"), (signal) => propose({ action: `reset_${mode}`, target: commit }, signal)),
  });
  return [
    [reset("soft"), reset("mixed"), reset("hard")],
    [{ label: t("history.copyId"), run: () => copyText(commit) }],
  ];
}
