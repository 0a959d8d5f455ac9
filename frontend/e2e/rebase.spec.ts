import { expect, test } from "./support/fixtures";

const four = `for name in Base One Two Three Four; do echo $name >$name; git add -A; git commit -qm $name; done`;

test("commits are reordered, joined, reworded and dropped, and one Undo takes it back", async ({
  repo,
  launch,
  page,
  ui,
}) => {
  repo.sh(`${four}; echo uncommitted >>Base`);
  const before = repo.state();
  await launch(repo.dir);
  await ui.commitMenu("One", "Rebase interactively");
  await expect(ui.dialog).toContainText("Nothing is changed yet.");
  const row = (name) => ui.todo.getByRole("row").getByText(name, { exact: true });
  await row("Four").dragTo(row("Two"));
  for (const key of ["s", "ArrowUp", "d", "ArrowUp", "r"]) await page.keyboard.press(key);
  await ui.dialog.getByRole("textbox").fill("Third");
  await expect(ui.dialog).toContainText("No conflicts.");
  await ui.button("Preview").click();
  await expect(ui.button("Run")).toBeVisible();
  await ui.approve();
  expect(repo.sh("git log --format=%B -2 --name-only").split(/\n+/)).toEqual([
    "Third",
    "Three",
    "One",
    "Four",
    "Four",
    "One",
  ]);
  expect(repo.sh("git status -s; ls")).toBe(" M Base\nBase\nFour\nOne\nThree");
  await expect(ui.details.getByRole("article")).toBeHidden();

  await ui.undo.click();
  await ui.approve();
  expect(repo.state()).toEqual(before);
});

test("the predicted conflict follows each edit", async ({ repo, launch, page, ui }) => {
  repo.addCommits(3);
  await launch(repo.dir);
  await ui.commitMenu("Commit 2", "Rebase interactively");
  await expect(ui.todo).toBeFocused();
  await page.keyboard.press("Alt+ArrowDown");
  await expect(ui.dialog).toContainText("It will stop at “Commit 3” with a conflict in count.txt");
  await expect(ui.todo.getByRole("row", { selected: true })).toContainText("conflict");
  for (const key of ["Alt+ArrowUp", "f"]) await page.keyboard.press(key);
  await expect(ui.dialog).toContainText("No conflicts.");
});

test("the checked changes are amended into an older commit", async ({ repo, launch, ui }) => {
  repo.sh(`${four}; echo mended >>Two; echo unrelated >>Base`);
  await launch(repo.dir);
  await ui.changes.getByRole("checkbox", { name: "Base" }).uncheck();
  await ui.commitMenu("Two", "Amend the checked changes into this commit");
  await ui.approve();
  expect(repo.sh("git show HEAD~2:Two; git log --format=%s | xargs; git status -s")).toBe(
    "Two\nmended\nFour Three Two One Base\n M Base",
  );
});

test("R goes to the subject, the rest keeps its lines, and Escape asks first", async ({ repo, launch, page, ui }) => {
  repo.sh(`${four}; for name in Five Six Seven; do touch $name; git add -A; git commit -qm "$name"$'\\nwrapped'; done`);
  await launch(repo.dir);
  await ui.commitMenu("Five wrapped", "Rebase interactively");
  await expect(ui.todo).toBeFocused();
  for (const key of ["s", "End", "r"]) await page.keyboard.press(key);
  await page.keyboard.type("Fixed");
  await page.keyboard.press("Escape");
  await expect(ui.button("Keep editing")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(ui.dialog.getByRole("textbox")).toHaveValue("Fixed\nwrapped");
  await page.keyboard.press("Control+Enter");
  await expect(ui.button("Run")).toBeVisible();
  await ui.approve();
  expect(repo.sh("git log -1 --format=%B HEAD~")).toBe("Fixed\nwrapped");
  expect(repo.sh("git log -1 --format=%B")).toBe("Six\nwrapped\n\nSeven\nwrapped");
});

for (const [operation, command] of [
  ["rebase", "git rebase main"],
  ["merge", "git merge main"],
  ["cherry-pick", "git cherry-pick main"],
  ["revert", "git revert --no-edit main"],
  ["am", "git format-patch -1 --stdout main | git am -3"],
]) {
  test(`a paused ${operation} is continued from the Work view`, async ({ repo, launch, ui }) => {
    repo.addCommits(2);
    repo.sh(`git switch -qc topic HEAD~; echo mine >count.txt; git commit -qam Mine
      ${command} || true; echo both >count.txt; git add count.txt`);
    await launch(repo.dir);
    await expect(ui.changes).toContainText("is paused");
    await expect(ui.changes).not.toContainText("to topic");
    await ui.button("Continue").click();
    await expect(ui.changes).not.toContainText("is paused");
    expect(repo.sh("git show topic:count.txt; git status -s")).toBe("both");
  });
}
