import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { root } from "./support/program";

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
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("has a mistake on line 3");
  await expect(page.getByRole("button", { name: "Dark" })).toBeDisabled();
  expect(readFileSync(file, "utf8")).toBe(broken);
});
