import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";

const stepsIn = (parent) => parent.getByRole("list", { name: "Steps" }).locator("> li");

/** Leaves main checked out. It conflicts with other in count.txt. */
function addConflict(repo) {
  repo.addCommits(1);
  repo.sh(`git switch -qc other; echo theirs >count.txt; git commit -qam Theirs
    git switch -q main; echo ours >count.txt; git commit -qam Ours`);
}

const aroundConflict = [
  { action: "branch_create", name: "before" },
  { action: "merge", target: "other" },
  { action: "branch_create", name: "after" },
];

async function runToPause({ agent, ui, page }, steps = aroundConflict) {
  const plan = await agent.ask({ steps });
  await ui.button("Preview").click();
  await expect(stepsIn(ui.dialog).nth(1)).toContainText("conflict");
  await ui.approve();
  const banner = page.getByRole("status").filter({ hasText: "A plan is paused" });
  await expect(banner).toContainText(/1 step still to run: .*after/);
  return { plan, banner };
}

test("a plan of three steps is previewed to the exact tree, approved once and undone once", async ({
  repo,
  launchWithAgent,
  page,
  ui,
}) => {
  repo.addCommits(2);
  repo.sh(`git switch -qc side HEAD~1; echo side >side.txt; git add -A; git commit -qm Side
    git switch -q main; echo fixed >1.txt`);
  const agent = await launchWithAgent(repo.dir);
  const before = repo.state();
  const made = await agent.call("create_operation_plan", {
    steps: [
      { action: "checkout", name: "fix" },
      { action: "commit", message: "Fix it", paths: ["1.txt"] },
      { action: "merge", target: "side" },
    ],
    reason: "The fix needs the side branch",
  });
  await agent.call("apply_operation_plan", { planId: made.planId });
  await expect(ui.proposal).toContainText("3 steps");

  await ui.button("Preview").click();
  const steps = stepsIn(ui.dialog);
  await expect(steps).toHaveText([/^1.*fix/, /^2.*Fix it/, /^3.*side/]);
  await expect(ui.dialog.getByRole("list", { name: "Refs that change" })).toHaveText(/^fix\s*new\s*a commit to come$/);
  await steps.nth(2).locator("summary").click();
  await steps.nth(2).getByText("1 file changes").click();
  await expect(steps.nth(2).getByRole("grid", { name: "Files that change" })).toHaveText(/side\.txt/);
  await expect(steps.nth(2).getByText("side", { exact: true })).toBeVisible();
  await expectAccessible(page);

  await page.getByLabel("Message of commit 1").fill("Fix the first file");
  await ui.button("Preview with these messages").click();
  await expect(steps.nth(1)).toContainText("Fix the first file");
  expect(repo.state()).toEqual(before);
  await ui.approve();
  await expect(ui.status).toContainText("Done");
  const { replacedBy } = await agent.outcome(made);
  expect(await agent.outcome({ planId: replacedBy })).toMatchObject({ status: "completed" });
  expect(made.preview.refs).toEqual([
    { name: "refs/heads/fix", from: null, tree: repo.sh("git rev-parse fix^{tree}") },
  ]);
  expect(repo.subjectOf("fix^")).toBe("Fix the first file");

  await ui.undo.click();
  await ui.approve();
  expect(repo.state()).toEqual(before);
});

test("a plan of fifty steps has a line for each, and folds its refs", async ({ repo, launchWithAgent, ui }) => {
  repo.addCommits(1);
  const agent = await launchWithAgent(repo.dir);
  await agent.ask({ steps: Array.from({ length: 50 }, (_, i) => ({ action: "branch_create", name: `b${i}` })) });
  await ui.button("Preview").click();
  await expect(stepsIn(ui.dialog)).toHaveCount(50);
  await expect(ui.button("Run")).toBeInViewport();
  const refs = ui.dialog.getByRole("list", { name: "Refs that change" });
  await expect(refs).toBeHidden();
  await ui.dialog.getByText("Refs: 50 new").click();
  await expect(refs.getByRole("listitem")).toHaveCount(50);
});

test("a plan says what it does on a remote, and that Undo can take it back", async ({ repo, launchWithAgent, ui }) => {
  repo.addCommits(1);
  repo.addOrigin();
  repo.sh("echo fixed >1.txt");
  const agent = await launchWithAgent(repo.dir);
  await agent.ask({ steps: [{ action: "commit", message: "Fix it", paths: ["1.txt"] }, { action: "sync" }] });
  await ui.button("Preview").click();
  await expect(ui.dialog.getByRole("list", { name: "Changes on remotes" })).toHaveText(
    /^main on origin\s*moved\s*\w{7} → a commit to come\s*Undo can take it back/,
  );
  await ui.approve();
  expect(repo.origin.subjectOf("main")).toBe("Fix it");
});

test("a plan pauses on a conflict, survives a restart, and continues", async ({
  repo,
  launch,
  launchWithAgent,
  page,
  ui,
}) => {
  addConflict(repo);
  const { banner } = await runToPause({ agent: await launchWithAgent(repo.dir), ui, page });
  await launch(repo.dir);
  await expect(banner).toContainText(/1 step still to run: .*after/);
  await expect(ui.button("Continue the plan")).toBeDisabled();
  await expectAccessible(page);

  await ui.button("Take other").click();
  await ui.button("Mark resolved").click();
  await expect(ui.status).toContainText("1 step of a plan is still to run");
  await expect(ui.status).not.toContainText("Done");
  await ui.button("Continue the plan").click();
  await expect(banner).toBeHidden();
  await expect(ui.status).toContainText("Done");
  expect(repo.sh("git rev-parse after^1 after^2 after")).toBe(repo.sh("git rev-parse before other main"));
});

test("aborting a paused plan takes back all of its steps", async ({ repo, launchWithAgent, page, ui }) => {
  addConflict(repo);
  const before = repo.state();
  const agent = await launchWithAgent(repo.dir);
  const { plan, banner } = await runToPause({ agent, ui, page });
  await ui.button("Work").click();
  await expect(ui.changes.getByRole("button", { name: "Abort all steps…" })).toBeInViewport({ ratio: 1 });
  await ui.button("Show conflicts").click();
  await ui.button("Abort all steps…").click();
  await expect(ui.dialog).toBeVisible();
  await ui.approve();
  await expect(banner).toBeHidden();
  expect(repo.state()).toEqual(before);
  expect(await agent.outcome(plan)).toMatchObject({ status: "cancelled" });
});

test("a plan that fails midway says why, and which steps ran", async ({ repo, launchWithAgent, page, ui }) => {
  addConflict(repo);
  repo.sh("echo fixed >1.txt");
  repo.addHook("commit-msg", 'if grep -q Fix "$1"; then echo Not today; exit 1; fi');
  const before = repo.state();
  const agent = await launchWithAgent(repo.dir);
  const [first, merge, last] = aroundConflict;
  const rejected = { action: "commit", message: "Fix it", paths: ["1.txt"] };

  await test.step("if nothing ran it can be previewed again, and a refusal of that is shown", async () => {
    await agent.ask({ steps: [rejected, last] });
    await ui.button("Preview").click();
    await ui.button("Run").click();
    await expect(ui.dialog).toContainText("Not today");
    repo.sh("git branch after");
    await ui.button("Preview again").click();
    await expect(ui.dialog).toContainText("Step 2 (branch_create)");
    await page.keyboard.press("Escape");
    repo.sh("git branch -D after");
  });

  await test.step("its dialog offers the way back, not a second run", async () => {
    await agent.ask({ steps: [first, rejected, last] });
    await ui.button("Preview").click();
    await ui.button("Run").click();
    await expect(stepsIn(ui.dialog)).toHaveText([/before.*ran$/, /Fix it.*not done$/, /after.*not done$/]);
    await expect(ui.button("Preview again")).toBeHidden();
    await ui.dialog.getByRole("button", { name: "Go back to before it…" }).click();
    await ui.approve();
    expect(repo.state()).toEqual(before);
  });

  await test.step("the reason outlasts the conflict view", async () => {
    await agent.ask({ steps: [merge, rejected] });
    await ui.button("Preview").click();
    await ui.approve();
    await ui.button("Take other").click();
    await ui.button("Mark resolved").click();
    await ui.button("Continue the plan").click();
    await expect(page.getByText("failed midway")).toBeVisible();
    await expect(ui.history).toBeVisible();
    await expect(page.getByText("Not today")).toBeVisible();
    await expect(ui.status).not.toContainText("Done");
  });
});

for (const [way, branches] of [
  ["Continue the plan", "after before main other"],
  ["Drop the remaining steps…", "before main other"],
  ["Abort all steps…", "main other"],
]) {
  test(`once a terminal has concluded a plan's merge, its banner offers ${way}`, async ({
    repo,
    launchWithAgent,
    page,
    ui,
  }) => {
    addConflict(repo);
    const { banner } = await runToPause({ agent: await launchWithAgent(repo.dir), ui, page });
    repo.sh("echo both >count.txt; git commit -qam Merged");
    await expect(banner.getByRole("button", { name: "Continue the plan" })).toBeEnabled();
    await expect(ui.status).not.toContainText("Done");
    await banner.getByRole("button", { name: way }).click();
    await ui.approve();
    await expect(banner).toBeHidden();
    expect(repo.sh("git branch --format='%(refname:short)' | xargs")).toBe(branches);
  });
}
