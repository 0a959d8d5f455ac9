import { Archive } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useStashedFiles, useStashes } from "../../api/refs";
import { operate, preview } from "../../commands/operate";
import { ComparedFiles } from "../../components/ComparedFiles";
import { Dialog } from "../../components/Dialog";
import { Unloaded } from "../../components/Unloaded";
import { shortAge } from "../../locales/time";
import { useLayout } from "../../state/layout";
import { Button } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import { List, rowHeight } from "../../ui/List";
import { useListSelection } from "../../ui/useListSelection";
import { useNow } from "../../ui/useNow";

const visibleRows = 5.5;

export function StashesDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  const now = useNow();
  const query = useStashes();
  const stashes = query.data ?? [];
  const asked = useLayout((layout) => layout.subject);
  const selection = useListSelection(stashes, {
    keyOf: ({ id }) => id,
    fallback: stashes.find(({ id }) => id === asked) ?? stashes[0],
  });
  const stash = selection.current;
  const whyDisabled = selection.hasSeveral && t("why.severalStashes");

  const act = (start: typeof operate, action: "stash_apply" | "stash_pop" | "stash_drop") => () => {
    onClose();
    void start({ action, target: stash?.id });
  };
  const footer = stash && (
    <>
      <Button whyDisabled={whyDisabled} onClick={act(preview, "stash_drop")}>
        {t("stashes.drop")}
      </Button>
      <span className="fill" />
      <Button whyDisabled={whyDisabled} onClick={act(operate, "stash_apply")} title={t("stashes.applyHint")}>
        {t("stashes.apply")}
      </Button>
      <Button look="primary" whyDisabled={whyDisabled} onClick={act(operate, "stash_pop")} title={t("stashes.popHint")}>
        {t("stashes.pop")}
      </Button>
    </>
  );

  function renderRow(index: number) {
    const row = stashes[index];
    if (!row) return null;
    return (
      <>
        <span className="fill">{row.message}</span>
        <time className="muted small">{shortAge(row.time, now)}</time>
      </>
    );
  }

  function renderContent() {
    if (!query.data) return <Unloaded query={query} />;
    if (!stash) {
      return (
        <Placeholder icon={<Archive />} title={t("stashes.none.title")}>
          <p>{t("stashes.none.text")}</p>
        </Placeholder>
      );
    }
    return (
      <>
        <div className="stack" style={{ height: Math.min(stashes.length, visibleRows) * rowHeight }}>
          <List label={t("stashes.title")} count={stashes.length} selection={selection} renderRow={renderRow} />
        </div>
        <Contents key={stash.id} id={stash.id} />
      </>
    );
  }

  return (
    <Dialog
      title={t("stashes.title")}
      description={t("stashes.text")}
      width={stash ? 980 : 500}
      onClose={onClose}
      footer={footer}
    >
      {renderContent()}
    </Dialog>
  );
}

function Contents({ id }: { id: string }) {
  const query = useStashedFiles(id);
  return query.data ? <ComparedFiles items={query.data} /> : <Unloaded query={query} />;
}
