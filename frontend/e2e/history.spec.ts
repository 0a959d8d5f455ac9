import { expect, test } from "./support/fixtures";

test("a commit shows its message, its files and the changed words", async ({ repo, launch, ui }) => {
  repo.sh(`echo 'retry three times' >a.txt; git add -A; git commit -qm First
    echo 'retry five times' >a.txt; echo other >b.txt; git add -A; git commit -qm Second -m 'The reason.'; git tag v1`);
  await launch(repo.dir);
  await ui.commit("Second").click();
  await expect(ui.history.getByRole("row").first()).toContainText("mainv1");
  await expect(ui.details.getByRole("article")).toContainText("The reason.");
  await expect(ui.diff.locator("mark")).toHaveText(["three", "five"]);
  await ui.details.getByText("b.txt").click();
  await expect(ui.diff).toContainText("other");
});

test("a commit stays on show while the next is read, unless that is slow", async ({ repo, launch, page, ui }) => {
  repo.addCommits(2);
  await launch(repo.dir);
  await ui.commit("Commit 2").click();
  await expect(ui.diff.getByRole("figure", { name: "2.txt" })).toBeVisible();
  const shownAtOnce = await ui.commit("Commit 1").evaluate(async (row) => {
    const { Details } = window.go.app.History;
    const released = new Promise((resolve) => addEventListener("release", resolve));
    window.go.app.History.Details = (...args) => released.then(() => Details(...args));
    const rendered = new Promise((resolve) => setTimeout(resolve));
    row.dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
    await rendered;
    return document.querySelector("figure figure")?.ariaLabel;
  });
  expect(shownAtOnce).toBe("2.txt");
  await expect(ui.diff.getByRole("status")).toHaveText("Reading…");
  await expect(ui.details.getByRole("article")).toBeHidden();
  await page.evaluate(() => dispatchEvent(new Event("release")));
  await expect(ui.diff.getByRole("figure", { name: "1.txt" })).toBeVisible();
});

test("a long history is drawn a window at a time, down to its first commit", async ({ repo, launch, ui }) => {
  repo.sh(`for n in $(seq 2500); do
      printf 'commit refs/heads/main\\ncommitter T <t@example.com> %d +0000\\ndata <<END\\nCommit %d\\nEND\\n' $((1600000000 + n)) $n
    done | git fast-import --quiet`);
  await launch(repo.dir);
  const list = ui.history.getByRole("grid", { name: "Commits" });
  await expect(async () => {
    await list.press("End");
    await expect(list.getByRole("row", { selected: true })).toHaveText(/^Commit 1\D/, { timeout: 500 });
  }).toPass();
  await expect(list).toHaveAttribute("aria-rowcount", "2500");
  expect(await list.getByRole("row").count()).toBeLessThan(60);

  repo.sh("git commit -q --allow-empty -m Newest");
  await expect(list).toHaveAttribute("aria-rowcount", "2501");
  await list.press("Home");
  await expect(list.getByRole("row", { selected: true })).toContainText("Newest");
});

for (const [mode, status] of [
  ["Soft", "A  2.txt\nM  count.txt"],
  ["Mixed", " M count.txt\n?? 2.txt"],
  ["Hard", ""],
]) {
  test(`a ${mode.toLowerCase()} reset from the menu is undone exactly`, async ({ repo, launch, ui }) => {
    repo.addCommits(2);
    const before = repo.state();
    await launch(repo.dir);
    await ui.commitMenu("Commit 1", `${mode} reset main to here`);
    await ui.approve();
    expect(repo.sh("git status --short")).toBe(status);
    await ui.undo.click();
    await ui.approve();
    expect(repo.state()).toEqual(before);
    await expect(ui.undo).toBeDisabled();
  });
}

test("a preview that has gone stale runs nothing, and offers a fresh one", async ({ repo, launch, page, ui }) => {
  repo.addCommits(2);
  await launch(repo.dir);
  await ui.commitMenu("Commit 1", "Hard reset");
  await ui.dialog.getByRole("checkbox").check();
  repo.sh("echo 'typed since' >1.txt");
  const before = repo.state();
  await expect(ui.dialog).toContainText("The repository changed after this preview");
  await expect(ui.button("Run")).toBeHidden();
  expect(repo.state()).toEqual(before);

  await ui.dialog.getByRole("button", { name: "Preview again" }).click();
  await expect(ui.dialog.getByRole("checkbox", { name: "Drop 1 commit, overwrite 1 file" })).not.toBeChecked();
  await page.keyboard.press("Enter");
  await ui.dialog.getByRole("button", { name: "Cancel" }).click();
  await expect(ui.dialog).toBeHidden();
  expect(repo.state()).toEqual(before);
});
