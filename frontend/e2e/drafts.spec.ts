import { expect, test } from "./support/fixtures";

const tight = "First line\nsecond line\n\n# not a comment";
const commitTight = `echo one >tight.txt; git add -A; git commit -qm '${tight}'`;
const storedChecks = (program, repo) => program.storedView(`checks ${repo.dir}`);
const amendBox = (page) => page.getByLabel("Amend last commit");

test("an untouched message keeps its lines through Amend, and through Uncommit and a restart", async ({
  repo,
  launch,
  page,
  program,
  ui,
}) => {
  repo.addCommits(1);
  repo.sh(`${commitTight}; echo more >more.txt`);
  await launch(repo.dir);
  await amendBox(page).check();
  await expect(ui.summary).toHaveValue("First line");
  await ui.button("Amend with 1 file").click();
  await ui.approve();
  expect(repo.sh("git log -1 --format=%B")).toBe(tight);
  await expect(amendBox(page)).not.toBeChecked();
  await expect(ui.changes).toContainText("Nothing to commit");

  await ui.command("Take back");
  await ui.approve();
  await expect(ui.summary).toHaveValue("First line");
  await expect.poll(() => program.stored()).toContain("second line");
  await launch(repo.dir);
  await ui.commitButton.click();
  await expect(ui.summary).toBeHidden();
  expect(repo.sh("git log -1 --format=%B")).toBe(tight);
});

test("undoing an Uncommit takes its message out of the form", async ({ repo, launch, ui }) => {
  repo.addCommits(2);
  await launch(repo.dir);
  await ui.commitMenu("Commit 2", "Take back");
  await ui.approve();
  await expect(ui.summary).toHaveValue("Commit 2");
  await expect(ui.commitButton).toHaveText("Commit 2 files to main");
  await ui.undo.click();
  await ui.approve();
  await expect(ui.summary).toBeHidden();
});

test("Amend and its message stay with their commit", async ({ repo, launch, page, program, ui }) => {
  repo.addCommits(2);
  repo.sh("git branch other HEAD~; echo loose >loose.txt");
  await launch(repo.dir);
  async function switchTo(branch) {
    repo.sh(`git switch -q ${branch}`);
    await expect(ui.button(branch)).toBeVisible();
  }
  async function expectBlankForm() {
    await expect(ui.commitButton).toBeVisible();
    await expect(amendBox(page)).not.toBeChecked();
    await expect(ui.summary).toHaveValue("");
  }

  await amendBox(page).check();
  await expect(ui.summary).toHaveValue("Commit 2");
  await switchTo("other");
  await expectBlankForm();

  await amendBox(page).check();
  await expect(ui.summary).toHaveValue("Commit 1");
  await ui.file("loose.txt").uncheck();
  await expect.poll(() => storedChecks(program, repo).unchecked).toEqual(["loose.txt"]);
  await launch(repo.dir);
  await expectBlankForm();

  await amendBox(page).check();
  await expect(ui.summary).toHaveValue("Commit 1");
  await ui.summary.fill("Commit 1, in better words");
  await switchTo("main");
  await expectBlankForm();
  await expect(ui.changes).toContainText("Your edited message waits for commit");
  await expect.poll(() => program.stored()).toContain("better words");
  await launch(repo.dir);
  await expectBlankForm();
  await switchTo("other");
  await expect(amendBox(page)).toBeChecked();
  await expect(ui.summary).toHaveValue("Commit 1, in better words");
});

test("no edited message takes the place of another", async ({ repo, launch, page, ui }) => {
  repo.addCommits(2);
  repo.sh("git branch other HEAD~");
  await launch(repo.dir);
  await amendBox(page).check();
  await expect(ui.summary).toHaveValue("Commit 2");
  await ui.summary.fill("Edited on main");
  repo.sh("git switch -q other");
  await expect(amendBox(page)).not.toBeChecked();
  await amendBox(page).check();
  await expect(ui.summary).toHaveValue("Commit 1");
  await ui.summary.fill("Edited on other");
  await ui.button("Amend the message").click();
  await ui.approve();
  await expect(ui.changes.getByText("Your edited message waits")).toHaveCount(1);
  await ui.summary.fill("For the next commit");

  repo.sh("git switch -q main");
  await expect(ui.summary).toHaveValue("Edited on main");
  await amendBox(page).uncheck();
  await expect(ui.summary).toHaveValue("For the next commit");
  await amendBox(page).check();
  await expect(ui.summary).toHaveValue("Edited on main");
});

test("a paused rebase does not go on past a message that is being amended", async ({ repo, launch, page, ui }) => {
  repo.addCommits(3);
  repo.sh("GIT_SEQUENCE_EDITOR='sed -i 1s/pick/edit/' git rebase -i HEAD~2");
  await launch(repo.dir);
  await amendBox(page).check();
  await expect(ui.summary).toHaveValue("Commit 2");
  await ui.summary.fill("Second");
  await expect(ui.button("Continue")).toBeDisabled();
  await ui.button("Amend the message").click();
  await ui.approve();
  await ui.button("Continue").click();
  await expect(ui.changes).not.toContainText("is paused");
  await expect(ui.changes).not.toContainText("Your edited message waits");
  expect(repo.sh("git log --format=%s")).toBe("Commit 3\nSecond\nCommit 1");
});

test("a tick ends with its change", async ({ repo, launch, program, ui }) => {
  repo.addCommits(3);
  repo.sh("for n in 1 2 3; do printf 'kept\\nleft out\\n' >>$n.txt; done; echo mine >mine.txt");
  await launch(repo.dir);
  await ui.line("Added line 3").click();
  await expect(ui.file("1.txt")).toBeChecked({ indeterminate: true });
  for (const name of ["2.txt", "3.txt", "mine.txt"]) await ui.file(name).uncheck();

  await test.step("committed in a terminal, and edited later", async () => {
    repo.sh("git commit -qm Outside 1.txt 2.txt");
    await expect(ui.changes.getByRole("row")).toHaveCount(2);
    repo.sh("echo later | tee -a 1.txt >>2.txt");
    await expect(ui.file("1.txt")).toBeChecked();
    await expect(ui.file("2.txt")).toBeChecked();
    await expect(ui.file("3.txt")).not.toBeChecked();
  });

  await test.step("committed and edited while Belay is closed", async () => {
    await expect.poll(() => storedChecks(program, repo).head).toBe(repo.sh("git rev-parse HEAD"));
    await program.stop();
    repo.sh("git commit -qm Closed 3.txt; echo later >>3.txt");
    await launch(repo.dir);
    await expect(ui.file("3.txt")).toBeChecked();
    await expect(ui.file("mine.txt")).not.toBeChecked();
  });
});

test("a tick outlasts an operation that sets its change aside", async ({ repo, launch, ui }) => {
  repo.sh(`seq 20 >list.txt; echo base >both.txt; git add -A; git commit -qm Base
    git switch -qc other; sed -i 1s/1/one/ list.txt; echo theirs >both.txt; git commit -qam Theirs
    git switch -q main; echo ours >both.txt; git commit -qam Ours; echo debug >>list.txt`);
  await launch(repo.dir);
  await ui.file("list.txt").uncheck();
  await ui.commitMenu("Theirs", /^Merge/);
  await ui.approve();
  await expect(ui.pane("Conflicts")).toBeVisible();
  repo.sh("echo merged >both.txt; git add both.txt");
  await ui.button("Continue").click();
  await expect(ui.changes.getByRole("row")).toHaveText([/list\.txt/]);
  await expect(ui.commitButton).toHaveText("Commit 0 files to main");
});
