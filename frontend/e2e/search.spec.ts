import { expect, test } from "./support/fixtures";

const story = `seq 20 >old.txt; git add -A; git commit -qm 'Start the list'
  mkdir docs; git mv old.txt docs/new.txt; git commit -qm 'Move it' --author 'Second Author <second@example.com>'
  echo needle >>docs/new.txt; git commit -qam 'Add a line'
  git switch -qc topic HEAD~; echo side >side.txt; git add -A; git commit -qm 'On the side'; git switch -q main`;

test("history is searched in each way, in all branches or one", async ({ repo, launch, page, ui }) => {
  repo.sh(story);
  await launch(repo.dir);
  const rows = ui.history.getByRole("grid", { name: "Commits" }).getByRole("row");
  await ui.button("All branches").click();
  await ui.menu("Current branch");
  await expect(rows).toHaveCount(3);
  await ui.command("Show all branches");
  await expect(rows).toHaveCount(4);

  await page.keyboard.press("Control+Shift+f");
  let way = "Message";
  for (const [by, text, subject] of [
    ["Message", "THE LIST", /Start the list/],
    ["Author", "second@", /Move it/],
    ["Id", repo.sh("git rev-parse --short main"), /Add a line/],
    ["Path", "side.txt", /On the side/],
    ["Changed text", "needle", /Add a line/],
  ]) {
    await ui.button(way).click();
    await ui.menu(by);
    way = by;
    await ui.history.getByRole("textbox").fill(text);
    await expect(rows).toHaveText([subject]);
  }
  await rows.click();
  await ui.history.getByRole("textbox").press("Escape");
  await expect(rows).toHaveCount(4);
  await expect(rows.and(page.locator("[aria-selected=true]"))).toContainText("Add a line");
});

test("two commits or branches are compared", async ({ repo, launch, page, ui }) => {
  repo.sh(story);
  await launch(repo.dir);
  const files = ui.details.getByRole("grid", { name: "Files of the commit" }).getByRole("row");
  await ui.commit("Move it").click();
  await ui.commit("Add a line").click({ modifiers: ["Control"] });
  await expect(ui.details).toContainText(/From.*Move it.*To.*Add a line/);
  await expect(files).toHaveText([/new\.txt/]);

  await ui.command("Compare…");
  await page.getByLabel("From", { exact: true }).fill("main");
  await page.getByLabel("To", { exact: true }).fill("topic");
  await page.keyboard.press("Enter");
  await expect(files).toHaveText([/side\.txt/]);

  await ui.command("Compare…");
  await page.getByLabel("From", { exact: true }).fill("main..topic");
  await page.keyboard.press("Enter");
  await expect(files).toHaveText([/new\.txt/, /side\.txt/]);
  await expect(ui.diff.locator("[data-sign='−']")).toHaveText("needle");
  await ui.button("Swap the two").click();
  await expect(ui.diff.locator("[data-sign='+']")).toHaveText("needle");
});

test("a file has its history across a rename, and its blame", async ({ repo, launch, page, ui }) => {
  repo.sh(story);
  await launch(repo.dir);
  await ui.button("Files").click();
  await ui.pane("Files").getByText("docs").click();
  await ui.pane("Files").getByText("new.txt").click();
  const versions = ui.pane("File history").getByRole("row");
  await expect(versions).toHaveText([/Add a line/, /Move it.*Renamed from old\.txt/, /Start the list/]);
  const blamed = ui.pane("File").getByRole("figure").getByRole("button");
  await expect(blamed).toHaveText([/Start the list/, /Add a line/]);
  await versions.last().click();
  await expect(blamed).toHaveText([/Start the list/]);
  await blamed.click();
  await expect(ui.details.getByRole("article")).toContainText("Start the list");

  await page.keyboard.press("Control+4");
  await page.keyboard.press("Control+2");
  await expect(ui.history.getByRole("grid", { name: "Commits" })).toBeFocused();
});

test("going to History waits for its commits, though a commit's files are there first", async ({
  repo,
  launch,
  page,
  ui,
}) => {
  repo.addCommits(2);
  await launch(repo.dir);
  await ui.commit("Commit 1").click();
  await expect(ui.details.getByRole("article")).toContainText("Commit 1");
  await page.evaluate(() => {
    const { Page } = window.go.app.History;
    const released = new Promise((resolve) => addEventListener("release", resolve));
    window.go.app.History.Page = (...args) => released.then(() => Page(...args));
  });
  await ui.button("All branches").click();
  await ui.menu("Current branch");
  await expect(ui.button("Current branch")).toBeFocused();

  await page.keyboard.press("Control+2");
  await page.evaluate(() => dispatchEvent(new Event("release")));
  await expect(ui.history.getByRole("grid", { name: "Commits" })).toBeFocused();
});

test("with 100 lanes the subjects stay readable, and the graph follows the selection", async ({ repo, launch, ui }) => {
  repo.sh(`commit() { printf 'commit refs/heads/%s\\ncommitter T <t@example.com> %d +0000\\ndata <<END\\n%s\\nEND\\n%b' "$@"; }
    { for n in $(seq 100); do commit b$n $((1600000000 + n)) "Root $n" ''; done
      for n in $(seq 100); do commit b$n $((1700000000 + n)) "Tip $n" ''; done; } | git fast-import --quiet
    git symbolic-ref HEAD refs/heads/b100`);
  await launch(repo.dir);
  const list = ui.history.getByRole("grid", { name: "Commits" });
  await expect(list).toHaveAttribute("aria-rowcount", "200");
  for (let page = 0; page < 3; page++) await list.press("PageDown");
  const row = list.getByRole("row", { selected: true });
  await expect(row.getByText(/^(Tip|Root) \d+$/)).toBeInViewport({ ratio: 1 });
  await expect(row.locator("circle")).toBeInViewport();
});

test("what a search found follows the history", async ({ repo, launch, page, ui }) => {
  repo.addCommits(3);
  await launch(repo.dir);
  const rows = ui.history.getByRole("grid", { name: "Commits" }).getByRole("row");
  await ui.button("Search the history").click();
  await ui.history.getByRole("textbox").fill("Commit 3");
  await expect(rows).toHaveCount(1);
  await ui.commitMenu("Commit 3", "Take back");
  await ui.approve();
  await expect(ui.history).toContainText("Nothing matches.");

  repo.sh("git commit -qm 'Commit 3, again'");
  await expect(rows).toHaveText([/main.*Commit 3, again/]);
  repo.sh("git commit -q --allow-empty -m Later");
  await expect(rows).not.toContainText("main");
  await rows.click({ button: "right" });
  await expect(page.getByRole("menuitem", { name: "Revert" })).toBeVisible();
  await expect(page.getByRole("menuitem", { name: "Take back" })).toBeHidden();
});

test("the picker and the palette choose the closest match", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  repo.sh("git branch domain-fix; git switch -qc topic");
  await launch(repo.dir);
  await ui.button("topic").click();
  await expect(ui.dialog.getByRole("row")).toHaveCount(3);
  await page.keyboard.type("main");
  await page.keyboard.press("Enter");
  await expect(ui.button("main")).toBeVisible();

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").pressSequentially("assistant");
  await expect(page.getByRole("option", { selected: true })).toHaveText(/^Assistant/);
});
