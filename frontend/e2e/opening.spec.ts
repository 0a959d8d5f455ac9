import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";
import { root } from "./support/program";
import { Repo } from "./support/repo";

test("the welcome screen lists recent repositories", async ({ repo, folder, launch, page, ui }) => {
  repo.addCommits(1);
  const other = Repo.init(join(folder, "other"));
  await launch(other.dir);
  await launch(repo.dir);
  await ui.summary.fill("Half a thought");
  await page.getByRole("button", { name: "shop" }).click();
  await page.getByRole("menuitem", { name: "other" }).click();
  await expect(ui.history).toContainText("No commits yet");
  await expect(ui.summary).toHaveValue("");
  await page.getByRole("button", { name: "other" }).click();
  await page.getByRole("menuitem", { name: "shop" }).click();
  await expect(ui.commit("Commit 1")).toBeVisible();
  await expect(ui.summary).toHaveValue("Half a thought");

  repo.sh("rm -rf ../other");
  await launch();
  await page.getByRole("button", { name: /^other/ }).click();
  await expect(page.getByRole("alert")).toContainText("does not exist");
  await page.getByRole("button", { name: "Remove other from the list" }).click();
  await expect(page.getByRole("listitem")).toHaveCount(1);
  await page.getByRole("button", { name: /^shop/ }).click();
  await expect(ui.commit("Commit 1")).toBeVisible();
});

test("what cannot be opened gets a sentence and a next step", async ({ repo, folder, launch, page }) => {
  await launch(folder);
  await expect(page.getByRole("alert")).toContainText("is not inside a Git repository. Choose another folder");
  repo.sh("git init -q --bare ../bare.git");
  await launch(join(folder, "bare.git"));
  await expect(page.getByRole("alert")).toContainText("is a bare repository");
  await launch(repo.dir, { PATH: folder });
  await expect(page.getByRole("alert")).toContainText("Git is not installed");
});

test("with no display, the program says so in one line", ({ program }) => {
  const env = { BELAY_HOME: program.home, GDK_BACKEND: "x11" };
  const { status, stderr } = spawnSync(join(root, "build/bin/belay"), { env, encoding: "utf8" });
  expect(stderr).toMatch(/^belay: There is no display[^\n]*\n$/);
  expect(status).toBe(1);
});

test("a broken settings file is named and left alone", async ({ repo, program, launch, page }) => {
  const file = join(program.home, "settings.json");
  const broken = '{\n  "theme": "dark",\n}';
  writeFileSync(file, broken);
  await launch(repo.dir);
  await expect(page.getByRole("contentinfo")).toContainText("has a mistake on line 3");
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toHaveCount(2);
  expect(readFileSync(file, "utf8")).toBe(broken);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`the ${colorScheme} theme passes axe`, async ({ repo, model, launch, page, ui }) => {
    repo.addCommits(3);
    repo.sh("echo edit >1.txt; git tag v1");
    await page.emulateMedia({ colorScheme });
    await launch(repo.dir);
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await ui.commit("Commit 2").click();
    await ui.assistant.click();
    model.calls("create_operation_plan", { action: "reset_hard", target: "HEAD~1" }).says("Ready.");
    await ui.ask("drop it");
    await expect(ui.chat).toContainText("Ready.");
    await expectAccessible(page);
    await page.getByRole("button", { name: "Preview" }).click();
    await expectAccessible(page);
    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: "Settings" }).click();
    await expect(page.getByLabel("Base URL")).toBeVisible();
    await expectAccessible(page);
  });
}
