import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";
import { root } from "./support/program";

test("what cannot be opened gets a sentence and a next step", async ({ repo, folder, launch, page }) => {
  await launch(folder);
  await expect(page.getByRole("alert")).toContainText("is not inside a Git repository. Choose another folder");
  repo.sh("git init -q --bare ../bare.git");
  await launch(join(folder, "bare.git"));
  await expect(page.getByRole("alert")).toContainText("is a bare repository");
});

test("without a git that will do, a page says how to install one", async ({ repo, folder, launch, page, ui }) => {
  repo.addCommits(1);
  const tools = join(folder, "tools");
  mkdirSync(tools);
  await launch(repo.dir, { PATH: tools });
  await expect(page.getByRole("heading", { name: "Belay needs Git" })).toBeVisible();
  await expect(ui.alert).toContainText("Git is not installed");
  await expect(page.getByRole("main")).toContainText("Ubuntu 22.04 has Git 2.34");
  await ui.button("Check again").click();
  await expect(page.getByRole("main")).toContainText("There is still no Git that Belay can use.");

  writeFileSync(join(tools, "git"), "#!/bin/sh\necho git version 2.34.1\n", { mode: 0o755 });
  await ui.button("Check again").click();
  await expect(ui.alert).toContainText("Git 2.34 is too old");

  repo.sh(`ln -sf "$(command -v git)" '${tools}/git'`);
  await ui.button("Check again").dblclick();
  await expect(ui.commit("Commit 1")).toBeVisible();
});

test("from a launcher, history does not wait for the shell's profile, and changes get its PATH", async ({
  repo,
  folder,
  launch,
  ui,
}) => {
  repo.addCommits(1);
  repo.sh(`git config filter.large.clean large-files; git config filter.large.required true
    echo '*.txt filter=large' >.git/info/attributes; echo 2 >count.txt
    mkdir ../tools; printf '#!/bin/sh\\ncat' >../tools/large-files; chmod +x ../tools/large-files
    echo 'until [ -e ~/go-on ]; do sleep 0.05; done; PATH=~/tools:$PATH' >../.bash_profile`);
  await launch(repo.dir, { HOME: folder, SHELL: "/bin/bash", TERM: "" });
  await expect(ui.commit("Commit 1")).toBeVisible();
  await expect(ui.file("count.txt")).toBeHidden();

  repo.sh("touch ../go-on");
  await expect(ui.file("count.txt")).toBeVisible();
});

test("the commands to copy have the command line's full path", async ({ repo, launch, page, ui }) => {
  await launch(repo.dir);
  await ui.button("Settings").click();
  await ui.dialog.getByText("Recovery", { exact: true }).click();
  await expect(page.getByText(`${join(root, "build/.cache/belay-dev")} watch`)).toBeVisible();
});

test("with no display, the program says so in one line", ({ program }) => {
  const env = { BELAY_HOME: program.home, GDK_BACKEND: "x11" };
  const { status, stderr } = spawnSync(join(root, "build/bin/belay"), { env, encoding: "utf8" });
  expect(stderr).toMatch(/^belay: There is no display[^\n]*\n$/);
  expect(status).toBe(1);
});

test("a broken settings file is named and left alone", async ({ repo, program, launch, page }) => {
  const file = join(program.home, "settings.json");
  const broken = '{\n  "theme": "dark",\n}';
  writeFileSync(file, broken);
  await launch(repo.dir);
  await expect(page.getByRole("contentinfo")).toContainText("has a mistake on line 3");
  await page.getByRole("button", { name: "Settings" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("has a mistake on line 3");
  await expect(page.getByRole("button", { name: "Dark" })).toBeDisabled();
  expect(readFileSync(file, "utf8")).toBe(broken);
});
