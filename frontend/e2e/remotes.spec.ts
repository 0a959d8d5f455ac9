import { existsSync } from "node:fs";
import { join } from "node:path";
import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";
import { Repo } from "./support/repo";

/** Makes the origin wait, before it serves a fetch or a push, until the test lets it go on. */
function slowDown(repo, service: "upload-pack" | "receive-pack") {
  const waiting = join(repo.dir, ".git/waiting");
  const goOn = join(repo.dir, ".git/go-on");
  const wait = `touch ${waiting}; while [ -e ${waiting} ] && [ ! -e ${goOn} ]; do sleep 0.05; done`;
  repo.sh(`git config remote.origin.${service.replace("-", "")} '${wait}; git ${service}'`);
  const isReached = () => expect.poll(() => existsSync(waiting)).toBe(true);
  return {
    isReached,
    async whileWaiting(act) {
      await isReached();
      await act();
      repo.sh(`touch ${goOn}`);
    },
  };
}

/** Both main and "other" follow origin/main, which a colleague has pushed to. */
function fallBehind(repo) {
  repo.addCommits(1);
  const colleague = repo.addOrigin();
  repo.sh("git branch -q --track other origin/main");
  colleague.sh("git commit -q --allow-empty -m Theirs; git push -q");
}

const tipsOf = (repo) => ({ main: repo.subjectOf("main"), other: repo.subjectOf("other") });

test("a slow pull does not fast-forward the branch that is switched to", async ({ repo, launch, ui }) => {
  fallBehind(repo);
  repo.sh("git fetch -q");
  const server = slowDown(repo, "upload-pack");
  await launch(repo.dir);
  await ui.button(/^Pull/).click();
  await server.whileWaiting(() => repo.sh("git switch -q other"));

  await expect(ui.alert).toContainText("This was asked for on main, but other is checked out now");
  expect(tipsOf(repo)).toEqual({ main: "Commit 1", other: "Commit 1" });
});

test("a rejected push does not fast-forward the branch that is switched to", async ({ repo, launch, ui }) => {
  fallBehind(repo);
  repo.sh("git commit -q --allow-empty -m Mine");
  const server = slowDown(repo, "receive-pack");
  await launch(repo.dir);
  await ui.button(/^Push/).click();
  await server.whileWaiting(() => repo.sh("git switch -q other"));

  await expect(ui.alert).toContainText("so it was left as it is");
  expect(tipsOf(repo)).toEqual({ main: "Mine", other: "Commit 1" });
});

test("a slow pull neither holds up nor fast-forwards the repository that is opened", async ({
  repo,
  folder,
  launch,
  page,
  ui,
}) => {
  fallBehind(repo);
  repo.sh("git fetch -q; git clone -q ../origin.git ../second; git -C ../second reset -q --hard HEAD~");
  const second = new Repo(join(folder, "second"));
  const server = slowDown(repo, "upload-pack");
  await launch(second.dir);
  await expect(page.getByRole("banner").getByTitle(second.dir)).toBeVisible();
  await launch(repo.dir);
  await ui.button(/^Pull/).click();
  await server.whileWaiting(async () => {
    await page.getByRole("banner").getByTitle(repo.dir).click();
    await ui.dialog.getByText("second", { exact: true }).click();
    await expect(page.getByRole("banner").getByTitle(second.dir)).toBeVisible();
    await expect(ui.button(/^Pull/)).toBeEnabled();
  });

  await expect(ui.alert).toContainText("no longer open");
  expect([repo.subjectOf(), second.subjectOf()]).toEqual(["Commit 1", "Commit 1"]);
});

test("a pull does not wait for a background fetch that hangs", async ({ repo, program, launch, ui }) => {
  fallBehind(repo);
  repo.sh("git fetch -q");
  const server = slowDown(repo, "upload-pack");
  program.writeSettings({ fetch: { background: true } });
  await launch(repo.dir);
  await server.isReached();
  repo.sh("git config --unset remote.origin.uploadpack");
  await ui.button(/^Pull/).click();
  await expect(ui.status).toContainText("Done · Fast-forward main to origin/main");
});

test("a push that is cancelled after the server took it is done, and can be undone", async ({ repo, launch, ui }) => {
  repo.addCommits(1);
  repo.addOrigin();
  repo.sh("git commit -q --allow-empty -m Mine");
  repo.origin.addHook("post-receive", 'rm "$0"; touch taken; sleep 600');
  await launch(repo.dir);
  await ui.button(/^Push/).click();
  await expect.poll(() => existsSync(join(repo.origin.dir, "taken"))).toBe(true);
  await ui.status.getByRole("button", { name: "Cancel" }).click();

  await expect(ui.status).toContainText("Done · Push main to origin/main");
  await expect(ui.button("Fetch")).toBeEnabled();
  await ui.undo.click();
  await ui.approve();
  expect(repo.origin.subjectOf()).toBe("Commit 1");
  expect(repo.subjectOf()).toBe("Mine");
});

test("a failed fetch is no longer reported after one in a terminal", async ({ repo, launch, ui }) => {
  repo.addCommits(1);
  repo.addOrigin();
  repo.sh("mv ../origin.git ../away.git");
  await launch(repo.dir);
  await ui.button("Fetch").click();
  await expect(ui.button("Fetch failed")).toBeVisible();
  await expect(ui.alert).toContainText("origin was not found");
  repo.sh("mv ../away.git ../origin.git; git fetch -q");
  await expect(ui.button("Fetch failed")).toBeHidden();
  await expect(ui.alert).toBeHidden();
});

test("the ways out of a divergence close with their branch", async ({ repo, launch, ui }) => {
  fallBehind(repo);
  repo.sh("git commit -q --allow-empty -m Mine; git branch -qf other main; git fetch -q");
  repo.sh("git branch -qu origin/main other; git config push.default upstream");
  await launch(repo.dir);
  await ui.button(/^Sync/).click();
  await expect(ui.dialog.getByRole("article")).toHaveCount(4);
  repo.sh("git switch -q other");
  await expect(ui.dialog).toBeHidden();
});

test("a refused overwrite is previewed again with the colleague's commit", async ({ repo, launch, ui }) => {
  repo.addCommits(2);
  const colleague = repo.addOrigin();
  repo.sh("git commit -q --amend -m Amended");
  await launch(repo.dir);
  await ui.button(/^Force push/).click();
  await ui.dialog.getByRole("checkbox").check();
  colleague.sh("git commit -q --allow-empty -m Theirs --author 'Ann Other <ann@example.com>'; git push -q");
  await ui.button("Run").click();
  await ui.button("Preview again").click();
  await expect(ui.dialog).toContainText("That includes work by Ann Other.");
  await ui.approve();
  expect(repo.origin.subjectOf()).toBe("Amended");
});

test("a repository with no remote is published from the toolbar", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  repo.sh("git init -q --bare -b main ../new.git");
  await launch(repo.dir);
  await ui.button("Publish").click();
  await page.getByLabel("Address").fill("../new.git");
  await page.getByLabel("Name of the remote").fill("my server");
  await page.keyboard.press("Enter");
  await expect(ui.dialog.getByRole("alert")).toContainText("cannot name a remote");
  await page.getByLabel("Name of the remote").fill("origin");
  await page.keyboard.press("Enter");
  await expect(ui.status).toContainText("Done · Publish main as origin/main");
  expect(repo.sh("git -C ../new.git log --format=%s; git rev-parse --abbrev-ref @{u}")).toBe("Commit 1\norigin/main");
});

test("editing a remote keeps its user and its token, and shows where it pushes", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  repo.sh("git remote add origin https://hunter2@host.invalid/old.git");
  repo.sh("git config remote.origin.pushurl ssh://git@host.invalid/old.git");
  await launch(repo.dir);
  await ui.command("Manage remotes");
  await expect(ui.dialog).toContainText("Pushes to ssh://git@host.invalid/old.git");
  await expect(ui.dialog).not.toContainText("hunter2");
  await expectAccessible(page);
  await ui.button("Edit…").click();
  const addresses = page.getByRole("textbox", { name: /address/i });
  await expect(addresses).toHaveCount(2);
  for (const field of await addresses.all()) {
    await field.fill((await field.inputValue()).replace("old", "new"));
  }
  await ui.button("Save").click();

  await expect(ui.dialog.getByRole("listitem")).toContainText("https://***@host.invalid/new.git");
  expect(repo.sh("git remote get-url origin; git remote get-url --push origin")).toBe(
    "https://hunter2@host.invalid/new.git\nssh://git@host.invalid/new.git",
  );
});

test("a clone whose submodule is missing is opened, and says what it lacks", async ({
  repo,
  folder,
  serve,
  launch,
  page,
  ui,
}) => {
  const server = await serve((_, response) => response.writeHead(404).end());
  repo.addCommits(1);
  repo.sh(`git config -f .gitmodules submodule.lib.path lib
    git config -f .gitmodules submodule.lib.url ${server}/lib.git
    git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib; git add .gitmodules; git commit -qm Library`);
  await launch();
  await ui.button("Clone…").click();
  await page.getByLabel("Address").fill(repo.dir);
  await page.getByLabel("Into the folder").fill(folder);
  await page.getByLabel("Name of its folder").fill("copy");
  await ui.button("Clone").click();

  await expect(ui.commit("Library")).toBeVisible();
  await expect(ui.alert).toContainText(/was cloned, but .* lib was not found/);
});

test("a passphrase that is asked for again says that the last was wrong", async ({ repo, launch, page, ui }) => {
  repo.addCommits(1);
  repo.sh(`echo 'for try in 1 2; do "$SSH_ASKPASS" "Enter passphrase:" >/dev/null; done; exit 1' >.git/ssh
    git config core.sshCommand 'sh .git/ssh'; git config ssh.variant simple; git remote add origin host.invalid:a.git`);
  await launch(repo.dir);
  await ui.button("Publish").click();
  await page.getByLabel("Enter passphrase:").fill("wrong");
  await expect(ui.dialog.getByRole("alert")).toBeHidden();
  await page.keyboard.press("Enter");
  await expect(ui.dialog.getByRole("alert")).toHaveText("That was not accepted. Try again.");
});
