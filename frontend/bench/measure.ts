import { closeSync, openSync, readdirSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { root } from "../e2e/support/program";

export const cli = `'${join(root, "build/bin/belay-cli")}'`;

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

export const median = (values) => quantile(values, 0.5);

export async function repeat(times: number, measure: (round: number) => Promise<number> | number) {
  const values = [];
  for (let round = 0; round < times; round++) values.push(await measure(round));
  return values;
}

/** The median milliseconds of a command. A shell times it, since Node is slow to start one. */
export function timeOf(repo, command: string, { times = 21, before = ":" } = {}) {
  const script = `for n in $(seq ${times}); do ${before}; from=$EPOCHREALTIME; { ${command}; } >/dev/null 2>&1; echo $from $EPOCHREALTIME; done`;
  const spans = repo.sh(`LC_ALL=C; ${script}`).split("\n");
  return median(spans.map((span) => span.split(" ").reduce((from, to) => 1000 * (to - from))));
}

/** Prints one row: a figure, its baseline, and whether it is within `times` the baseline plus `plus`. */
export function report(what, value, baseline, { times = 1, plus = 0, unit = "ms" }) {
  const target = `≤ ${times}×${plus ? ` + ${plus} ${unit}` : ""}`;
  const verdict = value <= times * baseline + plus ? "met" : "missed";
  const figure = (amount) => `${amount.toFixed(amount < 20 ? 1 : 0)} ${unit}`;
  console.log(
    `| ${what} | ${figure(value)} | ${figure(baseline)} | ${(value / baseline).toFixed(2)}× | ${target} | ${verdict} |`,
  );
}

function read(file) {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return ""; // the process has ended
  }
}

const statOf = (pid) => read(`/proc/${pid}/stat`).replace(/.*\) /s, "").split(" ");

/** A program and all that it has started. */
export const processesOf = (pid) =>
  readdirSync("/proc").filter((other) => /^\d+$/.test(other) && statOf(other)[3] === String(pid));

export const mebibytesOf = (...pids) =>
  pids.reduce((sum, pid) => sum + Number(/^Pss: +(\d+)/m.exec(read(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0) / 1024, 0);

/** What a process has allocated and touched. Unlike PSS, it does not fall when the kernel reclaims or shares pages. */
export const anonymousMebibytesOf = (pid) =>
  [...read(`/proc/${pid}/status`).matchAll(/^(?:RssAnon|VmSwap):\s+(\d+)/gm)].reduce(
    (sum, [, kibibytes]) => sum + kibibytes / 1024,
    0,
  );

export const nameOf = (pid) => read(`/proc/${pid}/comm`);

/** With the children that have ended, in seconds. */
export const cpuOf = (pid) =>
  statOf(pid)
    .slice(11, 15)
    .reduce((sum, ticks) => sum + ticks / 100, 0);

/** How much text a part of Xvfb's screen holds, counted as sharp changes along some of its lines. */
function inkIn([left, top, width, height]) {
  const screen = openSync(join(root, "build/.cache/Xvfb_screen0"), "r");
  const [header, line] = [Buffer.alloc(100), Buffer.alloc(4 * width)];
  readSync(screen, header, 0, 100, 0);
  const [start, stride] = [header.readUInt32BE(0) + 12 * header.readUInt32BE(76), header.readUInt32BE(48)];
  let ink = 0;
  for (let y = top; y < top + height; y += 5) {
    readSync(screen, line, 0, line.length, start + y * stride + 4 * left);
    for (let x = 5; x < line.length; x += 4) ink += Math.abs(line[x] - line[x - 4]) > 60;
  }
  closeSync(screen);
  return ink;
}

const textThreshold = 300;

/** The milliseconds from starting a program until there is text in a part of the screen. */
export async function timeToText(program, binary, args, area) {
  while (inkIn(area) > 0) await sleep(20);
  const started = performance.now();
  program.start(binary, args);
  while (inkIn(area) < textThreshold) await sleep(5);
  const elapsed = performance.now() - started;
  await program.stop();
  await sleep(300);
  return elapsed;
}
