import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";

test("a day's work needs no mouse", async ({ repo, launch, page, ui }) => {
  repo.addCommits(2);
  const colleague = repo.addOrigin();
  await launch(repo.dir);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  async function tabTo(control, key) {
    await expect(control).toBeEnabled();
    while (!(await control.evaluate((element) => element === document.activeElement))) await press("Tab");
    await press(key);
  }
  async function approve() {
    await expect(ui.button("Run")).toBeVisible();
    if (await ui.button("Run").isDisabled()) await tabTo(ui.dialog.getByRole("checkbox"), "Space");
    await tabTo(ui.button("Run"), "Enter");
    await expect(ui.dialog).toBeHidden();
  }
  async function commit(summary) {
    await press("Control+l");
    await page.keyboard.type(summary);
    await press("Control+Enter");
    await expect(ui.commit(summary)).toBeVisible();
    await expect(ui.status).toContainText(`Done · Commit “${summary}”`);
  }
  async function pickBranch(name) {
    await press("Control+b");
    await expect(ui.dialog.getByRole("row").first()).toBeVisible();
    await page.keyboard.type(name);
  }
  await expect(ui.commit("Commit 2")).toBeVisible();

  await pickBranch("topic");
  await press("Enter");
  await expect(ui.dialog.getByLabel("Name")).toBeFocused();
  await press("Enter");
  await expect(ui.button("topic")).toBeVisible();

  repo.sh("printf 'feature\\ndebug\\n' >>1.txt");
  await expect(ui.diff).toContainText("debug");
  await press("Control+1", "Enter", "ArrowDown", "ArrowDown", "ArrowDown", "Space");
  await commit("Add the feature");
  expect(repo.sh("git show HEAD:1.txt")).toBe("1\nfeature");
  await press("Control+1", "Delete");
  await approve();

  repo.sh("echo typo >>2.txt");
  await expect(ui.diff).toContainText("typo");
  await commit("Mend a typo");
  await press("Control+2", "Home", "ArrowDown");
  await expect(ui.details.getByRole("article")).toContainText("Add the feature");
  await press("Control+Shift+r");
  await expect(ui.todo).toBeFocused();
  await press("f", "Control+Enter");
  await approve();

  await pickBranch("main");
  await press("Enter");
  await expect(ui.button("main")).toBeVisible();
  await pickBranch("topic");
  await press("ArrowDown", "Tab", "Enter");
  await expect(page.getByRole("menu")).toBeVisible();
  await page.keyboard.type("Merge");
  await expect(page.getByRole("menuitem", { name: "Merge" })).toBeFocused();
  await press("Enter");
  await approve();

  await expect(ui.button(/^Push/)).toBeVisible();
  await press("Control+Shift+s");
  await expect(ui.status).toContainText("Done · Push main");
  expect(colleague.sh("git pull -q; git log --format=%s; cat 1.txt 2.txt")).toBe(
    "Add the feature\nCommit 2\nCommit 1\n1\nfeature\n2\ntypo",
  );
});

test("Enter that ends a composition sends nothing", async ({ repo, model, launch, page, ui }) => {
  await launch(repo.dir);
  await ui.assistant.click();
  const composer = page.getByLabel("Message the assistant");
  await composer.fill("你好");
  await composer.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await composer.dispatchEvent("keydown", { key: "Enter", keyCode: 229 }); // WebKit ends the composition first
  await expect(composer).toHaveValue("你好");
  model.says("Hello.");
  await composer.press("Enter");
  await expect(ui.chat).toContainText("Hello.");
  expect(model.requests).toHaveLength(1);
});

test.describe("on a small screen of a Chinese system", () => {
  test.use({ locale: "zh-CN", viewport: { width: 1024, height: 700 }, deviceScaleFactor: 2 });

  test("previews and errors are in Chinese, and every control is in view", async ({ repo, launch, page, ui }) => {
    repo.addCommits(2);
    await launch(repo.dir);
    await ui.button("助手").click();
    for (const button of await page.getByRole("button").all()) await expect(button).toBeInViewport({ ratio: 0.99 });
    expect((await ui.pane("差异").boundingBox()).width).toBeGreaterThan(400);
    await ui.command("把 main 硬重置");
    await expect(page.getByRole("alert")).toContainText("这不会改变任何内容。");
    await ui.command("撤回此提交");
    await expect(ui.dialog).toContainText("撤回提交“Commit 2”");
    await expect(ui.button("运行")).toBeInViewport();
    await page.keyboard.press("Escape");
    await ui.command("语言：English");
    await expect(ui.changes).toContainText("Nothing to commit");
    await expect(page.locator("html")).toHaveAttribute("lang", "en");
    await ui.assistant.click();
    await expect.poll(async () => Math.round((await ui.history.boundingBox())?.width / 10)).toBe(41);
  });
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`the ${colorScheme} theme passes axe`, async ({ repo, model, launch, page, ui }) => {
    repo.addCommits(3);
    repo.sh(`echo 'func main() { return "text", 1 } // why' >a.go; git add -A; git commit -qm Code; git tag v1
      sed -i s/text/word/ a.go`);
    await page.emulateMedia({ colorScheme });
    await launch(repo.dir);
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await ui.assistant.click();
    model.calls("create_operation_plan", { action: "reset_hard", target: "HEAD~1" }).says("Ready.");
    await ui.ask("drop it");
    await expect(ui.chat).toContainText("Ready.");
    await expect(ui.diff.locator("[data-token=comment]")).toHaveCount(2);
    await expectAccessible(page);
    await ui.commit("Commit 2").click();
    for (const open of [
      () => ui.button("Preview").click(),
      () => ui.button("Settings").click(),
      () => page.keyboard.press("Control+k"),
      () => page.keyboard.press("Control+b"),
      () => page.keyboard.press("Control+Shift+r"),
    ]) {
      await open();
      await expect(ui.dialog).toBeVisible();
      await expectAccessible(page);
      await page.keyboard.press("Escape");
      await expect(ui.dialog).toBeHidden();
    }
    await ui.button("Files").click();
    await ui.pane("Files").getByText("a.go").click();
    await expect(ui.pane("File")).toContainText("Test User");
    await expectAccessible(page);
  });
}

test("each script's font loads", async ({ repo, launch, page }) => {
  await launch(repo.dir);
  const families = await page.evaluate(async () =>
    (await Promise.all([...document.fonts].map((face) => face.load()))).map((face) => face.family.replaceAll('"', "")),
  );
  expect(new Set(families)).toEqual(new Set(["Inter Variable", "JetBrains Mono Variable"]));
});
