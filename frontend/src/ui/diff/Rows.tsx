import { t } from "i18next";
import { UnfoldVertical } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { isChanged } from "../../api/diffLine";
import type { DiffLine } from "../../api/types";
import { IconButton } from "../Button";
import { Checkbox } from "../Form";
import styles from "./DiffView.module.css";
import type { Heading } from "./rows";
import type { Picking } from "./useCursor";

export function HeadingRow({
  heading,
  picking,
  onExpand,
}: {
  heading: Heading;
  picking?: Picking;
  onExpand?: () => void;
}) {
  const changed = picking ? heading.lines.filter(isChanged) : [];
  const checked = changed.filter((line) => picking?.isChecked(line)).length;
  return (
    <div className={styles.heading}>
      <div className="row">
        {changed.length > 0 && (
          <Checkbox
            tabIndex={-1}
            aria-label={t("diff.hunk", { number: heading.gap + 1 })}
            checked={checked > 0 && (checked === changed.length || "mixed")}
            onChange={(on) => picking?.setChecked(changed, on)}
          />
        )}
        {heading.hides && onExpand && (
          <IconButton label={t("diff.expand")} onClick={onExpand}>
            <UnfoldVertical size={14} />
          </IconButton>
        )}
        {heading.lines.length > 0 && <samp>@@ {heading.text}</samp>}
      </div>
    </div>
  );
}

interface Props {
  line: DiffLine;
  side: number;
  /** The numbers to show. */
  numbers: (number | undefined)[];
  /** Absent unless the line can be checked. */
  checked?: boolean;
  gutter?: ComponentProps<"span">;
  /** If set, it stands before the line, which is then not shown as a change. */
  margin?: ReactNode;
  showsEnding: boolean;
  children: ReactNode;
}

export function LineCell({ line, side, numbers, checked, gutter, margin, showsEnding, children }: Props) {
  const sign = !isChanged(line) || margin ? "" : line.new ? "+" : "−";
  const asCheckbox = checked !== undefined && {
    role: "checkbox",
    "aria-checked": checked,
    "aria-label": t(line.new ? "diff.addedLine" : "diff.removedLine", { number: line.new ?? line.old }),
    ...gutter,
  };
  return (
    <div className={styles.line} data-sign={sign} data-side={side}>
      {/* The numbers are drawn by the style sheet, so that no selection takes them. */}
      <span className={styles.gutter} {...asCheckbox}>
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
