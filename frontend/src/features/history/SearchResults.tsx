import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useSearch } from "../../api/history";
import type { Search } from "../../api/types";
import { Progress } from "../../components/Progress";
import { Unloaded } from "../../components/Unloaded";
import { select, useSelection } from "../../state/selection";
import { Button } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import { Bar } from "../../ui/Pane";
import { CommitRows } from "./CommitRows";

const firstLimit = 100;

export function SearchResults({
  onlyHead,
  search,
  showsAuthors,
}: {
  onlyHead: boolean;
  search: Search;
  showsAuthors: boolean;
}) {
  const { t } = useTranslation();
  const [limit, setLimit] = useState(firstLimit);
  const { query, rows, hasMore } = useSearch(onlyHead, search, limit);
  const selected = useSelection((selection) => selection.commit);
  if (!rows || query.isError) return <Unloaded query={query} />;
  if (rows.length === 0) return <Placeholder>{t("common.noMatch")}</Placeholder>;
  return (
    <>
      <CommitRows
        count={rows.length}
        rowAt={(index) => rows[index]}
        selected={rows.findIndex((row) => row.id === selected)}
        onSelect={(index) => select({ commit: rows[index]?.id })}
        showsAuthors={showsAuthors}
      />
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
