import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";

test("an agent connects with the configuration in Settings, and is dropped when MCP is switched off", async ({
  repo,
  agent,
  launch,
  page,
  ui,
}) => {
  repo.addCommits(1);
  await launch(repo.dir);
  await ui.button("MCP off").click();
  await agent.connect(JSON.parse(await ui.dialog.locator("pre:visible").innerText()).mcpServers.belay);
  expect(await agent.call("get_active_repository")).toMatchObject({ code: "mcp_off" });

  const enabled = page.getByLabel("Let outside agents connect");
  await enabled.click();
  await expect(page.getByRole("list", { name: "Connected clients" })).toContainText("Test Agent");
  await expectAccessible(page);
  await agent.begin();
  expect(await agent.call("read_file", { filePath: "1.txt" })).toMatchObject({ content: "1\n" });

  await page.getByRole("tab", { name: "Secrets" }).click();
  await page.getByLabel("More files to withhold").fill("1.*\n");
  await ui.button("Save").click();
  await expect(ui.dialog).toContainText("Saved.");
  expect(await agent.call("read_file", { filePath: "1.txt" })).toMatchObject({ code: "secret_withheld" });

  await page.getByRole("tab", { name: "Agents" }).click();
  await enabled.click();
  await expect(page.getByRole("list", { name: "Connected clients" })).toBeHidden();
  expect(await agent.call("list_files")).toMatchObject({ code: "mcp_off" });
});

test("an agent learns that its plan was completed, declined, stale or conflicted", async ({
  repo,
  program,
  agent,
  launch,
  page,
  ui,
}) => {
  repo.addCommits(3);
  program.writeSettings({ mcp: { enabled: true } });
  await agent.connect(program.bridge);
  expect(await agent.call("get_active_repository")).toMatchObject({ code: "window_not_running" });
  await launch(repo.dir);
  await expect(ui.button("MCP on · 1 client")).toBeVisible();
  await agent.begin();

  await test.step("completed", async () => {
    const { commits } = await agent.call("get_commit_history");
    const before = repo.state();
    await agent.call("create_operation_plan", { action: "branch_create", name: "never-shown" });
    await ui.writeSummary("Half a mess");
    const plan = await agent.ask({ action: "reset_hard", target: commits[1].id, reason: "<b>Trust</b> me" });
    expect(plan.status).toBe("awaiting_approval");
    await expect(ui.proposal).toContainText("Proposed by “Test Agent”");
    await expect(ui.proposal).toContainText("In the agent’s words: <b>Trust</b> me");
    await expect(ui.summary).toBeFocused();
    await expectAccessible(page);

    await ui.button("Preview").click();
    await page.keyboard.press("Enter");
    expect(await agent.call("get_operation_status", { planId: plan.planId })).toMatchObject({
      status: "awaiting_approval",
    });
    expect(repo.state()).toEqual(before);
    await ui.approve();
    expect(await agent.outcome(plan)).toMatchObject({ status: "completed", recoveryPointId: expect.any(String) });
    expect(repo.sh("git log -1 --format=%s")).toBe("Commit 2");
  });

  await test.step("declined, from the inbox of a page that has reloaded", async () => {
    const plan = await agent.ask({ action: "reset_soft", target: "HEAD~1" });
    await page.reload();
    await ui.button("Later").click();
    await ui.button("Inbox, 1 waiting").click();
    await expect(page.getByRole("article")).toHaveCount(2);
    await ui.button("Preview").click();
    await page.getByLabel("tell the agent why").fill("Revert it instead");
    await page.getByRole("dialog", { name: /reset/ }).getByRole("button", { name: "Decline" }).click();
    expect(await agent.outcome(plan)).toMatchObject({ status: "declined", note: "Revert it instead" });
  });

  await test.step("stale, and then conflicted", async () => {
    const plan = await agent.ask({ action: "revert", target: "HEAD" });
    const reverted = repo.sh("git rev-parse HEAD");
    await ui.button("Preview").click();
    repo.sh("echo changed >count.txt; git commit -qam Change");
    expect(await agent.outcome(plan)).toMatchObject({ status: "stale" });
    await expect(ui.button("Preview again")).toBeVisible();
    await page.keyboard.press("Escape");

    const conflicting = await agent.ask({ action: "revert", target: reverted });
    await ui.button("Preview").click();
    await ui.approve();
    expect(await agent.outcome(conflicting)).toMatchObject({ status: "needs_attention" });
    expect(await agent.call("get_conflicts")).toMatchObject({ conflicts: [{ path: "count.txt" }] });
    await ui.button(/^Abort/).click();
    await ui.approve();
    expect(await agent.outcome(conflicting)).toMatchObject({ status: "cancelled" });
  });

  await ui.button("Timeline").click();
  await expect(page.getByRole("main")).toContainText("proposed by “Test Agent”, approved by you");
});

test("a program's governed write waits for approval, with MCP off", async ({ repo, program, launch, ui }) => {
  repo.addCommits(1);
  await launch(repo.dir);
  const { command, env } = program.bridge;
  const call = JSON.stringify({ command: "branch", name: "fix" });
  const running = promisify(execFile)(command, ["git", "--governed", call], {
    cwd: repo.dir,
    env: { ...process.env, ...env },
  });
  await ui.button("Preview").click();
  await expect(ui.dialog).toContainText("Proposed by a program");
  expect(repo.sh("git branch")).toBe("* main");
  await ui.approve();
  expect(JSON.parse((await running).stdout)).toMatchObject({ exitCode: 0, status: "completed" });
  expect(repo.sh("git branch --show-current")).toBe("fix");
});
