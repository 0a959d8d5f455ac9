import { ChevronDown, ChevronUp } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { IconButton } from "../Button";
import { SearchField } from "../SearchField";

interface Props<Match> {
  /** Absent while they are being looked for. */
  matches?: Match[];
  /** Set if only the first are known. */
  hasMore?: boolean;
  sought: string;
  onChange: (text: string) => void;
  onFound: (match: Match) => void;
  onClose?: () => void;
}

/** Where some steps forwards, or backwards, end in a ring of that many places. */
function wrapAround(steps: number, count: number) {
  if (count === 0) return 0;
  return ((steps % count) + count) % count;
}

export function FindBar<Match>({ matches, hasMore, sought, onChange, onFound, onClose }: Props<Match>) {
  const { t } = useTranslation();
  const [step, setStep] = useState({ to: 0 });
  const count = matches?.length ?? 0;
  const position = Math.min(step.to, count - 1);
  const move = (by: number) => setStep({ to: wrapAround(position + by, count) });
  // Only the user moves the view. A step that comes round to the same match shows it again too.
  useEffect(() => {
    const match = matches?.[position];
    if (match !== undefined) onFound(match);
  }, [sought, step, matches === undefined]);

  return (
    <SearchField
      name="find"
      label={t("diff.find")}
      value={sought}
      onChange={(text) => {
        onChange(text);
        setStep({ to: 0 });
      }}
      onEnter={(event) => move(event.shiftKey ? -1 : 1)}
      onClose={onClose}
    >
      <span className="muted small" role="status">
        {sought && matches && t(hasMore ? "diff.foundMany" : "diff.found", { position: position + 1, count })}
      </span>
      <IconButton label={t("diff.previous")} data-repeats onClick={() => move(-1)}>
        <ChevronUp />
      </IconButton>
      <IconButton label={t("diff.next")} data-repeats onClick={() => move(1)}>
        <ChevronDown />
      </IconButton>
    </SearchField>
  );
}
