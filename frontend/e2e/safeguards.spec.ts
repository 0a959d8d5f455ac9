import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";
import { HookedAgent } from "./support/hooks";

test("the first run offers the service and the hooks, which are added as shown", async ({
  repo,
  folder,
  launch,
  page,
  ui,
}) => {
  const home = { HOME: folder, XDG_CONFIG_HOME: "" };
  await launch(repo.dir, home);
  const introduction = page.getByRole("complementary", { name: "What Belay saves" });
  await expect(introduction).toContainText(/inside each \.git, and in .*projects/);
  await introduction.getByRole("button", { name: "Start at login" }).click();
  await expect(introduction).toContainText("That goes on when you close this window");
  expect(readFileSync(join(folder, ".config/autostart/belay.desktop"), "utf8")).toContain("watch --all");

  await introduction.getByRole("button", { name: "Add hooks" }).click();
  await ui.dialog.getByRole("checkbox", { name: "Start at login" }).click();
  await expect.poll(() => existsSync(join(folder, ".config/autostart/belay.desktop"))).toBe(false);
  await ui.button("Set up Claude Code").click();
  const setup = page.getByRole("dialog", { name: "Set up Claude Code" });
  await expect(setup).toContainText("hook claude-code");
  await expectAccessible(page);
  expect(existsSync(join(folder, ".claude"))).toBe(false);
  await ui.button("Make these changes").click();
  await expect(setup).toContainText("It takes effect when Claude Code next starts");

  const { command } = JSON.parse(readFileSync(join(folder, ".claude/settings.json"))).hooks.PreToolUse[0].hooks[0];
  expect(execSync(command, { cwd: folder, input: "{}", env: { PATH: process.env.PATH }, encoding: "utf8" })).toBe("");
  await page.keyboard.press("Escape");
  await ui.button("Remove Belay from Claude Code").click();
  await ui.button("Make these changes").click();
  await expect.poll(() => existsSync(join(folder, ".claude/settings.json"))).toBe(false);
  await page.keyboard.press("Escape");

  await ui.dialog.getByLabel("Never save").fill("!wrong");
  await ui.dialog.getByRole("button", { name: "Save", exact: true }).click();
  await expect(ui.dialog.getByRole("alert")).toContainText("!wrong");
  await ui.dialog.getByLabel("Never save").fill("*.sqlite");
  await ui.dialog.getByRole("button", { name: "Save", exact: true }).click();
  await expect(ui.dialog).not.toContainText("Not saved yet");
  await page.keyboard.press("Escape");
  await introduction.getByRole("button", { name: "Got it" }).click();
  await expect(introduction).toBeHidden();
});

test("an agent's turn is one row, and is reverted beside later work", async ({ repo, program, launch, page, ui }) => {
  repo.addCommits(2);
  await launch(repo.dir);
  const agent = new HookedAgent(program, repo);
  agent.prompt("Add retries");
  agent.run("echo retry >>1.txt");
  agent.run("echo test >retry_test.txt; git add -A");
  repo.sh("echo mine >>2.txt");

  await ui.button("Timeline").click();
  const rows = ui.pane("Timeline").getByRole("row");
  await expect(rows).toHaveText([
    /Edited 1 file.*\d:\d\d:\d\d/,
    /Add retries.*Claude Code · Edited 2 files/,
    /saved automatically/,
  ]);
  await rows.nth(1).click();
  await expect(ui.pane("What happened")).toContainText("echo retry >>1.txt");
  await expect(ui.diff.locator("code")).toHaveText(["1", "retry"]);
  await expectAccessible(page);
  await ui.button("Revert this turn…").click();
  await ui.approve();
  expect(repo.sh("cat 1.txt 2.txt; ls retry* 2>/dev/null || true")).toBe("1\n2\nmine");
});

test("the pane is that of the selected row, as its run grows", async ({ repo, launch, ui }) => {
  repo.addCommits(2);
  await launch(repo.dir);
  await expect(ui.status).toContainText("Protected");
  await ui.button("Timeline").click();
  repo.sh("echo edit >>1.txt");
  const row = ui.pane("Timeline").getByRole("row", { name: "Edited" });
  await row.click();
  await ui.button("Work").click();
  repo.sh("sleep 1; touch a{1..25} zebra.txt");
  await ui.button("Timeline").click();
  await expect(row).toContainText("2 times");
  await expect(ui.pane("What happened")).toContainText("27 changed files");
  await expect(ui.button(`Restore to ${await row.locator("time").innerText()}…`)).toBeVisible();

  await ui.button(/^Find a label/).click();
  await ui.pane("Timeline").getByRole("textbox").fill("zebra");
  await expect(ui.pane("Timeline").getByRole("row")).toHaveText([/Edited 26 files/]);
});

test("a project that an agent deletes is named on the start page, and comes back", async ({
  repo,
  program,
  launch,
  page,
  ui,
}) => {
  repo.addCommits(2);
  repo.sh("echo .env >.gitignore; echo KEY=1 >.env; echo edit >>1.txt");
  const before = repo.state();
  await launch(repo.dir);
  await expect(ui.status).toContainText("Protected");
  new HookedAgent(program, repo).run('rm -rf "$PWD"');

  const missing = page.getByRole("region", { name: "Deleted or moved projects" });
  await expect(missing).toContainText('Claude Code ran rm -rf "$PWD"');
  await expectAccessible(page);
  expect(existsSync(repo.dir)).toBe(false);
  await missing.getByRole("button", { name: "Bring it back" }).click();
  await expect(ui.dialog).toContainText("gets main with its index and files");
  await ui.dialog.getByRole("button", { name: "Bring it back" }).dblclick();
  await expect(ui.changes).toContainText("1.txt");
  await expect(ui.status).toContainText("Protected");
  expect(repo.state()).toEqual(before);
});

test("a project that was cloned over raises a notice, and comes back beside the clone", async ({
  repo,
  folder,
  program,
  launch,
  page,
  ui,
}) => {
  repo.addCommits(1);
  repo.sh("git clone -q . ../fresh; echo work >new.txt");
  await launch(repo.dir);
  await expect(ui.status).toContainText("Protected");
  program.pausedFor(() => repo.sh('here=$PWD; cd ..; rm -rf "$here"; mv fresh "$here"'));

  const notice = page.getByRole("complementary", { name: "Missing project" });
  await notice.getByRole("button", { name: "Bring it back" }).click();
  await expect(ui.dialog).toContainText("has a repository now");
  await ui.dialog.getByRole("textbox").fill(join(folder, "old"));
  await ui.dialog.getByRole("button", { name: "Bring it back" }).click();
  await expect(ui.changes).toContainText("new.txt");
  await expect(notice).toBeEmpty();
});

test("the window leaves a worktree that is removed, and offers it back", async ({ repo, folder, launch, page, ui }) => {
  repo.addCommits(1);
  repo.sh("git worktree add -q ../side; echo work >../side/new.txt");
  await launch(join(folder, "side"));
  await expect(ui.status).toContainText("2 worktrees protected");
  repo.sh("git worktree remove -f ../side");
  await expect(page.getByText("side has been removed or moved")).toBeVisible();
  await page.getByRole("complementary", { name: "Lost work" }).getByRole("button", { name: "Bring it back" }).click();
  await ui.approve();
  expect(repo.sh("cat ../side/new.txt")).toBe("work");
});

test("each loss is dismissed alone, and a damaged repository is mended", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  repo.sh("echo a >a.txt; echo b >b.txt");
  await launch(repo.dir);
  await expect(ui.status).toContainText("Protected");
  const notice = page.getByRole("complementary", { name: "Lost work" });
  repo.sh("rm a.txt");
  await expect(notice).toContainText("disappeared");
  repo.sh("rm b.txt");
  await expect(notice).toContainText("1 more");
  await notice.getByRole("button", { name: "Dismiss" }).click();
  await expect(notice).not.toContainText("1 more");
  await expect(notice).toContainText("disappeared");

  repo.sh(": >.git/index");
  await expect(ui.status).toContainText("Not protected");
  await ui.button("Mend it").click();
  await expect(ui.status).not.toContainText("Not protected");
  await ui.button("Timeline").click();
  await ui.pane("Timeline").getByRole("row", { name: "disappeared" }).first().click();
  await ui.button("Bring it back…").click();
  await ui.approve();
  expect(repo.sh("git status -s")).toBe("?? b.txt");
});
