import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useSearch } from "../../api/history";
import type { HistoryScope, Search } from "../../api/types";
import { Progress } from "../../components/Progress";
import { Unloaded } from "../../components/Unloaded";
import { commitsOf, select, useSelection } from "../../state/selection";
import { Button } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import { Bar } from "../../ui/Pane";
import { CommitRows } from "./CommitRows";
import type { CommitSource } from "./useCommitSelection";

const firstLimit = 100;

interface Props {
  scope: HistoryScope;
  search: Search;
  width: number;
}

export function SearchResults({ scope, search, width }: Props) {
  const { t } = useTranslation();
  const [limit, setLimit] = useState(firstLimit);
  const { query, rows, hasMore } = useSearch(scope, search, limit);
  const selected = useSelection((selection) => commitsOf(selection)?.current);
  if (!rows || query.isError) return <Unloaded query={query} />;
  if (rows.length === 0) return <Placeholder>{t("common.noMatch")}</Placeholder>;

  const ids = rows.map((row) => row.id);
  const source: CommitSource = {
    scope,
    index: ids.indexOf(selected ?? ""),
    rowAt: (index) => rows[index],
    rowOf: async (id) => ids.indexOf(id),
    readIds: async (first, last) => ids.slice(first, last + 1),
    selectRow: (index) => select({ commit: ids[index] }),
  };
  return (
    <>
      <CommitRows count={rows.length} source={source} width={width} />
      {(query.isFetching || hasMore) && (
        <Bar>
          {query.isFetching ? (
            <Progress label={t("common.loading")} />
          ) : (
            <Button onClick={() => setLimit(5 * limit)}>{t("common.more")}</Button>
          )}
        </Bar>
      )}
    </>
  );
}
