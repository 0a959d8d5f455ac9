import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";

const uncommitted = "git status --porcelain; git diff; git diff --cached; git stash list";

/** Both sides change two lines of a CRLF file, and the user has uncommitted work. The colleague's push is not fetched. */
function diverge(repo) {
  repo.addCommits(2);
  repo.sh("seq 12 | sed 's/$/\\r/' >notes.txt; git add notes.txt; git commit -qm Notes");
  const edit = (who) =>
    `sed -i -e '2s/2/${who} top/' -e '11s/11/${who} end/' notes.txt; git commit -qam 'Edit by ${who}'`;
  repo.addOrigin().sh(`${edit("them")}; git push -q`);
  repo.sh(`${edit("me")}; echo staged >>1.txt; git add 1.txt; echo unstaged >>1.txt; echo loose >loose.txt`);
}

async function choose(way, { page, ui }) {
  // The push is refused, which fetches and finds the divergence.
  await ui.button(/^Push/).click();
  await expect(ui.dialog.getByRole("article")).toHaveCount(4);
  await expect(ui.dialog.getByRole("article", { name: way, exact: true })).toContainText("conflict in notes.txt");
  await ui.button(`${way}…`).click();
  await expect(ui.dialog).toContainText("Your uncommitted work in 1.txt is set aside");
  await ui.approve();
  await expect(page.getByText("2 conflicts left")).toBeVisible();
  await expect(page.getByText("is set aside. It comes back")).toBeVisible();
}

test("a diverged sync with uncommitted edits goes through a conflict to the end", async ({
  repo,
  launch,
  page,
  ui,
}) => {
  diverge(repo);
  const [work, files] = [repo.sh(uncommitted), repo.state().files];
  await launch(repo.dir);
  await choose("Rebase", { page, ui });
  await expectAccessible(page);
  await expect(ui.button("Continue")).toBeDisabled();

  const result = page.getByRole("textbox", { name: "Result" });
  await result.press("Alt+ArrowDown");
  await result.press("Alt+Digit3");
  await ui.button("Take origin/main").click();
  await result.press("Control+z");
  await ui.button("Take main").click();
  await result.press("Control+End");
  await result.pressSequentially("typed\n");
  await ui.button("Mark resolved").click();
  await ui.button("Continue").click();

  await expect(ui.changes.getByRole("row")).toHaveCount(2);
  expect(repo.sh("git show HEAD:notes.txt | tr '\\r\\n' '~|'")).toBe(
    "1~|me top~|3~|4~|5~|6~|7~|8~|9~|10~|them end~|me end~|12~|typed~|",
  );
  expect(repo.sh(`${uncommitted}; git log -2 --format=%s`)).toBe(`${work}\nEdit by me\nEdit by them`);

  await ui.undo.click();
  await expect(ui.dialog).toContainText("Undo: Rebase main onto origin/main");
  await ui.approve();
  expect([repo.sh(uncommitted), repo.state().files]).toEqual([work, files]);
});

test("a half-resolved file survives a restart", async ({ repo, program, launch, page, ui }) => {
  diverge(repo);
  await launch(repo.dir);
  await choose("Merge", { page, ui });
  const result = page.getByRole("textbox", { name: "Result" });
  await result.press("Alt+Digit1");
  await result.press("Control+End");
  await result.pressSequentially("typed\n");
  const stored = () => program.stored();
  await expect.poll(() => stored().replaceAll("\\", "")).toContain('"typed",""');

  await launch(repo.dir);
  await ui.button("Take origin/main").click();
  await ui.button("Mark resolved").click();
  await ui.button("Continue").click();

  await expect.poll(stored).not.toContain("typed");
  const committed = () => repo.sh("git show HEAD:notes.txt | grep '[a-z]' | tr '\\r\\n' '~|'");
  await expect.poll(committed).toBe("me top~|them end~|typed~|");
});

test("an abort after a restart brings the uncommitted edits back", async ({ repo, launch, page, ui }) => {
  diverge(repo);
  const { files, index } = repo.state();
  await launch(repo.dir);
  await choose("Merge", { page, ui });

  await launch(repo.dir);
  await expect(page.getByText("Merging origin/main into main.")).toBeVisible();
  await ui.button("Show").click();
  await expect(ui.dialog).toContainText("unstaged");
  await ui.button("Close").click();
  await ui.button("Abort…").click();
  await ui.approve();
  await expect(ui.button(/^Sync/)).toHaveText(/↑1 ↓1/);
  expect(repo.state()).toMatchObject({ files, index });
});

test("set-aside work comes back by itself when the rebase is aborted in a terminal", async ({
  repo,
  launch,
  page,
  ui,
}) => {
  diverge(repo);
  const work = repo.sh(uncommitted);
  await launch(repo.dir);
  await choose("Rebase", { page, ui });
  repo.sh("git rebase --abort");
  await expect(ui.status).toContainText("Done · Bring back your work");
  expect(repo.sh(uncommitted)).toBe(work);
});

test("one button fetches, pulls, pushes and publishes", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  repo.addOrigin().sh("git commit -q --allow-empty -m Theirs; git push -q");
  await launch(repo.dir);
  await ui.button("Fetch").click();
  await ui.button(/^Pull/).click();
  await expect(ui.status).toContainText("Fast-forward main to origin/main");
  repo.sh("git commit -q --allow-empty -m Mine");
  await ui.button(/^Push/).click();
  await expect(ui.button("Fetch")).toBeEnabled();
  repo.sh("git switch -qc topic");
  await ui.button("Publish").click();
  await expect(ui.status).toContainText("Publish topic as origin/topic");
  expect(repo.sh("git -C ../origin.git for-each-ref --format='%(refname:short) %(subject)'")).toBe(
    "main Mine\ntopic Mine",
  );

  await ui.button("Git log").click();
  const log = page.getByRole("region", { name: "Git log" });
  await expect(log).toContainText("[new branch]");
  repo.sh("git commit -q --allow-empty -m More");
  await ui.button(/^Push/).click();
  await expect(log.getByRole("listitem").filter({ hasText: ":refs/heads/topic" })).toHaveCount(2);
  await expect(log.getByRole("listitem").last()).toBeInViewport();
});

test("a password is asked for in the window, and never by a background fetch", async ({
  repo,
  program,
  serve,
  launch,
  page,
  ui,
}) => {
  const given = [];
  const server = await serve(({ headers }, response) => {
    if (headers.authorization) given.push(atob(headers.authorization.split(" ")[1]));
    response.writeHead(401, { "WWW-Authenticate": 'Basic realm="test"' }).end();
  });
  repo.addCommits(1);
  repo.sh(`git remote add origin ${server}/shop.git`);
  program.writeSettings({ fetch: { background: true } });
  await launch(repo.dir);
  await expect(ui.button("Fetch failed")).toBeVisible();
  await expect(ui.dialog).toBeHidden();

  await ui.button("Publish").click();
  await page.getByLabel(/^Username for/).fill("tester");
  await page.keyboard.press("Enter");
  await expect(page.getByLabel(/^Password for/)).toHaveAttribute("type", "password");
  await page.getByLabel(/^Password for/).fill("open sesame");
  await ui.button("Continue").click();
  await expect(ui.alert).toContainText("origin did not accept your credentials");
  expect(given).toEqual(["tester:open sesame"]);
});
