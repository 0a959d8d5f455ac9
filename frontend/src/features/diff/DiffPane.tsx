import { FileDiff as FileDiffIcon } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useDiff } from "../../api/changes";
import type { Comparison } from "../../api/types";
import { Placeholder, Unloaded } from "../../ui/Feedback";
import { LineCounts, splitPath } from "../../ui/File";
import { FileDiff } from "../../ui/FileDiff";
import { Pane } from "../../ui/Pane";

export function DiffPane({ comparison, isLoading }: { comparison?: Comparison; isLoading?: boolean }) {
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
  const { folder, name } = splitPath(file.path);
  const header = (
    <>
      <span className="fill selectable">
        <span className="muted">{folder && `${folder}/`}</span>
        <span className="strong">{name}</span>
      </span>
      {query.data && <LineCounts {...query.data} />}
    </>
  );
  return (
    <Pane label={t("diff.title")} header={header}>
      {query.isSuccess ? <FileDiff file={file} diff={query.data} /> : <Unloaded query={query} />}
    </Pane>
  );
}
