import { t } from "i18next";
import { Binary, Database, FileCheck, FileWarning, FolderGit2, WrapText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Compared, Comparison, DiffFile } from "../../api/types";
import { byteSize } from "../../locales/time";
import { Button } from "../Button";
import { Notice, Placeholder } from "../Feedback";
import { DiffView, type ViewProps } from "./DiffView";
import { Images } from "./Images";
import { Notes } from "./notes";

interface Props extends ViewProps {
  file: Comparison["file"];
  compared: Compared;
  /** Reads it again with higher limits. Absent if that is done, or cannot be. */
  onShowAnyway?: () => void;
  /** Set once that has been asked for. */
  anyway?: boolean;
}

/** One file's diff, or the reason why it has no lines to show. */
export function FileDiff({ file, compared, onShowAnyway, anyway, ...view }: Props) {
  const { t } = useTranslation();
  const { diff, images } = compared;
  const [showsLines, setShowsLines] = useState(false);
  const showLines = () => setShowsLines(true);
  const facts = factsOf(file, diff, Boolean(view.picking));
  const instead = (icon: ReactNode, title: string, text: string, showAnyway?: () => void) => (
    <>
      <Notes notes={view.commenting?.notes} />
      <Placeholder icon={icon} title={title}>
        <p>{`${facts} ${text}`}</p>
        {showAnyway && <Button onClick={showAnyway}>{t("diff.showAnyway")}</Button>}
      </Placeholder>
    </>
  );

  if (diff.tooLarge) return instead(<FileWarning />, t("diff.tooLarge.title"), t("diff.tooLarge.text"), onShowAnyway);
  if (images) {
    return (
      <>
        <Notes notes={view.commenting?.notes} />
        <Images before={images.old} after={images.new} />
      </>
    );
  }
  if (diff.pointer?.kind === "lfs") {
    const change = changeOf(diff.pointer, (size) => byteSize(Number(size)));
    return instead(<Database />, t("diff.lfs"), change);
  }
  if (diff.pointer) {
    const change = changeOf(diff.pointer, (commit) => commit.slice(0, 7));
    const dirty = diff.pointer.dirty ? t("diff.submoduleDirty") : "";
    return instead(<FolderGit2 />, t("diff.submodule"), `${change} ${dirty}`);
  }
  if (diff.newEndings && !showsLines) {
    const text = t("diff.endings.text", { count: diff.added, ending: diff.newEndings });
    return instead(<WrapText />, t("diff.endings.title"), text, showLines);
  }
  if (diff.hasLongLines && !anyway && !showsLines) {
    return instead(<FileWarning />, t("diff.longLines.title"), t("diff.longLines.text"), onShowAnyway ?? showLines);
  }
  if (diff.hunks.length > 0) {
    return (
      <>
        {facts && <Notice tone="info">{facts}</Notice>}
        <DiffView diff={diff} label={file.path} {...view} />
      </>
    );
  }
  const reason = whyNoLines(file, diff);
  const text = facts ? "" : t(`diff.${reason}.text`);
  return instead(noLinesIcons[reason], t(`diff.${reason}.title`), text);
}

/** What changed besides the content, in sentences. */
function factsOf(file: Comparison["file"], diff: DiffFile, canPickLines: boolean) {
  const facts: string[] = [];
  if (file.originalPath) facts.push(t("diff.renamed", { from: file.originalPath }));
  if (diff.newMode) {
    facts.push(t("diff.mode", { from: diff.oldMode, to: diff.newMode }));
    if (diff.newMode === "100755") facts.push(t("diff.executable"));
    if (diff.newMode === "100644") facts.push(t("diff.notExecutable"));
    if (canPickLines && diff.hunks.length > 0) facts.push(t("diff.modeIsWhole"));
  }
  return facts.join(" ");
}

/** What a pointer named before and after. */
function changeOf(pointer: { old: string; new: string }, format: (value: string) => string) {
  const shown = (value: string) => (value ? format(value) : t("diff.nothing"));
  return `${shown(pointer.old)} → ${shown(pointer.new)}`;
}

const noLinesIcons = { binary: <Binary />, nested: <FolderGit2 />, noLines: <FileCheck /> };

function whyNoLines(file: Comparison["file"], diff: DiffFile): keyof typeof noLinesIcons {
  if (diff.binary) return "binary";
  if (file.kind === "nested") return "nested";
  return "noLines";
}
