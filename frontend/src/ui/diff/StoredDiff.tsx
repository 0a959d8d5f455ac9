import { useState } from "react";
import { useTranslation } from "react-i18next";
import { prefetchDiff, useDiff } from "../../api/changes";
import type { Comparison } from "../../api/types";
import { Button } from "../Button";
import { encodingItems } from "../encodings";
import { Notice, Unloaded } from "../Feedback";
import { DropdownMenu } from "../Menu";
import type { ViewProps } from "./DiffView";
import { FileDiff } from "./FileDiff";
import { chooseEncoding, useDiffOptions, useEncodings } from "./options";

/** Reads a diff as the user's options say. */
export function useStoredDiff(comparison: Comparison, staged = false) {
  const ignoreSpace = useDiffOptions((options) => options.ignoreSpace);
  const encoding = useEncodings((chosen) => chosen.get(comparison.file.path));
  const [{ anyway, expanded }, setMore] = useState({ anyway: false, expanded: false });
  const options = { ignoreSpace, encoding, anyway, staged };
  return {
    file: comparison.file,
    anyway,
    query: useDiff(comparison, options),
    whole: useDiff(comparison, { ...options, whole: true }, expanded).data?.diff,
    showAnyway: () => setMore({ anyway: true, expanded }),
    expand: () => setMore({ anyway, expanded: true }),
  };
}

/** Reads ahead what `useStoredDiff` asks for first. */
export const prefetchStoredDiff = (comparison: Comparison) =>
  prefetchDiff(comparison, {
    ignoreSpace: useDiffOptions.getState().ignoreSpace,
    encoding: useEncodings.getState().get(comparison.file.path),
    anyway: false,
    staged: false,
  });

export function StoredDiff({ stored, ...view }: ViewProps & { stored: ReturnType<typeof useStoredDiff> }) {
  const { t } = useTranslation();
  const { file, query, whole, anyway } = stored;
  if (!query.isSuccess) return <Unloaded query={query} />;
  const { diff, encoding } = query.data;
  const choose = (
    <DropdownMenu groups={[encodingItems((name) => chooseEncoding(file.path, name))]}>
      <Button>{t("conflicts.chooseEncoding")}</Button>
    </DropdownMenu>
  );
  return (
    <>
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
        {...view}
      />
    </>
  );
}

export const ComparisonDiff = (comparison: Comparison) => <StoredDiff stored={useStoredDiff(comparison)} />;
