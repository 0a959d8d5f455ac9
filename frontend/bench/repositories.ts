import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { root } from "../e2e/support/program";
import { gitEnvironment, Repo } from "../e2e/support/repo";

const cache = join(root, "build/.cache/bench");

const pathOf = (file) =>
  `area${file % 20}/part${Math.floor(file / 20) % 25}/set${Math.floor(file / 10_000)}/file${file}.go`;

const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;

function edit(file, version) {
  const lines = Array.from(
    { length: 30 },
    (_, line) => `var item${file}x${line} = ${line === version % 30 ? version : 0}\n`,
  );
  return `M 644 inline ${pathOf(file)}\n${data(lines.join(""))}`;
}

/** Every tenth commit merges a branch of three. */
function* history(commits: number, files: number) {
  for (let n = 1; n <= commits; n++) {
    const step = n % 10;
    const parents = n === 1 ? "" : step === 0 ? `from :${n - 4}\nmerge :${n - 1}\n` : `from :${n - 1}\n`;
    const author = `Author ${n % 50} <author${n % 50}@example.com> ${1_500_000_000 + 200 * n} +0000`;
    yield `commit refs/heads/main\nmark :${n}\ncommitter ${author}\n${data(`Change item ${n}`)}${parents}`;
    const changed = n === 1 ? Array.from({ length: files }, (_, file) => file) : [];
    for (const file of changed) yield edit(file, 0);
    for (const made of step === 0 ? [n - 3, n - 2, n - 1] : [n]) yield edit((made * 7919) % files, made);
  }
}

async function generate(dir: string, commits: number, files: number) {
  Repo.init(dir);
  const git = spawn("git", ["fast-import", "--quiet"], {
    cwd: dir,
    env: gitEnvironment,
    stdio: ["pipe", "inherit", "inherit"],
  });
  for (const text of history(commits, files)) {
    if (!git.stdin.write(text)) await once(git.stdin, "drain");
  }
  git.stdin.end();
  await once(git, "exit");
}

async function source(name: "usual" | "large") {
  const dir = join(cache, name);
  if (!existsSync(dir)) {
    rmSync(`${dir}.new`, { recursive: true, force: true });
    await generate(`${dir}.new`, ...(name === "large" ? [1_000_000, 100_000] : [100_000, 10_000]));
    renameSync(`${dir}.new`, dir);
  }
  return dir;
}

/** A fresh clone with no commit-graph: of REPO if that is set, which is never touched itself. */
export async function clone(folder: string, size: "usual" | "large" = "usual") {
  const from = (size === "usual" && process.env.REPO) || (await source(size));
  const repo = new Repo(join(folder, size));
  await once(spawn("git", ["clone", "-q", "--", from, repo.dir], { env: gitEnvironment, stdio: "inherit" }), "exit");
  repo.sh(`git config user.name 'Test User'; git config user.email test@example.com; git config maintenance.auto false
    git config gc.auto 0; rm -rf .git/objects/info/commit-graph*; sleep 2; git status -s; sync`);
  return repo;
}

export const someFiles = (repo, count) =>
  repo.sh(`git ls-files '*.go' '*.c' | awk 'NR % 7 == 0' | sed -n 1,${count}p`).split("\n");
