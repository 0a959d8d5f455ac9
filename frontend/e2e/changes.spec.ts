import { expect, test } from "./support/fixtures";

test("it follows what happens in a terminal", async ({ repo, launch, page, ui }) => {
  await launch(repo.dir);
  await expect(ui.history).toContainText("No commits yet");
  await expect(ui.changes).toContainText("Nothing to commit");

  repo.sh("mkdir -p deep/er; echo first >deep/er/new.txt");
  await expect(ui.diff).toContainText("first");
  repo.sh("echo second >>deep/er/new.txt");
  await expect(ui.diff).toContainText("second");
  repo.sh("git add -A; git commit -qm 'From a terminal'; git switch -qc topic");
  await expect(ui.commit("From a terminal")).toBeVisible();
  await expect(ui.changes).toContainText("Nothing to commit");
  await expect(page.getByRole("banner")).toContainText("topic");
});

test("a refused commit keeps its message and shows the hook's output", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  repo.sh("echo edit >1.txt");
  repo.addHook("pre-commit", 'printf "\\033[31m1.txt: <b>bad</b> style"; exit 1');
  const before = repo.state();
  await launch(repo.dir);
  await ui.summary.fill("Keep me");
  await page.getByLabel("Description").fill("# and me");
  await ui.commitButton.click();
  await expect(ui.changes.getByRole("alert").locator("pre")).toHaveText("1.txt: <b>bad</b> style");
  await expect(ui.summary).toHaveValue("Keep me");
  await expect(ui.undo).toBeDisabled();
  expect(repo.state()).toEqual(before);

  repo.sh("rm .git/hooks/pre-commit");
  await ui.summary.press("Control+Enter");
  await expect(ui.commit("Keep me")).toBeVisible();
  expect(repo.sh("git log -1 --format=%B")).toBe("Keep me\n\n# and me");
});

test("a slow hook shows progress and can be cancelled", async ({ repo, launch, ui }) => {
  repo.addCommits(1);
  repo.sh("echo edit >1.txt");
  repo.addHook("pre-commit", "sleep 600");
  const before = repo.state();
  await launch(repo.dir);
  await ui.summary.fill("Too slow");
  await ui.commitButton.click();
  await ui.changes.getByRole("button", { name: "Cancel" }).click();
  await expect(ui.changes).toContainText("Cancelled.");
  await expect(ui.summary).toHaveValue("Too slow");
  expect(repo.state()).toEqual(before);
  await ui.summary.fill("Another try");
  await expect(ui.changes).not.toContainText("Cancelled.");
});

test("with no identity, committing says how to set one", async ({ repo, launch, ui }) => {
  repo.sh("echo new >new.txt; git config --remove-section user; git config user.useConfigOnly true");
  await launch(repo.dir);
  await ui.summary.fill("Anonymous");
  await ui.commitButton.click();
  await expect(ui.changes.getByRole("alert")).toContainText("Set user.name and user.email");
});

test("binary, huge and long files get a placeholder or a window of lines", async ({ repo, launch, ui }) => {
  repo.sh("printf 'a\\0b' >a.bin; seq 3000000 >huge.txt; seq 100000 >long.txt; git init -q nested");
  await launch(repo.dir);
  await expect(ui.diff).toContainText("Binary file");
  const files = ui.changes.getByRole("grid");
  await files.press("ArrowDown");
  await expect(ui.diff).toContainText("Too large to show");
  await files.press("ArrowDown");
  await expect(ui.diff).toContainText("+100000");
  await ui.diff.getByRole("figure").press("End");
  await expect(ui.diff.locator("code").last()).toHaveText("100000");
  expect(await ui.diff.locator("code").count()).toBeLessThan(100);

  await files.press("Space");
  await expect(ui.commitButton).toHaveText("Commit 2 files to main");
  await expect(ui.changes.getByRole("checkbox", { name: "nested" })).toBeDisabled();
});

test("a name that is markup, or not UTF-8, is shown as text and commits as it is", async ({ repo, launch, ui }) => {
  repo.sh(`echo one >'<img src=x>.txt'; echo two >"$(printf 'caf\\xe9.txt')"`);
  await launch(repo.dir);
  await expect(ui.changes.getByRole("row")).toHaveText([/<img src=x>\.txt/, /caf\\xE9\.txt/]);
  await ui.summary.fill("<b>{{subject}}</b> $t(common.close)");
  await ui.commitButton.click();
  await expect(ui.undo).toHaveAttribute("title", "Undo: Commit “<b>{{subject}}</b> $t(common.close)”");
  expect(repo.sh("git ls-tree --name-only HEAD")).toBe('<img src=x>.txt\n"caf\\351.txt"');
});

test("a file moved with mv is one row, which is checked and discarded as a whole", async ({
  repo,
  launch,
  page,
  ui,
}) => {
  repo.sh("seq 20 >old; touch other; git add -A; git commit -qm Old; mv old moved; echo 21 >>moved; echo edit >other");
  await launch(repo.dir);
  await expect(ui.changes.getByRole("row")).toHaveText([/^moved.*R$/, /^other/]);
  await expect(ui.diff).toContainText("Renamed from old");

  await ui.file("moved").uncheck();
  await ui.summary.fill("Other");
  await ui.commitButton.click();
  await expect.poll(() => repo.sh("git show --format=%s --name-only")).toBe("Other\n\nother");

  await ui.changes.getByText("moved").click();
  await page.keyboard.press("Delete");
  await ui.approve();
  expect(repo.sh("git status -s; wc -l <old")).toBe("20");
});
