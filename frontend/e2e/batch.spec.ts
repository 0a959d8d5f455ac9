import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";

const branchesOf = (repo) => repo.sh("git branch --format='%(refname:short)' | xargs");
const newBranch = (name, more = {}) => ({ action: "branch_create", name, ...more });
const statusOf = async (agent, { planId }) => (await agent.call("get_operation_status", { planId })).status;

async function previewHarmless(ui, { waiting, harmless = waiting }) {
  await ui.button(`Inbox, ${waiting} waiting`).click();
  await ui.button("Select all harmless").click();
  await ui.button(`Preview ${harmless} together`).click();
  await expect(ui.button(`Run all ${harmless}`)).toBeVisible();
}

test("the harmless plans of two clients are approved at once, and undone at once", async ({
  repo,
  launchWithAgent,
  connectOther,
  page,
  ui,
}) => {
  repo.addCommits(2);
  repo.sh("echo fixed >1.txt");
  const agent = await launchWithAgent(repo.dir);
  const other = await connectOther();
  const before = repo.state();
  const first = await agent.ask(newBranch("backup", { reason: "Keep the old state" }));
  await agent.ask({ action: "reset_hard", target: "HEAD~1" });
  const second = await other.ask({
    steps: [{ action: "commit", message: "Fix it", paths: ["1.txt"] }, newBranch("fixed")],
    reason: "The fix is ready",
  });

  await test.step("a destructive plan says why it cannot join", async () => {
    await ui.button("Inbox, 3 waiting").click();
    const rows = page.getByRole("grid", { name: "Plans that wait" }).getByRole("row");
    await expect(rows).toHaveText([/backup/, /Alone: it is destructive/, /Other Agent.*2 steps/]);
    await page.keyboard.press("Control+a");
    await expect(ui.button("Preview 3 together")).toBeDisabled();
    await expect(ui.dialog).toContainText("needs an approval of its own, as it is destructive");
    await expectAccessible(page);
    await rows.first().click();
    await rows.last().click({ modifiers: ["Control"] });
    await ui.button("Preview 2 together").dblclick();
  });

  await test.step("closing leaves them waiting", async () => {
    await expect(page.getByRole("dialog", { name: "Approve 2 plans together" })).toContainText(
      /“Test Agent”.*Keep the old state.*1.*backup.*“Other Agent”.*The fix is ready.*2.*Fix it.*3.*fixed/,
    );
    await expectAccessible(page);
    await page.keyboard.press("Escape");
    await expect(ui.dialog).toBeHidden();
    expect([await statusOf(agent, first), await statusOf(other, second)]).toEqual(Array(2).fill("awaiting_approval"));
    expect(repo.state()).toEqual(before);
  });

  await previewHarmless(ui, { waiting: 3, harmless: 2 });
  await ui.button("Run all 2").dblclick();
  await expect(ui.dialog).toBeHidden();
  await expect(ui.status).toContainText(/Done · .*backup.*, and 2 more steps/);
  expect([await statusOf(agent, first), await statusOf(other, second)]).toEqual(["completed", "completed"]);
  expect([repo.subjectOf("backup"), repo.subjectOf("fixed")]).toEqual(["Commit 2", "Fix it"]);

  await ui.undo.click();
  await ui.approve();
  expect(repo.state()).toEqual(before);
});

test("when a member goes out of date, nothing runs until the rest is previewed again", async ({
  repo,
  launchWithAgent,
  ui,
}) => {
  repo.addCommits(1);
  repo.sh("echo fixed >1.txt");
  const agent = await launchWithAgent(repo.dir);
  await agent.ask(newBranch("one"));
  const commit = await agent.ask({ action: "commit", message: "Fix it", paths: ["1.txt"] });
  await previewHarmless(ui, { waiting: 2 });

  repo.sh("echo again >1.txt");
  expect(await agent.outcome(commit)).toMatchObject({ status: "stale" });
  await expect(ui.dialog).toContainText("none of these steps ran");
  await expect(ui.button("Run all 2")).toBeHidden();
  expect(branchesOf(repo)).toBe("main");
  await ui.button("Preview the 1 that still waits").click();
  await ui.approve();
  expect([branchesOf(repo), repo.subjectOf()]).toEqual(["main one", "Commit 1"]);
});

test("a failure in one worktree holds back the next, and each plan ends as its own steps did", async ({
  repo,
  launchWithAgent,
  ui,
}) => {
  repo.addCommits(1);
  repo.sh("git worktree add -q ../side; echo fixed >1.txt");
  repo.addHook("pre-commit", "echo Not today; exit 1");
  const agent = await launchWithAgent(repo.dir);
  const { worktrees } = await agent.call("list_worktrees");
  const side = worktrees.find((worktree) => worktree.path.endsWith("/side"));
  const plans = [
    await agent.ask(newBranch("one")),
    await agent.ask({ action: "commit", message: "Fix it", paths: ["1.txt"] }),
  ];
  const { planId } = await agent.call("create_operation_plan", newBranch("two", { repositoryId: side.repositoryId }));
  await agent.call("apply_operation_plan", { planId, repositoryId: side.repositoryId });
  await previewHarmless(ui, { waiting: 3 });

  await ui.button("Run all 3").click();
  await expect(ui.dialog).toContainText("Not today");
  expect([await statusOf(agent, plans[0]), await statusOf(agent, plans[1])]).toEqual(["completed", "failed"]);
  expect(branchesOf(repo)).toBe("main one side");
  await ui.button("Preview the 1 that still waits").click();
  await ui.approve();
  expect(branchesOf(repo)).toBe("main one side two");
});
