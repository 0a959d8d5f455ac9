import { t } from "i18next";
import { perform, propose } from "../api/plans";
import { fullName, type ListedRef, type NamedRef, shortName } from "../api/refs";
import { fetchRemotes } from "../api/sync";
import type { Request } from "../api/types";
import { attempt } from "../state/activity";
import { askFor } from "../state/form";
import type { Command } from "../ui/command";
import { disableAll } from "../ui/command";
import type { CommandContext } from "./context";
import { preview } from "./operate";
import { whyNoBranch, whyNoCommits, whyNoRemote } from "./reasons";

/** So that the preview has what others have pushed. */
const fetchAndPreview = (request: Request) =>
  attempt(t("sync.fetching"), async (signal) => {
    await fetchRemotes(true, signal);
    await propose(request, signal);
  });

export const upstreamCommand = (ref: ListedRef): Command => ({
  id: "branch.upstream",
  label: t("branches.setUpstream"),
  run: () =>
    askFor({
      title: t("branches.upstreamTitle", { name: ref.name }),
      description: t("branches.upstreamText"),
      questions: [
        {
          label: t("branches.upstream"),
          hint: t("branches.upstreamHint"),
          initial: shortName(ref.upstream ?? ""),
          optional: true,
        },
      ],
      button: t("settings.save"),
      submit: ([upstream], _, signal) =>
        perform({ action: "branch_upstream", target: fullName(ref), upstream }, signal),
    }),
});

export const pushBranchCommand = (ref: NamedRef, remotes: string[]): Command => ({
  id: "branch.push",
  label: t("branches.push", { name: ref.name }),
  whyDisabled: remotes.length === 0 && t("why.noRemote"),
  run: () => fetchAndPreview({ action: "branch_push", target: fullName(ref) }),
});

/** They act on the whole stack that a branch is in, which may be that branch alone. */
export const stackCommands = (ref: NamedRef, whyNoPush: Command["whyDisabled"]): Command[] => [
  {
    id: "stack.restack",
    label: t("branches.restack"),
    run: () => preview({ action: "restack", target: fullName(ref) }),
  },
  {
    id: "stack.push",
    label: t("branches.pushStack"),
    whyDisabled: whyNoPush,
    run: () => fetchAndPreview({ action: "stack_push", target: fullName(ref) }),
  },
];

export const deleteOnRemoteCommand = (ref: NamedRef): Command => ({
  id: "remoteBranch.delete",
  label: t("branches.deleteRemote", { name: ref.name }),
  dangerous: true,
  run: () => fetchAndPreview({ action: "remote_branch_delete", target: fullName(ref) }),
});

const deletions = { branch: "branch_delete", tag: "tag_delete", remote: "remote_branch_delete" } as const;

export const deleteAllCommand = (refs: NamedRef[]): Command => ({
  id: "refs.delete",
  label: t("branches.deleteSeveral", { count: refs.length }),
  dangerous: true,
  run: () => preview({ steps: refs.map((ref) => ({ action: deletions[ref.kind], target: fullName(ref) })) }),
});

/** For the palette, where they are about the current branch. */
export function upkeepCommands({ status, sync }: CommandContext): Command[] {
  const current: ListedRef = { kind: "branch", name: status?.branch ?? "", upstream: status?.upstream };
  const ofCurrent = [upstreamCommand(current), ...stackCommands(current, whyNoRemote(sync))];
  return [
    {
      id: "branch.cleanUp",
      label: t("branches.cleanUp"),
      whyDisabled: whyNoCommits(status),
      run: () => preview({ action: "clean_up" }),
    },
    ...disableAll(ofCurrent, whyNoBranch(status) || whyNoCommits(status)),
  ];
}
