import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";

const log = "git log --format=%s";

test("a commit is split by lines and reworded, and a range is squashed", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  repo.sh(
    "printf 'a\\nb\\n' >lines; touch other; git add -A; git commit -qm Mixed; git commit -q --allow-empty -m Last",
  );
  await launch(repo.dir);

  await ui.commitMenu("Mixed", "Split in two");
  await ui.dialog.getByRole("checkbox", { name: "Added line 1", exact: true }).click();
  await ui.dialog.getByLabel("Message of the first commit").fill("First");
  await expectAccessible(page);
  await ui.button("Preview").click();
  await ui.approve();
  expect(repo.sh(`${log}; git show HEAD~2:lines`)).toBe("Last\nMixed\nFirst\nCommit 1\na");

  await ui.commitMenu("Mixed", "Reword");
  await ui.dialog.getByRole("textbox").fill("Second");
  await ui.button("Preview").click();
  await ui.approve();

  await ui.commit("First").click();
  await ui.commit("Second").click({ modifiers: ["Shift"] });
  await ui.commitMenu("Second", "Squash the 2 commits");
  await expect(ui.dialog.getByRole("textbox")).toHaveValue(/^First\s+Second/);
  await ui.dialog.getByRole("textbox").fill("Both");
  await ui.button("Preview").click();
  await ui.approve();
  expect(repo.sh(`${log}; git show HEAD~:lines`)).toBe("Last\nBoth\nCommit 1\na\nb");
});

test("a range is cherry-picked, reverted and dropped in the right order", async ({ repo, launch, ui }) => {
  repo.addCommits(3);
  repo.sh("git switch -qc side HEAD~2; git commit -q --allow-empty -m Own");
  await launch(repo.dir);
  async function onRange(first, last, item) {
    await ui.commit(first).first().click();
    await ui
      .commit(last)
      .first()
      .click({ modifiers: ["Control"] });
    await ui.commit(last).first().click({ button: "right" });
    await ui.menu(item);
    await ui.approve();
  }

  await onRange("Commit 3", "Commit 2", "Cherry-pick the 2 commits");
  expect(repo.sh(log)).toBe("Commit 3\nCommit 2\nOwn\nCommit 1");
  await ui.command("Show only the current branch");
  await expect(ui.history.getByRole("row")).toHaveCount(4);
  await onRange("Commit 2", "Commit 3", "Revert the 2 commits");
  expect(repo.sh("cat count.txt")).toBe("1");
  await onRange('Revert "Commit 2"', 'Revert "Commit 3"', "Drop the 2 commits");
  expect(repo.sh("cat count.txt; git rev-list --count HEAD")).toBe("3\n4");
});

test("changes are absorbed, and a file comes back from a commit", async ({ repo, launch, ui }) => {
  repo.addCommits(1);
  repo.sh(`git switch -qc topic; for name in a b; do echo $name >$name; git add -A; git commit -qm $name; done
    echo A >a; echo B >b; echo new >c`);
  await launch(repo.dir);
  await expect(ui.file("c")).toBeChecked();
  await ui.command("Absorb");
  await ui.approve();
  expect(repo.sh(`${log}; git show HEAD~:a HEAD:b; git status -s`)).toBe("b\na\nCommit 1\nA\nB\n?? c");

  repo.sh("git rm -q count.txt; git commit -qm Removed");
  await ui.commit("Removed").click();
  await ui.details.getByText("count.txt").click({ button: "right" });
  await ui.menu("Restore the file as it was before");
  await ui.approve();
  expect(repo.sh("cat count.txt")).toBe("1");
});

test("a bisect leads to the first bad commit, and back to the branch", async ({ repo, launch, page, ui }) => {
  repo.addCommits(5);
  await launch(repo.dir);
  await ui.commitMenu("Commit 5", "Bisect");
  await ui.menu("mark this commit as bad");
  await expect(page.getByText("an older commit that worked")).toBeVisible();
  await ui.commitMenu("Commit 1", "Bisect");
  await ui.menu("mark this commit as good");

  for (const [subject, answer] of [
    ["Commit 3", "Good"],
    ["Commit 4", "Bad"],
  ]) {
    await expect(page.getByText(`does ${repo.sh(`git rev-parse --short=7 ':/${subject}'`)} work?`)).toBeVisible();
    await ui.button(answer).click();
  }
  await expect(page.getByText("The first bad commit is “Commit 4”")).toBeVisible();
  await ui.button("End the bisect").click();
  await expect.poll(() => repo.sh("git branch --show-current")).toBe("main");
});

test("a commit travels as a patch, and the reflog finds a lost one", async ({ repo, folder, launch, page, ui }) => {
  repo.addCommits(2);
  await launch(repo.dir);
  await ui.commitMenu("Commit 2", "Save as a patch");
  await ui.dialog.getByLabel("Name").fill("two.patch");
  await ui.button("Save").click();
  await expect(ui.dialog).toBeHidden();

  await ui.command("Apply a patch");
  await ui.dialog.getByRole("textbox").fill(`${folder}/two.patch`);
  await ui.button("Preview").click();
  await expect(ui.dialog).toContainText("does not apply");
  repo.sh("git reset -q --hard HEAD~");
  await ui.button("Preview").click();
  await ui.approve();
  expect(repo.sh(log)).toBe("Commit 2\nCommit 1");

  repo.sh("git commit -q --allow-empty -m Lost; git reset -q --hard HEAD~");
  await ui.command("Reflog");
  await ui.dialog.getByText("commit: Lost").click();
  await expectAccessible(page);
  await ui.button("New branch here…").click();
  await page.keyboard.type("found");
  await page.keyboard.press("Enter");
  await expect
    .poll(() => repo.sh("git log -1 --format=%s --branches='foun[d]'; git branch --list found"))
    .toMatch(/^Lost\n.*found/);
});

test("a commit's files read in one scroll, which the tree follows", async ({ repo, launch, page, ui }) => {
  repo.sh('mkdir src; for name in a b c; do seq -f "$name%g" 80 >src/$name; done; git add -A; git commit -qm Three');
  await launch(repo.dir);
  await ui.commit("Three").click();
  await ui.details.getByText("c", { exact: true }).click();
  await expect(ui.diff.getByText("c1", { exact: true })).toBeInViewport();

  await ui.diff.hover();
  await page.mouse.wheel(0, -200);
  await expect(ui.diff.getByText("b80", { exact: true })).toBeInViewport();
  await expect(ui.details.getByRole("row", { selected: true })).toContainText("b");
  await expectAccessible(page);
});
