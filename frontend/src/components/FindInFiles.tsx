import { type ReactNode, useMemo, useState } from "react";
import { useFoundLines } from "../api/changes";
import { faultOf } from "../api/fault";
import type { Comparison, FoundLine } from "../api/types";
import { useDiffOptions, useEncodings } from "../state/diffOptions";
import { show, useLayout } from "../state/layout";
import { FindBar } from "../ui/diff/FindBar";
import { FoundContext } from "../ui/diff/found";
import { FaultNotice } from "./FaultNotice";

interface Props {
  /** The diffs of the scroll, in its order. */
  comparisons: Comparison[];
  /** The file that is being read. */
  path?: string;
  onFound?: (line: FoundLine) => void;
  children: ReactNode;
}

/** Puts a bar above a scroll of files while the user looks for a text in them. */
export function FindInFiles({ comparisons, path, onFound, children }: Props) {
  const finding = useLayout((layout) => layout.finding);
  const sought = useLayout((layout) => (layout.finding && layout.sought) || "");
  const [line, setLine] = useState<FoundLine>();
  const found = useMemo(() => ({ sought, line }), [sought, line]);

  function goTo(next: FoundLine) {
    onFound?.(next);
    setLine({ ...next });
  }

  function change(layout: { sought: string } | { finding: false }) {
    setLine(undefined);
    show(layout);
  }

  return (
    <>
      {finding && (
        <Finder
          comparisons={comparisons}
          path={path}
          sought={sought}
          onChange={(text) => change({ sought: text })}
          onFound={goTo}
          onClose={() => change({ finding: false })}
        />
      )}
      <FoundContext value={found}>{children}</FoundContext>
    </>
  );
}

interface FinderProps {
  comparisons: Comparison[];
  path?: string;
  sought: string;
  onChange: (sought: string) => void;
  onFound: (line: FoundLine) => void;
  onClose: () => void;
}

function Finder({ comparisons, path, onChange, ...bar }: FinderProps) {
  const ignoreSpace = useDiffOptions((options) => options.ignoreSpace);
  const encodings = useEncodings();
  // The search goes round from the file in which it began, so that its limit cuts off the farthest matches.
  const [firstPath, setFirstPath] = useState(path);
  const diffs = useMemo(
    () =>
      goingRoundFrom(firstPath, comparisons).map((each) => ({
        ...each,
        options: { ignoreSpace, encoding: encodings.get(each.file.path) },
      })),
    [comparisons, firstPath, ignoreSpace, encodings],
  );
  const { found, error } = useFoundLines(diffs, bar.sought);

  function search(text: string) {
    setFirstPath(path);
    onChange(text);
  }

  return (
    <>
      <FindBar matches={error ? [] : found?.lines} hasMore={found?.hasMore} onChange={search} {...bar} />
      {error && <FaultNotice fault={faultOf(error)} />}
    </>
  );
}

function goingRoundFrom(path: string | undefined, comparisons: Comparison[]) {
  const first = comparisons.findIndex((each) => each.file.path === path);
  return first < 0 ? comparisons : [...comparisons.slice(first), ...comparisons.slice(0, first)];
}
