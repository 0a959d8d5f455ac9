import { ArrowUpDown } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useCommit, useFilesBetween, useSignature } from "../../api/history";
import { Unloaded } from "../../components/Unloaded";
import { named } from "../../locales/i18n";
import { fullDate } from "../../locales/time";
import { select } from "../../state/selection";
import { useShown } from "../../state/shown";
import { IconButton } from "../../ui/Button";
import { ErrorBoundary } from "../../ui/ErrorBoundary";
import { Badge, type Tone } from "../../ui/Feedback";
import { FileTree } from "./FileTree";
import styles from "./History.module.css";

/** The selected commit's message and files, or those of a comparison. */
export function DetailsPane() {
  const { t } = useTranslation();
  const { commit = "", base } = useShown();
  return (
    <section aria-label={t("history.details")} className={styles.details}>
      <ErrorBoundary>
        {base ? <ComparisonDetails from={base} to={commit} /> : <CommitDetails id={commit} />}
      </ErrorBoundary>
    </section>
  );
}

function CommitDetails({ id }: { id: string }) {
  const { t } = useTranslation();
  const query = useCommit(id);
  if (!query.data) return <Unloaded query={query} />;
  const { commit, files } = query.data;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <article className={`selectable ${styles.message}`} tabIndex={0} aria-label={t("history.message")}>
        <h3 className="strong">{commit.subject}</h3>
        <p className="muted small">
          <span title={commit.email}>{commit.author}</span> · {fullDate(commit.time)} ·{" "}
          <code title={commit.id}>{commit.id.slice(0, 7)}</code> <SignatureMark id={commit.id} />
        </p>
        {commit.body && <p className={styles.body}>{commit.body}</p>}
      </article>
      <FileTree
        files={files}
        summary={t(commit.parents.length > 1 ? "history.mergedFiles" : "history.changedFiles", { count: files.length })}
      />
    </>
  );
}

const tones: Record<string, Tone> = { good: "good", bad: "error", expired: "warning" };

function SignatureMark({ id }: { id: string }) {
  const { status, signer } = useSignature(id).data ?? {};
  if (!status) return null;
  return (
    <span title={signer}>
      <Badge tone={tones[status] ?? "info"}>{named("signature", status)}</Badge>
    </span>
  );
}

function ComparisonDetails({ from, to }: { from: string; to: string }) {
  const { t } = useTranslation();
  const query = useFilesBetween(from, to);
  const ends = [useCommit(from).data?.commit, useCommit(to).data?.commit];
  if (!query.data) return <Unloaded query={query} />;
  return (
    <>
      <div className={styles.message}>
        <div className="row">
          <div className="fill">
            {(["from", "to"] as const).map((end, i) => (
              <p key={end} className="clip">
                <span className="muted small">{t(`history.compare.${end}`)}</span>{" "}
                <code>{ends[i]?.id.slice(0, 7)}</code> {ends[i]?.subject}
              </p>
            ))}
          </div>
          <IconButton label={t("history.compare.swap")} onClick={() => select({ commit: from, base: to })}>
            <ArrowUpDown />
          </IconButton>
        </div>
      </div>
      <FileTree files={query.data} summary={t("history.changedFiles", { count: query.data.length })} />
    </>
  );
}
