import { Binary, Database, FileCheck, FileWarning, FolderGit2, WrapText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Compared, Comparison } from "../../api/types";
import { byteSize } from "../../locales/time";
import { Button } from "../Button";
import { Notice, Placeholder } from "../Feedback";
import { DiffView, type ViewProps } from "./DiffView";
import styles from "./DiffView.module.css";

interface Props extends ViewProps {
  file: Comparison["file"];
  compared: Compared;
  /** Reads it again with higher limits. Absent if that is done, or cannot be. */
  onShowAnyway?: () => void;
  /** Set once that has been asked for. */
  anyway?: boolean;
}

/** One file's diff, or the reason why it has no lines to show. */
export function FileDiff({ file, compared: { diff, images }, onShowAnyway, anyway, ...view }: Props) {
  const { t } = useTranslation();
  const [showsLines, setShowsLines] = useState(false);
  const mode = { "100755": t("diff.executable"), "100644": t("diff.notExecutable") }[diff.newMode ?? ""];
  const facts = [
    file.originalPath && t("diff.renamed", { from: file.originalPath }),
    diff.newMode && `${t("diff.mode", { from: diff.oldMode, to: diff.newMode })} ${mode ?? ""}`,
    diff.newMode && diff.hunks.length > 0 && view.picking && t("diff.modeIsWhole"),
  ]
    .filter(Boolean)
    .join(" ");
  const instead = (icon: ReactNode, title: string, text: string, showAnyway?: () => void) => (
    <Placeholder icon={icon} title={title}>
      <p>{`${facts} ${text}`}</p>
      {showAnyway && <Button onClick={showAnyway}>{t("diff.showAnyway")}</Button>}
    </Placeholder>
  );
  const showLines = () => setShowsLines(true);

  if (diff.tooLarge) return instead(<FileWarning />, t("diff.tooLarge.title"), t("diff.tooLarge.text"), onShowAnyway);
  if (images) return <Images {...images} />;
  if (diff.pointer) {
    const { kind, old, new: now, dirty } = diff.pointer;
    const shown = (value: string) =>
      !value ? t("diff.nothing") : kind === "lfs" ? byteSize(Number(value)) : value.slice(0, 7);
    const change = `${shown(old)} → ${shown(now)}`;
    return kind === "lfs"
      ? instead(<Database />, t("diff.lfs"), change)
      : instead(<FolderGit2 />, t("diff.submodule"), `${change} ${dirty ? t("diff.submoduleDirty") : ""}`);
  }
  if (diff.newEndings && !showsLines) {
    return instead(
      <WrapText />,
      t("diff.endings.title"),
      t("diff.endings.text", { count: diff.added, ending: diff.newEndings }),
      showLines,
    );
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
  const [Icon, reason] = diff.binary
    ? ([Binary, "binary"] as const)
    : file.kind === "nested"
      ? ([FolderGit2, "nested"] as const)
      : ([FileCheck, "noLines"] as const);
  return instead(<Icon />, t(`diff.${reason}.title`), facts ? "" : t(`diff.${reason}.text`));
}

function Images(versions: { old: string; new: string }) {
  const { t } = useTranslation();
  const [sizes, setSizes] = useState({ old: "", new: "" });
  return (
    <div className={styles.images}>
      {(["old", "new"] as const).map(
        (side) =>
          versions[side] && (
            <div key={side}>
              <p className="muted small">
                {t(`diff.image.${side}`)} · {sizes[side]}
              </p>
              <img
                src={versions[side]}
                alt={t(`diff.image.${side}`)}
                onLoad={({ currentTarget: { naturalWidth, naturalHeight } }) =>
                  setSizes((now) => ({ ...now, [side]: `${naturalWidth} × ${naturalHeight}` }))
                }
              />
            </div>
          ),
      )}
    </div>
  );
}
