import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { openSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Agent } from "../e2e/support/agent";
import { expect, test } from "../e2e/support/fixtures";
import { gitEnvironment } from "../e2e/support/repo";
import { anonymousMebibytesOf, median, nameOf, processesOf } from "./measure";

const seconds = 60 * Number(process.env.MINUTES || 10);

// The window commits too, so the shell's own git may find the index locked. Without the pauses, each of the
// window's commits would go stale.
const shellWork = `n=0; while [ $SECONDS -lt ${seconds} ]; do
  n=$((n + 1)); echo $n >>work$((n % 10)).txt
  case $((n % 40)) in 10) git add -A;; 20) git commit -qam "Shell $n";; 30) git status -s;; esac >/dev/null 2>&1
  [ $((n % 500)) != 0 ] || git gc -q 2>/dev/null
  sleep 0.2; [ $((n % 40)) != 35 ] || sleep 3
done; echo $n >../written`;

async function agentWork(program, isOver, proposes) {
  const agent = new Agent();
  await agent.connect(program.bridge);
  await agent.begin();
  let calls = 0;
  for (; !isOver(); await sleep(300)) {
    for (const tool of ["get_repository_status", "get_commit_history", "list_worktrees", "list_recovery_points"]) {
      expect((await agent.call(tool)).code).toBeUndefined();
    }
    expect((await agent.call("read_file", { filePath: "1.txt" })).content).toBe("1\n");
    calls += 5;
    if (proposes && calls % 100 === 0) await agent.ask({ action: "branch_create", name: `agent-${calls}` });
  }
  await agent.close();
  return calls;
}

const round = [
  ["ctrl+6", "Down", "ctrl+5", "ctrl+4", "ctrl+2", "Down", "Down", "ctrl+1", "Down"],
  ["ctrl+l", "ctrl+a", "w", "ctrl+Return"],
  // The last button of a plan's dialog runs it, or if it has gone stale, previews it again.
  ["Escape", "ctrl+i", "Return", "shift+Tab", "Return", "shift+Tab", "Return", "shift+Tab", "Return"],
  ["Escape", "Escape"],
];

/** By real keys alone. WebKit's inspector would keep a record of all that the page does. */
async function userWork(pid, isOver) {
  const xdotool = (...args) => promisify(execFile)("xdotool", args.map(String));
  const [window] = (await xdotool("search", "--sync", "--onlyvisible", "--pid", pid)).stdout.split("\n");
  await xdotool("windowfocus", "--sync", window);
  while (!isOver()) {
    for (const keys of round) {
      for (const key of keys) {
        await xdotool("key", key);
        await sleep(400);
      }
      await sleep(1000);
    }
  }
}

/** Go's scheduler lists its goroutines on request. Those of status 6 have ended. */
const goroutinesIn = (log) =>
  readFileSync(log, "utf8")
    .split("SCHED ")
    .at(-2)
    ?.match(/^ +G\d+: status=[^6]/gm)?.length;

test("soak", async ({ repo, folder, program }) => {
  test.setTimeout(1000 * (seconds + 600));
  repo.addCommits(20);
  repo.sh("git worktree add -q ../other");
  program.writeSettings({ mcp: { enabled: true } });
  const log = join(folder, "scheduler");
  program.errors = openSync(log, "w");
  const { pid } = program.start("build/bin/belay", [repo.dir], { GODEBUG: "schedtrace=5000,scheddetail=1" });
  await expect.poll(() => repo.sh("cat .git/belay/watch.json || :")).toContain('"worktrees":2');

  const shell = spawn("bash", ["-c", shellWork], { cwd: repo.dir, env: gitEnvironment, stdio: "inherit" });
  const isOver = () => shell.exitCode !== null;
  const samples = [];
  const sampling = setInterval(() => {
    const processes = processesOf(pid);
    const named = (name) => processes.find((other) => nameOf(other).startsWith(name));
    samples.push({
      "MiB, WebKit's page process": anonymousMebibytesOf(named("WebKitWeb")),
      "MiB, WebKit's network process": anonymousMebibytesOf(named("WebKitNetwork")),
      "MiB, Go": anonymousMebibytesOf(pid),
      goroutines: goroutinesIn(log),
      processes: processes.length,
      descriptors: readdirSync(`/proc/${pid}/fd`).length,
    });
  }, 3000);
  const [first, second] = await Promise.all([
    agentWork(program, isOver, true),
    agentWork(program, isOver),
    userWork(pid, isOver),
    once(shell, "exit"),
  ]);
  clearInterval(sampling);

  const written = Number(repo.sh("cat ../written"));
  const commits = repo.sh("git log --oneline --grep '^w$' | wc -l");
  const plans = repo.sh("git branch --list 'agent-*' | wc -l");
  console.log(`${written} edits, ${first + second} tool calls, ${commits} commits from the window, ${plans} plans run`);
  expect(Math.min(commits, plans), "the window did its part").toBeGreaterThan(0);
  expect(repo.sh("git fsck --no-dangling 2>&1")).toBe("");
  expect(repo.sh("cat work*.txt | sort -n")).toBe(repo.sh(`seq ${written}`));
  expect(repo.sh("grep -l '\"loss\"' .git/belay/points/* || :")).toBe("");
  const fifth = Math.floor(samples.length / 5);
  for (const name of Object.keys(samples[0])) {
    const fifths = [0, 1, 2, 3, 4].map((i) =>
      median(samples.slice(i * fifth, (i + 1) * fifth).map((sample) => sample[name])),
    );
    console.log(`| ${name}, by fifths | ${fifths.map(Math.round).join(" | ")} |`);
    expect.soft(Math.min(...fifths), `${name} was measured`).toBeGreaterThan(0);
    expect.soft(fifths[4], name).toBeLessThan(1.1 * fifths[1] + 5);
  }
});
