import { join } from "node:path";
import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";
import { root } from "./support/program";
import { Repo } from "./support/repo";

const pointsOf = (repo) => JSON.parse(repo.sh(`'${root}/build/bin/belay-cli' recovery list --json`));

test("a loss in a shell is noticed, and comes back beside later work", async ({ repo, program, launch, page, ui }) => {
  repo.addCommits(3);
  repo.sh("truncate -s 51M huge.bin");
  await launch(repo.dir);
  await expect(ui.status).toContainText("Protected · not saved: huge.bin · last recovery point just now");
  for (const [i, edit] of ["echo edit >>1.txt", "echo idea >idea.txt"].entries()) {
    repo.sh(edit);
    await expect.poll(() => pointsOf(repo).length).toBe(2 + i);
  }

  program.pausedFor(() => repo.sh("git reset -q --hard HEAD~; git clean -qf idea.txt"));
  const notice = page.getByRole("complementary", { name: "Lost work" });
  await expect(notice).toContainText("Commits and edits to 2 files disappeared");
  await expectAccessible(page);
  await notice.getByRole("button", { name: "Show" }).click();
  const rows = ui.pane("Timeline").getByRole("row");
  await expect(rows).toHaveText([
    /reset: moving to HEAD~/,
    /disappeared.*outside Belay/,
    /Edited 2 files, 2 times/,
    /saved automatically/,
  ]);
  await expect(ui.pane("What happened")).toContainText("main lost 1 commit");
  await expect(ui.diff.locator("code")).toHaveText(["1", "edit"]);
  await page.getByRole("tab", { name: "What a restore would do" }).click();
  await expect(ui.pane("What comes back")).toContainText("1 commit comes back");
  await ui.button("Show each point").click();
  await expect(rows).toHaveCount(6);

  repo.sh("echo later >2.txt");
  await ui.button("Work").click();
  await notice.getByRole("button", { name: "Bring it back" }).click();
  await ui.approve();
  expect(repo.sh("git log -1 --format=%s; cat 1.txt idea.txt 2.txt 3.txt")).toBe("Commit 3\n1\nedit\nidea\nlater\n3");
  await expect(notice).toBeEmpty();

  await ui.command("Purge a path");
  await ui.dialog.getByRole("textbox").fill("idea.txt");
  await ui.button("Purge").click();
  await ui.button("Timeline").click();
  // A new point may move the rows at any time, so the row is not aimed at by its place.
  const loss = rows.filter({ hasText: "outside Belay · reset" });
  await loss.dispatchEvent("mousedown");
  await loss.dispatchEvent("contextmenu");
  await ui.menu("Delete this point");
  await ui.button("Delete").click();
  await expect(ui.dialog).toBeHidden();
  expect(pointsOf(repo).filter((point) => point.loss)).toEqual([]);
});

test("two dirty worktrees are predicted to conflict, and a real merge agrees", async ({ repo, launch, page, ui }) => {
  repo.addCommits(2);
  repo.sh("echo .env >.gitignore; git add -A; git commit -qm Ignore; echo KEY=1 >.env; git worktree add -q ../search");
  await launch(repo.dir);
  await ui.command("New worktree");
  await ui.dialog.getByLabel("Branch", { exact: true }).fill("retry");
  await ui.dialog.getByLabel(".env").check();
  await ui.button("Preview").click();
  await ui.button("Run").click();
  await expect(ui.ref("retry")).toBeVisible();
  expect(repo.sh("cat ../retry/.env")).toBe("KEY=1");

  repo.sh("echo search >../search/1.txt; echo retry | tee ../retry/2.txt >../retry/1.txt");
  const row = (name) => ui.sidebar.getByRole("row").filter({ has: page.locator(`[title$="/${name}"]`) });
  await expect(row("search").getByRole("img", { name: "will conflict" })).toBeVisible();
  await row("retry").click();
  await expect(ui.pane("Review")).toContainText("conflicts with search in 1 file");
  await expectAccessible(page);

  repo.sh("git -C ../search commit -qam Search; git -C ../retry commit -qam Retry; git merge -q retry");
  await expect(row("retry").getByRole("img", { name: "merged" })).toBeVisible();
  await row("search").click();
  await expect(ui.pane("Review")).toContainText("conflicts with main in 1 file");
  await ui.button("Land…").click();
  await ui.dialog.getByLabel("Merge it").check();
  await ui.button("Preview").click();
  await expect(ui.dialog).toContainText("1.txt");
  await ui.approve();
  await expect(page.getByRole("grid", { name: "Files in conflict" }).getByRole("row")).toHaveText([/1\.txt/]);
});

test("an agent proposes in its own worktree, whose deleted folder comes back", async ({
  repo,
  launchWithAgent,
  ui,
}) => {
  repo.addCommits(2);
  repo.sh("git worktree add -q ../search; echo work >../search/new.txt");
  const agent = await launchWithAgent(repo.dir);
  await expect(ui.status).toContainText("2 worktrees protected");
  agent.repositoryId = (await agent.call("list_worktrees")).worktrees[1].repositoryId;
  const plan = await agent.ask({ action: "reset_soft", target: "HEAD~" });
  await ui.button("Preview").click();
  await expect(ui.dialog).toContainText("worktree search");
  await ui.approve();
  expect(await agent.outcome(plan)).toMatchObject({ status: "completed" });
  expect(repo.sh("git log -1 --format=%s search; git log -1 --format=%s")).toBe("Commit 1\nCommit 2");

  const before = repo.sh("git -C ../search status -s");
  repo.sh("rm -rf ../search");
  await ui.sidebar.getByRole("row", { name: /search.*missing/ }).click();
  await ui.pane("Review").getByRole("button", { name: "Bring it back" }).click();
  await ui.approve();
  expect(repo.sh("git -C ../search status -s")).toBe(before);
  await ui.button("More for this review").click();
  await ui.menu("Open this worktree");
  await expect(ui.changes).toContainText("new.txt");
  expect(await agent.call("get_repository_status")).toMatchObject({ branch: "search" });
});

test("every repository that was opened stays protected, unless it is switched off", async ({
  repo,
  folder,
  launch,
  ui,
}) => {
  const other = Repo.init(join(folder, "other"));
  await launch(other.dir);
  await expect(ui.status).toContainText("Protected");
  await launch(repo.dir);
  other.sh("echo work >new.txt");
  await expect.poll(() => pointsOf(other)[0]?.edits?.paths).toEqual(["new.txt"]);

  await ui.button("shop").click();
  await ui.button("Actions for other").click();
  await ui.menu("Protect it only while it is open");
  await ui.button("shop").click();
  await expect(ui.dialog.getByRole("row", { name: "other" })).toContainText("protected only while open");
});

test("what a cancelled hook had hidden is offered back, also after a restart", async ({ repo, launch, page, ui }) => {
  repo.addCommits(2);
  repo.sh("echo chosen >>1.txt; echo other >>2.txt");
  repo.addHook("pre-commit", "git checkout -q -- .; touch .git/hidden; sleep 600");
  const before = repo.state();
  await launch(repo.dir);
  await ui.file("2.txt").uncheck();
  await ui.summary.fill("Only one");
  await ui.commitButton.click();
  await expect.poll(() => repo.sh("ls .git")).toContain("hidden");
  await ui.changes.getByRole("button", { name: "Cancel" }).click();

  await expect(ui.changes).toContainText("Cancelled. Work in 2.txt disappeared while it ran.");
  const notice = page.getByRole("complementary", { name: "Lost work" });
  await expect(notice).toContainText("Uncommitted work in 1 file disappeared");
  await expect(notice).toContainText("during: Commit “Only one”");

  await launch(repo.dir);
  await notice.getByRole("button", { name: "Bring it back" }).click();
  await ui.approve();
  expect(repo.state()).toEqual(before);
  await expect(notice).toBeEmpty();
});

test("an undo that fails midway offers the way back", async ({ repo, launch, page, ui }) => {
  repo.addCommits(2);
  repo.sh("echo chosen >>1.txt");
  await launch(repo.dir);
  await ui.summary.fill("To undo");
  await ui.commitButton.click();
  await expect(ui.commit("To undo")).toBeVisible();
  await expect(ui.status).toContainText("Done");
  const before = repo.state();

  repo.sh("touch .git/refs/heads/main.lock");
  await ui.undo.click();
  await ui.dialog.getByRole("checkbox").check();
  await ui.button("Run").click();
  await expect(ui.dialog).toContainText("Some changes had already been made");
  await page.keyboard.press("Escape");
  repo.sh("rm .git/refs/heads/main.lock");

  const banner = ui.alert.filter({ hasText: "failed midway" });
  await expect(banner).toBeVisible();
  await banner.getByRole("button", { name: "Go back to before it" }).click();
  await ui.approve();
  expect(repo.state()).toEqual(before);
  await expect(banner).toBeHidden();
});
