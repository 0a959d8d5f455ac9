import { useTranslation } from "react-i18next";
import type { Comparison } from "../api/types";
import { chooseEncoding, useDiffOptions } from "../state/diffOptions";
import { show } from "../state/layout";
import { useStoredDiff } from "../state/storedDiff";
import { Button } from "../ui/Button";
import type { ViewProps } from "../ui/diff/DiffView";
import { FileDiff } from "../ui/diff/FileDiff";
import { Notes } from "../ui/diff/notes";
import { encodingItems } from "../ui/encodings";
import { Notice } from "../ui/Feedback";
import { DropdownMenu } from "../ui/Menu";
import { SubmoduleMove } from "./SubmoduleMove";
import { Unloaded } from "./Unloaded";

interface Props extends Pick<ViewProps, "picking" | "commenting" | "finding" | "margin" | "menu"> {
  stored: ReturnType<typeof useStoredDiff>;
}

export function StoredDiff({ stored, ...view }: Props) {
  const { t } = useTranslation();
  const options = useDiffOptions();
  const { file, query, whole, anyway } = stored;
  if (!query.isSuccess) return <Unloaded query={query} />;
  const { diff, encoding, driver, submodule } = query.data;
  if (submodule && diff.pointer) {
    return (
      <>
        <Notes notes={view.commenting?.notes} />
        <SubmoduleMove pointer={diff.pointer} submodule={submodule} />
      </>
    );
  }
  const choose = (
    <DropdownMenu groups={[encodingItems((name) => chooseEncoding(file.path, name))]}>
      <Button>{t("conflicts.chooseEncoding")}</Button>
    </DropdownMenu>
  );
  return (
    <>
      {driver && (
        <Notice tone="info" action={<Button onClick={stored.showAsStored}>{t("diff.asStored")}</Button>}>
          {t("diff.converted", { driver })}
        </Notice>
      )}
      {diff.undecoded && (
        <Notice tone="warning" action={choose}>
          {t("diff.undecoded")}
        </Notice>
      )}
      {encoding && (
        <Notice tone="info" action={!encoding.startsWith("UTF-16") && choose}>
          {t("diff.decoded", { encoding })}
        </Notice>
      )}
      <FileDiff
        file={file}
        compared={query.data}
        anyway={anyway}
        onShowAnyway={anyway ? undefined : stored.showAnyway}
        whole={whole?.tooLarge ? undefined : whole}
        onExpand={stored.expand}
        options={options}
        onEndFinding={() => show({ finding: false })}
        {...view}
      />
    </>
  );
}

export const ComparisonDiff = (comparison: Comparison) => <StoredDiff stored={useStoredDiff(comparison)} />;
