import { Archive, Cloud, GitBranch, Tag } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { refPrefixes, shortName } from "../../api/refs";
import type { RefUpdate, RemoteEffect } from "../../api/types";
import { named } from "../../locales/i18n";
import { Badge } from "../../ui/Feedback";
import styles from "./Approval.module.css";
import { Disclosure } from "./Disclosure";
import { changeOf, refChanges } from "./refChanges";

/** A longer list starts folded. */
const shortList = 6;

function iconOf(name: string) {
  if (name.startsWith(refPrefixes.tag)) return <Tag />;
  if (name.startsWith(refPrefixes.remote)) return <Cloud />;
  return name === "refs/stash" ? <Archive /> : <GitBranch />;
}

/** The refs that change here. `open` is a wish, which a long list overrules. */
export function RefUpdates({ updates, open }: { updates: RefUpdate[]; open: boolean }) {
  const { t } = useTranslation();
  if (updates.length === 0) return null;
  const counts = refChanges.flatMap((change) => {
    const count = updates.filter((update) => changeOf(update) === change).length;
    return count > 0 ? t(`approval.refCounts.${change}`, { count }) : [];
  });
  const summary = t("approval.refs", { counts: counts.join(t("common.listSeparator")) });
  return (
    <Disclosure summary={summary} open={open && updates.length <= shortList}>
      <ul className={styles.refs} aria-label={t("approval.refList")}>
        {updates.map((update) => (
          <Ref key={update.name} icon={iconOf(update.name)} name={shortName(update.name)} update={update} />
        ))}
      </ul>
    </Disclosure>
  );
}

/** The refs that change on servers. One that Undo cannot take back is never folded away. */
export function RemoteEffects({ effects }: { effects: RemoteEffect[] }) {
  const { t } = useTranslation();
  if (effects.length === 0) return null;
  const list = (
    <ul className={styles.refs} aria-label={t("approval.remoteList")}>
      {effects.map((effect) => {
        const name = t("approval.onRemote", { name: shortName(effect.name), remote: effect.remote });
        return (
          <Ref key={`${effect.remote} ${effect.name}`} icon={<Cloud />} name={name} update={effect}>
            {effect.forced && <Badge tone="warning">{t("approval.forced")}</Badge>}
            {effect.reversible ? (
              <span className="muted small">{t("approval.reversible")}</span>
            ) : (
              <Badge tone="error">{t("approval.irreversible")}</Badge>
            )}
          </Ref>
        );
      })}
    </ul>
  );
  if (effects.length <= shortList) return <div className={styles.remote}>{list}</div>;
  const isFinal = effects.some((effect) => !effect.reversible);
  return (
    <Disclosure summary={t("approval.remoteEffects", { count: effects.length })} open={isFinal}>
      {list}
    </Disclosure>
  );
}

interface RefProps {
  icon: ReactNode;
  name: string;
  update: RefUpdate;
  children?: ReactNode;
}

function Ref({ icon, name, update, children }: RefProps) {
  const { t } = useTranslation();
  const ids = [update.from, update.to].filter((id) => id !== null);
  return (
    <li>
      {icon}
      <span className="clip selectable">{name}</span>
      <span className="muted">{named("refChange", changeOf(update))}</span>
      <span className={`muted ${styles.ids}`}>
        {ids.map((id) => id?.slice(0, 7) ?? t("approval.unknownId")).join(" → ")}
      </span>
      <span className={`row ${styles.undo}`}>{children}</span>
    </li>
  );
}
