import { expect, test } from "./support/fixtures";

const twoHunks = `seq 30 >n.txt; git add -A; git commit -qm Numbers
  sed -i -e '2s/.*/two\\nand a half/' -e '28s/.*/twenty-eight/' n.txt`;

test("the checked lines are committed, and the rest stay", async ({ repo, launch, ui }) => {
  repo.sh(twoHunks);
  const onDisk = repo.sh("cat n.txt");
  await launch(repo.dir);
  await ui.line("Hunk 2").uncheck();
  await ui.line("Added line 3").click();
  await expect(ui.file("n.txt")).toBeChecked({ indeterminate: true });
  await ui.summary.fill("Only two");
  await ui.commitButton.click();
  await expect(ui.commit("Only two")).toBeVisible();
  expect(repo.sh("git show HEAD:n.txt")).toBe(repo.sh("seq 30 | sed '2s/.*/two/'"));
  expect(repo.sh("cat n.txt")).toBe(onDisk);
});

test("lines are discarded by keyboard or menu, and Undo brings them back", async ({ repo, launch, page, ui }) => {
  repo.sh(twoHunks);
  const before = repo.state();
  await launch(repo.dir);
  await ui.diff.getByText("and a half").click({ button: "right" });
  await ui.menu("Discard this line");
  await ui.approve();
  await expect(ui.diff).not.toContainText("and a half");
  await ui.undo.click();
  await ui.approve();
  expect(repo.state()).toEqual(before);

  await expect(ui.diff).toContainText("and a half");
  await ui.diff.getByRole("figure").focus();
  for (const key of ["Alt+ArrowDown", "Delete"]) await page.keyboard.press(key);
  await ui.approve();
  expect(repo.sh("git diff -U0 | grep '^[-+][^-+]'")).toBe("-2\n+two\n+and a half");
});

test("lines that were chosen in an older version are unchecked", async ({ repo, launch, ui }) => {
  repo.sh(twoHunks);
  await launch(repo.dir);
  await ui.line("Hunk 2").uncheck();
  repo.sh("sed -i '1i zero' n.txt");
  await expect(ui.diff).toContainText("The file changed after you chose its lines");
  await expect(ui.file("n.txt")).not.toBeChecked();
});

test("what a terminal staged is marked, and commits as staged", async ({ repo, launch, page, ui }) => {
  repo.addCommits(2);
  repo.sh("echo staged >1.txt; git add 1.txt; echo later >>1.txt; echo loose >2.txt");
  await launch(repo.dir);
  await expect(ui.changes.getByRole("row").first()).toContainText("partly staged");
  await page.getByLabel("Commit only what is staged").check();
  await expect(ui.diff.locator("code")).toHaveText(["1", "staged"]);
  await ui.summary.fill("As staged");
  await ui.commitButton.click();
  await expect(ui.commit("As staged")).toBeVisible();
  expect(repo.sh("git show HEAD:1.txt HEAD:2.txt; git status -s")).toBe("staged\n2\n M 1.txt\n M 2.txt");
});

test("changes are filtered, selected together, ignored and opened", async ({ repo, program, launch, page, ui }) => {
  repo.addCommits(1);
  repo.sh("touch -- a.log b.log c.log '-keep $me.txt'");
  program.writeSettings({ editor: `sh -c 'echo "$1" >"${repo.dir}/../opened"' -` });
  await launch(repo.dir);
  await ui.button("Filter the changes").click();
  await page.keyboard.type(".LOG");
  await expect(ui.changes.getByRole("row")).toHaveCount(3);
  await ui.changes.getByText("a.log").click();
  await ui.changes.getByText("b.log").click({ modifiers: ["Shift"] });
  await ui.changes.getByText("a.log").click({ button: "right" });
  await ui.menu("Ignore these 2 files");
  await expect(ui.changes.getByRole("row")).toHaveText([/c\.log/]);
  expect(repo.sh("cat .gitignore")).toBe("/a.log\n/b.log");

  await ui.changes.getByRole("button", { name: "Close" }).click();
  await ui.changes.getByText("-keep $me.txt").click({ button: "right" });
  await ui.menu("Open in the editor");
  await expect.poll(() => repo.sh("cat ../opened || true")).toBe(`${repo.dir}/-keep $me.txt`);
});

test("a line is committed in its own row, without the mode, and what is staged stays", async ({ repo, launch, ui }) => {
  repo.sh(`{ seq 20; printf 'a\\nb\\n'; } >n.txt; git add -A; git commit -qm Start
    sed -i 2s/.*/staged/ n.txt; git add n.txt; { seq 20 | sed 2s/.*/later/; printf 'A\\nB\\nC\\n'; } >n.txt; chmod +x n.txt`);
  await launch(repo.dir);
  await expect(ui.diff).toContainText("committed only with the whole file");
  await ui.file("n.txt").uncheck();
  await ui.line("Removed line 21").click();
  await ui.line("Added line 21").click();
  await ui.summary.fill("One line");
  await ui.commitButton.click();
  await expect(ui.commit("One line")).toBeVisible();
  expect(repo.sh("git show HEAD:n.txt | tail -2; git ls-tree HEAD | cut -c1-6")).toBe("A\nb\n100644");
  expect(repo.sh("git diff --cached | grep '^[-+][^-+]'")).toBe("-2\n+staged");
});
