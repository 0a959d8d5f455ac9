import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";

const reason = "REASON: every commit needs the number of its ticket in the subject";
const refusal = `seq 60; echo "${reason}"; exit 1`;

/** The reason is on one line, inside the part of the output that shows. */
async function expectReadable(output) {
  await expect(output).toBeInViewport({ ratio: 1 });
  const isReadable = (box, text) => {
    const range = document.createRange();
    const start = box.textContent.indexOf(text);
    range.setStart(box.firstChild, start);
    range.setEnd(box.firstChild, start + text.length);
    const lines = range.getClientRects();
    const { top, bottom } = box.getBoundingClientRect();
    return lines.length === 1 && lines[0].top >= top && lines[0].bottom <= bottom;
  };
  await expect.poll(() => output.evaluate(isReadable, reason)).toBe(true);
}

async function expectNoButtonCovered(page) {
  const covered = await page.getByRole("button").evaluateAll((buttons) =>
    buttons
      .filter((button) => {
        const { x, y, width, height } = button.getBoundingClientRect();
        return !button.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      })
      .map((button) => button.ariaLabel ?? button.textContent),
  );
  expect(covered).toEqual([]);
}

test("a hook's reason is in view at a readable width, until the repository moves", async ({ repo, launch, ui }) => {
  repo.addCommits(1);
  repo.sh("echo edit >1.txt");
  repo.addHook("pre-commit", refusal);
  await launch(repo.dir);
  const { width } = await ui.changes.boundingBox();
  await ui.summary.fill("Refused");
  await ui.commitButton.click();
  const alert = ui.changes.getByRole("alert");
  await expectReadable(alert.locator("pre"));

  repo.sh("echo mended >new.txt");
  await expect(ui.commitButton).toHaveText("Commit 2 files to main");
  await expect(alert).toBeVisible();
  repo.sh("git commit -qnam Outside");
  await expect(alert).toBeHidden();
  await expect.poll(async () => (await ui.changes.boundingBox()).width).toBeCloseTo(width, -1);
});

test("a server's reason is in view, and no notice covers a button", async ({ repo, launchWithAgent, page, ui }) => {
  repo.addCommits(2);
  repo.addOrigin();
  repo.sh("git commit -q --allow-empty -m New; echo edit >1.txt");
  repo.origin.addHook("pre-receive", refusal);
  await page.setViewportSize({ width: 1024, height: 700 });
  const agent = await launchWithAgent(repo.dir);
  await ui.button(/^Push/).click();
  await expectReadable(ui.alert.locator("pre"));
  await agent.ask({ action: "reset_hard", target: "HEAD~1", reason: "It is not needed." });
  await expect(ui.button("Decline")).toBeVisible();
  await expectNoButtonCovered(page);
  await expectAccessible(page);
});

test("a refusal goes when it stops being true", async ({ repo, launch, ui }) => {
  repo.addCommits(1);
  repo.addOrigin();
  await launch(repo.dir);
  await expect(ui.button(/^Fetch/)).toBeVisible();
  await ui.command("Push");
  await expect(ui.alert).toContainText("This would change nothing");
  repo.sh("git commit -q --allow-empty -m Mine");
  await expect(ui.alert).toBeHidden();
});

test("a refused push is no longer reported after one in a terminal", async ({ repo, launch, ui }) => {
  repo.addCommits(1);
  repo.addOrigin();
  repo.sh("git commit -q --allow-empty -m Mine");
  repo.addHook("pre-push", "exit 1");
  await launch(repo.dir);
  await ui.button(/^Push/).click();
  await expect(ui.alert).toContainText("was refused");
  repo.sh("git push -q --no-verify");
  await expect(ui.alert).toBeHidden();
});

test("a plan's card says how its result differs from the preview", async ({ repo, model, launch, ui }) => {
  repo.addCommits(1);
  repo.sh("echo edit >1.txt");
  repo.addHook("pre-commit", "echo formatted >1.txt; git add 1.txt");
  await launch(repo.dir);
  await ui.assistant.click();
  model.calls("create_operation_plan", { action: "commit", message: "Tidy" }).says("Ready.");
  await ui.ask("commit this");
  await ui.button("Preview").click();
  await ui.approve();
  const card = ui.chat.getByRole("article", { name: "Commit “Tidy”" });
  await expect(card).toContainText("Not as previewed");
  await expect(card).toContainText("The files in “Tidy” differ from the preview");
});

test("a result that is not the preview's is never called done, and can be undone", async ({ repo, launch, ui }) => {
  repo.addCommits(1);
  repo.sh("echo edit >1.txt");
  repo.addHook("pre-commit", "echo formatted >1.txt; git add 1.txt");
  const before = repo.state();
  await launch(repo.dir);
  await ui.summary.fill("Tidy");
  await ui.commitButton.click();
  await expect(ui.alert).toContainText("Not as previewed · Commit “Tidy”");
  await expect(ui.status).not.toContainText("Done");
  await ui.alert.getByRole("button", { name: "Go back" }).click();
  await ui.approve();
  await expect(ui.alert).toBeHidden();
  expect(repo.state()).toEqual(before);
});

test("a double click declines one plan, and not the one that takes its place", async ({
  repo,
  launchWithAgent,
  page,
  ui,
}) => {
  repo.addCommits(1);
  const agent = await launchWithAgent(repo.dir);
  const first = await agent.ask({ action: "branch_create", name: "first" });
  const second = await agent.ask({ action: "branch_create", name: "second" });
  await agent.ask({ action: "branch_create", name: "third" });
  await expect(ui.button("2 more")).toBeVisible();
  await ui.button("Decline").click();
  await expect(ui.proposal).toContainText("second");
  await ui.button("Decline").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  await ui.button("Preview").click();
  await expect(ui.dialog).toContainText("second");
  await ui.approve();
  expect(await agent.outcome(first)).toMatchObject({ status: "declined" });
  expect(await agent.outcome(second)).toMatchObject({ status: "completed" });
});

test("a preview with an edited message asks before it closes", async ({ repo, launchWithAgent, page, ui }) => {
  repo.sh("echo new >new.txt");
  const agent = await launchWithAgent(repo.dir);
  await agent.ask({ action: "commit", message: "Theirs", paths: ["new.txt"] });
  await ui.button("Preview").click();
  const message = page.getByLabel("Message of commit 1");
  await message.fill("Mine");
  await page.keyboard.press("Escape");
  await ui.button("Keep editing").click();
  await expect(message).toBeFocused();
  await expect(message).toHaveValue("Mine");
  await ui.button("Close").click();
  await ui.button("Discard changes").click();
  await expect(ui.dialog).toBeHidden();
});

test("the user's own preview is cancelled, not declined", async ({ repo, launch, ui }) => {
  repo.addCommits(2);
  await launch(repo.dir);
  await ui.commitMenu("Commit 2", "Take back");
  await expect(ui.dialog).toContainText("nothing has changed yet");
  await expect(ui.dialog).not.toContainText(/Asked for|Decline/);
  await ui.button("Cancel").click();
  await expect(ui.dialog).toBeHidden();
});

test("a pane that cannot be drawn leaves the rest of the window working", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  await launch(repo.dir);
  await ui.writeSummary("Half a message");
  // An answer that the details of a commit cannot be drawn from.
  await page.evaluate(() => {
    const { History } = window.go.app;
    const details = History.Details;
    History.Details = async (...args) => {
      const answer = await details(...args);
      return { ...answer, commit: { ...answer.commit, subject: {} } };
    };
  });
  await ui.commit("Commit 1").click();
  await expect(ui.details.getByRole("alert")).toContainText("could not draw this part");
  await expect(ui.summary).toHaveValue("Half a message");

  await expect(ui.button("Try again")).toBeVisible();

  repo.sh("echo edit >1.txt");
  await ui.changes.getByText("1.txt").click();
  await expect(ui.diff).toContainText("edit");
  await expect(ui.commit("Commit 1")).toBeVisible();
});

test("the status bar never takes a step of a stopped operation for its end", async ({ repo, launch, ui }) => {
  repo.addCommits(2);
  repo.sh("git switch -qc topic HEAD~; echo mine >count.txt; git commit -qam Mine");
  await launch(repo.dir);
  async function mergeAndResolve() {
    await ui.commitMenu("Commit 2", /^Merge/);
    await ui.approve();
    await ui.button("Take both").click();
    await ui.button("Mark resolved").click();
    await expect(ui.status).toContainText("Done · Resolve count.txt");
  }

  await test.step("ended in a terminal", async () => {
    await mergeAndResolve();
    repo.sh("git commit -qm Merged");
    await expect(ui.commit("Merged")).toBeVisible();
    await expect(ui.status).not.toContainText("Resolve");
  });

  await test.step("continued here", async () => {
    repo.sh("git reset -q --hard HEAD~");
    await expect(ui.commit("Merged")).toBeHidden();
    await mergeAndResolve();
    await ui.button("Continue").click();
    await expect(ui.status).toContainText(/Done · (?!Resolve)/);
    await expect(ui.status).not.toContainText("Resolve");
  });
});

test("a card and an open preview say at once that they are out of date", async ({ repo, launchWithAgent, ui }) => {
  repo.addCommits(3);
  const agent = await launchWithAgent(repo.dir);
  await agent.ask({ action: "reset_hard", target: "HEAD~1" });
  await expect(ui.proposal).toContainText("Needs you");
  repo.sh("git commit -q --allow-empty -m Later");
  await expect(ui.proposal).toContainText("Out of date");
  await ui.button("Later").click();
  await expect(ui.proposal).toBeEmpty();

  await agent.ask({ action: "reset_hard", target: "HEAD~1" });
  await ui.button("Preview").click();
  await expect(ui.button("Run")).toBeVisible();
  repo.sh("git commit -q --allow-empty -m 'Later still'");
  await expect(ui.dialog.getByRole("alert")).toContainText("The repository changed after this preview");
  await expect(ui.button("Run")).toBeHidden();
});
