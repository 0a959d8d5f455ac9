import { expect, test } from "./support/fixtures";

test("a branch's menu updates it from its upstream, or says why it cannot", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  const colleague = repo.addOrigin();
  colleague.sh("git commit -q --allow-empty -m Theirs; git push -q");
  repo.sh(`git fetch -q; git branch local
    for name in behind diverged elsewhere gone; do git branch $name; git branch -qu origin/main $name; done
    git branch -q --track current origin/main; git config branch.gone.merge refs/heads/gone
    git worktree add -q ../linked elsewhere
    git switch -q diverged; git commit -q --allow-empty -m Mine; git switch -q main
    git commit -q --allow-empty -m Latest`);
  await launch(repo.dir);
  const update = page.getByRole("menuitem", { name: "Update from upstream" });

  await expect(ui.commit("Latest")).toBeVisible();
  await page.keyboard.press("Control+b");
  for (const [branch, reason] of [
    ["main", "It is checked out."],
    ["elsewhere", "It is checked out."],
    ["local", "It has no upstream."],
    ["gone", "Its upstream has gone"],
    ["current", "It has all of its upstream"],
    ["diverged", "It has commits that its upstream lacks."],
  ]) {
    await ui.button(`Actions for ${branch}`).click();
    await expect(update).toBeDisabled();
    await expect(update).toContainText(reason);
    await page.keyboard.press("Escape");
    await expect(update).toBeHidden();
  }
  await page.keyboard.press("Escape");

  await ui.commit("Commit 1").click({ button: "right" });
  await ui.menu("behind");
  await update.click();
  await expect(ui.status).toContainText("Done · Update behind to origin/main");
  expect([repo.subjectOf("behind"), repo.subjectOf()]).toEqual(["Theirs", "Latest"]);
});
