import { t } from "i18next";
import { hasMovedOn, useSession } from "../api/call";
import { readStatus } from "../api/changes";
import { FaultError } from "../api/fault";
import { readCommit, readMessage, readRewritable, rowOf, savePatch } from "../api/history";
import { afterRun, propose } from "../api/plans";
import type { TodoItem, WrittenCommit } from "../api/types";
import { attempt } from "../state/activity";
import { askFor, closeForm } from "../state/form";
import { useSplitting } from "../state/splitting";
import type { Command } from "../ui/command";
import { splitPath } from "../ui/File";

/** Commits can be selected in any order, and not all of them need be in view. */
async function oldestFirst(ids: readonly string[], signal: AbortSignal) {
  if (ids.length === 1) return [...ids];
  const rows = new Map<string, number>();
  for (const id of ids) rows.set(id, await rowOf({}, id, signal));
  return [...ids].sort((a, b) => (rows.get(b) ?? 0) - (rows.get(a) ?? 0));
}

/** The current branch's commits from the oldest of some up, which must all be among them. */
async function readAround(ids: readonly string[], signal: AbortSignal) {
  const [oldest = ""] = await oldestFirst(ids, signal);
  const commits = await readRewritable(oldest, signal);
  const stray = ids.find((id) => !commits.some((commit) => commit.id === id));
  if (!stray) return commits;
  const { subject } = await readCommit(stray, signal);
  const code = "rewrite_not_on_branch";
  throw new FaultError({ code, message: { key: `error.${code}`, values: { subject } } });
}

const picked = ({ id }: WrittenCommit): TodoItem => ({ commit: id, verb: "pick" });

const drop = (ids: readonly string[]) =>
  attempt(t("common.previewing"), async (signal) => {
    const commits = await readAround(ids, signal);
    const steps = commits.map(
      (commit): TodoItem => (ids.includes(commit.id) ? { commit: commit.id, verb: "drop" } : picked(commit)),
    );
    await propose({ action: "rewrite", steps }, signal);
  });

/** Joins commits at the place of the oldest, under a new message. One alone is only reworded. */
const join = (ids: readonly string[]) =>
  attempt(t("common.loading"), async (reading) => {
    const commits = await readAround(ids, reading);
    const joined = commits.filter(({ id }) => ids.includes(id));
    const branch = (await readStatus()).branch || "HEAD";
    if (hasMovedOn(reading)) return;
    askFor({
      title: t("surgery.joinTitle", { count: ids.length }),
      description: t("surgery.joinText", { count: ids.length }),
      questions: [
        { label: t("history.message"), initial: joined.map(({ message }) => message).join("\n\n"), rows: 10 },
      ],
      button: t("plan.preview"),
      staysUntilRun: true,
      async submit([message], _, signal) {
        // The branch may have more commits by now.
        const others = (await readAround(ids, signal)).filter(({ id }) => !ids.includes(id));
        const group = joined.map(
          ({ id }, i): TodoItem => (i === 0 ? { commit: id, verb: "reword", message } : { commit: id, verb: "fixup" }),
        );
        afterRun(
          await propose({ action: "rewrite", branch, steps: [...group, ...others.map(picked)] }, signal),
          closeForm,
        );
      },
    });
  });

const split = (commit: string) =>
  attempt(t("common.loading"), async (signal) => {
    await readRewritable(commit, signal); // it is refused before any line is chosen
    const message = await readMessage(commit, signal);
    if (!hasMovedOn(signal)) useSplitting.setState({ commit, message });
  });

/** A revert starts with the newest, so that each applies to what the commit left. */
const pickAll = (action: "cherry_pick" | "revert", ids: readonly string[]) =>
  attempt(t("common.previewing"), async (signal) => {
    const ordered = await oldestFirst(ids, signal);
    if (action === "revert") ordered.reverse();
    await propose({ steps: ordered.map((target) => ({ action, target })) }, signal);
  });

const askToSavePatch = (ids: readonly string[]) =>
  askFor({
    title: t("patches.saveTitle", { count: ids.length }),
    description: t("patches.saveText"),
    questions: [
      {
        label: t("branches.folder"),
        initial: splitPath(useSession.getState().repository?.path ?? "").folder,
        isFolder: true,
      },
      { label: t("branches.name"), initial: `${ids[0]?.slice(0, 7)}.patch` },
    ],
    button: t("settings.save"),
    async submit([folder = "", name = ""], _, signal) {
      const path = `${folder.trim().replace(/^(["'])(.*)\1$/, "$2")}/${name.trim()}`;
      await savePatch(await oldestFirst(ids, signal), path, signal);
    },
  });

export const savePatchCommand = (ids: readonly string[]): Command => ({
  id: "commit.savePatch",
  label: t("patches.save"),
  run: () => askToSavePatch(ids),
});

export const applyPatchCommand = (): Command => ({
  id: "patch.apply",
  label: t("patches.apply"),
  run: () =>
    askFor({
      title: t("patches.applyTitle"),
      description: t("patches.applyText"),
      questions: [{ label: t("patches.file"), isFile: true }],
      button: t("plan.preview"),
      submit: ([path], _, signal) => propose({ action: "patch_apply", path }, signal),
    }),
});

const dropCommand = (ids: readonly string[]): Command => ({
  id: "commit.drop",
  label: t("surgery.drop", { count: ids.length }),
  dangerous: true,
  run: () => drop(ids),
});

/** The rewrites of one of the current branch's commits. */
export const surgeryCommands = (id: string): Command[] => [
  { id: "commit.reword", label: t("surgery.reword"), run: () => join([id]) },
  { id: "commit.split", label: t("surgery.split"), run: () => split(id) },
  dropCommand([id]),
];

/** What can be done with several commits at once. */
export const rangeMenu = (ids: readonly string[], branch: string): Command[][] => [
  [
    {
      id: "commit.cherryPick",
      label: t("surgery.cherryPickAll", { count: ids.length, branch }),
      run: () => pickAll("cherry_pick", ids),
    },
    { id: "commit.revert", label: t("surgery.revertAll", { count: ids.length }), run: () => pickAll("revert", ids) },
  ],
  [{ id: "commit.squash", label: t("surgery.squash", { count: ids.length }), run: () => join(ids) }, dropCommand(ids)],
  [savePatchCommand(ids)],
];
