import { execFileSync } from "node:child_process";
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** Keeps git apart from the developer's own settings. */
export const gitEnvironment = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GIT_|EMAIL$)/.test(name))),
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
};

/** A real repository, described without the help of the code under test. */
export class Repo {
  constructor(readonly dir: string) {}

  static init(dir: string) {
    mkdirSync(dir, { recursive: true });
    const repo = new Repo(dir);
    repo.sh("git init -q -b main && git config user.name 'Test User' && git config user.email test@example.com");
    repo.sh("git config maintenance.auto false"); // it would run in the background, under the test
    return repo;
  }

  /** The nth commit, "Commit n", writes n to count.txt and adds n.txt. */
  addCommits(count: number) {
    this.sh(
      `for n in $(seq ${count}); do echo $n | tee count.txt >$n.txt; git add -A; git commit -qm "Commit $n"; done`,
    );
  }

  /** Publishes the branch to a new origin, and returns a colleague's clone of it. */
  addOrigin() {
    this.sh(`git init -q --bare -b main ../origin.git; git remote add origin ../origin.git; git push -qu origin main
      git clone -q ../origin.git ../colleague -c user.name='Test User' -c user.email=test@example.com`);
    return new Repo(join(this.dir, "../colleague"));
  }

  /** The bare repository that `addOrigin` makes. */
  get origin() {
    return new Repo(join(this.dir, "../origin.git"));
  }

  addHook(name: string, script: string) {
    const path = resolve(this.dir, this.sh(`git rev-parse --git-path hooks/${name}`));
    writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  /** The subject of a commit. */
  subjectOf(revision = "HEAD") {
    return this.sh(`git log -1 --format=%s ${revision} --`);
  }

  sh(script: string) {
    const options = { cwd: this.dir, env: gitEnvironment, encoding: "utf8", stdio: "pipe" } as const;
    return execFileSync("bash", ["-euc", script], options).trimEnd();
  }

  /** All that is in a folder, but for the top .git, in which Belay may be writing. */
  private names(folder = "") {
    return readdirSync(join(this.dir, folder), { withFileTypes: true }).flatMap((entry) => {
      const name = join(folder, entry.name);
      if (name === ".git") return [];
      return entry.isDirectory() ? [name, ...this.names(name)] : [name];
    });
  }

  /** Every file's bytes and mode, the index and the refs. */
  state() {
    const files = this.names().map((name) => {
      const path = join(this.dir, name);
      const info = lstatSync(path);
      const content = info.isFile() ? readFileSync(path, "latin1") : info.isSymbolicLink() && readlinkSync(path);
      return [name, { mode: info.mode, content }];
    });
    return {
      files: Object.fromEntries(files),
      index: this.sh("git ls-files --stage -v"),
      status: this.sh("GIT_OPTIONAL_LOCKS=0 git status --porcelain=v2 --branch -uall"),
      refs: this.sh("git for-each-ref; git stash list"),
    };
  }
}
