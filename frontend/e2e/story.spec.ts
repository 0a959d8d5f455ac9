import { expect, test } from "./support/fixtures";
import { gate } from "./support/model";
import { Window } from "./support/webkit";

function makeAMess(repo) {
  repo.addCommits(4);
  repo.sh(`
    mkdir src; echo 'ready to go' >src/ready.txt
    echo staged >1.txt; git add 1.txt; echo 'and edited again' >>1.txt
    printf 'caf\\xe9\\r\\nno line ending' >2.txt; chmod 755 2.txt
    echo 'only on this disk' >notes.md; ln -s notes.md link`);
}

const question = "throw away my last two commits";

test("commit, ask, preview, run and undo, byte for byte", async ({ repo, launch, page, ui, model, program }) => {
  makeAMess(repo);
  program.writeSettings({});
  await launch(`${repo.dir}/src`);
  await expect(ui.changes.getByRole("row")).toHaveCount(5);
  await expect(ui.commit("Commit 4")).toBeVisible();
  await expect(ui.diff).toContainText("and edited again");

  const index = repo.sh("cksum .git/index");
  await ui.changes.getByLabel("Check all files").uncheck();
  await ui.changes.getByRole("checkbox", { name: "src/ready.txt" }).check();
  expect(repo.sh("cksum .git/index")).toBe(index);
  await ui.summary.fill("Add what is ready");
  await page.getByRole("button", { name: "Commit 1 file to main" }).click();
  await expect(ui.commit("Add what is ready")).toBeVisible();
  await expect(ui.summary).toHaveValue("");
  expect(repo.sh("git show --name-only --format=")).toBe("src/ready.txt");
  expect(repo.sh("git show :1.txt")).toBe("staged");
  const before = repo.state();

  await ui.assistant.click();
  await page.getByRole("button", { name: "Connect a model" }).click();
  await page.getByLabel("Base URL").fill(model.url);
  await page.getByLabel("Model", { exact: true }).fill("scripted");
  model.calls("create_operation_plan", { action: "reset_soft", target: "HEAD~2" });
  await page.getByRole("button", { name: "Test connection" }).click();
  await expect(ui.dialog).toContainText("The model answered");
  await page.getByRole("button", { name: "Save" }).click();

  const rest = gate();
  model.calls("get_commit_history").calls("create_operation_plan", { action: "reset_hard", target: "HEAD~2" });
  model.says("This drops **two** commits", rest.opened, " and your edits.");
  await ui.ask(question);
  await expect(ui.chat.locator("strong")).toHaveText("two");
  await expect(ui.chat).toContainText("Read the history");
  await expect(ui.chat).not.toContainText("and your edits");
  rest.open();
  await expect(ui.chat).toContainText("and your edits");
  expect(repo.state()).toEqual(before);

  await page.getByRole("button", { name: "Preview" }).click();
  const rows = (name) => ui.dialog.getByRole("region", { name }).getByRole("listitem");
  await expect(rows("Now")).toHaveText(["mainAdd what is readydropped", "Commit 4dropped", "Commit 3", "Commit 2"]);
  await expect(rows("After")).toHaveText(["mainCommit 3", "Commit 2"]);
  const overwritten = ui.dialog.getByRole("grid", { name: "Files that will be overwritten" });
  await expect(overwritten.getByRole("row")).toHaveText(["1.txt", "2.txt"]);
  await expect(ui.dialog.getByRole("checkbox")).not.toBeChecked();
  await expect(ui.dialog.getByRole("button", { name: "Run" })).toBeDisabled();
  await ui.approve();
  await expect(ui.commit("Commit 4")).toBeHidden();
  await expect(ui.chat.getByRole("article")).toContainText("Done");
  expect(repo.sh("git log -1 --format=%s; cat 1.txt; git status --short")).toBe("Commit 3\n1\n?? link\n?? notes.md");

  repo.sh("git reflog expire --expire=now --all; git gc -q --prune=now");
  await ui.undo.click();
  await ui.approve();
  await expect(ui.commit("Add what is ready")).toBeVisible();
  expect(repo.state()).toEqual(before);
});

// Another test's window would take its clicks.
test("the same story in the shipped program's own window", { tag: "@alone" }, async ({ repo, program, model }) => {
  makeAMess(repo);
  const window = await Window.open(program, repo.dir);
  const sees = (selector, text) => expect.poll(() => window.text(selector)).toContain(text);
  await sees('[aria-label="History"]', "Commit 4");
  await sees('[aria-label="Diff"]', "and edited again");

  await window.click('[aria-label="Check all files"]');
  await window.click('[aria-label="src/ready.txt"]');
  await window.click('[aria-label="Summary"]');
  await window.type("Add what is ready");
  await window.click("button", "Commit 1 file");
  await sees("footer", "Done · Commit “Add what is ready”");
  const before = repo.state();

  model.calls("create_operation_plan", { action: "reset_hard", target: "HEAD~2" }).says("Here is **the plan**.");
  await window.click("button", "Assistant");
  await window.click('[aria-label="Message the assistant"]');
  await window.type(question);
  window.press("Return");
  await sees('[role="log"] strong', "the plan");
  await window.click("button", "Preview");
  await window.click('[role="dialog"] [type="checkbox"]');
  await window.click("button", "Run");
  await sees("#root footer", "Done · Hard reset");
  expect(repo.sh("git log -1 --format=%s; cat 1.txt")).toBe("Commit 3\n1");

  await expect.poll(() => window.text('[role="dialog"]')).toBe("");
  await window.click("button", "Undo");
  await window.click("button", "Run");
  await sees("#root footer", "Done · Undo");
  expect(repo.state()).toEqual(before);
});
