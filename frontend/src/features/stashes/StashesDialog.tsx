import { Archive } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useStashedFiles, useStashes } from "../../api/refs";
import { operate, preview } from "../../commands/operate";
import { ComparedFiles } from "../../components/ComparedFiles";
import { Dialog } from "../../components/Dialog";
import { Unloaded } from "../../components/Unloaded";
import { shortAge } from "../../locales/time";
import { Button } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import { List, rowHeight } from "../../ui/List";
import { useNow } from "../../ui/useNow";

const visibleRows = 5.5;

export function StashesDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  const now = useNow();
  const query = useStashes();
  const [chosen, setChosen] = useState<string>();
  const stashes = query.data ?? [];
  const stash = stashes.find(({ id }) => id === chosen) ?? stashes[0];

  const act = (start: typeof operate, action: string) => () => {
    onClose();
    void start({ action, target: stash?.id });
  };
  const footer = stash && (
    <>
      <Button onClick={act(preview, "stash_drop")}>{t("stashes.drop")}</Button>
      <span className="fill" />
      <Button onClick={act(operate, "stash_apply")} title={t("stashes.applyHint")}>
        {t("stashes.apply")}
      </Button>
      <Button look="primary" onClick={act(operate, "stash_pop")} title={t("stashes.popHint")}>
        {t("stashes.pop")}
      </Button>
    </>
  );
  return (
    <Dialog
      title={t("stashes.title")}
      description={t("stashes.text")}
      width={stash ? 980 : 500}
      onClose={onClose}
      footer={footer}
    >
      {!query.data ? (
        <Unloaded query={query} />
      ) : !stash ? (
        <Placeholder icon={<Archive />} title={t("stashes.none.title")}>
          <p>{t("stashes.none.text")}</p>
        </Placeholder>
      ) : (
        <>
          <div className="stack" style={{ height: Math.min(stashes.length, visibleRows) * rowHeight }}>
            <List
              label={t("stashes.title")}
              count={stashes.length}
              selected={stashes.indexOf(stash)}
              onSelect={(index) => setChosen(stashes[index]?.id)}
              renderRow={(index) => (
                <>
                  <span className="fill">{stashes[index]?.message}</span>
                  <time className="muted small">{shortAge(stashes[index]?.time ?? now, now)}</time>
                </>
              )}
            />
          </div>
          <Contents key={stash.id} id={stash.id} />
        </>
      )}
    </Dialog>
  );
}

function Contents({ id }: { id: string }) {
  const query = useStashedFiles(id);
  return query.data ? <ComparedFiles items={query.data} /> : <Unloaded query={query} />;
}
