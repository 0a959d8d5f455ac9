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
  // Only the user moves the view, although the matches can change meanwhile.
  const [last, setLast] = useState<{ key: string; position: number }>();
  const [isNewlyTyped, setIsNewlyTyped] = useState(false);
  const count = matches?.length ?? 0;
  const position = matches?.findIndex((match) => JSON.stringify(match) === last?.key) ?? -1;

  function goTo(place: number) {
    const match = matches?.[place];
    if (match === undefined) return;
    setLast({ key: JSON.stringify(match), position: place });
    onFound(match);
  }

  /** If the last match has gone, the next one has taken its place. */
  function move(by: 1 | -1) {
    const next = position >= 0 ? position + by : (last?.position ?? 0) + Math.min(by, 0);
    goTo(wrapAround(next, count));
  }

  useEffect(() => {
    if (!isNewlyTyped || !matches) return;
    setIsNewlyTyped(false);
    goTo(0);
  }, [isNewlyTyped, matches]);

  function status() {
    if (!matches) return t("diff.searching");
    if (position < 0) return t("diff.matches", { count });
    return t(hasMore ? "diff.foundMany" : "diff.found", { position: position + 1, count });
  }

  return (
    <SearchField
      name="find"
      label={t("diff.find")}
      value={sought}
      onChange={(text) => {
        onChange(text);
        setLast(undefined);
        setIsNewlyTyped(true);
      }}
      onFocus={(event) => event.target.select()}
      onEnter={(event) => move(event.shiftKey ? -1 : 1)}
      onClose={onClose}
    >
      <span className="muted small" role="status">
        {sought && status()}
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
