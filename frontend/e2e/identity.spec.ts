import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";

const forgetIdentity = "git config --remove-section user; git config user.useConfigOnly true";

async function enterIdentity(page, name, { global = false } = {}) {
  const dialog = page.getByRole("dialog", { name: "Your name and email" });
  await dialog.getByLabel("Name", { exact: true }).fill(name);
  await dialog.getByLabel("Email", { exact: true }).fill("ada@example.com");
  await dialog.getByLabel("Use them in all my repositories").setChecked(global);
  await dialog.getByRole("button", { name: "Save" }).click();
}

test("a commit that is refused for want of an identity offers to set one", async ({ repo, launch, page, ui }) => {
  repo.sh(`echo new >new.txt; ${forgetIdentity}`);
  await launch(repo.dir);
  await ui.summary.fill("Mine");
  await ui.commitButton.click();
  await ui.changes.getByRole("button", { name: "Set name and email…" }).click();

  await enterIdentity(page, "Ada <ada>");
  await expect(ui.dialog.getByRole("alert")).toContainText("Git cannot put “Ada <ada>” in a commit");
  await enterIdentity(page, "Ada");
  await expect(ui.dialog).toBeHidden();
  await expect(ui.changes.getByRole("alert")).toHaveCount(0);

  await ui.commitButton.click();
  await expect(ui.commit("Mine")).toBeVisible();
  expect(repo.sh("git log --format='%an <%ae>'")).toBe("Ada <ada@example.com>");
});

test("an identity for all repositories is previewed if this one has its own", async ({
  folder,
  repo,
  launch,
  page,
  ui,
}) => {
  const config = join(folder, "gitconfig");
  repo.addCommits(1);
  await launch(repo.dir, { GIT_CONFIG_GLOBAL: config });
  await ui.command("Set name and email");
  await enterIdentity(page, "Ada", { global: true });

  const preview = page.getByRole("dialog", { name: "Set your name and email for all your repositories" });
  await expect(preview).toContainText("user.name is set to “Test User” elsewhere");
  await expect(preview).toContainText("Undo does not take this back");
  await expect(preview).not.toContainText("You can undo this");
  await ui.approve();
  expect(readFileSync(config, "utf8")).toContain("name = Ada");
  expect(repo.sh("git config user.name")).toBe("Test User");
});

test("a form that is refused for want of an identity keeps what was typed", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  repo.sh(forgetIdentity);
  await launch(repo.dir);
  await ui.command("New tag");
  await ui.dialog.getByLabel("Name", { exact: true }).fill("v1");
  await ui.dialog.getByLabel("Message").fill("First release");
  await ui.button("Create").click();
  await ui.button("Set name and email…").click();
  await enterIdentity(page, "Ada");

  await expect(page.getByRole("dialog", { name: "New tag" })).toBeVisible();
  await expect(ui.dialog.getByRole("alert")).toHaveCount(0);
  await ui.button("Create").click();
  await expect(ui.dialog).toBeHidden();
  expect(repo.sh("git tag --format='%(taggername): %(subject)'")).toBe("Ada: First release");
});
