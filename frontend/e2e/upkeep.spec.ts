import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";

const add = (name) => `echo ${name} >${name}.txt; git add -A; git commit -qm ${name}`;
const branches = "git for-each-ref --format='%(refname) %(objectname) %(upstream)' refs/heads";

/** The branches low, mid and top, each with one commit on the one before. */
const stack = ["low", "mid", "top"].map((name) => `git switch -qc ${name}; ${add(name)}`).join("\n");

test("ten merged branches go in three clicks, and one Undo brings them back", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  repo.addOrigin();
  repo.sh(`for n in $(seq 10); do
      git switch -qc done-$n main; echo $n >done-$n.txt; git add -A; git commit -qm "Work $n"; git push -qu origin HEAD
      git switch -q main; git merge -q --squash done-$n; git commit -qm "Squashed $n"
    done
    echo later >done-1.txt; git commit -qam Later; git push -q
    git worktree add -q ../done-2 done-2
    git switch -qc open; ${add("open")}; git switch -q main`);
  const before = [repo.sh(branches), repo.origin.sh(branches)];
  await launch(repo.dir);
  await expect(ui.ref("done-1")).toContainText("merged");
  await expectAccessible(page);

  await ui.button("Clean up 10").click();
  await expect(ui.dialog).toContainText("Clean up 10 merged branches");
  await ui.approve();
  await expect(ui.status).toContainText("Done · Clean up 10 merged branches");
  expect(repo.sh("git branch --format='%(refname:short)'; ls .. | grep -c done || :")).toBe("main\nopen\n0");
  expect(repo.origin.sh(branches)).toBe(before[1]);

  await ui.undo.click();
  await ui.approve();
  await expect(ui.button("Clean up 10")).toBeVisible();
  expect([repo.sh(branches), repo.sh("cat ../done-2/done-2.txt")]).toEqual([before[0], "2"]);

  await ui.button("Clean up 10").click();
  await ui.dialog.getByLabel("Delete done-3").click();
  await expect(ui.dialog).toContainText("Clean up 9 merged branches");
  await ui.dialog.getByLabel("Delete them on origin too").click();
  await expect(ui.dialog).toContainText("origin/done-10");
  await ui.approve();
  expect(repo.origin.sh("git branch --format='%(refname:short)'")).toBe("done-3\nmain");
});

test("a stack follows an amend, is pushed, and moves on after a squash", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  const colleague = repo.addOrigin();
  repo.sh(`${stack}; git push -qu origin low mid top; git switch -q low; echo more >>low.txt`);
  await launch(repo.dir);

  await page.getByLabel("Amend last commit").check();
  await ui.button("Amend with 1 file").click();
  await expect(ui.dialog).toContainText("2 branches are carried along: mid, top.");
  await ui.approve();
  expect(repo.sh("git show top:low.txt; git rev-list --count top")).toBe("low\nmore\n4");
  await expect(ui.button(/^Force push/)).toBeVisible();

  await ui.command("Push stack");
  await expect(ui.dialog).toContainText("Push 3 branches of the stack");
  await ui.approve();
  expect(repo.origin.sh("git rev-parse low mid top")).toBe(repo.sh("git rev-parse low mid top"));

  colleague.sh(`git fetch -q; git merge -q --squash origin/low; git commit -qm Squashed
    echo changed >low.txt; git commit -qam Changed; git push -q origin main :low`);
  await ui.button("Fetch").click();
  await expect(ui.status).toContainText("main +2, 1 branch gone");
  await expect(ui.ref("low")).toContainText("merged");
  await expect(ui.ref("mid")).toContainText("restack");
  await ui.ref("top").click({ button: "right" });
  await ui.menu("Restack on the main branch");
  await ui.approve();
  expect(repo.sh("git log --format=%s top")).toBe("top\nmid\nChanged\nSquashed\nCommit 1");
});

test("the sidebar filters, works from the keyboard, and folds away", async ({ repo, launch, page, ui }) => {
  repo.addCommits(2);
  repo.sh("git branch fix/one HEAD~; git branch fix/two; git branch other; git tag v1 HEAD~");
  await launch(repo.dir);
  await expect(ui.ref("fix")).toContainText("2");

  await ui.sidebar.getByLabel("Filter").fill("one");
  await expect(ui.ref("other")).toBeHidden();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");
  await expect.poll(() => repo.sh("git branch --show-current")).toBe("fix/one");

  await ui.sidebar.getByLabel("Filter").fill("");
  // The rows move when the window learns of the switch, and opens the folder of its branch.
  await expect(ui.sidebar.getByText("two", { exact: true })).toBeVisible();
  await ui.ref("other").click();
  await expect(ui.details).toContainText("Commit 2");
  await ui.button("Hide the sidebar").click();
  await expect(ui.sidebar).toBeHidden();
});

test("nothing overflows in a narrow window, and the diff stays wide", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  repo.sh("git switch -qc a-branch-whose-name-is-much-longer-than-most-are; echo edit >count.txt");
  await page.setViewportSize({ width: 1024, height: 700 });
  await launch(repo.dir);
  await ui.assistant.click();
  await expect(ui.assistant).toBeInViewport({ ratio: 1 });
  await expect.poll(async () => (await ui.diff.boundingBox()).width).toBeGreaterThan(640);
});

test("in a narrow window too, Changes is only a line while it is empty", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  await page.setViewportSize({ width: 1024, height: 700 });
  await launch(repo.dir);
  await ui.assistant.click();
  const widthOfHistory = async () => (await ui.pane("History").boundingBox()).width;
  await expect.poll(async () => (await ui.diff.boundingBox()).width).toBeGreaterThan(640);
  await expect.poll(widthOfHistory).toBeGreaterThan(640);
  repo.sh("echo edit >count.txt");
  await expect.poll(widthOfHistory).toBeLessThan(400);
});
