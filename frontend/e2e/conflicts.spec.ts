import { statSync } from "node:fs";
import { join } from "node:path";
import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";

/** Leaves main checked out, diverged from the branch other. */
const diverged = (base, ours, theirs) => `save() { git add -A; git commit -q --allow-empty -m $1; }
  ${base}
  save Base; git switch -qc other
  ${theirs}
  save Theirs; git switch -q main
  ${ours}
  save Ours`;

const twoBlocks = diverged(
  "seq 20 >f.txt",
  "sed -i -e '2s/$/ ours/' -e '19s/$/ ours/' f.txt",
  "sed -i -e '2s/$/ theirs/' -e '19s/$/ theirs/' f.txt",
);

test("the choices of a merge that was given up do not come back", async ({ repo, launch, page, program, ui }) => {
  repo.sh(`${twoBlocks}; ! git merge other`);
  await launch(repo.dir);
  const left = ui.pane("Conflict").getByRole("status");
  const takeOne = async () => {
    await expect(left).toHaveText("2 conflicts left");
    await ui.button("Take other").first().click();
    await expect(left).toHaveText("1 conflict left");
  };

  await takeOne();
  await ui.button("Abort…").click();
  await ui.approve();
  await expect(ui.changes).toBeVisible();
  repo.sh("! git merge other");
  await takeOne();

  // The window need not see the moment between two attempts.
  repo.sh("git merge --abort; ! git merge other");
  await takeOne();
  // The last attempt's record is there too, until this one's has been written.
  const attempt = statSync(join(repo.dir, ".git/MERGE_MSG"), { bigint: true }).mtimeNs / 1_000_000n;
  await expect.poll(() => program.stored()).toContain(new Date(Number(attempt)).toISOString().replace(/\.?0*Z$/, ""));
  await launch(repo.dir);
  await expect(left).toHaveText("1 conflict left");

  await page.goto("about:blank");
  repo.sh("git merge --abort; ! git merge other");
  await launch(repo.dir);
  await expect(left).toHaveText("2 conflicts left");
});

test("a double click takes one block, and a resolved file is reopened afresh", async ({ repo, launch, page, ui }) => {
  repo.sh(`${twoBlocks}; ! git merge other`);
  await launch(repo.dir);
  const left = ui.pane("Conflict").getByRole("status");
  await ui.button("Take other").first().dblclick();
  await expect(left).toHaveText("1 conflict left");
  await ui.button("Take main").click();
  await ui.button("Mark resolved").click();

  await ui.button("Reopen f.txt").click();
  await expect(ui.dialog).toContainText("Reopen the conflict in f.txt");
  await ui.approve();
  await expect(left).toHaveText("2 conflicts left");
  await expect(page.getByRole("grid", { name: "Resolved files" })).toBeHidden();
  expect(repo.sh("git status -s")).toBe("UU f.txt");
});

test("pictures are shown with their sizes, and a double click takes one", async ({ repo, launch, page, ui }) => {
  const drawn = async (width) => {
    await page.setContent("<body style='background: linear-gradient(to right, teal, gold) 0 0 / 300px'>");
    const picture = await page.screenshot({ clip: { x: 0, y: 0, width, height: 120 } });
    return `echo ${picture.toString("base64")} | base64 -d | tee a.png >b.png`;
  };
  repo.sh(`${diverged(await drawn(100), await drawn(200), await drawn(300))}; ! git merge other`);
  await launch(repo.dir);
  await expect(page.getByRole("article", { name: "main" })).toContainText(/200 × 120 · [\d.]+ kB/);
  await expect(page.getByRole("article", { name: "other" })).toContainText(/300 × 120 · [\d.]+ kB/);

  await ui.button("Take other").dblclick();
  await expect(page.getByRole("grid", { name: "Resolved files" })).toContainText("a.png");
  await expect(page.getByRole("img", { name: "The picture in main" })).toBeVisible();
  await expectAccessible(page);
  await expect(ui.dialog).toBeHidden();
  expect(repo.sh("git status -s")).toBe("M  a.png\nUU b.png");
});

test("a file that clashes with a folder goes by its own name", async ({ repo, launch, page, ui }) => {
  repo.sh(diverged("", "mkdir thing; echo inner >thing/inner", "echo file >thing"));
  repo.sh("! git merge $(git rev-parse other)");
  await launch(repo.dir);
  await expect(page.getByRole("grid", { name: "Files in conflict" }).getByText("thing", { exact: true })).toBeVisible();
  await expect(ui.button("Keep the folder")).toBeVisible();
  await ui.button("Keep the file").click();
  await expect(ui.dialog).toContainText("The folder thing is deleted");
  await ui.approve();
  expect(repo.sh("git ls-files; cat thing")).toBe("thing\nfile");
});

test("a rebase that has paused says so, and has nothing to skip", async ({ repo, launch, page, ui }) => {
  repo.addCommits(3);
  repo.sh("GIT_SEQUENCE_EDITOR='sed -i 1s/pick/edit/' git rebase -i HEAD~2");
  await launch(repo.dir);
  await page
    .getByRole("navigation", { name: "Views" })
    .getByRole("button", { name: /^Rebase/ })
    .click();
  await expect(page.getByText("Paused after “Commit 2”")).toBeVisible();
  await expect(ui.button("Skip commit…")).toBeHidden();
});

test("a block's buttons follow the side's name", async ({ repo, launch, ui }) => {
  repo.sh(`${twoBlocks}; ! git merge other`);
  await launch(repo.dir);
  await ui.button("Take other").first().click();
  repo.sh("git branch -m other renamed");
  await expect(ui.button("Take renamed")).toHaveCount(1);
});
