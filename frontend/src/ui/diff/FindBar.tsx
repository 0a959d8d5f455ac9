import { ChevronDown, ChevronUp } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { IconButton } from "../Button";
import { SearchField } from "../SearchField";
import { literally } from "./Code";
import type { Row } from "./rows";

interface Props {
  rows: Row[];
  sought: string;
  onChange: (text: string) => void;
  onFound: (row: number) => void;
  onClose?: () => void;
}

export function FindBar({ rows, sought, onChange, onFound, onClose }: Props) {
  const { t } = useTranslation();
  const [steps, setSteps] = useState(0);
  const matches = useMemo(() => {
    const pattern = literally(sought);
    const matching = (row: Row) => Array.isArray(row) && row.some((line) => line && line.text.search(pattern) >= 0);
    return sought ? rows.flatMap((row, index) => (matching(row) ? [index] : [])) : [];
  }, [rows, sought]);
  const position = ((steps % matches.length) + matches.length) % matches.length;
  const row = matches[position];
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
