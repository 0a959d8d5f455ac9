import { spawn } from "node:child_process";
import { once } from "node:events";
import { openSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "../e2e/support/agent";
import { expect, test } from "../e2e/support/fixtures";
import { gitEnvironment } from "../e2e/support/repo";
import { Window } from "../e2e/support/webkit";
import { mebibytesOf, median, processesOf } from "./measure";

const seconds = 60 * Number(process.env.MINUTES || 10);

// The window commits too, so the shell's own git may find the index locked.
const shellWork = `n=0; while [ $SECONDS -lt ${seconds} ]; do
  n=$((n + 1)); echo $n >>work$((n % 10)).txt
  case $((n % 40)) in 10) git add -A;; 20) git commit -qam "Shell $n";; 30) git status -s;; esac >/dev/null 2>&1
  [ $((n % 500)) != 0 ] || git gc -q 2>/dev/null
  sleep 0.2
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

/** Presses a button or a row if it is there, since the others keep changing what is. */
const press = (window, selector, text = "") =>
  window.evaluate(
    (css, words) => {
      const found = [...document.querySelectorAll(css)].find((e) => e.textContent.startsWith(words));
      found?.dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
      found?.click();
    },
    selector,
    text,
  );

async function userWork(window, isOver) {
  while (!isOver()) {
    for (const step of ["Timeline", "Worktrees", "Files", "Work", "Preview", "Run", "Preview again", "Run"]) {
      await press(window, "button", step);
      await sleep(700);
    }
    await press(window, '[role=dialog] [aria-label="Close"]');
    await press(window, '[aria-label="Commits"] [role=row]');
    await window.evaluate(() => {
      document.querySelector('[aria-label="Summary"]').select();
      document.execCommand("insertText", false, "From the window");
    });
    await press(window, "form > button", "Commit");
    await sleep(1500);
  }
}

/** Go's scheduler lists its goroutines on request. Those of status 6 have ended. */
const goroutinesIn = (log) =>
  readFileSync(log, "utf8")
    .split("SCHED ")
    .at(-2)
    ?.match(/^ +G\d+: status=[^6]/gm)?.length;

test("soak", async ({ repo, folder, program }) => {
  repo.addCommits(20);
  repo.sh("git worktree add -q ../other");
  program.writeSettings({ mcp: { enabled: true } });
  const log = join(folder, "scheduler");
  program.errors = openSync(log, "w");
  const window = await Window.open(program, repo.dir, undefined, { GODEBUG: "schedtrace=5000,scheddetail=1" });
  await expect.poll(() => window.text("#root footer")).toContain("protected");

  const shell = spawn("bash", ["-c", shellWork], { cwd: repo.dir, env: gitEnvironment, stdio: "inherit" });
  const isOver = () => shell.exitCode !== null;
  const samples = [];
  const sampling = setInterval(() => {
    const all = processesOf(window.pid);
    samples.push({
      "MiB, all processes": mebibytesOf(...all),
      "MiB, Go": mebibytesOf(window.pid),
      goroutines: goroutinesIn(log),
      processes: all.length,
      descriptors: readdirSync(`/proc/${window.pid}/fd`).length,
    });
  }, 3000);
  const [first, second] = await Promise.all([
    agentWork(program, isOver, true),
    agentWork(program, isOver),
    userWork(window, isOver),
    once(shell, "exit"),
  ]);
  clearInterval(sampling);

  const written = Number(repo.sh("cat ../written"));
  const commits = repo.sh("git log --oneline --grep 'From the window' | wc -l");
  console.log(
    `${written} edits, ${first + second} tool calls, ${commits} commits from the window, ${repo.sh("git branch --list 'agent-*' | wc -l")} plans run`,
  );
  expect(repo.sh("git fsck --no-dangling 2>&1")).toBe("");
  expect(repo.sh("cat work*.txt | sort -n")).toBe(repo.sh(`seq ${written}`));
  expect(repo.sh("grep -l '\"loss\"' .git/belay/points/* || :")).toBe("");
  const fifth = Math.floor(samples.length / 5);
  for (const name of Object.keys(samples[0])) {
    const fifths = [0, 1, 2, 3, 4].map((i) =>
      median(samples.slice(i * fifth, (i + 1) * fifth).map((sample) => sample[name])),
    );
    console.log(`| ${name}, by fifths | ${fifths.map(Math.round).join(" | ")} |`);
    expect.soft(fifths[4], name).toBeLessThan(1.15 * fifths[1] + 5);
  }
});
