import { FileDiff as FileDiffIcon } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useDiff } from "../../api/changes";
import type { Comparison } from "../../api/types";
import { Placeholder, Unloaded } from "../../ui/Feedback";
import { LineCounts, PathTitle } from "../../ui/File";
import { LoadedDiff } from "../../ui/FileDiff";
import { Pane } from "../../ui/Pane";
import { useSelectedFile } from "../../ui/selection";

export function DiffPane() {
  const { comparison, isLoading } = useSelectedFile();
  const { t } = useTranslation();
  if (comparison) return <Compared key={`${comparison.to} ${comparison.file.path}`} comparison={comparison} />;
  return (
    <Pane label={t("diff.title")} header={<h2>{t("diff.title")}</h2>}>
      {isLoading ? (
        <Unloaded />
      ) : (
        <Placeholder icon={<FileDiffIcon />} title={t("diff.none.title")}>
          <p>{t("diff.none.text")}</p>
        </Placeholder>
      )}
    </Pane>
  );
}

function Compared({ comparison }: { comparison: Comparison }) {
  const { t } = useTranslation();
  const query = useDiff(comparison);
  const { file } = comparison;
  const header = (
    <>
      <PathTitle path={file.path} />
      {query.data && <LineCounts {...query.data} />}
    </>
  );
  return (
    <Pane label={t("diff.title")} header={header}>
      <LoadedDiff file={file} query={query} />
    </Pane>
  );
}
