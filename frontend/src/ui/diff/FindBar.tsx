import { ChevronDown, ChevronUp } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { IconButton } from "../Button";
import { SearchField } from "../SearchField";
import { literally } from "./Code";
import { cellsOf, type Row } from "./rows";

interface Props {
  rows: Row[];
  sought: string;
  onChange: (text: string) => void;
  onFound: (row: number) => void;
  onClose?: () => void;
}

/** The indexes of the rows that show a text. */
function rowsWith(rows: Row[], sought: string) {
  if (!sought) return [];
  const pattern = literally(sought);
  const matches = (row: Row) => cellsOf(row).some((line) => line && line.text.search(pattern) >= 0);
  return rows.flatMap((row, index) => (matches(row) ? [index] : []));
}

/** Where some steps forwards, or backwards, end in a ring of that many places. */
function wrapAround(steps: number, count: number) {
  if (count === 0) return 0;
  return ((steps % count) + count) % count;
}

export function FindBar({ rows, sought, onChange, onFound, onClose }: Props) {
  const { t } = useTranslation();
  const [steps, setSteps] = useState(0);
  const matches = useMemo(() => rowsWith(rows, sought), [rows, sought]);
  const position = wrapAround(steps, matches.length);
  const row = matches[position];
  // A step that comes round to the same row shows it again too.
  useEffect(() => {
    if (row !== undefined) onFound(row);
  }, [row, steps]);

  return (
    <SearchField
      name="find"
      label={t("diff.find")}
      value={sought}
      onChange={(text) => {
        onChange(text);
        setSteps(0);
      }}
      onEnter={(event) => setSteps(steps + (event.shiftKey ? -1 : 1))}
      onClose={onClose}
    >
      <span className="muted small" role="status">
        {sought && t("diff.found", { position: position + 1, count: matches.length })}
      </span>
      <IconButton label={t("diff.previous")} data-repeats onClick={() => setSteps(steps - 1)}>
        <ChevronUp />
      </IconButton>
      <IconButton label={t("diff.next")} data-repeats onClick={() => setSteps(steps + 1)}>
        <ChevronDown />
      </IconButton>
    </SearchField>
  );
}
