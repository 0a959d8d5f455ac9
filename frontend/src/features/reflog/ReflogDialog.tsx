import { History } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useStatus } from "../../api/changes";
import { useReflog } from "../../api/history";
import { shortName } from "../../api/refs";
import { preview } from "../../commands/operate";
import { newBranch } from "../../commands/refs";
import { CommitFiles } from "../../components/ComparedFiles";
import { Dialog } from "../../components/Dialog";
import { Unloaded } from "../../components/Unloaded";
import { fullDate, shortAge } from "../../locales/time";
import { closeDialog, useLayout } from "../../state/layout";
import { Button } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import { List, rowHeight } from "../../ui/List";
import { useListSelection } from "../../ui/useListSelection";
import { useNow } from "../../ui/useNow";

const visibleRows = 8.5;
const firstLimit = 500;

/** Where HEAD or a branch has been. */
export function ReflogDialog() {
  const { t } = useTranslation();
  const now = useNow();
  const ref = useLayout((layout) => layout.subject ?? "HEAD");
  const branch = useStatus().data?.branch || "HEAD";
  const [limit, setLimit] = useState(firstLimit);
  const query = useReflog(ref, limit);
  const moves = query.data ?? [];
  // Two moves in one second can be alike, and then either will do.
  const selection = useListSelection(moves, {
    keyOf: (move) => JSON.stringify(move),
    fallback: moves[0],
    single: true,
  });
  const target = selection.current?.commit;

  const act = (start: () => unknown) => () => {
    closeDialog();
    start();
  };
  const footer = target && (
    <>
      {moves.length === limit && <Button onClick={() => setLimit(5 * limit)}>{t("common.more")}</Button>}
      <span className="fill" />
      <Button onClick={act(() => preview({ action: "reset_hard", target }))}>
        {t("history.reset.hard", { branch })}
      </Button>
      <Button onClick={act(() => preview({ action: "cherry_pick", target }))}>
        {t("history.cherryPick", { branch })}
      </Button>
      <Button look="primary" onClick={act(() => newBranch({ target, name: target.slice(0, 7) }))}>
        {t("reflog.branch")}
      </Button>
    </>
  );

  function renderRow(index: number) {
    const move = moves[index];
    if (!move) return null;
    return (
      <>
        <code className="muted">{move.commit.slice(0, 7)}</code>
        <span className="fill">{move.reason}</span>
        <span className="fill muted">{move.subject}</span>
        <time className="muted small" title={fullDate(move.time)}>
          {shortAge(move.time, now)}
        </time>
      </>
    );
  }

  function renderContent() {
    if (!query.data) return <Unloaded query={query} />;
    if (!target) return <Placeholder icon={<History />} title={t("reflog.none")} />;
    return (
      <>
        <div className="stack" style={{ height: Math.min(moves.length, visibleRows) * rowHeight }}>
          <List
            label={t("reflog.title")}
            count={moves.length}
            selection={selection}
            renderRow={renderRow}
            isFirstField
          />
        </div>
        <CommitFiles id={target} />
      </>
    );
  }

  return (
    <Dialog
      title={t("reflog.title")}
      description={t("reflog.text", { name: shortName(ref) })}
      width={1040}
      onClose={closeDialog}
      footer={footer}
    >
      {renderContent()}
    </Dialog>
  );
}
