import { Ellipsis } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useTranslation } from "react-i18next";
import { useConflict } from "../../api/conflicts";
import { faultOf } from "../../api/fault";
import type { ConflictFile } from "../../api/types";
import { named } from "../../locales/i18n";
import { Button, IconButton } from "../../ui/Button";
import { encodingItems } from "../../ui/encodings";
import { Output, Placeholder, Unloaded } from "../../ui/Feedback";
import { PathTitle } from "../../ui/File";
import { DropdownMenu } from "../../ui/Menu";
import { operate } from "../../ui/operate";
import { Pane } from "../../ui/Pane";
import styles from "./Conflicts.module.css";
import type { Sides } from "./sides";

// The editor is a third of the frontend, and most days nobody needs it.
const TextConflict = lazy(() => import("./TextConflict"));

const resolve = (path: string, take: string) => operate({ action: "resolve", path, resolution: { take } });

export function ConflictPane({ path, sides }: { path: string; sides: Sides }) {
  const { t } = useTranslation();
  const [encoding, setEncoding] = useState("");
  const query = useConflict(path, encoding);
  const file = query.data;
  const chooseEncoding = [encodingItems(setEncoding)];
  const whole = (["ours", "theirs"] as const).map((side) => ({
    label: t("conflicts.takeWhole", { name: sides[side].name }),
    run: () => resolve(path, side),
  }));

  const header = (
    <>
      <PathTitle path={path} />
      {(file?.kind === "undecoded" || (file?.kind === "text" && encoding)) && (
        <DropdownMenu groups={chooseEncoding}>
          <Button>{encoding || t("conflicts.chooseEncoding")}</Button>
        </DropdownMenu>
      )}
      <DropdownMenu groups={[whole, [{ label: t("conflicts.takeFile"), run: () => resolve(path, "file") }]]}>
        <IconButton label={t("conflicts.wholeFile")}>
          <Ellipsis />
        </IconButton>
      </DropdownMenu>
    </>
  );
  // It was resolved a moment ago, and the list is about to say so.
  const isResolved = query.error && faultOf(query.error).code === "no_conflict";
  return (
    <Pane label={t("conflicts.file")} header={header}>
      {!file || query.isError ? (
        <Unloaded query={isResolved ? undefined : query} />
      ) : file.kind === "text" ? (
        <Suspense fallback={<Unloaded />}>
          <TextConflict path={path} file={file} sides={sides} encoding={encoding} />
        </Suspense>
      ) : (
        <WholeConflict path={path} file={file} sides={sides} />
      )}
    </Pane>
  );
}

/** A conflict that has no lines to merge, so that one side must be taken. */
function WholeConflict({ path, file, sides }: { path: string; file: ConflictFile; sides: Sides }) {
  const { t } = useTranslation();
  const isOneSided = !file.ours.exists || !file.theirs.exists;
  const reason = !isOneSided
    ? file.kind
    : !file.base.exists
      ? "moved_here"
      : file.ours.exists || file.theirs.exists
        ? "deleted"
        : "moved_away";
  return (
    <Placeholder>
      <p>{named("conflict", reason, { encoding: file.encoding })}</p>
      <div className={styles.choices}>
        {(["ours", "theirs"] as const).map((side) => (
          <article key={side} className="stack" data-side={side} aria-label={sides[side].name}>
            <div>
              <h3 className="clip">{sides[side].name}</h3>
              <p className="clip small">{sides[side].detail}</p>
            </div>
            {file[side].text && <Output text={file[side].text} />}
            {!file[side].exists && <p>{t("conflicts.absent")}</p>}
            <Button onClick={() => resolve(path, side)}>
              <span className="clip">
                {!file[side].exists
                  ? t("conflicts.delete")
                  : isOneSided
                    ? t("conflicts.keep")
                    : t("conflicts.take", { name: sides[side].name })}
              </span>
            </Button>
          </article>
        ))}
      </div>
    </Placeholder>
  );
}
