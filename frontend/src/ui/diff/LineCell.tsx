import { t } from "i18next";
import type { ComponentProps, MouseEvent, ReactNode } from "react";
import type { DiffLine } from "../../api/types";
import styles from "./DiffView.module.css";
import { kindOf, type LineKind } from "./rows";

const signs: Record<LineKind, string> = { unchanged: "", removed: "−", added: "+" };

interface Props {
  line: DiffLine;
  /** Its position among the cells of its row. */
  side: number;
  /** The numbers to show. */
  numbers: (number | undefined)[];
  /** Absent unless the line can be checked. */
  checked?: boolean;
  /** The handlers of the gutter, if the line can be checked. */
  gutter?: ComponentProps<"span">;
  /** Makes the gutter a button. */
  onComment?: (extend: boolean) => void;
  /** If set, it stands before the line, which is then not shown as a change. */
  margin?: ReactNode;
  showsEnding: boolean;
  children: ReactNode;
}

function labelOf(line: DiffLine) {
  if (kindOf(line) === "added") return t("diff.addedLine", { number: line.new });
  return t("diff.removedLine", { number: line.old });
}

export function LineCell({ line, side, numbers, checked, gutter, onComment, margin, showsEnding, children }: Props) {
  const sign = margin ? "" : signs[kindOf(line)];
  const asCheckbox = checked !== undefined && {
    role: "checkbox",
    "aria-checked": checked,
    "aria-label": labelOf(line),
    ...gutter,
  };
  const asButton = onComment && {
    role: "button",
    "aria-label": line.new
      ? t("diff.commentOn", { number: line.new })
      : t("diff.commentOnRemoved", { number: line.old }),
    onClick: (event: MouseEvent) => onComment(event.shiftKey),
  };
  return (
    <div className={styles.line} data-sign={sign} data-side={side}>
      {/* The numbers are drawn by the style sheet, so that no selection takes them. */}
      <span className={styles.gutter} {...asCheckbox} {...asButton}>
        {margin}
        {numbers.map((number, column) => (
          <span key={column} data-number={number} />
        ))}
        <span data-number={sign} />
      </span>
      {children}
      {showsEnding && sign && !line.unterminated && <small>{line.crlf ? "CRLF" : "LF"}</small>}
      {line.clipped && <small>{t("diff.clipped")}</small>}
      {line.unterminated && <small>{t("diff.unterminated")}</small>}
    </div>
  );
}
