import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { Repo } from "./support/repo";

test("the list is searched, renamed, relocated and pruned", async ({ repo, folder, program, launch, page, ui }) => {
  repo.addCommits(1);
  const other = Repo.init(join(folder, "other"));
  await launch(repo.dir);
  await ui.writeSummary("Half a thought");

  // A second start hands its folder to the running window, and ends.
  expect(await once(program.start("build/bin/belay", [other.dir]), "exit")).toEqual([0, null]);
  await expect(ui.history).toContainText("No commits yet");
  await expect(ui.summary).toBeHidden();
  await ui.button("other").click();
  await page.getByLabel("Find a repository").fill("SHOP");
  await expect(ui.dialog.getByRole("row")).toHaveCount(1);
  await page.keyboard.press("Enter");
  await expect(ui.summary).toHaveValue("Half a thought");

  const onOther = async (name, item) => {
    await ui.button("shop").click();
    await ui.button(`Actions for ${name}`).click();
    await ui.menu(item);
  };
  await onOther("other", "Rename");
  await ui.dialog.getByLabel("Name").fill("Side project");
  await ui.button("Rename").click();

  repo.sh("mv ../other ../moved");
  await ui.button("shop").click();
  await expect(ui.dialog.getByRole("row", { name: "Side project" })).toContainText("missing");
  const notice = page.getByText("The project other has been deleted or moved");
  await expect(notice).toBeVisible();
  await ui.dialog.getByText("Side project").click();
  await ui.button("I moved it…").click();
  await page
    .getByRole("dialog", { name: /^Where is/ })
    .getByLabel("Folder")
    .fill(join(folder, "moved"));
  await ui.button("Save").click();
  await expect(notice).toBeHidden();
  await ui.button("shop").click();
  await expect(ui.dialog.getByRole("row", { name: "Side project" })).toContainText(join(folder, "moved"));
  await page.keyboard.press("Escape");

  await onOther("Side project", "Remove from the list");
  await ui.button("shop").click();
  await expect(ui.dialog.getByRole("row")).toHaveCount(1);
  expect(repo.sh("git -C ../moved rev-parse --is-inside-work-tree")).toBe("true");
});

test("a repository is cloned or made from the welcome screen", async ({ repo, folder, launch, page, ui }) => {
  repo.addCommits(2);
  await launch();
  // Whatever the page does not cancel, the web view would open in its place.
  const cancelled = (type) =>
    !document.body.dispatchEvent(
      new DragEvent(type, { bubbles: true, cancelable: true, dataTransfer: new DataTransfer() }),
    );
  for (const type of ["dragenter", "dragover", "drop"]) expect(await page.evaluate(cancelled, type)).toBe(true);

  await ui.button("Clone…").click();
  await page.getByLabel("Address").fill(join(folder, "nowhere"));
  await page.getByLabel("Into the folder").fill(folder);
  await page.getByLabel("Name of its folder").fill("copy");
  await ui.button("Clone").click();
  await expect(ui.dialog.getByRole("alert")).toBeVisible();
  await page.getByLabel("Address").fill(` file://${repo.dir} `);
  await ui.button("Clone").click();
  await expect(ui.commit("Commit 2")).toBeVisible();
  expect(repo.sh("cat ../copy/2.txt")).toBe("2");

  await ui.command("New repository");
  await ui.dialog.getByLabel("Folder").fill(join(folder, "fresh"));
  await page.keyboard.press("Enter");
  await expect(ui.history).toContainText("No commits yet");
  expect(repo.sh("git -C ../fresh rev-parse --show-toplevel")).toBe(join(folder, "fresh"));
});

test("remotes are managed, and submodules updated", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  repo.sh(`git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm Library
    git -C lib -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m Later`);
  await launch(repo.dir);
  await expect(ui.diff).toContainText("Submodule");
  await ui.command("Update submodules");
  await ui.approve();
  await expect(ui.changes).toContainText("Nothing to commit");

  await ui.command("Manage remotes");
  await ui.button("Add a remote…").click();
  await page.getByLabel("Address").fill("../lib");
  await ui.button("Save").click();
  await ui.button("Edit…").click();
  await page.getByLabel("Name", { exact: true }).fill("upstream");
  await ui.button("Save").click();
  await expect(ui.dialog.getByRole("listitem")).toContainText("upstream../lib");
  await ui.button("Remove…").click();
  await ui.button("Run").click();
  await expect(ui.dialog).toContainText("This repository has no remote.");
  await page.keyboard.press("Escape");
  await ui.undo.click();
  await ui.approve();
  expect(repo.sh("git remote get-url upstream")).toBe("../lib");
});

test("the layout, the selection and a half-written message survive a restart", async ({
  repo,
  program,
  launch,
  page,
  ui,
}) => {
  repo.addCommits(3);
  await launch(repo.dir);
  await ui.commit("Commit 2").click();
  await ui.details.getByText("count.txt").click();
  await ui.assistant.click();
  await page.getByRole("separator").first().press("ArrowRight");
  const { width } = await ui.changes.boundingBox();
  expect(width).toBeGreaterThan(280);
  await ui.writeSummary("Half a thought");
  await expect.poll(() => program.stored()).toContain("Half a thought");

  await launch();
  await expect(ui.summary).toHaveValue("Half a thought");
  await expect(ui.history.getByRole("row", { selected: true })).toContainText("Commit 2");
  await expect(ui.details.getByRole("row", { selected: true })).toContainText("count.txt");
  await expect(ui.chat).toBeVisible();
  expect((await ui.changes.boundingBox()).width).toBeCloseTo(width, -1);
});

test("each open repository keeps its state, and an agent's plan lasts until it is closed", async ({
  repo,
  folder,
  program,
  launchWithAgent,
  page,
  ui,
}) => {
  repo.addCommits(2);
  const other = Repo.init(join(folder, "other"));
  const agent = await launchWithAgent(repo.dir);
  await ui.commit("Commit 1").click();
  await agent.ask({ action: "branch_create", name: "theirs" });
  const tabs = page.getByRole("list", { name: "Open repositories" });

  await once(program.start("build/bin/belay", [other.dir]), "exit");
  await expect(tabs.getByRole("listitem")).toHaveText(["shop1 waiting", "other"]);
  await page.keyboard.press("Control+PageUp");
  await expect(ui.details).toContainText("Commit 1");
  await page.keyboard.press("Control+i");
  await page.getByRole("button", { name: "Preview" }).last().click();
  await ui.approve();
  expect(repo.subjectOf("theirs")).toBe("Commit 2");

  await ui.button("Close shop").click();
  await expect(ui.history).toContainText("No commits yet");
  await expect(tabs).toBeHidden();
});

test("a plan goes stale behind another tab", async ({ repo, folder, program, launchWithAgent, page }) => {
  repo.addCommits(2);
  const agent = await launchWithAgent(repo.dir);
  const plan = await agent.ask({ action: "reset_hard", target: "HEAD~1" });
  await once(program.start("build/bin/belay", [Repo.init(join(folder, "other")).dir]), "exit");
  const tabs = page.getByRole("list", { name: "Open repositories" }).getByRole("listitem");
  await expect(tabs).toHaveText(["shop1 waiting", "other"]);

  repo.sh("git commit -q --allow-empty -m Later");
  await expect(tabs).toHaveText(["shop", "other"]);
  expect((await agent.outcome(plan)).status).toBe("stale");
});

test("a folder given in a terminal waits while a message is being written", async ({
  repo,
  folder,
  program,
  launch,
  page,
  ui,
}) => {
  repo.addCommits(2);
  await launch(repo.dir);
  await ui.commitMenu("Commit 2", "Reword");
  await ui.dialog.getByRole("textbox").fill("Half a thought");
  await once(program.start("build/bin/belay", [Repo.init(join(folder, "other")).dir]), "exit");
  await expect(page.getByLabel("Show other")).toBeAttached();
  await expect(ui.dialog.getByRole("textbox")).toHaveValue("Half a thought");
});

test("a commit that ends behind another tab is told of on the return", async ({
  repo,
  folder,
  program,
  launch,
  page,
  ui,
}) => {
  repo.addCommits(1);
  repo.sh("echo edit | tee 1.txt >count.txt");
  repo.addHook(
    "pre-commit",
    "touch ../started; until [ -e ../verdict ]; do sleep 0.1; done; echo Checked; exit $(cat ../verdict)",
  );
  await launch(repo.dir);
  await once(program.start("build/bin/belay", [Repo.init(join(folder, "other")).dir]), "exit");
  await ui.button("Show shop").click();
  await ui.file("1.txt").uncheck();
  await ui.summary.fill("Mine");

  async function commitBehind(verdict) {
    repo.sh("rm -f ../started ../verdict");
    await ui.commitButton.click();
    await expect.poll(() => repo.sh("ls ..")).toContain("started");
    await ui.button("Show other").click();
    await expect(ui.history).toContainText("No commits yet");
    repo.sh(`echo ${verdict} >../next; mv ../next ../verdict`);
    await page.keyboard.press("Control+PageUp");
  }
  await commitBehind(1);
  await expect(ui.alert).toContainText("Checked");
  await commitBehind(0);
  await expect(ui.status).toContainText("Done · Commit “Mine”");
  await expect(ui.summary).toHaveValue("");
});

test("a tab whose worktree has been removed goes to the main one", async ({ repo, folder, program, launch, ui }) => {
  repo.addCommits(1);
  repo.sh("git worktree add -q ../side");
  await launch(join(folder, "side"));
  await once(program.start("build/bin/belay", [Repo.init(join(folder, "other")).dir]), "exit");
  await expect(ui.history).toContainText("No commits yet");
  repo.sh("git worktree remove ../side");
  await ui.button("Show side").click();
  await expect(ui.commit("Commit 1")).toBeVisible();
});

test("each tab keeps its chat, until its branch changes", async ({ repo, folder, program, model, launch, ui }) => {
  repo.addCommits(1);
  await launch(repo.dir);
  await ui.assistant.click();
  model.says("First answer.");
  await ui.ask("first question");
  await expect(ui.chat).toContainText("First answer.");

  await once(program.start("build/bin/belay", [Repo.init(join(folder, "other")).dir]), "exit");
  await expect(ui.chat).not.toContainText("First answer.");
  await ui.button("Show shop").click();
  await expect(ui.chat).toContainText("First answer.");
  model.says("Second answer.");
  await ui.ask("and then?");
  await expect(ui.chat).toContainText("Second answer.");
  expect(JSON.stringify(model.requests.at(-1))).toContain("first question");

  await ui.button("Show other").click();
  await expect(ui.history).toContainText("No commits yet");
  repo.sh("git switch -qc topic");
  await ui.button("Show shop").click();
  await expect(ui.button("topic")).toBeVisible();
  await expect(ui.chat).not.toContainText("First answer.");
});
