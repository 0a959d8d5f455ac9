import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "../e2e/support/fixtures";
import { Window } from "../e2e/support/webkit";
import { mebibytesOf, median, processesOf, quantile, repeat, report, timeOf, timeToText } from "./measure";
import { clone } from "./repositories";

const [belay, empty] = ["build/bin/belay", "build/.cache/empty-window"];
const commits = '[aria-label="Commits"]';

// Where each program has its rows of commits, and nothing else.
const belayRows = [400, 200, 300, 240];
const gitgRows = [260, 60, 300, 160];

const launch = async (program, binary, args, area) =>
  median((await repeat(8, () => timeToText(program, binary, args, area))).slice(1));

test.beforeEach(({ program }) => program.skipFirstRun());

test("launch", async ({ folder, program }) => {
  const repo = await clone(folder);
  const bare = await launch(program, empty, [], belayRows);
  for (const graph of ["no commit-graph", "with a commit-graph"]) {
    const own = await launch(program, belay, [repo.dir], belayRows);
    report(`Launch, ${graph}, to an empty window`, own, bare, { times: 1.5 });
    report(
      `Launch, ${graph}, to gitg`,
      own,
      await launch(program, "/usr/bin/gitg", ["--standalone", repo.dir], gitgRows),
      { times: 0.4 },
    );
    repo.sh("git commit-graph write --reachable");
  }
});

test("launch on the large repository", async ({ folder, program }) => {
  test.skip(Boolean(process.env.REPO), "it is compared with the usual one");
  const repos = [await clone(folder, "large"), await clone(folder)];
  for (const graph of ["no commit-graph", "with a commit-graph"]) {
    const [large, usual] = await repeat(2, (i) => launch(program, belay, [repos[i].dir], belayRows));
    report(`Launch on the large repository, ${graph}, to the usual one`, large, usual, { times: 1.5 });
    for (const repo of repos) repo.sh("git commit-graph write --reachable");
  }
});

test("launch with many branches", async ({ folder, program }) => {
  const repo = await clone(folder);
  async function launchWith(count) {
    repo.sh(`git rev-list -${count} HEAD | awk '{ print "update refs/heads/topic/" NR, $1 }' | git update-ref --stdin
      git pack-refs --all`);
    return launch(program, belay, [repo.dir], belayRows);
  }
  const few = await launchWith(5);
  report("Launch with 5,000 branches, to five", await launchWith(5000), few, { times: 1.1 });
});

async function settled(program, repo) {
  const window = await Window.open(program, repo.dir);
  await expect.poll(() => window.text("#root footer")).toMatch(/protected/i);
  await sleep(2000);
  return window;
}

/** The length of each frame, while an element scrolls by so many pixels in each. */
const frames = (window, selector, pixels, count) =>
  window.evaluate(
    async (css, by, total) => {
      const times = [];
      for (let last = await new Promise(requestAnimationFrame); times.length < total; ) {
        document.querySelector(css).scrollTop += by;
        const now = await new Promise(requestAnimationFrame);
        times.push(now - last);
        last = now;
      }
      return times;
    },
    selector,
    pixels,
    count,
  );

test("scrolling and memory", async ({ folder, program }) => {
  const repo = await clone(folder);
  const blank = await Window.open(program, "", empty);
  await sleep(4000);
  const baseline = mebibytesOf(...processesOf(blank.pid));
  await program.stop();

  const window = await settled(program, repo);
  const idle = median(await frames(window, commits, 0, 100));
  report(
    "Scrolling history, 95th percentile, to an idle frame",
    quantile(await frames(window, commits, 56, 500), 0.95),
    idle,
    { times: 2 },
  );
  const row = () => window.evaluate((css) => document.querySelector(css).scrollTop / 28, commits);
  while ((await row()) < 10_000) await frames(window, commits, 280, 20);
  await sleep(4000);
  report("Memory after 10,000 rows, to an empty window", mebibytesOf(...processesOf(window.pid)), baseline, {
    times: 1.6,
    unit: "MiB",
  });

  repo.sh("seq -f 'var item%g = compute(1, \"text\")' 100000 >long.go");
  await expect.poll(() => window.text("figure")).toContain("item1");
  await sleep(4000);
  report(
    "Scrolling 100,000 lines of a diff, 95th percentile",
    quantile(await frames(window, "figure", 56, 500), 0.95),
    idle,
    { times: 2 },
  );
});

test("selecting and saving", async ({ folder, program }) => {
  const repo = await clone(folder);
  const window = await settled(program, repo);

  /** From pressing a row until the frame after the one that has a new diff. */
  const select = (list, row) =>
    window.evaluate(
      async (css, index) => {
        const diff = () => document.querySelector("figure:not(:has(figure)):has(code)");
        const [old, started] = [diff(), performance.now()];
        document
          .querySelectorAll(`${css} [role=row]`)
          [index].dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
        while ([old, null].includes(diff()) && performance.now() < started + 3000) {
          await new Promise(requestAnimationFrame);
        }
        await new Promise((resolve) => setTimeout(resolve));
        const elapsed = performance.now() - started;
        await new Promise((resolve) => setTimeout(resolve, 500));
        return [elapsed, document.querySelector("article code")?.title, diff()?.ariaLabel];
      },
      list,
      row,
    );
  const picks = await repeat(13, (row) => select(commits, row));
  const gits = picks.map(([, id, path]) =>
    timeOf(repo, `git show --first-parent --raw --numstat ${id}; git diff ${id}^ ${id} -- '${path}'`, { times: 5 }),
  );
  report("Select a commit to its diff, to git's commands", median(picks.map(([time]) => time)), median(gits), {
    plus: 50,
  });

  const saves = await repeat(11, async (round) => {
    const shown = window.evaluate(async (name) => {
      while (!document.querySelector(`[aria-label="${name}"]`)) await new Promise(requestAnimationFrame);
      return Date.now();
    }, `saved${round}.txt`);
    await sleep(1500);
    const saved = Date.now();
    writeFileSync(join(repo.dir, `saved${round}.txt`), "text\n");
    return (await shown) - saved;
  });
  await sleep(1500);
  report("Save a file to Changes, to git status", median(saves), timeOf(repo, "git status"), { plus: 200 });

  const files = await repeat(11, async (row) => (await select('[aria-label="Uncommitted files"]', row))[0]);
  const own = timeOf(repo, "git diff --no-index /dev/null saved0.txt || :");
  report("Select a file to its diff, to git's command", median(files), own, { plus: 50 });
});

test("a large review", async ({ folder, program }) => {
  const repo = await clone(folder);
  repo.sh(`git worktree add -q ../topic; cd ../topic
    git ls-files '*.go' '*.c' '*.h' '*.sh' | sed -n 1,1000p | while read -r file; do
      seq -f 'var added%g = compute(1, "text")' 50 >>"$file"
    done; git commit -qam Work; sleep 2; git status -s`);
  const window = await settled(program, repo);
  const history = quantile(await frames(window, commits, 56, 500), 0.95);
  const openings = await repeat(7, () =>
    window.evaluate(async () => {
      const press = (name) =>
        [...document.querySelectorAll("nav button")].find((e) => e.textContent.startsWith(name)).click();
      press("Work");
      await new Promise((resolve) => setTimeout(resolve, 1500));
      const started = performance.now();
      press("Review");
      while (!document.querySelector('[aria-label="Review"] figure code')) await new Promise(requestAnimationFrame);
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - started;
    }),
  );
  expect(await window.text('[aria-label="Review"] header')).toMatch(/1,?000 files/);
  const stat = timeOf(repo, "git -C ../topic diff --stat HEAD~");
  report("Opening a review of 1,000 files, to git diff --stat", median(openings), stat, { plus: 200 });

  await sleep(2000);
  const scroll = '[aria-label="Review"] [aria-label="All files"]';
  const scrolling = quantile(await frames(window, scroll, 56, 500), 0.95);
  report("Scrolling that review, 95th percentile, to scrolling history", scrolling, history, { times: 1 });
});

test("committing many files", async ({ repo, program }) => {
  const edit = (round) =>
    repo.sh(
      `seq 0 19999 | awk '{ file = "part" $1 % 200 "/" $1; print $1, ${round} >file; close(file) }'; sleep 2; sync`,
    );
  repo.sh("git config gc.auto 0; mkdir part{0..199}");
  edit(0);
  repo.sh("git add -A; git commit -qm First; git gc -q");
  edit(1);
  const bare = timeOf(repo, "git commit -qam Second", { times: 1 });
  repo.sh("git gc -q");
  edit(2);
  const window = await settled(program, repo);
  await window.click('[aria-label="Summary"]');
  await window.type("Third");
  const started = performance.now();
  window.press("ctrl+Return");
  await expect.poll(() => window.text("#root footer"), { intervals: [100] }).toContain("Done");
  report("Committing 20,000 changed files, to git commit -a", performance.now() - started, bare, { times: 3 });
});
