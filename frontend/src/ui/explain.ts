import { t } from "i18next";
import { askAssistant } from "../api/chat";
import type { MenuItem } from "./Menu";

export const explainCommit = (commit: string): MenuItem => ({
  label: t("assistant.actions.explain_commit"),
  run: () => askAssistant({ kind: "explain_commit", commit }),
});

/** Without a commit, the change is uncommitted. */
export const explainDiff = ({ commit, path }: { commit?: string; path?: string }): MenuItem => ({
  label: t("assistant.actions.explain_diff"),
  disabled: !path,
  run: () => askAssistant({ kind: "explain_diff", commit, path }),
});
