import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";
import { Repo } from "./support/repo";

const stored = (program) => JSON.parse(readFileSync(join(program.home, "settings.json"), "utf8"));

async function openAt(page, name) {
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("tab", { name }).click();
}

test("unticking content and removing a key need no Save", async ({ repo, model, program, launch, page, ui }) => {
  model.key = "the-key";
  await launch(repo.dir);
  await openAt(page, "Assistant");
  await page.getByLabel("API key").fill(model.key);
  await ui.button("Save").click();
  await expect(ui.dialog).toBeHidden();

  await openAt(page, "Assistant");
  await page.getByLabel("Let it read the content of files").uncheck();
  await ui.button("Remove key").click();
  await expect(ui.dialog).toContainText("The key was removed.");
  await page.getByRole("tab", { name: "Secrets" }).click();
  await ui.button("Save").click();
  await expect(ui.dialog).toContainText("Saved.");
  await page.keyboard.press("Escape");
  await expect(ui.dialog).toBeHidden();
  expect(stored(program).assistant.shareContent).toBe(false);

  await ui.assistant.click();
  await ui.ask("hello");
  await expect(ui.chat.getByRole("alert")).toContainText("API key");
});

test("saving a connection does not bring back an earlier tick", async ({ repo, model, program, launch, page, ui }) => {
  await launch(repo.dir);
  await openAt(page, "Assistant");
  await page.getByLabel("Model", { exact: true }).fill("larger");
  await page.getByLabel("Let it read the content of files").uncheck();
  await ui.button("Save").click();
  await expect(ui.dialog).toBeHidden();
  expect(stored(program).assistant).toMatchObject({ baseUrl: model.url, model: "larger", shareContent: false });
});

test("what is typed is dropped only if the user says so", async ({
  folder,
  repo,
  model,
  program,
  launch,
  page,
  ui,
}) => {
  await launch(repo.dir);
  const patterns = page.getByLabel("More files to withhold");
  await openAt(page, "Secrets");
  await patterns.fill("private/");

  await test.step("Save on another page", async () => {
    await page.getByRole("tab", { name: "Assistant" }).click();
    await expect(ui.dialog).toContainText("Your changes under Secrets are not saved yet.");
    await expectAccessible(page);
    await page.getByLabel("Model", { exact: true }).fill("larger");
    await ui.button("Save").click();
    await expect(patterns).toBeVisible();
    expect(stored(program).assistant).toMatchObject({ baseUrl: model.url, model: "larger" });
  });

  await test.step("another repository is opened from outside", async () => {
    await once(program.start("build/.cache/belay-dev", [Repo.init(join(folder, "other")).dir]), "exit");
    await expect(patterns).toHaveValue("private/");
  });

  await page.keyboard.press("Escape");
  await ui.button("Keep editing").click();
  await expect(patterns).toHaveValue("private/");
  await page.keyboard.press("Escape");
  await ui.button("Discard changes").click();
  await expect(ui.dialog).toBeHidden();
  await expect(ui.button("Show other")).toBeVisible();
  await openAt(page, "Secrets");
  await expect(patterns).toHaveValue("");
});
