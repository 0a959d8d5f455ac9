import { ChevronDown, Search } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { Panel } from "react-resizable-panels";
import { Split } from "../../components/Split";
import { focusOn, show, useLayout } from "../../state/layout";
import { revealCommit, useSelection } from "../../state/selection";
import { useShown } from "../../state/shown";
import { Button, IconButton } from "../../ui/Button";
import { lanesIn } from "../../ui/CommitLine";
import { DropdownMenu } from "../../ui/Menu";
import { Divider, Pane } from "../../ui/Pane";
import { SearchField } from "../../ui/SearchField";
import { useWidth } from "../../ui/useWidth";
import { CommitDetails, ComparisonDetails } from "./CommitDetails";
import { CommitList } from "./CommitList";
import styles from "./History.module.css";
import { SearchResults } from "./SearchResults";

/** The share of the pane's width that the graph may take. */
const graphShare = 0.35;
const typingPause = 250;
const ways = ["message", "author", "id", "path", "change"] as const;

function endSearch() {
  const { commit, base } = useSelection.getState();
  if (commit && !base) revealCommit(commit);
  else show({ searching: false });
}

export function HistoryPane() {
  const { t } = useTranslation();
  const { commit, base } = useShown();
  const { onlyHead, searching } = useLayout();
  const [width, measure] = useWidth(0.3 * innerWidth);
  const [by, setBy] = useState<(typeof ways)[number]>("message");
  const [typed, setTyped] = useState("");
  const [text, setText] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setText(typed.trim()), typingPause);
    return () => clearTimeout(timer);
  }, [typed]);

  const scopeOf = (only: boolean) => t(only ? "history.currentBranch" : "history.allBranches");
  const scopes = [
    { id: "history.allBranches", label: scopeOf(false), run: () => show({ onlyHead: false }) },
    { id: "history.currentBranch", label: scopeOf(true), run: () => show({ onlyHead: true }) },
  ];
  const searchWays = ways.map((way) => ({
    id: `history.by.${way}`,
    label: t(`history.by.${way}`),
    run: () => setBy(way),
  }));
  const header = (
    <>
      <h2 className="fill">{t("history.title")}</h2>
      <DropdownMenu groups={[scopes]}>
        <Button look="quiet" className="muted small">
          {scopeOf(onlyHead)}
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
  const shared = { onlyHead, showsAuthors: width > 520 };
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
      <Split orientation="vertical" className={styles.split} panels={["commits", commit && "details"]}>
        <Panel id="commits" minSize={84} className={styles.part}>
          {searching && text ? (
            <SearchResults key={`${by} ${text}`} search={{ by, text }} {...shared} />
          ) : (
            <CommitList key={String(onlyHead)} laneCount={lanesIn(width * graphShare)} {...shared} />
          )}
        </Panel>
        {commit && (
          <>
            <Divider />
            <Panel id="details" defaultSize="42%" minSize={120} className={styles.part}>
              {base ? <ComparisonDetails from={base} to={commit} /> : <CommitDetails id={commit} />}
            </Panel>
          </>
        )}
      </Split>
    </Pane>
  );
}
