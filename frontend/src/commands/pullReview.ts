import { t } from "i18next";
import { afterRun, propose } from "../api/plans";
import { rewriteDraft } from "../api/review";
import { fetchRemotes } from "../api/sync";
import type { Board, PullRequest, Review, Thread } from "../api/types";
import { attempt } from "../state/activity";
import { askFor, closeForm } from "../state/form";
import { useReviewing } from "../state/reviewing";
import { setText, useWriting } from "../state/writing";
import { preview } from "./operate";
import { goWhereItRan } from "./worktrees";

/** A thread that an agent or another person has a part in stays here. */
const isOwnDraft = ({ resolved, comments }: Thread) => !resolved && comments.every(({ state }) => state === "draft");

/** The backend refuses a pull request that has more than was on show. */
const seenOf = ({ head }: Review, { number }: PullRequest) => ({ number, commit: head });

export function askToPublish(review: Review, pull: PullRequest) {
  const drafts = review.threads.filter(isOwnDraft);
  // With work that the forge lacks, a line's number here may be another line's there.
  const hasSameLines = review.head === pull.commit && review.uncommitted === 0;
  const { texts } = useWriting.getState();
  const comments = drafts.map(({ path, endLine, removed, code, comments }) => {
    const isPlaced = endLine > 0 && hasSameLines && (!removed || review.against.endsWith(pull.base));
    const quoted = isPlaced || code.length === 0 ? [] : [code.map((line) => `    ${line}`).join("\n")];
    const text = [...comments.map(({ id, text }) => texts[id] ?? text), ...quoted].join("\n\n");
    return { path, line: isPlaced ? endLine : 0, removed, text };
  });
  async function dropDrafts() {
    for (const thread of drafts) {
      for (const { id } of thread.comments) await rewriteDraft(thread.id, id, "").then(() => setText(id));
    }
  }
  askFor({
    title: t("pulls.publishTitle", { number: pull.number }),
    description: t("pulls.publishText", { count: drafts.length }),
    questions: [
      {
        label: t("pulls.verdict"),
        options: { none: t("pulls.onlyComment"), approved: t("pulls.approve"), changes_requested: t("pulls.object") },
        initial: "none",
      },
      { label: t("review.comment"), rows: 5, optional: true },
    ],
    button: t("plan.preview"),
    staysUntilRun: true,
    async submit([verdict, message], _, signal) {
      afterRun(
        await propose({ action: "pr_review", ...seenOf(review, pull), verdict, message, comments }, signal),
        () => {
          closeForm();
          void attempt(t("settings.saving"), dropDrafts);
        },
      );
    },
  });
}

/** `target` is the merged branch's full name, if it is here. */
export const catchUp = (target?: string) =>
  attempt(t("common.previewing"), async (signal) => {
    await fetchRemotes(true, signal);
    afterRun(await propose({ action: "pr_catch_up", target }, signal), (plan) => {
      useReviewing.setState({}, true);
      void goWhereItRan(plan);
    });
  });

export const askToMerge = (review: Review, pull: PullRequest, { place, about }: Board) =>
  askFor({
    title: t("pulls.mergeTitle", { number: pull.number, name: pull.base }),
    description: pull.base === about.trunk ? t("pulls.mergeText") : "",
    questions: [
      {
        label: t("review.method"),
        options: {
          squash: t("review.bySquash"),
          merge: t("review.byMerge"),
          ...(place?.kind !== "gitlab" && { rebase: t("review.byRebase") }),
        },
        initial: "squash",
      },
    ],
    button: t("plan.preview"),
    async submit([method], _, signal) {
      await fetchRemotes(true, signal);
      afterRun(
        await propose({ action: "pr_merge", ...seenOf(review, pull), method }, signal),
        () => pull.base === about.trunk && catchUp(review.branch),
      );
    },
  });

/** The text stays in its box until it has been published. */
export const replyOnForge = async (number: number, thread: string, message: string) =>
  afterRun(await propose({ action: "pr_reply", number, thread, message }), () => setText(thread));

export const resolveOnForge = (number: number, thread: string, isResolved: boolean) =>
  preview({ action: "pr_resolve", number, thread, reopen: !isResolved });
