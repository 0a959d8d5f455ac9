import { Ellipsis } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useTranslation } from "react-i18next";
import { useConflict } from "../../api/conflicts";
import { faultOf } from "../../api/fault";
import { operate } from "../../commands/operate";
import { Unloaded } from "../../components/Unloaded";
import { Button, IconButton } from "../../ui/Button";
import { encodingItems } from "../../ui/encodings";
import { PathTitle } from "../../ui/File";
import { DropdownMenu } from "../../ui/Menu";
import { Pane } from "../../ui/Pane";
import type { Sides } from "./sides";
import { WholeConflict } from "./WholeConflict";

// The editor is a third of the frontend, and most days nobody needs it.
const TextConflict = lazy(() => import("./TextConflict"));

interface Props {
  path: string;
  /** The file's own name, if git has given that to a folder. */
  clash?: string;
  sides: Sides;
}

export function ConflictPane({ path, clash, sides }: Props) {
  const { t } = useTranslation();
  const [encoding, setEncoding] = useState("");
  const query = useConflict(path, encoding);
  const file = query.data;
  const resolve = (take: string) => operate({ action: "resolve", path, resolution: { take } });
  const chooseEncoding = [encodingItems(setEncoding)];
  const whole = (["ours", "theirs"] as const).map((side) => ({
    id: `conflict.take.${side}`,
    label: t("conflicts.takeWhole", { name: sides[side].name }),
    run: () => resolve(side),
  }));
  const asOnDisk = { id: "conflict.take.file", label: t("conflicts.takeFile"), run: () => resolve("file") };

  const header = (
    <>
      <PathTitle path={clash ?? path} />
      {(file?.kind === "undecoded" || (file?.kind === "text" && encoding)) && (
        <DropdownMenu groups={chooseEncoding}>
          <Button>{encoding || t("conflicts.chooseEncoding")}</Button>
        </DropdownMenu>
      )}
      <DropdownMenu groups={[whole, [asOnDisk]]}>
        <IconButton label={t("conflicts.wholeFile")}>
          <Ellipsis />
        </IconButton>
      </DropdownMenu>
    </>
  );

  function renderContent() {
    // It was resolved a moment ago, and the list is about to say so.
    const isResolved = query.error && faultOf(query.error).code === "no_conflict";
    if (isResolved) return <Unloaded />;
    if (!file || query.isError) return <Unloaded query={query} />;
    if (file.kind !== "text") {
      return <WholeConflict path={path} file={file} isClash={Boolean(clash)} sides={sides} onTake={resolve} />;
    }
    return (
      <Suspense fallback={<Unloaded />}>
        <TextConflict path={path} file={file} sides={sides} encoding={encoding} />
      </Suspense>
    );
  }

  return (
    <Pane label={t("conflicts.file")} header={header}>
      {renderContent()}
    </Pane>
  );
}
