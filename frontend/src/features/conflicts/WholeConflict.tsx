import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { ConflictFile } from "../../api/types";
import { named } from "../../locales/i18n";
import { byteSize } from "../../locales/time";
import { Button } from "../../ui/Button";
import { Output, Placeholder } from "../../ui/Feedback";
import styles from "./Conflicts.module.css";
import type { Sides } from "./sides";

type Side = keyof Sides;

interface Props {
  path: string;
  file: ConflictFile;
  /** Set if the side that lacks the file has a folder of its name. */
  isClash: boolean;
  sides: Sides;
  onTake: (take: Side | "file") => void;
}

function reasonOf({ kind, base, ours, theirs }: ConflictFile) {
  if (ours.exists && theirs.exists) return kind;
  if (!base.exists) return "moved_here";
  return ours.exists || theirs.exists ? "deleted" : "moved_away";
}

/** A conflict that has no lines to merge, so that one side must be taken. */
export function WholeConflict({ path, file, isClash, sides, onTake }: Props) {
  const { t } = useTranslation();

  function labelOf(side: Side) {
    if (!file[side].exists) return t(isClash ? "conflicts.keepFolder" : "conflicts.delete");
    if (!file.ours.exists || !file.theirs.exists) return t("conflicts.keep");
    return t("conflicts.take", { name: sides[side].name });
  }

  return (
    <Placeholder>
      <p>{isClash ? t("conflicts.clash") : named("conflict", reasonOf(file), { encoding: file.encoding })}</p>
      <div className={styles.choices}>
        {(["ours", "theirs"] as const).map((side) => (
          <article key={side} className="stack" data-side={side} aria-label={sides[side].name}>
            <div>
              <h3 className="clip">{sides[side].name}</h3>
              <p className="clip small">{sides[side].detail}</p>
            </div>
            {file[side].exists ? (
              <Version key={file[side].image} version={file[side]} name={sides[side].name} />
            ) : (
              <p>{t(isClash ? "conflicts.hasFolder" : "conflicts.absent")}</p>
            )}
            <Button onClick={() => onTake(side)}>
              <span className="clip">{labelOf(side)}</span>
            </Button>
          </article>
        ))}
      </div>
      {isClash && (
        <Button className={styles.keepBoth} onClick={() => onTake("file")}>
          <span className="clip">{t("conflicts.keepBoth", { path })}</span>
        </Button>
      )}
    </Placeholder>
  );
}

/** What one side has: its text or its picture, and its size. */
function Version({ version: { text, image, size }, name }: { version: ConflictFile[Side]; name: string }) {
  const { t } = useTranslation();
  const [pixels, setPixels] = useState("");
  const facts = [pixels, size !== undefined && byteSize(size)].filter(Boolean).join(" · ");
  return (
    <>
      {text && <Output text={text} />}
      {image && (
        <img
          src={image}
          alt={t("conflicts.picture", { name })}
          onLoad={({ currentTarget: picture }) => setPixels(`${picture.naturalWidth} × ${picture.naturalHeight}`)}
        />
      )}
      {facts && <p className="small">{facts}</p>}
    </>
  );
}
