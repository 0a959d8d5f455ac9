import { ChevronDown, Search } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { fullName, useRefs } from "../../api/refs";
import { scopeCommands, scopeName } from "../../commands/scope";
import { focusOn, show, useLayout } from "../../state/layout";
import { useScope } from "../../state/scope";
import { revealCommit, useSelection } from "../../state/selection";
import { Button, IconButton } from "../../ui/Button";
import { lanesIn } from "../../ui/CommitLine";
import { DropdownMenu } from "../../ui/Menu";
import { Pane } from "../../ui/Pane";
import { SearchField } from "../../ui/SearchField";
import { useWidth } from "../../ui/useSize";
import { CommitList } from "./CommitList";
import { SearchResults } from "./SearchResults";

/** The share of the pane's width that the graph may take. */
const graphShare = 0.18;
const typingPause = 250;
const ways = ["message", "author", "id", "path", "change"] as const;

function endSearch() {
  const { commit, base } = useSelection.getState();
  if (commit && !base) revealCommit(commit);
  else show({ searching: false });
}

export function HistoryPane() {
  const { t } = useTranslation();
  const { scope } = useScope();
  // One that has been renamed or deleted since it was chosen is no longer shown.
  const refs = useRefs(Boolean(scope.chosen)).data;
  const chosen = scope.chosen?.filter((name) => refs?.some((ref) => fullName(ref) === name) ?? true);
  const searching = useLayout((layout) => layout.searching);
  const [width, measure] = useWidth(0.3 * innerWidth);
  const [by, setBy] = useState<(typeof ways)[number]>("message");
  const [typed, setTyped] = useState("");
  const [text, setText] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setText(typed.trim()), typingPause);
    return () => clearTimeout(timer);
  }, [typed]);

  const searchWays = ways.map((way) => ({
    id: `history.by.${way}`,
    label: t(`history.by.${way}`),
    run: () => setBy(way),
  }));
  const header = (
    <>
      <h2 className="fill">{t("history.title")}</h2>
      <DropdownMenu groups={scopeCommands(scope, true)}>
        <Button look="quiet" className="muted small">
          {scopeName({ ...scope, chosen })}
          {scope.firstParent && ` · ${t("history.firstParentsShort")}`}
          <ChevronDown size={14} />
        </Button>
      </DropdownMenu>
      <IconButton
        label={t("history.search")}
        aria-pressed={searching}
        onClick={() => (searching ? endSearch() : focusOn("search", { searching: true }))}
      >
        <Search />
      </IconButton>
    </>
  );
  const shared = { scope, width };
  return (
    <Pane label={t("history.title")} header={header} ref={measure} data-focus="history">
      {searching && (
        <SearchField name="search" label={t("history.search")} value={typed} onChange={setTyped} onClose={endSearch}>
          <DropdownMenu groups={[searchWays]}>
            <Button>
              {t(`history.by.${by}`)}
              <ChevronDown size={14} />
            </Button>
          </DropdownMenu>
        </SearchField>
      )}
      {searching && text ? (
        <SearchResults key={`${by} ${text}`} search={{ by, text }} {...shared} />
      ) : (
        <CommitList key={JSON.stringify(scope)} laneCount={lanesIn(width * graphShare)} {...shared} />
      )}
    </Pane>
  );
}
