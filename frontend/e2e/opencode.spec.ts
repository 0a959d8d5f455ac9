import { join } from "node:path";
import { test as base, expect } from "./support/fixtures";
import { gate } from "./support/model";
import { OpenCode } from "./support/opencode";
import { Repo } from "./support/repo";
import { Window } from "./support/webkit";

const test = base.extend({
  opencode: async ({ folder, program, model }, use) => {
    const opencode = new OpenCode(join(folder, "user"), program, model);
    await use(opencode);
    opencode.stop();
  },
});

test("OpenCode is reviewed, answers, and its work is landed and undone @opencode", async ({
  repo,
  folder,
  program,
  model,
  opencode,
}) => {
  test.setTimeout(240_000);
  repo.sh("seq -f 'line %g' 40 >pay.txt; git add -A; git commit -qm First; git worktree add -q ../retry");
  const retry = new Repo(join(folder, "retry"));
  program.writeSettings({ mcp: { enabled: true } });
  program.skipFirstRun();
  const window = await Window.open(program, repo.dir);
  const sees = (text, where = "body") => expect.poll(() => window.text(where), { timeout: 90_000 }).toContain(text);
  await sees("2 worktrees protected");

  const sent = gate();
  const lastResult = () => model.requests.at(-1).messages.at(-1).content;
  const shell = (command) => ({ command, description: "Work" });
  let told = "";
  model
    .calls("bash", shell("sed -i 's/^line 5$/try forever/; s/^line 30$/log it/' pay.txt; git commit -qam Retry"))
    .calls("belay_request_review", { summary: "It tries again now." })
    .calls("bash", () => sent.opened.then(() => shell("git status")))
    .calls("edit", () => {
      told = lastResult();
      return { filePath: join(retry.dir, "pay.txt"), oldString: "try forever", newString: "try three times" };
    })
    .calls("belay_reply_to_review", () => ({ threadId: /Thread (\w+)/.exec(told)?.[1], text: "Three.", fixed: true }))
    .says("Done.");
  const ended = opencode.run(retry.dir, "Retry a payment");

  await sees("OpenCode · asks for review", "nav[aria-label=Repository]");
  await window.click("[role=row]", "asks for review");
  await sees("It tries again now.");
  await window.click('[aria-label="Comment on line 5"]');
  await window.type("Give up at some point");
  window.press("ctrl+Return");
  await sees("not sent");
  await window.click('[aria-label="Viewed: pay.txt"]');
  await window.click("button", "Send 1 comment");
  await expect.poll(() => window.text("article")).not.toContain("not sent");
  sent.open();

  expect(await ended, opencode.output).toBe(0);
  expect(told).toContain('"pay.txt", line 5:\n  | try forever\n  user: Give up at some point');
  await sees("says it is fixed", "article");
  await window.click("button", "Since I looked · 1");
  const changedLines = () =>
    [...document.querySelectorAll('[data-sign="+"] code, [data-sign="−"] code')].map((line) => line.textContent);
  await expect.poll(() => window.evaluate(changedLines)).toEqual(["try forever", "try three times"]);

  const before = [repo.state(), retry.state()];
  await window.click("button", "Land…");
  await window.click("[role=dialog] button", "Preview");
  await window.click("[role=dialog] button", "Run");
  await sees("Done", "footer");
  expect(repo.sh("git rev-list --count --all; grep -v '^line' pay.txt; git worktree list | wc -l")).toBe(
    "2\ntry three times\nlog it\n1",
  );
  await window.click("button", "Undo");
  await window.click("[role=dialog] label", "Drop 1 commit");
  await window.click("[role=dialog] button", "Run");
  await sees("Done · Undo", "footer");
  expect([repo.state(), retry.state()]).toEqual(before);
});
