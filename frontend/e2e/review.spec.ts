import { join } from "node:path";
import { expectAccessible } from "./support/axe";
import { test as base, expect } from "./support/fixtures";
import { HookedAgent } from "./support/hooks";
import { Repo } from "./support/repo";

const test = base.extend({
  /** A linked worktree, whose branch has left main at two files of forty lines. */
  topic: ({ repo, folder }, use) => {
    repo.sh(`seq -f 'a%g' 40 >a.txt; seq -f 'b%g' 40 >b.txt; git add -A; git commit -qm First
      git worktree add -q ../topic`);
    return use(new Repo(join(folder, "topic")));
  },

  hooked: ({ program, topic }, use) => use(new HookedAgent(program, topic)),

  review: ({ page, ui }, use) => {
    const view = ui.pane("Review");
    const row = (name) => ui.sidebar.getByRole("row").filter({ has: page.locator(`[title$="/${name}"]`) });
    return use({
      view,
      row,
      changed: view.locator('[data-sign="+"] code, [data-sign="−"] code'),
      files: view.getByRole("grid", { name: "Files that change" }),
      thread: view.getByRole("article", { name: "Thread" }),
      viewed: (path) => view.getByRole("checkbox", { name: `Viewed: ${path}` }),
      async comment(line, text) {
        await view.getByRole("button", { name: `Comment on line ${line}`, exact: true }).click();
        await page.keyboard.type(text);
        await page.keyboard.press("Control+Enter");
        await expect(view.getByRole("article").filter({ hasText: text })).toBeVisible();
      },
    });
  },
});

test("a comment is a draft, reaches the agent, is answered, and outlasts its code", async ({
  repo,
  hooked,
  review,
  launch,
  page,
  ui,
}) => {
  await launch(repo.dir);
  hooked.prompt("Shout the fifth");
  hooked.run("sed -i s/^a5$/A5/ a.txt");
  await expect(review.row("topic")).toContainText(/1 new.*Claude Code · working/);
  await review.row("topic").click();
  await expect(review.changed).toHaveText(["a5", "A5"]);
  await expect(review.view.getByRole("grid", { name: "Turns" })).toContainText("Shout the fifth");

  const text = "<b>Louder</b> **now**";
  await review.comment(5, "Softer");
  await expect(review.thread).toContainText("not sent");
  expect(hooked.run("true")).toBe("");
  await ui.button("Edit this draft").click();
  await review.thread.getByRole("textbox").fill(text);
  await ui.button("Send 1 comment").dblclick();
  await expect(review.thread.getByText("sent", { exact: true })).toBeVisible();
  await expect(ui.alert).toBeHidden();
  const told = JSON.parse(hooked.stop()).reason;
  expect(told).toContain(`line 5:\n  | A5\n  user: ${text}`);
  await expect(review.thread).toContainText("delivered");
  expect(hooked.run("true")).toBe("");

  hooked.belay("review", "reply", /Thread (\w+)/.exec(told)[1], "--agent", "claude-code", "-m", "Done", "--fixed");
  await expect(review.thread).toContainText(/answered.*Claude Code.*says it is fixed/);
  await expectAccessible(page);

  hooked.run("sed -i /^A5$/d a.txt; git commit -qam Remove");
  await launch(repo.dir);
  await review.row("topic").click();
  await expect(review.thread).toContainText(/A5.*outdated/);
  await ui.button("Resolve").click();
  await expect(review.thread).toContainText("resolved");
});

test("a comment that is half written outlasts the agent's edit, and a look elsewhere", async ({
  repo,
  hooked,
  topic,
  review,
  launch,
  page,
  ui,
}) => {
  topic.sh("sed -i s/^a5$/A5/ a.txt");
  await launch(repo.dir);
  await review.row("topic").click();
  await ui.button("Comment on line 5").click();
  await page.keyboard.type("Not so");
  topic.sh("sed -i '1i new' a.txt");
  await expect(ui.button("Show 1 changed file")).toBeVisible();
  await page.keyboard.type(" loud");
  await ui.button("Work").click();
  topic.sh("git switch -qc shout");
  await review.row("topic").click();
  await ui.button("Add to the review").click();
  await expect(review.thread).toContainText("Not so loud");
  await ui.button("Send 1 comment").click();
  await expect(review.thread).not.toContainText("not sent");
  const [thread] = JSON.parse(hooked.belay("review", "--json")).threads;
  expect(thread).toMatchObject({ path: "a.txt", line: 6 });
});

test("since I looked has only the agent's later edit, after a commit, a rebase and a restart", async ({
  repo,
  topic,
  review,
  launch,
  ui,
}) => {
  topic.sh("sed -i s/^a5$/A5/ a.txt; sed -i s/^b5$/B5/ b.txt");
  await launch(repo.dir);
  await expect(review.row("topic")).toContainText("2 new");
  await review.row("topic").click();
  await review.viewed("a.txt").check();
  await review.viewed("b.txt").check();
  await expect(review.row("topic")).toContainText("reviewed");

  repo.sh("sed -i s/^a30$/main/ a.txt; sed -i s/^b30$/main/ b.txt; git commit -qam Meanwhile");
  topic.sh("git commit -qam Shout; git rebase -q main; sed -i s/^a15$/A15/ a.txt");
  await launch(repo.dir);
  await expect(review.row("topic")).toContainText("1 new");
  await review.row("topic").click();
  await ui.button("Since I looked · 1").click();
  await expect(review.changed).toHaveText(["a15", "A15"]);
  await review.viewed("a.txt").click();
  await expect(review.view).toContainText("Nothing has changed since you looked");
});

test("the page does not move while an agent writes above what is being read", async ({
  repo,
  topic,
  review,
  launch,
  ui,
}) => {
  topic.sh("for name in c d e; do seq -f $name%g 200 >$name.txt; done");
  await launch(repo.dir);
  await review.row("topic").click();
  await review.files.getByText("d.txt").click();
  const line = review.view.getByText("d10", { exact: true });
  await expect(line).toBeInViewport();
  const place = await line.boundingBox();

  topic.sh("seq 300 >>c.txt; echo more >>a.txt");
  await expect(ui.button("Show 2 changed files")).toBeVisible();
  expect(await line.boundingBox()).toEqual(place);
  await ui.button("Show 2 changed files").click();
  await expect(review.view).toContainText("4 files");
  await expect.poll(() => line.boundingBox()).toEqual(place);
});

test("only a file that was on show is marked as viewed", async ({ repo, topic, review, launch, page, ui }) => {
  topic.sh("for name in c d e f g; do seq -f $name%g 200 >$name.txt; done");
  await launch(repo.dir);
  await review.row("topic").click();
  await ui.button("Since I looked · 5").click();
  await review.view.getByRole("checkbox", { name: "Viewed", exact: true }).first().dblclick({ delay: 100 });
  await expect(review.files.getByRole("row")).toHaveText([/d/, /e/, /f/, /g/]);
  await review.files.getByText("e.txt").click();
  await page.keyboard.press("Space");
  await expect(review.view.getByText("f1", { exact: true })).toBeInViewport();
  await page.keyboard.press("Space");
  await expect(review.files.getByRole("row")).toHaveText([/d\.txt/, /g\.txt/]);
});

test("a hunk is taken, a file is reverted, and two attempts are compared", async ({
  repo,
  topic,
  review,
  launch,
  ui,
}) => {
  topic.sh("sed -i 's/^a5$/A5/; s/^a30$/A30/' a.txt; git commit -qam Shout; echo junk >junk.txt");
  repo.sh("git worktree add -q ../rival; sed -i 's/^a5$/A5/; s/^a30$/a30!/' ../rival/a.txt");
  await launch(repo.dir);
  await review.row("topic").click();
  await ui.button("Take this hunk").nth(1).click();
  await expect.poll(() => repo.sh("git diff -U0 | grep '^[-+][aA]' || true")).toBe("-a30\n+A30");

  await review.files.getByText("junk.txt").click({ button: "right" });
  await ui.menu("Revert");
  await ui.approve();
  expect(topic.sh("git status -s")).toBe("");
  await expect(review.files).not.toContainText("junk.txt");
  await ui.button("Take the revert back…").click();
  await ui.approve();
  await expect(review.files).toContainText("junk.txt");
  topic.sh("rm junk.txt");

  await ui.button("Compare with…").click();
  await ui.menu("rival");
  await expect(review.changed).toHaveText(["a30!", "A30"]);
});

test("landing and throwing away are one plan and one Undo each", async ({ repo, topic, review, launch, ui }) => {
  topic.sh("sed -i s/^a5$/A5/ a.txt; git commit -qam Shout; echo new >new.txt");
  repo.sh("git branch release; echo mine >>b.txt");
  const before = [repo.state(), topic.state()];
  await launch(repo.dir);
  await review.row("topic").click();
  await ui.button("Land…").click();
  await expect(ui.dialog).toContainText("You have not viewed 2 files");
  await ui.dialog.getByLabel("Onto").fill("release");
  await ui.dialog.getByLabel("Message").fill("Shout, and more");
  await ui.button("Preview").click();
  await ui.approve();
  expect(repo.sh("git show --name-only --format=%s release; git branch --list topic; ls ..")).toBe(
    "Shout, and more\n\na.txt\nnew.txt\nhome\nshop",
  );
  await ui.undo.click();
  await ui.approve();
  expect([repo.state(), topic.state()]).toEqual(before);

  await review.row("topic").click({ button: "right" });
  await ui.menu("Throw the attempt away");
  await ui.approve();
  await expect(review.row("topic")).toBeHidden();
  await ui.undo.click();
  await ui.approve();
  expect([repo.state(), topic.state()]).toEqual(before);
});

test("a range is reviewed, with generated files folded and each commit by itself", async ({
  repo,
  review,
  launch,
  ui,
}) => {
  repo.addCommits(1);
  repo.sh("echo sums >go.sum; git add -A; git commit -qm Sums; echo two >2.txt; git add -A; git commit -qm Two");
  await launch(repo.dir);
  await ui.command("Review a branch or a range");
  await ui.dialog.getByRole("textbox").fill("HEAD~9..HEAD");
  await ui.dialog.getByRole("button", { name: "Review" }).click();
  await expect(ui.dialog).toContainText("HEAD~9");
  await ui.dialog.getByRole("textbox").fill(" HEAD~2..HEAD ");
  await ui.dialog.getByRole("button", { name: "Review" }).click();
  await expect(review.files).toContainText(/go\.sum.*generated/);
  await expect(review.changed).toHaveText(["two"]);
  await ui.button("Unfold go.sum").click();
  await expect(review.changed).toHaveText(["two", "sums"]);
  await review.view.getByRole("grid", { name: "Commits" }).getByText("Two").click();
  await expect(review.changed).toHaveText(["two"]);
});

test("blame names the prompt behind a line", async ({ repo, program, launch, ui }) => {
  repo.addCommits(1);
  await launch(repo.dir);
  const agent = new HookedAgent(program, repo);
  agent.prompt("Count further");
  agent.run("echo 'two comes next' >>count.txt");
  repo.sh("git commit -qam Count");
  await ui.button("Files").click();
  await ui.pane("Files").getByText("count.txt").click();
  const blamed = ui.pane("File").getByRole("figure").getByRole("button");
  await expect(blamed).toHaveText([/Commit 1/, /Claude Code.*“Count further”/]);
});

test("a new worktree has a base, a set-up command and an agent", async ({ repo, folder, program, launch, ui }) => {
  repo.addCommits(2);
  repo.sh(String.raw`mkdir ../bin; cd ../bin; printf '#!/bin/sh\nSHELL=true "$2"\n' >terminal
    printf '#!/bin/sh\necho agent >>log\n' >opencode; chmod +x *`);
  program.writeSettings({ terminal: join(folder, "bin/terminal") });
  await launch(repo.dir, { PATH: `${join(folder, "bin")}:${process.env.PATH}` });
  await ui.command("New worktree");
  await ui.dialog.getByLabel("Branch", { exact: true }).fill("retry");
  await ui.dialog.getByLabel("Base").fill("HEAD~");
  await ui.dialog.getByLabel("Set-up command").fill("cat count.txt >log");
  await ui.dialog.getByLabel("OpenCode").check();
  await ui.button("Preview").click();
  await ui.approve();
  await expect.poll(() => repo.sh("cat ../retry/log || true")).toBe("1\nagent");
});

test("Find goes through all files, opens a folded one, and holds still while the agent writes", async ({
  repo,
  topic,
  review,
  launch,
  page,
}) => {
  topic.sh(`for n in $(seq 10 30); do seq -f "line $n %g" 200 >file$n.txt; done
    sed -i '150s/$/ Needle/' file12.txt file29.txt; sed -i 's/^a5$/needle/' a.txt`);
  await launch(repo.dir);
  await review.row("topic").click();
  await review.viewed("a.txt").click();
  await expect(review.viewed("a.txt")).toBeChecked();
  const count = review.view.getByRole("status").filter({ hasText: "lines" });
  const found = review.view.locator("[data-cursor=true] code");
  async function expectAt(place, text) {
    await expect(count).toHaveText(place);
    await expect(found).toHaveText(text);
    await expect(found).toBeInViewport();
  }

  await page.keyboard.press("Control+f");
  await page.keyboard.type("NEEDLE");
  await expectAt("1 of 3 lines", "needle");
  await page.keyboard.press("Shift+Enter");
  await expectAt("3 of 3 lines", "line 29 150 Needle");
  await page.keyboard.press("Shift+Enter");
  await expectAt("2 of 3 lines", "line 12 150 Needle");
  await expect(review.files.getByRole("row", { selected: true })).toContainText("file12.txt");
  await expectAccessible(page);

  await found.hover();
  await page.mouse.wheel(0, 1500);
  await expect(found).not.toBeInViewport();
  topic.sh("echo needle >>file30.txt");
  await expect(count).toHaveText("2 of 4 lines");
  await expect(found).not.toBeInViewport();

  await page.keyboard.press("Escape");
  await expect(review.view.getByRole("figure").first()).toBeFocused();
  await review.files.getByText("file14.txt").click();
  await page.keyboard.press("Control+f");
  await expect(count).toHaveText("4 lines");
  await page.keyboard.type("line");
  await expectAt("1 of more than 500 lines", "line 14 1");
  await page.keyboard.press("Escape");
  await expect(review.view.locator("[data-found]")).toHaveCount(0);
});

test("Find skips no match when the one that it was at has gone", async ({ repo, topic, review, launch, page }) => {
  topic.sh("for name in c d e; do echo needle $name >$name.txt; done");
  await launch(repo.dir);
  await review.row("topic").click();
  await expect(review.changed).toHaveCount(3);
  await page.keyboard.press("Control+f");
  await page.keyboard.type("needle");
  const count = review.view.getByRole("status").filter({ hasText: "lines" });
  await expect(count).toHaveText("1 of 3 lines");

  await review.view.getByRole("button", { name: /^Since I looked/ }).click();
  await expect(count).toHaveText("3 lines");
  const next = review.view.getByRole("button", { name: "Next match" });
  await next.click();
  await expect(count).toHaveText("1 of 3 lines");
  await review.viewed("c.txt").click();
  await expect(count).toHaveText("2 lines");
  await next.click();
  await expect(review.view.locator("[data-cursor=true] code")).toHaveText("needle d");
});
