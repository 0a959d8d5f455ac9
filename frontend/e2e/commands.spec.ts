import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";

test("a disabled command says why: on its button, in menus, in the palette and for its key", async ({
  repo,
  launch,
  page,
  ui,
}) => {
  repo.addCommits(2);
  repo.sh("echo edit >>1.txt");
  await launch(repo.dir);
  await expect(ui.undo).toBeDisabled();
  await expect(ui.undo).toHaveAccessibleDescription("There is nothing to undo.");
  await expect(ui.commitButton).toHaveAttribute("title", "The message has no summary.");

  await page.keyboard.press("Control+z");
  await expect(ui.status).toContainText("Nothing happened · There is nothing to undo.");
  await ui.summary.press("Control+Enter");
  await expect(ui.status).toContainText("Nothing happened · The message has no summary.");

  await ui.commit("Commit 2").click({ button: "right" });
  const compare = page.getByRole("menuitem", { name: "Compare with main", exact: true });
  await expect(compare).toBeDisabled();
  await expect(compare).toContainText("This commit is checked out.");
  await expect(compare).toHaveAccessibleDescription("This commit is checked out.");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("menu")).toBeHidden();

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").pressSequentially("repository");
  const pull = page.getByRole("option", { name: /^Pull/ });
  await expect(pull).toBeDisabled();
  await expect(pull).toContainText("This repository has no remote.");
  await expectAccessible(page);
});

test("selected changes are acted on together, and one that has gone is dropped", async ({ repo, launch, page, ui }) => {
  repo.addCommits(4);
  repo.sh("for n in 1 2 3 4; do echo edit >>$n.txt; done");
  await launch(repo.dir);
  const list = ui.changes.getByRole("grid");
  const selected = list.getByRole("row", { selected: true });
  await expect(list).toHaveAttribute("aria-multiselectable", "true");
  await list.press("Control+a");
  await expect(selected).toHaveCount(4);
  await list.press("Escape");
  await expect(selected).toHaveText([/1\.txt/]);
  await list.press("Shift+ArrowDown");
  await list.getByText("4.txt").click({ modifiers: ["Control"] });
  await expect(selected).toHaveText([/1\.txt/, /2\.txt/, /4\.txt/]);

  repo.sh("git checkout -q 4.txt; touch 0.txt");
  await expect(list.getByRole("row")).toHaveText([/0\.txt/, /1\.txt/, /2\.txt/, /3\.txt/]);
  repo.sh("echo again >>4.txt");
  await expect(list.getByRole("row")).toHaveCount(5);
  await expect(selected).toHaveText([/1\.txt/, /2\.txt/]);

  await list.getByText("2.txt").click({ button: "right" });
  await expect(page.getByRole("menuitem", { name: "Open in the editor" })).toContainText("Several files are selected.");
  await ui.menu("Uncheck these 2 files");
  await expect(ui.commitButton).toHaveText("Commit 3 files to main");
  await ui.command("Discard the selected files");
  await ui.approve();
  expect(repo.sh("git status -s")).toBe(" M 3.txt\n M 4.txt\n?? 0.txt");
});

test("no command takes one of several selected commits, also across pages", async ({ repo, launch, page, ui }) => {
  repo.sh(`for n in $(seq 1200); do
      printf 'commit refs/heads/main\\ncommitter T <t@example.com> %d +0000\\ndata <<END\\nCommit %d\\nEND\\n' $((1600000000 + n)) $n
    done | git fast-import --quiet`);
  await launch(repo.dir);
  const list = ui.history.getByRole("grid", { name: "Commits" });
  const selected = list.getByRole("row", { selected: true });
  await ui.commit("Commit 1200").click();
  await ui.commit("Commit 1198").click({ modifiers: ["Shift"] });
  await expect(selected).toHaveCount(3);
  await list.press("Control+Shift+r");
  await expect(ui.status).toContainText("Several commits are selected.");

  repo.sh("git reset -q HEAD~");
  await expect(ui.details).toContainText(/From.*Commit 1198.*To.*Commit 1199/);
  await list.press("Control+a");
  await expect(ui.status).toContainText("A range can have at most 1000 commits.");

  await ui.commit("Commit 1199").click();
  await list.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await ui.commit("Commit 803").click({ modifiers: ["Shift"] });
  await expect(selected.filter({ hasText: "Commit 804" })).toBeVisible();
  await ui.commit("Commit 803").click({ button: "right" });
  await expect(page.getByRole("menuitem")).toHaveText([/397/, /397/, /397/, /397/, /patch/, /397/]);
});

test("several recovery points are deleted at once", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  await launch(repo.dir);
  await ui.button("Timeline").click();
  const list = page.getByRole("grid", { name: "Recovery points" });
  for (const label of ["First", "Second", "Third"]) {
    repo.sh(`echo ${label} >1.txt`);
    await ui.button("Save a point").click();
    await ui.dialog.getByLabel("Label").fill(label);
    await ui.button("Save").click();
    await expect(list).toContainText(label);
  }
  await list.getByText("First").click();
  await list.getByText("Third").click({ modifiers: ["Control"] });
  await expect(ui.button(/^Restore/)).toBeHidden();
  await list.getByText("First").click({ button: "right" });
  await ui.menu("Delete these 2 points");
  await ui.button("Delete").click();
  await expect(list.getByText(/^(First|Second|Third)$/)).toHaveText(["Second"]);
});

test("in a dialog, Escape narrows the selection before it closes", async ({ repo, launch, page, ui }) => {
  repo.addCommits(4);
  await launch(repo.dir);
  await ui.commitMenu("Commit 2", "Rebase interactively");
  const list = ui.todo;
  await list.press("Shift+ArrowDown");
  await list.press("Alt+ArrowDown");
  await list.press("d");
  await page.keyboard.press("Escape");
  await expect(list.getByRole("row", { selected: true })).toHaveText([/Commit 3/]);
  await expect(list.getByRole("row")).toHaveText([/Commit 2/, /Commit 4/, /Commit 3/]);
  await ui.button("Preview").click();
  await ui.approve();
  expect(repo.sh("git log --format=%s")).toBe("Commit 2\nCommit 1");
});
