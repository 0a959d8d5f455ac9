import { t } from "i18next";
import { hasMovedOn } from "../api/call";
import { copyText } from "../api/desktop";
import { FaultError } from "../api/fault";
import { afterRun, propose } from "../api/plans";
import { shortName } from "../api/refs";
import { markViewed, readPrompt, readReview, rewriteDraft, sendDrafts } from "../api/review";
import type { Review, ReviewFile } from "../api/types";
import { attempt } from "../state/activity";
import { askFor, closeForm } from "../state/form";
import type { Reviewing, Subject } from "../state/reviewing";
import {
  countDrafts,
  isNew,
  revealFile,
  setFolded,
  showLatest,
  showSince,
  startReview,
  useReviewing,
} from "../state/reviewing";
import { setText, useWriting, writeAt } from "../state/writing";
import type { Command } from "../ui/command";
import { disableAll } from "../ui/command";
import type { CommandContext } from "./context";
import { attemptOf, goWhereItRan, throwAway } from "./worktrees";

/** A mistyped name is refused in the form, and not on an empty page. */
async function startIfFound(subject: Subject, signal: AbortSignal) {
  await readReview(subject, signal);
  if (!hasMovedOn(signal)) startReview(subject);
}

const askWhatToReview = () =>
  askFor({
    title: t("review.otherTitle"),
    description: t("review.otherText"),
    questions: [{ label: t("review.target") }],
    button: t("review.title"),
    submit: ([target = ""], _, signal) => startIfFound({ target: target.trim() }, signal),
  });

export const askForBase = (subject: Subject) =>
  askFor({
    title: t("review.baseTitle"),
    description: t("review.baseText"),
    questions: [{ label: t("worktrees.base"), initial: subject.base }],
    button: t("review.title"),
    submit: ([base = ""], _, signal) => startIfFound({ ...subject, base: base.trim() }, signal),
  });

const askForFile = (subject: Subject) =>
  askFor({
    title: t("review.fileTitle"),
    description: t("review.fileText"),
    questions: [{ label: t("review.path") }],
    button: t("common.show"),
    async submit([typed = ""], _, signal) {
      const path = typed.trim().replace(/^\.\//, "");
      const file = (await readReview({ ...subject, also: [path] }, signal)).files.find((other) => other.path === path);
      if (!file || !(file.new.id || file.old.id)) {
        throw new FaultError({ code: "comment_no_file", message: { key: "error.comment_no_file", values: { path } } });
      }
      showSince(false);
      useReviewing.setState(({ also = [] }) => ({ also: [...also, path] }));
      setFolded(file, true);
      revealFile(path);
    },
  });

/** It is asked of the work as it is now, which may be more than the page shows. */
const askToLand = (subject: Subject) =>
  attempt(t("common.loading"), async (reading) => {
    const { name, branch, worktree, trunk, files, threads } = await readReview(
      { ...subject, base: undefined },
      reading,
    );
    if (hasMovedOn(reading)) return;
    const unviewed = files.filter(isNew).length;
    const open = threads.filter(({ resolved }) => !resolved).length;
    const facts = [
      t("review.landText"),
      unviewed > 0 && t("review.landUnviewed", { count: unviewed }),
      open > 0 && t("review.landOpen", { count: open }),
    ];
    askFor({
      title: t("review.landTitle", { name }),
      description: facts.filter(Boolean).join(" "),
      questions: [
        { label: t("review.onto"), initial: shortName(trunk) },
        {
          label: t("review.method"),
          options: { squash: t("review.bySquash"), merge: t("review.byMerge"), rebase: t("review.byRebase") },
          initial: "squash",
        },
        { label: t("history.message"), placeholder: t("review.messageHint"), rows: 4, optional: true },
      ],
      toggle: t(worktree && !worktree.main ? "review.removeBoth" : "review.removeBranch"),
      button: t("plan.preview"),
      staysUntilRun: true,
      async submit([onto, method, message], removes, signal) {
        const which = attemptOf({ branch, path: worktree?.path });
        afterRun(await propose({ action: "land", ...which, onto, method, message, keep: !removes }, signal), (plan) => {
          closeForm();
          if (removes && !worktree) useReviewing.setState({}, true);
          void showLatest();
          void goWhereItRan(plan);
        });
      },
    });
  });

/** A draft that is being edited is sent as it reads now. */
async function send(subject: Subject, { threads }: Review) {
  for (const thread of threads) {
    for (const { id, state } of thread.comments) {
      const edited = useWriting.getState().texts[id];
      if (state !== "draft" || edited === undefined) continue;
      await rewriteDraft(thread.id, id, edited);
      setText(id);
    }
  }
  await sendDrafts(subject);
}

const copyPrompt = (subject: Subject, review: Review) =>
  attempt(t("common.loading"), async (signal) => {
    const { worktree } = review;
    await send(subject, review);
    await copyText(await readPrompt(subject, worktree?.missing ? undefined : worktree?.path, signal));
  });

export function markFiles(files: ReviewFile[], viewed: boolean) {
  for (const file of files) setFolded(file);
  return attempt(t("settings.saving"), () => markViewed(useReviewing.getState().subject ?? {}, files, viewed));
}

function commandsOn(shown: Review | undefined, { subject = {}, since, angle }: Reviewing): Command[] {
  const drafts = shown ? countDrafts(shown) : 0;
  const isWaiting = shown?.threads.some(
    ({ resolved, isPublished, comments }) =>
      !resolved && !isPublished && (!comments.at(-1)?.agent || comments.some(({ state }) => state === "sent")),
  );
  const unviewed = shown?.files.filter(isNew) ?? [];
  const whyNoAttempt = !shown?.branch && !shown?.worktree && t("why.noAttempt");
  const whyTrunk = shown?.branch === shown?.trunk && t("why.isTrunk");
  return [
    { id: "review.since", label: t(since ? "review.showAll" : "review.showSince"), run: () => showSince(!since) },
    {
      id: "review.viewAll",
      label: t("review.viewAll"),
      whyDisabled: (angle && t("why.partOfReview")) || (unviewed.length === 0 && t("why.allViewed")),
      run: () => markFiles(unviewed, true),
    },
    {
      id: "review.comment",
      label: t("review.commentWhole"),
      run() {
        if (shown) writeAt(shown, { path: "" });
        revealFile("");
      },
    },
    { id: "review.otherFile", label: `${t("review.fileTitle")}…`, run: () => askForFile(subject) },
    {
      id: "review.send",
      label: t("review.send", { count: drafts }),
      whyDisabled: (drafts === 0 && t("why.noDrafts")) || (Boolean(subject.pull) && !shown?.branch && t("why.noAgent")),
      run: () => shown && attempt(t("review.sending"), () => send(subject, shown)),
    },
    {
      id: "review.copyPrompt",
      label: t("review.copyPrompt"),
      whyDisabled: !isWaiting && drafts === 0 && t("why.noneWaiting"),
      run: () => shown && copyPrompt(subject, shown),
    },
    {
      id: "review.land",
      label: t("review.land"),
      whyDisabled: whyNoAttempt || whyTrunk,
      run: () => askToLand(subject),
    },
    {
      id: "review.throwAway",
      label: t("review.throwAway"),
      whyDisabled: whyNoAttempt || whyTrunk || (shown?.worktree?.main && t("why.mainWorktree")),
      dangerous: true,
      run: () => throwAway({ branch: shown?.branch, path: shown?.worktree?.path }),
    },
  ];
}

export const reviewCommands = ({ reviewing = {} }: CommandContext): Command[] => [
  { id: "review.other", label: `${t("review.otherTitle")}…`, run: askWhatToReview },
  ...disableAll(commandsOn(reviewing.shown, reviewing), !reviewing.shown && t("why.noReview")),
];
