import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { gate } from "./support/model";

test("Stop ends an answer, and the chat goes on from there", async ({ repo, model, launch, page, ui }) => {
  await launch(repo.dir);
  await ui.assistant.click();
  model.says("Half an", gate().opened, " answer").says("A whole answer");
  await ui.ask("first");
  await expect(ui.chat).toContainText("Half an");
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(ui.chat).toContainText("Stopped.");

  await ui.assistant.click();
  await expect(ui.assistant).toHaveAttribute("aria-expanded", "false");
  await ui.assistant.click();
  await ui.ask("second");
  await expect(ui.chat).toContainText("A whole answer");
  const said = () => model.requests.at(-1).messages.map((message) => message.content.split("\n").at(-1));
  expect(said().slice(1)).toEqual(["first", "Half an", "second"]);

  await page.getByRole("button", { name: "New chat" }).click();
  await ui.ask("third");
  await expect(ui.chat).toContainText("The script has ended.");
  expect(said().slice(1)).toEqual(["third"]);
});

test("the chat follows an answer, unless the reader has scrolled back", async ({ repo, model, launch, ui }) => {
  await launch(repo.dir);
  await ui.assistant.click();
  const part = (name) => `${"Filler.\n\n".repeat(60)}${name}\n\n`;
  const [second, third] = [gate(), gate()];
  model.says(part("One"), second.opened, part("Two"), third.opened, part("Three")).says(part("Four"));
  const line = (text) => ui.chat.getByText(text, { exact: true });
  await ui.ask("go on");
  await expect(line("One")).toBeInViewport();
  second.open();
  await expect(line("Two")).toBeInViewport();

  await line("One").scrollIntoViewIfNeeded();
  third.open();
  await expect(ui.button("Stop")).toBeHidden();
  await expect(line("Three")).toBeAttached();
  await expect(line("One")).toBeInViewport();

  await ui.ask("and again");
  await expect(line("Four")).toBeInViewport();
});

test("a plan waits on its card until it is declined", async ({ repo, model, launch, page, ui }) => {
  repo.addCommits(2);
  const before = repo.state();
  await launch(repo.dir);
  await ui.assistant.click();
  model
    .calls("create_operation_plan", { action: "reset_hard", target: "HEAD~1", reason: "<i>asked</i>" })
    .says("Ready.");
  await ui.ask("drop it");
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(ui.dialog).toContainText("<i>asked</i>");
  await page.keyboard.press("Escape");
  await expect(ui.chat).toContainText("Needs you");
  await ui.chat.getByRole("button", { name: "Decline" }).click();
  await expect(ui.chat).toContainText("Declined");
  await expect(page.getByRole("button", { name: "Preview" })).toBeHidden();
  expect(repo.state()).toEqual(before);
});

test("a model's HTML, images and odd links stay inert", async ({ repo, model, launch, ui }) => {
  await launch(repo.dir);
  await ui.assistant.click();
  model.says(`<b>bold</b> ![a picture](${model.url}/leak) [a script](javascript:alert(1)) [a file](file:///x) end`);
  await ui.ask("show me");
  await expect(ui.chat).toContainText("<b>bold</b> a picture a script a file end");
  await expect(ui.chat.locator("b, img, a")).toHaveCount(0);
});

test("a wrong key and a dead server are named, and no key reaches a file", async ({
  repo,
  model,
  program,
  launch,
  page,
  ui,
}) => {
  model.key = "the-right-key";
  await launch(repo.dir);
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("tab", { name: "Assistant" }).click();
  await expect(ui.dialog).toContainText("No keyring is available");
  await page.getByLabel("API key").fill("a-wrong-key");
  await page.getByRole("button", { name: "Test connection" }).click();
  await expect(ui.dialog.getByRole("alert")).toContainText("did not accept the API key");
  await page.getByLabel("API key").fill(` ${model.key} `);
  await page.keyboard.press("Enter");

  await ui.assistant.click();
  model.says("Let in.");
  await ui.ask("hello");
  await expect(ui.chat).toContainText("Let in.");
  program.pausedFor(() => {
    for (const file of readdirSync(program.home, { recursive: true, withFileTypes: true }).filter((f) => f.isFile())) {
      expect(readFileSync(join(file.parentPath, file.name), "latin1")).not.toContain(model.key);
    }
  });

  model.stop();
  await ui.ask("still there?");
  await expect(ui.chat.getByRole("alert")).toContainText("could not be reached");
});

test("a double click on Send asks once, and does not stop the answer", async ({ repo, model, launch, page, ui }) => {
  await launch(repo.dir);
  await ui.assistant.click();
  const rest = gate();
  model.says("Half an", rest.opened, " answer");
  await page.getByLabel("Message the assistant").fill("hello");
  await ui.button("Send").dblclick();
  await expect(ui.chat).toContainText("Half an");
  await page.keyboard.press("Enter"); // the focus is not left on Stop
  rest.open();
  await expect(ui.chat).toContainText("Half an answer");
  await expect(ui.chat).not.toContainText("Stopped.");
  expect(model.requests).toHaveLength(1);
});

test("a commit that the chat proposes leaves out an unchecked line", async ({ repo, model, launch, ui }) => {
  repo.sh("seq 20 >a.txt; git add -A; git commit -qm First; { echo first; seq 20; echo last; } >a.txt");
  await launch(repo.dir);
  await ui.changes.getByText("a.txt").click();
  await ui.line("Added line 22").uncheck();
  await ui.assistant.click();
  model.calls("create_operation_plan", { action: "commit", message: "Start", paths: ["a.txt"] }).says("Ready.");
  await ui.ask("commit what is checked");
  await ui.button("Preview").click();
  await expect(ui.dialog).toContainText("+1");
  await expect(ui.dialog).not.toContainText("+2");
  await ui.approve();
  expect(repo.sh("git show HEAD:a.txt")).toBe(repo.sh("echo first; seq 20"));
  expect(repo.sh("tail -n1 a.txt")).toBe("last");
});
