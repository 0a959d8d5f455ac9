import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";
import { gate } from "./support/model";

const sent = (model) => model.requests.at(-1).messages.at(-1).content;

test("a draft streams, names what it did not see, warns, and only fills the form", async ({
  repo,
  model,
  launch,
  page,
  ui,
}) => {
  repo.addCommits(1);
  repo.sh("echo edit >1.txt; echo other >count.txt; echo KEY=FAKE-SECRET >.env");
  await launch(repo.dir);
  await ui.changes.getByLabel("count.txt").uncheck();
  const rest = gate();
  model.says("Edit the first", rest.opened, " file\n\n- Say edit");
  await ui.button("Draft a message").click();
  await expect(ui.chat.getByRole("heading", { name: "Edit the first" })).toBeVisible();
  await expect(ui.button("Use this")).toBeDisabled();
  rest.open();
  await expect(ui.chat).toContainText("Content withheld (1).env");

  await ui.button("Use this").click();
  await expect(ui.summary).toHaveValue("Edit the first file");
  await ui.summary.fill("My own words");
  repo.sh("echo more >1.txt");
  await ui.button("Use this").click();
  await expect(ui.chat).toContainText("no longer those that this describes. It will replace");
  await expect(ui.summary).toHaveValue("My own words");
  await expectAccessible(page);
  await ui.button("Use it anyway").click();
  await expect(ui.changes.getByLabel("Description")).toHaveValue("- Say edit");
  expect(repo.sh("git rev-list --count HEAD")).toBe("1");

  await ui.button("What was sent").click();
  await expect(ui.dialog).toContainText("+edit");
  await expect(ui.dialog).not.toContainText(/FAKE-SECRET|\+other/);
});

test("explanations start from menus and the sidebar, link into the panes, and can be retried", async ({
  repo,
  model,
  launch,
  ui,
}) => {
  repo.addCommits(3);
  repo.addOrigin().sh("echo theirs >count.txt; git commit -qam Theirs; git push -q");
  repo.sh("echo mine >count.txt; git commit -qam Mine; echo edit >2.txt");
  const first = repo.sh("git rev-parse --short=7 HEAD~3");
  await launch(repo.dir);
  model.says("Poor.").says(`It follows ${first}, and leaves \`2.txt\` alone.`);
  await ui.commitMenu("Commit 3", "Explain commit");
  await expect(ui.chat).toContainText("Poor.");
  expect(sent(model)).toContain("b/3.txt");
  await ui.button("Retry").click();
  await ui.button(first).click();
  await expect(ui.chat).not.toContainText("Poor.");
  await expect(ui.history.getByRole("row", { selected: true }).first()).toContainText("Commit 1");
  await ui.chat.getByRole("button", { name: "2.txt" }).click();
  await expect(ui.diff).toContainText("edit");

  model.says("One line changed.");
  await ui.changes.getByText("2.txt").click({ button: "right" });
  await ui.menu("Explain diff");
  await expect(ui.chat).toContainText("One line changed.");
  expect(sent(model)).toContain("-2\n+edit");

  model.says("Both changed the count.");
  await ui.button("Analyse sync").click();
  await expect(ui.chat).toContainText("Both changed the count.");
  expect(sent(model)).toMatch(/\["count.txt"\].*Mine.*Theirs/s);
  expect(model.requests.filter((request) => request.tools)).toEqual([]);
});

test("a split's messages are edited in its preview, and one Undo takes it back", async ({
  repo,
  model,
  launch,
  page,
  ui,
}) => {
  repo.addCommits(2);
  repo.sh("echo a >1.txt; echo b >2.txt");
  const before = repo.state();
  await launch(repo.dir);
  await ui.assistant.click();
  model.says(JSON.stringify({ commits: [1, 2].map((n) => ({ message: `Edit ${n}`, paths: [`${n}.txt`] })) }));
  await ui.button("Split into commits").click();
  await ui.button("Preview").click();
  await page.getByLabel("Message of commit 2").fill("Edit the second");
  await expect(ui.button("Run")).toBeHidden();
  await ui.button("Preview with these messages").click();
  await ui.approve();
  await expect(ui.chat).toContainText("Done");
  expect(repo.sh("git log -2 --format=%s")).toBe("Edit the second\nEdit 1");
  await ui.undo.click();
  await ui.approve();
  expect(repo.state()).toEqual(before);
});

test("a suggested resolution can be rejected or accepted", async ({ repo, model, launch, page, ui }) => {
  repo.addCommits(1);
  repo.sh(`git switch -qc other; echo theirs >count.txt; git commit -qam Theirs
    git switch -q main; echo mine >count.txt; git commit -qam Mine; ! git merge -q other`);
  await launch(repo.dir);
  const suggestion = page.getByRole("region", { name: "Suggested resolution" });
  model.says("No.\n```\nwrong\n```").says("Each side renamed it.\n```\nmine and theirs\n```");
  await ui.button("Suggest").click();
  await ui.button("Reject").click();
  await expect(suggestion).toBeHidden();
  await ui.button("Suggest").click();
  await expect(suggestion.getByRole("figure")).toContainText("mine and theirs");
  await ui.button("Accept").click();
  expect(repo.sh("cat count.txt")).toContain("<<<<<<<");
  await ui.button("Mark resolved").click();
  await expect.poll(() => repo.sh("cat count.txt")).toBe("mine and theirs");
});

test("a branch switch stops an answer and starts afresh, and a plan that switched stays in sight", async ({
  repo,
  model,
  launch,
  page,
  ui,
}) => {
  repo.addCommits(1);
  await launch(repo.dir);
  await ui.assistant.click();
  model.says("Half an", gate().opened);
  await ui.ask("about main");
  await expect(ui.chat).toContainText("Half an");
  repo.sh("git switch -qc other");
  await expect(ui.chat).toContainText("The branch changed");
  await expect(ui.chat).not.toContainText("Half an");
  await expect(page.getByLabel("Message the assistant")).toHaveValue("about main");

  model.calls("create_operation_plan", { action: "checkout", target: "main" }).says("Ready.");
  await ui.ask("go back");
  await ui.button("Preview").click();
  expect(JSON.stringify(model.requests.at(-1))).not.toContain("about main");
  await ui.approve();
  await expect(ui.chat).not.toContainText("go back");
  await expect(ui.chat.getByRole("article")).toContainText("Done");
});

test("a connection is set up from a pasted address and the server's list", async ({
  repo,
  model,
  launch,
  page,
  ui,
}) => {
  await launch(repo.dir);
  await ui.button("Settings").click();
  await page.getByRole("tab", { name: "Assistant" }).click();
  await page.getByLabel("API key").fill("for-this-server");
  await ui.button("Ollama").click();
  await expect(page.getByLabel("Base URL")).toHaveValue("http://localhost:11434/v1");
  await expect(page.getByLabel("API key")).toHaveValue("");
  await page.getByLabel("Base URL").fill(` ${model.url}/chat/completions/ `);
  await ui.button("List models").click();
  await ui.button("larger").click();
  model.says("I have taken them back.").calls("create_operation_plan", { action: "reset_soft", target: "HEAD~2" });
  await ui.button("Test connection").click();
  await expect(ui.dialog).toContainText("does not use tools well");
  await ui.button("Test connection").click();
  await expect(ui.dialog).toContainText("it can call tools");
  await page.getByLabel("Context in tokens").fill("2k");
  await ui.button("Save").click();
  await expect(ui.dialog.getByRole("alert")).toContainText("from 4096");
  await page.getByLabel("Context in tokens").fill("8,192");
  await ui.button("Save").click();
  await ui.assistant.click();
  await expect(ui.chat).toContainText("larger · on this computer");
});
