import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, useCallback, useLayoutEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import type { LoggedCommand } from "../../api/types";
import { clockTime, secondsOf } from "../../locales/time";
import { Badge, Output } from "../../ui/Feedback";
import styles from "./GitLog.module.css";

const lineHeight = 26;

/** Draws only the commands in view, and stays at the newest unless the reader has scrolled back. */
export function Commands({ commands }: { commands: LoggedCommand[] }) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: commands.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => commands[index]?.number ?? index, [commands]),
    estimateSize: () => lineHeight,
    overscan: 10,
    anchorTo: "end",
    followOnAppend: true,
    scrollEndThreshold: lineHeight,
  });
  useLayoutEffect(() => virtualizer.scrollToEnd(), [virtualizer]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div ref={scroller} className={styles.scroller} tabIndex={0}>
      <ul className="selectable" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index, start }) => (
          <li key={key} ref={virtualizer.measureElement} data-index={index} style={{ top: start }}>
            {commands[index] && <Command {...commands[index]} />}
          </li>
        ))}
      </ul>
    </div>
  );
}

const Command = memo(function Command({ time, command, output, exitCode }: LoggedCommand) {
  const { t } = useTranslation();
  return (
    <>
      <time className="muted small">{clockTime(secondsOf(time))}</time>
      <div>
        <code>{command}</code> {exitCode !== 0 && <Badge tone="warning">{t("log.exit", { exitCode })}</Badge>}
        {output.trim() && <Output text={output.trim()} />}
      </div>
    </>
  );
});
