import { t } from "i18next";
import { Cloud } from "lucide-react";
import { useTranslation } from "react-i18next";
import { perform } from "../../api/plans";
import { type Remote, useRemotes } from "../../api/refs";
import { preview } from "../../commands/operate";
import { Dialog } from "../../components/Dialog";
import { Unloaded } from "../../components/Unloaded";
import { askFor } from "../../state/form";
import { closeDialog } from "../../state/layout";
import { Button } from "../../ui/Button";
import { Placeholder } from "../../ui/Feedback";
import styles from "./Sync.module.css";

const add = (initialName: string) =>
  askFor({
    title: t("remotes.addTitle"),
    description: t("remotes.formText"),
    questions: [{ label: t("branches.name"), initial: initialName }, { label: t("repositories.address") }],
    button: t("settings.save"),
    submit: ([name, url], _, signal) => perform({ action: "remote_add", name, url }, signal),
  });

const maskHint = (address: string) => (address.includes("***") ? t("remotes.maskHint") : undefined);

const edit = (old: Remote) =>
  askFor({
    title: t("remotes.editTitle", { name: old.name }),
    description: t("remotes.formText"),
    questions: [
      { label: t("branches.name"), initial: old.name },
      { label: t("repositories.address"), hint: maskHint(old.url), initial: old.url },
      {
        label: t("remotes.pushAddress"),
        hint: maskHint(old.pushUrl) ?? t("remotes.pushAddressHint"),
        initial: old.pushUrl,
        optional: true,
      },
    ],
    button: t("settings.save"),
    submit([name, url, pushUrl], _, signal) {
      // What was not edited is not sent, so a change made in a terminal meanwhile stays.
      const edited = { ...(url !== old.url && { url }), ...(pushUrl !== old.pushUrl && { pushUrl }) };
      return perform({ action: "remote_edit", target: old.name, name, ...edited }, signal);
    },
  });

function Addresses({ remote: { url, pushesTo } }: { remote: Remote }) {
  const { t } = useTranslation();
  const pushesElsewhere = pushesTo.some((address) => address !== url);
  return (
    <div className={`muted selectable ${styles.addresses}`}>
      <p>{url}</p>
      {pushesElsewhere && pushesTo.map((address) => <p key={address}>{t("remotes.pushesTo", { address })}</p>)}
    </div>
  );
}

export function RemotesDialog() {
  const { t } = useTranslation();
  const query = useRemotes();
  const footer = (
    <Button look="primary" onClick={() => add(query.data?.length ? "" : "origin")}>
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
            <Addresses remote={remote} />
            <Button onClick={() => edit(remote)}>{t("remotes.edit")}</Button>
            <Button onClick={() => preview({ action: "remote_remove", name: remote.name })}>
              {t("remotes.remove")}
            </Button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
