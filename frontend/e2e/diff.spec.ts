import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/fixtures";

test("a diff is coloured, expanded, searched, copied and laid side by side", async ({ repo, launch, page, ui }) => {
  repo.sh(`for n in $(seq 60); do echo "const value$n = $n;"; done >a.js; git add -A; git commit -qm First
    sed -i -e '30s/30;/"thirty";/' -e '50s/^/  /' a.js`);
  await launch(repo.dir);
  const lines = ui.diff.locator("code");
  await expect(lines.first().locator("[data-token=keyword]")).toHaveText("const");
  await expect(lines.first()).toHaveText("const value27 = 27;");
  await ui.button("Show more lines").first().click();
  await expect(lines.first()).toHaveText("const value7 = 7;");

  await page.keyboard.press("Control+f");
  await page.keyboard.type("VALUE30");
  await expect(ui.diff.getByRole("status")).toHaveText("1 of 2 lines");
  await page.keyboard.press("Enter");
  await expect(ui.diff.getByRole("status")).toHaveText("2 of 2 lines");
  await page.keyboard.press("Escape");

  const copied = await ui.diff.getByRole("figure").evaluate((figure) => {
    const line = (text) => [...figure.querySelectorAll("code")].find((code) => code.textContent.includes(text));
    getSelection().setBaseAndExtent(line("thirty"), 0, line("value31"), line("value31").childNodes.length);
    const clipboardData = new DataTransfer();
    figure.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true }));
    return clipboardData.getData("text/plain");
  });
  expect(copied).toBe('const value30 = "thirty";\nconst value31 = 31;');

  await page.keyboard.press("Control+Shift+w");
  await expect(ui.diff).toContainText("+1 −1");
  await ui.button("Show side by side").click();
  const [left, right] = [lines.filter({ hasText: "= 30;" }), lines.filter({ hasText: "thirty" })];
  await expect.poll(async () => (await left.boundingBox()).y - (await right.boundingBox()).y).toBe(0);
});

test("Find goes through all files of a commit, also where lines wrap", async ({ repo, launch, page, ui }) => {
  repo.sh(`long=$(seq -s ' ' 150); for name in a b c; do seq -f "$name%g $long" 100 >$name.txt; done
    sed -i '80s/.*/needle/' b.txt; sed -i '3s/.*/a needle/' c.txt; git add -A; git commit -qm First`);
  await launch(repo.dir);
  await ui.history.getByText("First").click();
  await expect(ui.diff).toContainText("a1 1 2");
  await page.keyboard.press("Control+Shift+l");
  await page.keyboard.press("Control+f");
  await page.keyboard.type("needle");
  const found = ui.diff.locator("[data-cursor=true] code");
  for (const text of ["needle", "a needle", "needle"]) {
    await expect(found).toHaveText(text);
    await expect(found).toBeInViewport();
    await page.keyboard.press("Enter");
  }
});

test("Find shows a match far to the right, and which of two facing lines it is at", async ({
  repo,
  launch,
  page,
  ui,
}) => {
  repo.sh(`long=$(seq -s ' ' 150); printf 'needle\\n%s old needle\\n' "$long" >a.txt; echo b >b.txt
    git add -A; git commit -qm First; sed -i s/old/new/ a.txt; echo c >b.txt; git commit -qam Second
    sed -i s/new/newest/ a.txt`);
  await launch(repo.dir);
  const match = ui.diff.locator("[data-current] [data-found]").first();
  async function expectAt(...cells) {
    await expect(ui.diff.locator("[data-current]")).toHaveText(cells);
    await expect(match).toBeInViewport({ ratio: 1 });
    await page.keyboard.press("Enter");
  }

  await expect(ui.diff).toContainText("newest");
  await page.keyboard.press("Control+f");
  await page.keyboard.type("needle");
  for (const text of ["needle", /new needle$/, /newest needle$/, "needle"]) await expectAt(text);
  await page.keyboard.press("Escape");

  await ui.history.getByText("Second").click();
  await expect(ui.diff).toContainText("old needle");
  await page.keyboard.press("Control+f");
  await page.keyboard.type("needle");
  for (const text of ["needle", /old needle$/, /new needle$/]) await expectAt(text);

  await ui.button("Show side by side").click();
  await page.keyboard.press("Control+f");
  await expectAt("needle", "needle");
  await expectAt(/old needle$/);
  await expectAt(/new needle$/);
});

test("each special change has a row that says what it is", async ({ repo, launch, page, ui }) => {
  const image = async (width) =>
    writeFileSync(join(repo.dir, "a.png"), await page.screenshot({ clip: { x: 0, y: 0, width, height: 4 } }));
  const pointer = (size) =>
    `printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%064d\\nsize ${size}\\n' ${size} >e.psd`;
  await image(8);
  repo.sh(`seq 9 >b.txt; echo run >c.sh; seq 3 >d.txt; ${pointer(1024)}; git add -A; git commit -qm First`);
  await image(16);
  repo.sh(`git mv b.txt b2.txt; chmod +x c.sh; sed -i 's/$/\\r/' d.txt; ${pointer(2048)}
    echo '<svg xmlns="http://www.w3.org/2000/svg" onload="document.title=1"/>' >f.svg
    printf '\\xd6\\xd0\\xce\\xc4\\n' >g.txt; printf '\\xff\\xfeh\\0i\\0\\n\\0' >h.txt; printf '%06000d end\\n' 0 >i.txt`);
  await launch(repo.dir);
  await expect(ui.diff).toContainText(/Before · 8 × 4.*After · 16 × 4/);
  const next = async (text) => {
    await ui.changes.getByRole("grid").press("ArrowDown");
    await expect(ui.diff).toContainText(text);
  };
  await next("Renamed from b.txt.");
  await next("It is now executable.");
  await next("3 lines now end in CRLF.");
  await next("Stored in Git LFS 1 kB → 2 kB");
  await next('onload="document.title=1"');
  await next("This file is not UTF-8");
  await ui.button("Choose an encoding").click();
  await ui.menu("GBK");
  await expect(ui.diff.locator("code")).toHaveText("中文");
  await next("Shown as UTF-16.");
  await expect(ui.diff.locator("code")).toHaveText("hi");
  await next("Very long lines");
  await ui.button("Show anyway").click();
  await expect(ui.diff.locator("code")).toContainText("0 end");
});

test("a copy is called one, and blame opens a line's file under its old name", async ({ repo, launch, ui }) => {
  repo.sh(`echo unrelated >a.txt; seq 20 >old.txt; git add -A; git commit -qm Start
    git mv old.txt new.txt; git commit -qm Move; cp new.txt twin.txt; git add -A; git commit -qm Copy`);
  await launch(repo.dir);
  await ui.button("Files").click();
  await ui.pane("Files").getByText("twin.txt").click();
  await expect(ui.pane("File history").getByRole("row").first()).toContainText("Copied from new.txt");
  await ui.pane("Files").getByText("new.txt").click();
  await ui.pane("File").getByRole("button", { name: /Start/ }).click();
  await expect(ui.diff.getByRole("figure", { name: "old.txt" })).toBeVisible();
});
