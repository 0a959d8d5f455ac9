import { expectAccessible } from "./support/axe";
import { expect, test } from "./support/fixtures";

const unchanged = "No plan was made. Nothing has changed.";

test("a model that fails the test is guided, after a restart too, until the user says otherwise", async ({
  repo,
  model,
  program,
  launch,
  page,
  ui,
}) => {
  repo.addCommits(1);
  repo.sh("echo edit >1.txt");
  await launch(repo.dir);
  await ui.assistant.click();
  model.says("I have taken them back.");
  await ui.button("Test this model").click();
  await expect(ui.chat).toContainText("on this computer · guided");

  await program.stop();
  await launch(repo.dir);
  await expect(ui.chat).toContainText("on this computer · guided");
  model.picks(["stash"], "order", "");
  await ui.ask("put this aside");
  await ui.button("Preview").click();
  await ui.approve();
  expect(repo.sh("git stash list | wc -l")).toBe("1");
  await expect(ui.chat).not.toContainText(unchanged);
  await ui.chat.getByRole("article").getByText("Done").waitFor();
  await page.getByRole("banner").getByRole("button", { name: "Undo" }).click();
  await ui.approve();
  await expect(ui.chat.getByRole("article")).toContainText("Undone");

  await ui.button("Settings").click();
  await page.getByRole("tab", { name: "Assistant" }).click();
  await page.getByLabel("With tools, for a large model").check();
  await ui.button("Save").click();
  model.says("I am putting your edits aside.");
  await ui.ask("put this aside again");
  await expect(ui.chat).toContainText(unchanged);
  expect(model.requests.at(-1).tools).not.toHaveLength(0);
});

test("a reading is a button, and makes one plan when it is pressed", async ({
  repo,
  model,
  program,
  launch,
  page,
  ui,
}) => {
  program.writeSettings({ assistant: { baseUrl: model.url, model: "scripted", method: "guided" } });
  repo.addCommits(1);
  repo.sh("echo edit >1.txt");
  await launch(repo.dir);
  await ui.assistant.click();
  model.picks(["discard_edits"], "question", "").says("Yes, from the Timeline.");
  await ui.ask("can I throw this away");
  await expect(ui.chat).toContainText("Yes, from the Timeline.");
  await expect(ui.chat).toContainText(unchanged);
  await expect(ui.chat.getByRole("article")).toHaveCount(0);
  await expectAccessible(page);

  await ui.chat.getByRole("group", { name: "Did you mean this?" }).getByRole("button").dblclick();
  await expect(ui.chat.getByRole("article")).toHaveText([/Needs you/]);
  expect(repo.sh("cat 1.txt")).toBe("edit");
  await expect(ui.button("Retry")).toBeVisible();
  await ui.button("Preview").click();
  await ui.approve();
  expect(repo.sh("git status --short")).toBe("");
  await expect(ui.button("Retry")).toBeHidden();
});

test("a suggested comment becomes a draft on its line, or is dropped", async ({ repo, model, launch, ui }) => {
  repo.sh(`seq 9 >a.txt; git add -A; git commit -qm First
    git worktree add -q ../topic; sed -i 's/^3$/three/; s/^7$/seven/' ../topic/a.txt`);
  await launch(repo.dir);
  await ui.sidebar.locator('[title$="/topic"]').click();
  const review = ui.pane("Review");
  await expect(review).toContainText("seven");
  await ui.assistant.click();
  model.says("It spells two numbers out.");
  await ui.chat.getByRole("button", { name: "Summarise this work" }).click();
  await expect(ui.chat).toContainText("It spells two numbers out.");

  const comments = [
    { line: 3, text: "Why a word?" },
    { line: 7, text: "And here?" },
  ];
  model.says(JSON.stringify({ comments }));
  await ui.chat.getByRole("button", { name: "Suggest comments" }).click();
  const offer = (line) => ui.chat.getByRole("article", { name: `Suggested comment on a.txt, line ${line}` });
  await offer(7).getByRole("button", { name: "Drop" }).click();
  await expect(offer(7)).toBeHidden();
  await offer(3).getByRole("button", { name: "Keep as a draft" }).dblclick();
  await expect(offer(3)).toContainText("Kept as a draft");
  await expect(review.getByRole("article", { name: "Thread" })).toHaveText([/not sent.*Why a word\?/]);
});
