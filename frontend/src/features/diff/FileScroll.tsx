import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import type { Comparison, FileChange } from "../../api/types";
import { FindInFiles } from "../../components/FindInFiles";
import { StoredDiff } from "../../components/StoredDiff";
import { useDiffOptions } from "../../state/diffOptions";
import { selectFiles } from "../../state/selection";
import { useStoredDiff } from "../../state/storedDiff";
import { guessHeight, Section, Sections } from "../../ui/diff/Sections";
import { FileLabel, LineCounts } from "../../ui/File";
import { only } from "../../ui/listSelection";
import { useExplain } from "./DiffButtons";

type File = Comparison["file"] & Partial<Pick<FileChange, "added" | "removed">>;

/** All files of a commit in one scroll. */
export function FileScroll({ current, files }: { current: Comparison; files: File[] }) {
  const { t } = useTranslation();
  const wraps = useDiffOptions(({ wrap, sideBySide }) => wrap || sideBySide);
  const { from, to } = current;
  const comparisons = useMemo(() => files.map((file) => ({ file, from, to })), [files, from, to]);
  return (
    <FindInFiles comparisons={comparisons} path={current.file.path}>
      <Sections
        label={t("diff.allFiles")}
        files={files}
        heightOf={guessHeight}
        wraps={wraps}
        path={current.file.path}
        onChoose={(path) => selectFiles(only(path))}
        renderFile={(file) => <FileSection {...current} file={file} />}
      />
    </FindInFiles>
  );
}

function FileSection(comparison: Comparison) {
  const stored = useStoredDiff(comparison);
  const explain = useExplain(comparison);
  const diff = stored.query.data?.diff;
  const heading = <FileLabel file={comparison.file}>{diff && <LineCounts {...diff} />}</FileLabel>;
  return (
    <Section heading={heading} isLoading={stored.query.isPending}>
      <StoredDiff stored={stored} menu={explain} />
    </Section>
  );
}
