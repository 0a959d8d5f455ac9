import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "../e2e/support/fixtures";
import { cli, cpuOf, mebibytesOf, median, report, timeOf } from "./measure";
import { clone, someFiles } from "./repositories";

const belayOf = (program) => `BELAY_HOME='${program.home}' ${cli}`;

/** A command that gives the hook one event of a shell's call. */
function hookOf(program, repo, name) {
  const call = { session_id: "bench", cwd: repo.dir, tool_name: "Bash", tool_input: { command: "make" } };
  const file = join(program.home, `${name}.json`);
  writeFileSync(file, JSON.stringify({ hook_event_name: name, ...call }));
  return `${belayOf(program)} hook claude-code <'${file}'`;
}

/** The median milliseconds of processor time of a command, with its children. */
function cpuTimeOf(repo, command: string, before: string) {
  const script = `TIMEFORMAT='%3U %3S'; for n in 1 2 3; do ${before}; { time { ${command}; } >/dev/null 2>&1; } 2>&1; done`;
  const lines = repo.sh(`LC_ALL=C; ${script}`).split("\n");
  return median(lines.map((line) => line.split(" ").reduce((sum, seconds) => sum + 1000 * Number(seconds), 0)));
}

test("protection: the hook", async ({ folder, program }) => {
  const repo = await clone(folder);
  const [before, after] = [hookOf(program, repo, "PreToolUse"), hookOf(program, repo, "PostToolUse")];
  await sleep(2500); // a file's hash is remembered only once it is that old
  repo.sh(`${belayOf(program)} recovery save; ${before}`);
  const status = timeOf(repo, "git status");
  report("The hook with nothing changed, to git status", timeOf(repo, before), status, { times: 2 });
  const edit = `${before}; echo $n | tee -a ${someFiles(repo, 3).join(" ")} >/dev/null`;
  report("The hook with three changed files, to git status", timeOf(repo, after, { before: edit }), status, {
    times: 3,
  });

  repo.sh(`mkdir data many; for n in $(seq 20); do head -c 40M /dev/urandom >data/$n.bin; done
    seq 50000 | split -l 1 -a 5 - many/; echo small >small.txt`);
  console.log(`| The hook with 800 MB and 50,000 new files | ${timeOf(repo, before, { times: 1 }).toFixed(0)} ms |`);
  repo.sh("git --git-dir .git/belay/vault.git cat-file -e $(git hash-object small.txt)");
  const newest = () => JSON.parse(repo.sh(`${belayOf(program)} recovery list --json`))[0];
  await expect.poll(() => newest().skipped, { timeout: 300_000, intervals: [2000] }).toBeUndefined();
});

test("protection: large saves", async ({ folder, program }) => {
  const repo = await clone(folder);
  const save = `${belayOf(program)} recovery save --auto`;
  await sleep(2500);
  repo.sh(save);
  const ordinary = timeOf(repo, save, { before: `echo $n | tee -a ${someFiles(repo, 3).join(" ")} >/dev/null` });

  const branches = String.raw`for i in $(seq 2500); do
      printf 'commit refs/heads/gone/%s\ncommitter Test <test@example.com> %s +0000\ndata 0\nfrom %s\nM 644 inline gone-%s\ndata <<END\n%s\nEND\n' \
        $i $EPOCHSECONDS $head $i $n
    done | git fast-import --quiet; git pack-refs --all; ${save}
    git for-each-ref --format='delete %(refname)' refs/heads/gone | git update-ref --stdin`;
  const afterBranches = timeOf(repo, save, { times: 3, before: `head=$(git rev-parse HEAD); ${branches}` });
  report("A save after 2,500 branches go, to an ordinary one", afterBranches, ordinary, { times: 5 });

  const files = `mkdir many; seq $n $((n + 49999)) | split -l 1 -a 5 - many/; ${save}; rm -r many`;
  report(
    "A save after 50,000 files go, to an ordinary one",
    timeOf(repo, save, { times: 3, before: files }),
    ordinary,
    {
      times: 5,
    },
  );

  const binaries = "for i in 1 2 3; do head -c 40M /dev/urandom >$i.bin; done";
  const saving = cpuTimeOf(repo, `${belayOf(program)} recovery save`, binaries);
  report("CPU for 120 MB of binaries, to git add", saving, cpuTimeOf(repo, "git add [123].bin", binaries), {
    times: 1.5,
  });
});

test("protection: the service", async ({ folder, program }) => {
  const repo = await clone(folder);
  repo.sh("for n in $(seq 29); do git clone -q . ../clone$n; done");
  const paths = [repo.dir, ...Array.from({ length: 29 }, (_, n) => join(repo.dir, `../clone${n + 1}`))];
  writeFileSync(join(program.home, "repositories.json"), JSON.stringify({ recent: paths.map((path) => ({ path })) }));
  const { pid } = program.start("build/bin/belay-cli", ["watch", "--all"]);
  const watched = `cat .git/belay/watch.json ../clone*/.git/belay/watch.json | grep -o '"worktrees":1' | wc -l`;
  await expect.poll(() => repo.sh(watched), { timeout: 600_000 }).toBe("30");
  await sleep(70_000); // it tidies once, after a minute
  const before = cpuOf(pid);
  await sleep(60_000);
  const share = (100 * (cpuOf(pid) - before)) / 60;
  console.log(`| The service on 30 repositories, idle | ${share.toFixed(2)}% | ${mebibytesOf(pid).toFixed(0)} MiB |`);
});
