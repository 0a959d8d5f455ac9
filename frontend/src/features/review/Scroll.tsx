import { CircleCheck } from "lucide-react";
import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import { useShallow } from "zustand/shallow";
import type { FoundLine, Review, ReviewFile } from "../../api/types";
import { FindInFiles } from "../../components/FindInFiles";
import { useDiffOptions } from "../../state/diffOptions";
import { type Subject, setFolded, useReviewing } from "../../state/reviewing";
import { useWriting, writingKey } from "../../state/writing";
import { Notes } from "../../ui/diff/notes";
import { guessHeight, headingHeight, Section, Sections } from "../../ui/diff/Sections";
import { Placeholder } from "../../ui/Feedback";
import { comparisonOf, isOpen, listedFiles, showsSince, versionsOf } from "./changed";
import { FileSection } from "./FileSection";
import { newThreadNote, threadNote } from "./notes";

interface Props {
  review: Review;
  subject: Subject;
  onLastInView: (path: string) => void;
}

/** The comments on the whole come first, as if they were a file with no name. */
const whole = { path: "" };

const isFile = (item: ReviewFile | typeof whole): item is ReviewFile => item !== whole;

/** One continuous diff, with its threads. */
export function Scroll({ review, subject, onLastInView }: Props) {
  const { t } = useTranslation();
  const wraps = useDiffOptions(({ wrap, sideBySide }) => wrap || sideBySide);
  const view = useReviewing(useShallow(({ since, angle }) => ({ since, angle })));
  const { path, reveal, folds } = useReviewing(useShallow(({ path, reveal, folds }) => ({ path, reveal, folds })));
  const spot = useWriting(({ spots }) => spots[writingKey(review)]);

  const files = useMemo(() => listedFiles(review, view), [review, view]);
  const hasNoPlace = spot !== undefined && !files.some((file) => file.path === spot.path);
  const general = [
    ...review.threads.filter((thread) => !thread.path).map((thread) => threadNote(thread)),
    ...(hasNoPlace ? [newThreadNote(review, subject, spot)] : []),
  ];
  const hasGeneral = general.length > 0;
  const items = useMemo(() => (hasGeneral ? [whole, ...files] : files), [hasGeneral, files]);
  const comparisons = useMemo(
    () => files.filter((file) => !file.tooLarge).map((file) => comparisonOf(review, file, versionsOf(file, view))),
    [review, files, view],
  );
  const hasWork = showsSince(view) && review.files.length > 0;

  function unfold(line: FoundLine) {
    const file = files.find((each) => each.path === line.path);
    if (file && !isOpen(file, folds)) setFolded(file, true);
  }

  const renderFile = (item: ReviewFile | typeof whole) =>
    isFile(item) ? (
      <FileSection review={review} subject={subject} file={item} />
    ) : (
      <Section heading={<span className="strong">{t("review.whole")}</span>}>
        <Notes notes={general} />
      </Section>
    );
  return (
    <FindInFiles key={JSON.stringify(view)} comparisons={comparisons} path={path} onFound={unfold}>
      {items.length === 0 ? (
        <Placeholder icon={<CircleCheck />}>{t(hasWork ? "review.nothingNew" : "review.nothing")}</Placeholder>
      ) : (
        <Sections
          label={t("review.allFiles")}
          files={items}
          heightOf={(item) => (isFile(item) && isOpen(item, folds) ? guessHeight(item) : headingHeight)}
          wraps={wraps}
          path={path}
          reveal={reveal}
          onChoose={(chosen) => useReviewing.setState({ path: chosen })}
          onLastInView={onLastInView}
          renderFile={renderFile}
        />
      )}
    </FindInFiles>
  );
}
