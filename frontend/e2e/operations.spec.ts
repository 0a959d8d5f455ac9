import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";

test("branches, tags and worktrees are made, renamed and removed from the picker", async ({
  repo,
  launch,
  page,
  ui,
}) => {
  repo.addCommits(2);
  await launch(repo.dir);
  const picker = page.locator('[aria-description="Branches, tags and worktrees"]');
  const act = async (name, item) => {
    await picker.click();
    await ui.button(`Actions for ${name}`).click();
    await ui.menu(item);
  };

  await picker.click();
  await page.keyboard.type("bad name\n");
  await ui.button("Create").click();
  await expect(ui.dialog).toContainText("cannot name a branch");
  await page.getByRole("textbox", { name: "Name" }).fill("topic");
  await page.getByRole("textbox", { name: "Name" }).press("Enter");
  await expect(picker).toHaveText("topic");

  await act("topic", "Rename");
  await page.getByRole("textbox", { name: "Name" }).fill("renamed");
  await ui.button("Rename").click();
  await expect(picker).toHaveText("renamed");
  await picker.click();
  await expect(ui.button("Actions for main")).toBeVisible();
  await page.keyboard.type("mai\n");
  await expect(picker).toHaveText("main");

  await act("renamed", "new worktree");
  await page.getByLabel("Folder").fill("../beside");
  await ui.button("Preview").click();
  await ui.approve();
  repo.sh("echo work >../beside/new.txt");
  await act("beside", "Remove");
  await expect(ui.dialog).toContainText("new.txt");
  await ui.approve();
  await act("renamed", "Delete");
  await ui.approve();

  await ui.commitMenu("Commit 1", "New tag");
  await page.getByRole("textbox", { name: "Name" }).fill("v1");
  await ui.button("Create").click();
  await expect(ui.history.getByText("v1")).toBeVisible();
  expect(repo.sh("git for-each-ref --format='%(refname:short) %(subject)'; ls ..")).toMatch(
    /^main Commit 2\nv1 Commit 1\nhome\nshop$/,
  );
});

test("reverting a merge asks for the mainline, and the preview shows the diff", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  repo.sh("git switch -qc side; echo brought in >side.txt; git add -A; git commit -qm Side; git switch -q main");
  repo.sh("git merge -q --no-ff -m Joined side");
  await launch(repo.dir);
  await ui.commitMenu("Joined", "Revert");
  await expect(page.getByRole("radio", { name: /^1\. Commit 1/ })).toBeChecked();
  await ui.button("Preview").click();
  await ui.dialog.getByText("1 file changes").click();
  await expect(ui.dialog.getByRole("figure")).toContainText("brought in");
  await ui.approve();
  expect(repo.sh("git diff HEAD~2 HEAD")).toBe("");
});

test("a commit is amended, and taken back with its message", async ({ repo, launch, page, ui }) => {
  repo.addCommits(2);
  repo.sh("echo more >>1.txt");
  await launch(repo.dir);
  await page.getByLabel("Amend last commit").check();
  await expect(ui.summary).toHaveValue("Commit 2");
  await ui.summary.fill("Amended");
  await ui.button("Amend with 1 file").click();
  await expect(ui.dialog.getByLabel("Rewrite 1 commit")).not.toBeChecked();
  await ui.approve();
  await expect(ui.summary).toBeHidden();

  await ui.commitMenu("Amended", "Take back");
  await ui.approve();
  await expect(ui.summary).toHaveValue("Amended");
  expect(repo.sh("git status --porcelain")).toBe("M  1.txt\nA  2.txt\nM  count.txt");
});

test("changes are stashed, viewed, popped and discarded", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  repo.sh("echo edit >>1.txt; git add 1.txt; echo brand new >new.txt");
  const before = repo.state();
  await launch(repo.dir);
  await expect(ui.changes.getByRole("row")).toHaveCount(2);
  await ui.button("Stash, discard or absorb").click();
  await ui.menu("Stash all");
  await ui.button("Stash").click();
  await expect(ui.changes).toContainText("Nothing to commit");

  await ui.button("Stashes").click();
  await ui.dialog.getByText("new.txt").click();
  await expect(ui.dialog.getByRole("figure")).toContainText("brand new");
  await ui.button("Pop").click();
  await expect(ui.status).toContainText("Done · Pop");
  await expect(ui.changes.getByRole("row")).toHaveCount(2);
  expect(repo.state()).toEqual(before);

  await ui.button("Stash, discard or absorb").click();
  await ui.menu("Discard all");
  await expect(page.getByRole("grid", { name: "Untracked files" })).toHaveText("new.txt");
  await ui.approve();
  expect(repo.sh("git status --porcelain")).toBe("");
});

test("a merge from a terminal is picked up, with conflicts that have no lines", async ({ repo, launch, page, ui }) => {
  repo.sh(`printf '\\0a' >a.bin; echo b >b.txt; printf 'caf\\xe9\\n' >c.txt; git add -A; git commit -qm Base
    git switch -qc other; printf '\\0theirs' >a.bin; git rm -q b.txt; printf 'th\\xe9\\n' >c.txt; git commit -qam Theirs
    git switch -q main; printf '\\0ours' >a.bin; echo edit >b.txt; printf '\\xe0\\n' >c.txt; git commit -qam Ours`);
  await launch(repo.dir);
  repo.sh("! git merge other");
  await ui.button("Take other").click();
  await ui.button("Delete the file").click();
  await ui.button("Choose an encoding").click();
  await ui.menu("Windows-1252");
  await expect(page.getByRole("textbox", { name: "Result" })).toContainText("thé");
  await ui.button("Take both").click();
  await page.keyboard.press("Control+Enter");
  await ui.button("Continue").click();
  await expect(ui.commit("Merge branch 'other'")).toBeVisible();
  expect(repo.sh("ls; tail -c 6 a.bin; od -An -tx1 c.txt")).toBe("a.bin\nc.txt\ntheirs e0 0a 74 68 e9 0a");
});

test("the Timeline brings back what a shell destroyed, in part or whole", async ({ repo, launch, page, ui }) => {
  repo.addCommits(2);
  repo.sh("echo precious >>1.txt; echo loose >loose.txt; git branch gone; git tag unwanted");
  await launch(repo.dir);
  await ui.button("Timeline").click();
  await ui.button("Save a point").click();
  await page.keyboard.type("Before the agent\n");
  await expect(page.getByRole("row", { name: /Before the agent/, selected: true })).toBeVisible();
  await page.getByRole("tab", { name: "What a restore would do" }).click();
  await expect(page.getByText("Nothing differs from this point.")).toBeVisible();
  await ui.button("Keep this point for good").click();
  const point = page.getByRole("row", { name: /Before the agent/ });
  await expect(point).toContainText("pinned");

  repo.sh("git tag -d unwanted");
  const before = repo.state();
  repo.sh("git reset -q --hard HEAD~1; git clean -qfd; git branch -D gone");
  await expect(ui.diff).toContainText("precious");
  await expectAccessible(page);
  await page.getByLabel("Check all files").uncheck();
  await page.getByRole("checkbox", { name: "loose.txt" }).check();
  await ui.button("Restore 1 file…").click();
  await ui.approve();
  expect(repo.sh("git status --porcelain")).toBe("?? loose.txt");

  await page.getByLabel("Check all files").check();
  await ui.button(/^Restore to/).click();
  await ui.dialog.getByLabel("Bring back the tag unwanted").click();
  await expect(ui.dialog.getByLabel("Bring back the tag unwanted")).not.toBeChecked();
  await ui.approve();
  expect(repo.state()).toEqual(before);
});

test("after a crash in mid-rebase, the next start says so and goes back", async ({ repo, launch, ui }) => {
  repo.addCommits(2);
  repo.sh("git switch -qc topic HEAD~1; touch topic.txt; git add -A; git commit -qm Topic; echo precious >>1.txt");
  repo.addHook("prepare-commit-msg", "echo $PPID >.git/pid; while kill -0 $PPID; do sleep 0.05; done");
  const before = repo.state();
  await launch(repo.dir);
  await ui.commitMenu("Commit 2", "Rebase topic onto");
  await ui.dialog.getByRole("checkbox").check();
  await ui.button("Run").click();
  await expect(() => repo.sh("test -s .git/pid")).toPass();

  await launch(repo.dir);
  repo.sh("kill -KILL $(cat .git/pid)");
  await expect(ui.alert).toContainText("Rebase topic onto");
  await ui.button("Go back to before it…").click();
  await ui.approve();
  await expect(ui.alert).toBeHidden();
  expect(repo.state()).toEqual(before);
});
