import { t } from "i18next";
import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../api/changes";
import { copyText } from "../api/desktop";
import { readCommit } from "../api/history";
import { propose } from "../api/plans";
import type { NamedRef } from "../api/refs";
import { useSync } from "../api/sync";
import type { HistoryRow } from "../api/types";
import { attempt } from "../state/activity";
import { useChosen } from "../state/checks";
import { askFor } from "../state/form";
import { startRebase } from "../state/rebasing";
import { browse } from "../state/selection";
import type { MenuItem } from "../ui/Menu";
import { explainCommit } from "./assistant";
import { preview } from "./operate";
import { compareWithHead, joinItems, newBranch, newTag, refMenu } from "./refs";

/** A merge has a change against each of its parents, so the user must say which is meant. */
const pick = (action: "revert" | "cherry_pick", target: string) =>
  attempt(t("common.previewing"), async (signal) => {
    const { parents } = await readCommit(target, signal);
    if (parents.length < 2) return propose({ action, target }, signal);
    const commits = await Promise.all(parents.map((parent) => readCommit(parent, signal)));
    const options = commits.map(({ id, subject }, i) => [i + 1, `${i + 1}. ${subject} (${id.slice(0, 7)})`]);
    askFor({
      title: t("history.mainline.title"),
      description: t(`history.mainline.${action}`),
      questions: [{ label: t("history.mainline.label"), initial: "1", options: Object.fromEntries(options) }],
      button: t("plan.preview"),
      submit: ([mainline], _, submitted) => propose({ action, target, mainline: Number(mainline) }, submitted),
    });
  });

const shownRefs = 5;

type Subject = Pick<HistoryRow, "id" | "isHead" | "labels">;

export function useCommitMenu(row: Subject | undefined): MenuItem[][] {
  const branch = useStatus().data?.branch || "HEAD";
  const remotes = useSync().data?.sync.remotes;
  const chosen = useChosen();
  const { language } = useTranslation().i18n;
  return useMemo(
    () => (row ? menuOf(row, branch, remotes ?? [], chosen) : []),
    [row, branch, remotes, chosen, language],
  );
}

function menuOf(row: Subject, branch: string, remotes: string[], chosen: ReturnType<typeof useChosen>): MenuItem[][] {
  const target = row.id;
  const start = { target, name: target.slice(0, 7) };
  const reset = (mode: "soft" | "mixed" | "hard"): MenuItem => ({
    label: t(`history.reset.${mode}`, { branch }),
    hint: t(`history.reset.${mode}Hint`),
    dangerous: mode === "hard",
    run: () => preview({ action: `reset_${mode}`, target }),
  });
  const revert = { label: t("history.revert"), run: () => pick("revert", target) };
  return [
    row.labels.slice(0, shownRefs).map((ref) => ({ label: ref.name, menu: refMenu(ref as NamedRef, branch, remotes) })),
    row.isHead
      ? [{ label: t("history.uncommit"), run: () => preview({ action: "uncommit" }) }, revert]
      : [
          { label: t("history.cherryPick", { branch }), run: () => pick("cherry_pick", target) },
          revert,
          ...joinItems(start, branch),
          { label: t("history.checkout"), run: () => preview({ action: "checkout", target }) },
        ],
    [
      { label: `${t("branches.new")}…`, run: () => newBranch(start) },
      { label: `${t("branches.newTag")}…`, run: () => newTag(start) },
    ],
    [
      { label: t("rebase.fromHere"), keys: "Mod+Shift+R", run: () => startRebase(target) },
      {
        label: t("history.amendInto"),
        disabled: chosen.changes.length === 0,
        run: () => preview({ action: "amend_into", target, ...chosen.content }),
      },
    ],
    [
      { label: t("history.compare.with", { branch }), disabled: row.isHead, run: () => compareWithHead(target) },
      { label: t("files.browse"), run: () => browse(target) },
    ],
    [reset("soft"), reset("mixed"), reset("hard")],
    [explainCommit(target), { label: t("history.copyId"), run: () => copyText(target) }],
  ];
}
