import { t } from "i18next";
import { UnfoldVertical } from "lucide-react";
import type { ReactNode } from "react";
import { isChanged } from "../../api/diffLine";
import { IconButton } from "../Button";
import { Checkbox } from "../Form";
import styles from "./DiffView.module.css";
import type { HunkRow } from "./rows";
import type { Picking } from "./useCursor";

interface Props {
  row: HunkRow;
  picking?: Picking;
  onExpand?: () => void;
  children?: ReactNode;
}

export function HunkHeading({ row, picking, onExpand, children }: Props) {
  return (
    <Divider>
      {picking && <HunkCheckbox row={row} picking={picking} />}
      {row.hidesLines && onExpand && <ExpandButton onClick={onExpand} />}
      <samp>@@ {row.heading}</samp>
      {children}
    </Divider>
  );
}

export function RestOfFile({ onExpand }: { onExpand: () => void }) {
  return (
    <Divider>
      <ExpandButton onClick={onExpand} />
    </Divider>
  );
}

function Divider({ children }: { children: ReactNode }) {
  return (
    <div className={styles.heading}>
      <div className="row">{children}</div>
    </div>
  );
}

function HunkCheckbox({ row, picking }: { row: HunkRow; picking: Picking }) {
  const changed = row.lines.filter(isChanged);
  if (changed.length === 0) return null;
  const checked = changed.filter(picking.isChecked).length;
  const isMixed = checked > 0 && checked < changed.length;
  return (
    <Checkbox
      tabIndex={-1}
      aria-label={t("diff.hunk", { number: row.gap + 1 })}
      checked={isMixed ? "mixed" : checked > 0}
      onChange={(on) => picking.setChecked(changed, on)}
    />
  );
}

function ExpandButton({ onClick }: { onClick: () => void }) {
  return (
    <IconButton label={t("diff.expand")} onClick={onClick}>
      <UnfoldVertical size={14} />
    </IconButton>
  );
}
