import { Eye } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Answer } from "../api/types";
import { named, say } from "../locales/i18n";
import { IconButton } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { Output } from "../ui/Feedback";
import { Dialog } from "./Dialog";
import { FaultNotice } from "./FaultNotice";
import type { Props as MarkdownProps } from "./MarkdownBody";
import { Progress } from "./Progress";

// The Markdown parser is a third of the program's script, and start-up does not need it.
const MarkdownBody = lazy(() => import("./MarkdownBody"));

export const Markdown = (props: MarkdownProps) => (
  <Suspense fallback={<p>{props.text}</p>}>
    <MarkdownBody {...props} />
  </Suspense>
);

/** What the model did not see, and how the answer stands. */
export function AnswerState({ answer }: { answer: Answer }) {
  const { t } = useTranslation();
  const { leftOut = [], notices = [], waiting, done, error } = answer;
  const isStopped = error?.code === "cancelled";
  return (
    <>
      {["withheld", "cut", "skipped"].map((why) => {
        const paths = leftOut.filter((file) => file.why === why).map((file) => file.path);
        return (
          paths.length > 0 && (
            <details key={why} className="muted small selectable" open={paths.length <= 8}>
              <summary>{named("leftOut", why, { files: String(paths.length) })}</summary>
              {paths.join(t("common.listSeparator"))}
            </details>
          )
        );
      })}
      {notices.map((notice) => (
        <p key={notice.key} className="muted small">
          {say(notice)}
        </p>
      ))}
      {!done && <Progress label={waiting ? say(waiting) : t("assistant.thinking")} />}
      {isStopped && <p className="muted small">{t("assistant.stopped")}</p>}
      {error && !isStopped && <FaultNotice fault={error} />}
    </>
  );
}

/** Indents JSON, and breaks the lines inside its strings too. */
function laidOut(json: string) {
  const indented = JSON.stringify(JSON.parse(json), null, 2);
  return indented.replace(/(\\\\)|\\n/g, (_, backslash) => backslash ?? "\n");
}

/** Opens the body of each request that an answer made. */
export function SentButton({ answer: { sent = [] } }: { answer: Answer }) {
  const { t } = useTranslation();
  const [isOpen, setOpen] = useState(false);
  if (sent.length === 0) return null;
  return (
    <>
      <IconButton label={t("assistant.sent.title")} onClick={() => setOpen(true)}>
        <Eye size={14} />
      </IconButton>
      {isOpen && (
        <Dialog
          title={t("assistant.sent.title")}
          description={t("assistant.sent.text")}
          width={860}
          onClose={() => setOpen(false)}
        >
          {sent.map((body, index) => (
            <details key={index} className="stack" open={index === sent.length - 1}>
              <summary>
                {t("assistant.sent.request", { number: index + 1, size: body.length.toLocaleString() })}
              </summary>
              <Output text={laidOut(body)} tall />
              <CopyButton text={body} />
            </details>
          ))}
        </Dialog>
      )}
    </>
  );
}
