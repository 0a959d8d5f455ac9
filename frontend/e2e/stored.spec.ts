import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { root } from "./support/program";

/** A sample of state.json, as if it had been left in this repository. */
const sample = (version, repo) =>
  readFileSync(join(root, "backend/platform/settings/testdata", version, "state.json"), "utf8")
    .replaceAll("/code/other", repo.dir)
    .replaceAll("1".repeat(40), repo.sh("git rev-parse HEAD"));

test("a draft and ticks of the first format come back", async ({ repo, program, launch, ui }) => {
  repo.addCommits(1);
  repo.sh("echo edit >notes.txt");
  const state = JSON.parse(sample("v1", repo));
  state.views[`checks ${repo.dir}`] = JSON.stringify({ unchecked: ["notes.txt"], lines: [], staged: false });
  writeFileSync(join(program.home, "state.json"), JSON.stringify(state));

  await launch(repo.dir);
  await expect(ui.summary).toHaveValue("Half a thought");
  await expect(ui.file("notes.txt")).not.toBeChecked();
  await ui.summary.fill("A whole thought");
  await expect.poll(() => JSON.parse(program.stored()).version).toBe(2);
});

test("an amend and ticks of the second format come back", async ({ repo, program, launch, ui }) => {
  repo.addCommits(1);
  repo.sh("echo edit >notes.txt");
  writeFileSync(join(program.home, "state.json"), sample("v2", repo));

  await launch(repo.dir);
  await expect(ui.summary).toHaveValue("A better subject");
  await expect(ui.file("notes.txt")).not.toBeChecked();
});
