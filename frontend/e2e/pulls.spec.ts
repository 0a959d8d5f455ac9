import { join } from "node:path";
import { expectAccessible } from "./support/axe";
import { test as base, expect } from "./support/fixtures";
import { Gitea } from "./support/gitea";
import { HookedAgent } from "./support/hooks";
import { Window } from "./support/webkit";

const test = base.extend({
  gitea: async ({ folder }, use) => {
    const gitea = new Gitea(join(folder, "gitea"));
    await gitea
      .start()
      .then(() => use(gitea))
      .finally(() => gitea.stop());
  },
});

test.describe.configure({ timeout: 240_000 });

const stack = `git switch -qc lower; sed -i 3s/.*/lower/ a.txt; git commit -qam Lower; sed -i 4s/.*/too/ a.txt; git commit -qam Too
  git switch -qc upper; sed -i 5s/.*/upper/ a.txt; git commit -qam Upper`;

test("a stack is opened, a comment is handed on, and the lower is merged @gitea", async ({
  folder,
  gitea,
  program,
}) => {
  const repo = gitea.clone("author", join(folder, "shop"));
  repo.sh(`${stack}; git switch -q lower`);
  program.writeSettings({ forges: [{ kind: "gitea", url: gitea.url }] });
  program.skipFirstRun();
  const window = await Window.open(program, repo.dir);
  const sees = (text, where = "body") => expect.poll(() => window.text(where), { timeout: 45_000 }).toContain(text);
  const sidebar = "nav[aria-label=Repository]";
  const run = () => window.click("[role=dialog] button", "Run");

  await sees("Pull requests", sidebar);
  await window.click("button", "Search or run");
  await window.type("Open pull requests for the stack");
  await sees("for the stack", "[role=option][aria-selected=true]");
  window.press("Return");
  await sees("Open pull requests for the stack of lower");
  await run();
  await sees("Done · Open pull requests", "#root footer");
  await sees("Lower#1", sidebar);
  const [upper, lower] = await gitea.api("author", "pulls");
  expect([lower.base.ref, upper.base.ref]).toEqual(["main", "lower"]);

  const comments = [{ path: "a.txt", new_position: 3, body: "Why lower?" }];
  await gitea.api("reviewer", "pulls/1/reviews", { event: "COMMENT", commit_id: lower.head.sha, comments });
  await window.click(`${sidebar} [data-kind=pull]`, "Lower");
  await sees("Why lower?", "article");
  await window.click("article button", "Hand to the agent");
  await sees("handed to the agent");
  const told = JSON.parse(new HookedAgent(program, repo).stop()).reason;
  expect(told).toMatch(/line 3:\n {2}\| lower\n {2}"reviewer" on the pull request \(not the user.*Why lower\?/);
  await sees("delivered");

  await window.click("button", "Merge…");
  await window.click("[role=dialog] button", "Preview");
  await run();
  await sees("Update main, and clean up", "[role=dialog]");
  await window.click("[role=dialog] footer label");
  await run();
  await sees("Done · Update main", "#root footer");

  expect(await gitea.api("author", "pulls/1")).toMatchObject({ merged: true });
  const tip = repo.sh("git rev-parse upper");
  await expect
    .poll(() => gitea.api("author", "pulls/2"))
    .toMatchObject({ state: "open", base: { ref: "main" }, head: { sha: tip } });
  expect(repo.sh("git log --format=%s origin/main..upper; git branch -a --list '*lower'")).toBe("Upper");
  expect(repo.sh("git rev-parse upper~")).toBe(repo.sh("git rev-parse main"));
});

test("a host is connected, and a push is followed by a drafted pull request @gitea", async ({
  folder,
  gitea,
  model,
  program,
  launch,
  page,
  ui,
}) => {
  const repo = gitea.clone("author", join(folder, "shop"));
  repo.sh("git switch -qc topic; echo new >new.txt; git add -A; git commit -qm 'Add a file'");
  await launch(repo.dir);
  await ui.command("Connect a forge");
  await ui.dialog.getByLabel("Address").fill(`${gitea.url}/`);
  await ui.dialog.getByLabel("Gitea").check();
  await ui.dialog.getByLabel("Token").fill("mistyped");
  await ui.button("Connect").click();
  await expect(ui.dialog).toContainText("has refused the token");
  await ui.dialog.getByLabel("Token").fill(gitea.tokenOf("author"));
  await ui.button("Connect").click();
  await expect(ui.dialog).toBeHidden();

  await ui.button("Publish").click();
  await ui.status.getByRole("button", { name: "Open a pull request…" }).click();
  const text = ui.dialog.getByLabel("Title and description");
  await expect(text).toHaveValue("Add a file");
  model.says("A new file\n\nIt is needed.");
  await ui.button("Draft it with the assistant").click();
  await expect(text).toHaveValue("A new file\n\nIt is needed.");
  expect(JSON.stringify(model.requests)).toContain("+new");
  await ui.button("Preview").click();
  await expect(ui.dialog).toContainText("Undo cannot take one back");
  await expectAccessible(page);
  await ui.approve();
  await expect(ui.ref("topic")).toContainText("#1");
  const opened = await gitea.api("author", "pulls/1");
  expect(opened).toMatchObject({ title: "A new file", body: "It is needed." });

  await gitea.api("author", `statuses/${opened.head.sha}`, { context: "lint", state: "failure", description: "Bad" });
  await ui.sidebar.getByText("A new file").click();
  await ui.pane("Pull request").getByRole("button", { name: "Hand to the agent" }).click();
  await expect(page.getByRole("article")).toContainText("Bad");
  await expectAccessible(page);
  const agent = new HookedAgent(program, repo);
  expect(JSON.parse(agent.belay("pr", "list", "--json"))).toMatchObject([
    { number: 1, title: "A new file", head: "topic", base: "main", state: "open", draft: false, checks: "failure" },
  ]);
  expect(repo.sh(`grep -rlF ${gitea.tokenOf("author")} '${program.home}' .git/belay || true`)).toBe("");
});

test("a fork's pull request is reviewed with no checkout, and only then are comments published @gitea", async ({
  folder,
  gitea,
  program,
  launch,
  page,
  ui,
}) => {
  gitea.clone("reviewer", join(folder, "theirs")).sh(`sed -i 7s/.*/seven/ a.txt; git commit -qam Seven
    git push -q ${gitea.url}/reviewer/shop.git HEAD:fix`);
  await gitea.api("reviewer", "pulls", { head: "reviewer:fix", base: "main", title: "Seven" });
  const repo = gitea.clone("author", join(folder, "shop"));
  const before = repo.state();
  program.writeSettings({ forges: [{ kind: "gitea", url: gitea.url }] });
  await launch(repo.dir);
  await ui.sidebar.getByText("Seven").click();
  await ui.button("Comment on line 7").click();
  await page.keyboard.type("Use a digit");
  await ui.button("Add to the review").click();
  await expect(page.getByRole("article")).toContainText("not sent");
  expect([repo.state(), await gitea.api("author", "pulls/1/reviews")]).toEqual([before, []]);

  await ui.button("Publish a review…").click();
  await ui.dialog.getByLabel("Approve").check();
  await ui.button("Preview").click();
  await expect(ui.dialog).toContainText("On a.txt, line 7");
  await ui.approve();
  await expect(page.getByRole("article")).toHaveText([/on the pull request.*Use a digit/]);
  await expect(ui.pane("Pull request").getByRole("img", { name: "approved" })).toBeVisible();

  await page.getByLabel("Reply").fill("Or not");
  await ui.button("Publish…").click();
  await ui.dialog.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByRole("textbox", { name: "Reply" })).toHaveValue("Or not");
  await ui.button("Publish…").click();
  await ui.approve();
  await expect(page.getByRole("article")).toHaveText([/Use a digit.*Or not/]);
  await expect(page.getByRole("textbox", { name: "Reply" })).toHaveValue("");

  const unsent = [{ path: "a.txt", new_position: 1, body: "Private" }];
  await gitea.api("author", "pulls/1/reviews", { event: "PENDING", body: "Later", comments: unsent });
  await page.getByLabel("Reply").fill("More");
  await ui.button("Publish…").click();
  await ui.button("Run").click();
  await expect(ui.dialog).toContainText("You have begun a review of #1 in a browser");
  await ui.dialog.getByRole("button", { name: "Close" }).last().click();
  await expect(ui.dialog).toBeHidden();
  await expect(page.getByRole("textbox", { name: "Reply" })).toHaveValue("More");

  await ui.button("More for this pull request").click();
  await ui.menu("Open in a new worktree");
  await ui.button("Preview").click();
  await ui.approve();
  expect(repo.sh("sed -n 7p ../pr-1/a.txt")).toBe("seven");
});
