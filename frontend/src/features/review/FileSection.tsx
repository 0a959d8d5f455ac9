import { MessageSquarePlus } from "lucide-react";
import { memo, type ReactNode, use, useMemo } from "react";
import { useTranslation } from "react-i18next";
import { useShallow } from "zustand/shallow";
import type { DiffLine, Review, ReviewFile, Versions } from "../../api/types";
import { takeCommands } from "../../commands/take";
import { StoredDiff } from "../../components/StoredDiff";
import { useDiffOptions } from "../../state/diffOptions";
import { revealFile, type Subject, setFolded, useReviewing } from "../../state/reviewing";
import { useStoredDiff } from "../../state/storedDiff";
import { useWriting, writeAt, writingKey } from "../../state/writing";
import { Button, IconButton } from "../../ui/Button";
import type { Command } from "../../ui/command";
import { FlowContext } from "../../ui/diff/flow";
import { type Note, Notes } from "../../ui/diff/notes";
import { Section } from "../../ui/diff/Sections";
import { Badge, Placeholder } from "../../ui/Feedback";
import { LineCounts, PathTitle } from "../../ui/File";
import { Fold } from "../../ui/Fold";
import { Choice } from "../../ui/Form";
import { comparisonOf, isOpen, isPlain, versionsOf } from "./changed";
import { markInPlace } from "./marking";
import { notesOn, spotAt } from "./notes";
import styles from "./Review.module.css";

interface Props {
  review: Review;
  subject: Subject;
  file: ReviewFile;
}

/** One file of the scroll. When it is folded, its threads still show. */
export const FileSection = memo(function FileSection({ review, subject, file }: Props) {
  const { t } = useTranslation();
  const view = useReviewing(useShallow(({ since, angle }) => ({ since, angle })));
  const isShown = useReviewing(({ folds }) => isOpen(file, folds));
  const spot = useWriting(({ spots }) =>
    spots[writingKey(review)]?.path === file.path ? spots[writingKey(review)] : undefined,
  );
  const versions = useMemo(() => versionsOf(file, view), [file, view]);
  const notes = useMemo(
    () => notesOn({ review, subject, file, versions, spot }),
    [review, subject, file, versions, spot],
  );

  const heading = (counts: { added: number; removed: number }) => (
    <Heading review={review} file={file} versions={versions} isShown={isShown} counts={counts} />
  );
  if (isShown && !file.tooLarge) return <Diff {...{ review, file, versions, notes, heading }} />;
  return (
    <Section heading={heading(file)}>
      <Notes notes={notes} />
      {isShown && <Placeholder>{t("review.tooLarge")}</Placeholder>}
    </Section>
  );
});

interface DiffProps extends Omit<Props, "subject"> {
  versions: Versions;
  notes: Note[];
  heading: (counts: { added: number; removed: number }) => ReactNode;
}

function Diff({ review, file, versions, notes, heading }: DiffProps) {
  const { t } = useTranslation();
  const stored = useStoredDiff(comparisonOf(review, file, versions));
  const compared = stored.query.data;
  // The lines of such a diff are not the file's own.
  const hasOwnLines = !useDiffOptions((options) => options.ignoreSpace) && !compared?.driver;

  function onComment(lines: DiffLine[], extend: boolean) {
    const earlier = extend ? useWriting.getState().spots[writingKey(review)] : undefined;
    const isOfBase = versions.old === file.old && !useReviewing.getState().angle;
    const { path } = file;
    writeAt(review, compared?.driver ? { path } : spotAt({ path, versions, isOfBase, lines, earlier }));
  }

  const renderActions = (lines: DiffLine[]) => (
    <span className={styles.hunkActions}>
      <Actions
        commands={takeCommands(review, [{ file, versions, lines }])}
        labelOf={(action) => t("review.ofHunk", { action })}
      />
    </span>
  );
  return (
    <Section heading={heading(isPlain(file) || !compared ? file : compared.diff)} isLoading={stored.query.isPending}>
      <StoredDiff
        stored={stored}
        margin={isPlain(file) ? () => <i /> : undefined}
        commenting={{ notes, onComment, renderActions: hasOwnLines ? renderActions : undefined }}
      />
    </Section>
  );
}

interface HeadingProps extends Omit<Props, "subject"> {
  versions: Versions;
  isShown: boolean;
  counts: { added: number; removed: number };
}

function Heading({ review, file, versions, isShown, counts }: HeadingProps) {
  const { t } = useTranslation();
  const flow = use(FlowContext);
  const canMark = useReviewing(({ angle }) => !angle) && (!file.unchanged || file.looked);
  const { path } = file;

  /** A file that is folded while its top is out of view would leave the page somewhere further down. */
  function keepInView() {
    if (flow && flow.offset < (flow.scroller.current?.scrollTop ?? 0)) revealFile(path);
  }

  return (
    <>
      <IconButton
        label={t(isShown ? "review.fold" : "review.unfold", { path })}
        onClick={() => {
          setFolded(file, !isShown);
          keepInView();
        }}
      >
        <Fold isOpen={isShown} />
      </IconButton>
      <span className={`row fill ${styles.path}`}>
        <PathTitle path={path} />
        {file.looked && <Badge tone="new">{t("review.changedSince")}</Badge>}
        {file.generated && <Badge tone="info">{t("review.generated")}</Badge>}
        {file.kind === "deleted" && <Badge tone="error">{t("review.deleted")}</Badge>}
      </span>
      <LineCounts {...counts} />
      <IconButton
        label={t("review.commentFile", { path })}
        onClick={() => {
          writeAt(review, { path });
          keepInView();
        }}
      >
        <MessageSquarePlus size={14} />
      </IconButton>
      <Actions commands={takeCommands(review, [{ file, versions }])} />
      {canMark && (
        <Choice
          checked={file.viewed}
          ignoresSecondClick
          onChange={(viewed) => markInPlace(review, [file], viewed, keepInView)}
        >
          {t("review.viewed")}
        </Choice>
      )}
    </>
  );
}

/** Those that cannot be done here are left out, since they would repeat down the page. */
function Actions({ commands, labelOf }: { commands: Command[]; labelOf?: (label: string) => string }) {
  return commands
    .filter(({ whyDisabled }) => !whyDisabled)
    .map(({ id, label, run }) => (
      <Button key={id} className={styles.action} aria-label={labelOf?.(label)} onClick={() => run()}>
        {label}
      </Button>
    ));
}
