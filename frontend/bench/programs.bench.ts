import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "../e2e/support/agent";
import { expect, test } from "../e2e/support/fixtures";
import { cli, cpuOf, median, repeat, report, timeOf } from "./measure";
import { clone, someFiles } from "./repositories";

test("MCP", async ({ folder, program, agent }) => {
  const repo = await clone(folder);
  const [filePath] = someFiles(repo, 1);
  repo.sh(`echo edit >>${filePath}; BELAY_HOME='${program.home}' ${cli} recovery save`);
  program.writeSettings({ mcp: { enabled: true } });
  program.start("build/bin/belay", [repo.dir]);
  await sleep(5000);
  await agent.connect(program.bridge);
  await agent.begin();
  for (const [tool, args, command, target] of [
    ["get_repository_status", {}, "git status", 1.2],
    ["get_commit_history", { limit: 50 }, "git log -50", 1.2],
    ["get_diff", { filePath }, `git diff HEAD -- ${filePath}`, 2],
  ]) {
    const times = await repeat(60, async () => {
      const started = performance.now();
      const result = await agent.call(tool, args);
      const elapsed = performance.now() - started;
      expect(result.code).toBeUndefined();
      return elapsed;
    });
    report(`MCP ${tool}, to ${command.split(" ", 2).join(" ")}`, median(times.slice(20)), timeOf(repo, command), {
      times: target,
      plus: 2,
    });
  }
});

test("a new MCP process", async ({ folder, program }) => {
  const repo = await clone(folder);
  const [path] = someFiles(repo, 1);
  const env = { BELAY_HOME: program.home, XDG_CACHE_HOME: join(program.home, "cache") };
  const server = { ...program.bridge, args: ["-C", repo.dir, "mcp", "--read-only"], env };
  async function connected(use) {
    const agent = new Agent();
    await agent.connect(server);
    await agent.begin();
    await use(agent);
    await agent.close();
  }
  async function timeToFirstRead() {
    const started = performance.now();
    let elapsed = 0;
    await connected(async (agent) => {
      expect((await agent.call("read_file", { filePath: path })).code).toBeUndefined();
      elapsed = performance.now() - started;
    });
    return elapsed;
  }
  const [first, ...later] = await repeat(8, timeToFirstRead);
  console.log(`| The first MCP process of a repository, to its first read | ${first.toFixed(0)} ms |`);
  report("A new MCP process to its first read, to git status", median(later), timeOf(repo, "git status"), {
    times: 20,
  });

  repo.sh(`head -c 2900000 /dev/urandom | base64 -w0 >line.txt; head -c 2850000 /dev/urandom | base64 >wrapped.txt
    git ls-files -z '*.go' '*.c' | xargs -0 cat >all; head -c 3900000 all >source.txt; truncate -s 3G huge.txt`);
  await connected(async (agent) => {
    await agent.call("read_file", { filePath: path });
    for (const [tool, filePath, code] of [
      ["read_file", "line.txt"],
      ["read_file", "wrapped.txt"],
      ["read_file", "source.txt"],
      ["get_diff", "huge.txt", "file_too_large"],
    ]) {
      const started = performance.now();
      expect((await agent.call(tool, { filePath })).code).toBe(code);
      console.log(`| MCP ${tool} of ${filePath} | ${(performance.now() - started).toFixed(0)} ms |`);
    }
  });
});

test("the command line", async ({ folder, program }) => {
  const repo = await clone(folder);
  const belay = `BELAY_HOME='${program.home}' ${cli}`;
  repo.sh(`${belay} recovery save`);
  const before = `echo $n | tee -a ${someFiles(repo, 3).join(" ")} >/dev/null`;
  report(
    "recovery save, to git status",
    timeOf(repo, `${belay} recovery save`, { before }),
    timeOf(repo, "git status"),
    { times: 4 },
  );

  repo.sh(`git reset -q --hard; git branch onto; git switch -qc topic HEAD~1
    for file in $(git ls-files '*.go' '*.c' | grep -vxFf <(git diff --name-only onto) | sed -n 1,50p); do
      echo edit >>$file; git commit -qam "Edit $file"
    done; git branch before`);
  const options = { times: 7, before: "git reset -q --hard before" };
  report(
    "Preview of a 50-commit rebase, to running it",
    timeOf(repo, `${belay} preview rebase onto`, options),
    timeOf(repo, "git rebase onto", options),
    { times: 1.5 },
  );
});

test("a restack", async ({ folder, program }) => {
  const repo = await clone(folder);
  repo.sh(`git branch onto; git switch -qd HEAD~1
    for n in $(seq 10); do git switch -qc stack$n; for part in a b c; do echo $n >stack$n$part; git add stack$n$part; git commit -qm "$n$part"; done; done
    git for-each-ref --format='update %(refname) %(objectname)' 'refs/heads/stack*' >../tips`);
  const options = { times: 7, before: "git update-ref --stdin <../tips; git reset -q --hard" };
  report(
    "Preview of a restack of 10 branches, to running it",
    timeOf(repo, `BELAY_HOME='${program.home}' ${cli} preview restack stack10`, options),
    timeOf(repo, "git rebase --update-refs onto", options),
    { times: 1 },
  );
});

const points = (repo) => JSON.parse(repo.sh(`${cli} recovery list --json`));

test("watching", async ({ folder, program }) => {
  const repo = await clone(folder);
  repo.sh("echo node_modules >>.git/info/exclude; for n in $(seq 19); do git worktree add -q ../tree$n; done");
  const { pid } = program.start("build/bin/belay-cli", ["-C", repo.dir, "watch"]);
  await expect.poll(() => repo.sh("cat .git/belay/watch.json || :"), { timeout: 600_000 }).toContain('"worktrees":20');
  await sleep(65_000); // it tidies once, after a minute
  const before = cpuOf(pid);
  await sleep(60_000);
  console.log(`| Idle CPU with 20 worktrees, of one core | ${((100 * (cpuOf(pid) - before)) / 60).toFixed(2)}% |`);

  const [file] = someFiles(repo, 1);
  async function timeToPoint() {
    const count = () => repo.sh("ls .git/belay/points | wc -l");
    const [known, started] = [count(), performance.now()];
    repo.sh(`echo edit >>${file}`);
    while (count() === known) await sleep(25);
    return performance.now() - started;
  }
  console.log(`| An edit to its point | ${median(await repeat(7, timeToPoint)).toFixed(0)} ms |`);

  const known = points(repo).length;
  repo.sh("for n in $(seq 500); do mkdir -p node_modules/p$n; touch node_modules/p$n/{1..100}.js; done");
  await sleep(4000);
  console.log(`| Points for 50,000 ignored files | ${points(repo).length - known} |`);
  console.log(`| The next edit to its point | ${(await timeToPoint()).toFixed(0)} ms |`);
});

test("the size of edits", async ({ folder, program }) => {
  const repo = await clone(folder);
  const save = `BELAY_HOME='${program.home}' ${cli} recovery save --auto`;
  const used = () => Number(repo.sh("du -sk .git | cut -f1")) / 1024;
  repo.sh(save);
  const before = used();
  repo.sh(
    `for round in $(seq 20); do for file in ${someFiles(repo, 50).join(" ")}; do echo $round >>$file; ${save}; done; done`,
  );
  console.log(`| Disk for ${points(repo).length - 1} edits, a point each | ${(used() - before).toFixed(1)} MiB |`);
});
