import type { UseQueryResult } from "@tanstack/react-query";
import { Binary, FileCheck, FileWarning, FolderGit2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Comparison, DiffFile } from "../api/types";
import { DiffView } from "./DiffView";
import { Notice, Placeholder, Unloaded } from "./Feedback";

export function LoadedDiff({ file, query }: { file: Comparison["file"]; query: UseQueryResult<DiffFile> }) {
  return query.isSuccess ? <FileDiff file={file} diff={query.data} /> : <Unloaded query={query} />;
}

/** One file's diff, or the reason why it has no lines to show. */
function FileDiff({ file, diff }: { file: Comparison["file"]; diff: DiffFile }) {
  const { t } = useTranslation();
  const facts = [
    file.originalPath && t("diff.renamed", { from: file.originalPath }),
    diff.newMode && t("diff.mode", { from: diff.oldMode, to: diff.newMode }),
  ]
    .filter(Boolean)
    .join(" ");

  if (diff.hunks.length > 0) {
    return (
      <>
        {facts && <Notice tone="info">{facts}</Notice>}
        <DiffView diff={diff} label={file.path} />
      </>
    );
  }
  const [Icon, reason] = diff.tooLarge
    ? ([FileWarning, "tooLarge"] as const)
    : diff.binary
      ? ([Binary, "binary"] as const)
      : file.kind === "nested"
        ? ([FolderGit2, "nested"] as const)
        : ([FileCheck, "noLines"] as const);
  return (
    <Placeholder icon={<Icon />} title={t(`diff.${reason}.title`)}>
      <p>{facts || t(`diff.${reason}.text`)}</p>
    </Placeholder>
  );
}
