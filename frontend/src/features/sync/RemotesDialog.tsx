import { Cloud } from "lucide-react";
import { useTranslation } from "react-i18next";
import { perform } from "../../api/plans";
import { useRemotes } from "../../api/refs";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Placeholder, Unloaded } from "../../ui/Feedback";
import { askFor } from "../../ui/FormDialog";
import { closeDialog } from "../../ui/layout";
import { preview } from "../../ui/operate";

export function RemotesDialog() {
  const { t } = useTranslation();
  const query = useRemotes();
  const ask = (old?: { name: string; url: string }) =>
    askFor({
      title: old ? t("remotes.editTitle", { name: old.name }) : t("remotes.addTitle"),
      description: t("remotes.formText"),
      questions: [
        { label: t("branches.name"), initial: old?.name ?? (query.data?.length ? "" : "origin") },
        { label: t("repositories.address"), initial: old?.url },
      ],
      button: t("settings.save"),
      // The address is shown without its credentials, so one that was not edited is not sent.
      submit: ([name, url], _, signal) =>
        perform(
          { action: old ? "remote_edit" : "remote_add", target: old?.name, name, url: url === old?.url ? "" : url },
          signal,
        ),
    });
  const footer = (
    <Button look="primary" onClick={() => ask()}>
      {t("remotes.add")}
    </Button>
  );
  return (
    <Dialog
      title={t("settings.remotes")}
      description={t("remotes.text")}
      width={640}
      onClose={closeDialog}
      footer={footer}
    >
      {!query.data && <Unloaded query={query} />}
      {query.data?.length === 0 && <Placeholder icon={<Cloud />}>{t("remotes.none")}</Placeholder>}
      <ul className="stack">
        {query.data?.map((remote) => (
          <li key={remote.name} className="row">
            <span className="strong">{remote.name}</span>
            <span className="fill muted selectable">{remote.url}</span>
            <Button onClick={() => ask(remote)}>{t("remotes.edit")}</Button>
            <Button onClick={() => preview({ action: "remote_remove", name: remote.name })}>
              {t("remotes.remove")}
            </Button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
