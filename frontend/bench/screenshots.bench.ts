import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "../e2e/support/fixtures";
import { HookedAgent } from "../e2e/support/hooks";
import { root } from "../e2e/support/program";
import { Repo } from "../e2e/support/repo";
import { Window } from "../e2e/support/webkit";

const shop = String.raw`
  commit() { git add -A; GIT_AUTHOR_DATE=$(date -d "$1 ago") GIT_COMMITTER_DATE=$(date -d "$1 ago") git commit -qm "$2"; }
  mkdir payment search
  printf '%s\n' 'package payment' '' 'import "context"' '' '// Charge takes the amount from the card.' \
    'func Charge(ctx context.Context, card Card, amount Money) error {' '	if amount.IsZero() {' '		return nil' '	}' \
    '	return gateway.Charge(ctx, card, amount)' '}' >payment/charge.go
  echo '# Shop' >README.md; commit '9 days' 'Charge a card'
  printf '%s\n' 'package search' '' 'func (ix *Index) Add(p Product) {' '	for _, word := range strings.Fields(p.Name) {' \
    '		ix.words[word] = append(ix.words[word], p.ID)' '	}' '}' >search/index.go; commit '8 days' 'Index products by name'
  git switch -qc coupons; echo 'package coupon' >coupon.go; commit '6 days' 'Add coupons'
  echo '// Expired ones are refused.' >>coupon.go; commit '5 days' 'Refuse expired coupons'; git switch -q main
  echo 'package tax' >tax.go; commit '4 days' 'Charge sales tax'; git merge -q --no-edit coupons; git tag v1.2.0
  git switch -qc cart/model; echo 'package cart' >cart.go; commit '3 hours' 'Keep a cart'
  git switch -qc cart/api; echo 'package cart' >cart_api.go; commit '2 hours' 'Serve the cart'; git switch -q main
  git worktree add -q ../search; git worktree add -q ../receipts
  sed -i 's/return gateway.*/return retry(ctx, 3, func() error {\n\t\treturn gateway.Charge(ctx, card, amount)\n\t})/; s/the card\./the card, and tries again if the gateway is busy./' payment/charge.go
  echo 'package payment' >payment/retry.go
  cd ../receipts; sed -i 's/return gateway.*/return withReceipt(gateway.Charge(ctx, card, amount))/' payment/charge.go
  echo 'package payment' >payment/receipt.go; commit '20 minutes' 'Send a receipt'
  cd ../search; echo 'package search' >search/rank.go; commit '1 hour' 'Rank results'`;

const mailing = String.raw`printf '%s\n' 'package payment' '' 'import (' '	"context"' '	"time"' ')' '' 'const delay = 200 * time.Millisecond' '' \
  '// mail sends a receipt, and tries again if the server is busy.' 'func mail(ctx context.Context, receipt Receipt) (err error) {' \
  '	for try := range 3 {' '		err = mailer.Send(ctx, receipt)' '		if !isBusy(err) {' '			return err' '		}' \
  '		time.Sleep(delay << try)' '	}' '	return err' '}' >payment/receipt.go`;

const mending = String.raw`sed -i 's/time.Sleep.*/select {\n\t\tcase <-time.After(delay << try):\n\t\tcase <-ctx.Done():\n\t\t\treturn ctx.Err()\n\t\t}/' payment/receipt.go
  printf '%s\n' 'package payment' '' 'func TestMailStopsWhenCancelled(t *testing.T) {' '	ctx, cancel := context.WithCancel(t.Context())' \
    '	cancel()' '	if err := mail(ctx, Receipt{}); !errors.Is(err, context.Canceled) {' '		t.Errorf("got %v", err)' '	}' '}' >payment/receipt_test.go`;

test("screenshots", async ({ repo, program, model }) => {
  repo.sh(shop);
  program.skipFirstRun();
  const window = await Window.open(program, repo.dir);
  const sees = (text) => expect.poll(() => window.text("body")).toContain(text);
  async function shoot(name) {
    execFileSync("xdotool", ["mousemove", "0", "0"]);
    await sleep(1500);
    execFileSync("import", [
      "-window",
      "root",
      "-crop",
      "1440x860+80+70",
      "+repage",
      "-strip",
      `PNG24:${join(root, "docs", name)}`,
    ]);
  }
  await sees("3 worktrees protected");

  await sees("Clean up 1");
  await shoot("window.png");

  model
    .calls("create_operation_plan", { action: "merge", target: "receipts" })
    .says("Merging **receipts** will conflict with your edit to `payment/charge.go`. Nothing has changed yet.");
  await window.click("button", "Assistant");
  await window.type("Merge the receipts branch");
  window.press("Return");
  await sees("Nothing has changed yet.");
  await shoot("assistant.png");
  await window.click("button", "Preview");
  await shoot("approval.png");
  await window.click('[role="dialog"] button', "Decline");
  await window.click("button", "Assistant");

  const agent = new HookedAgent(program, new Repo(join(repo.dir, "../receipts")));
  agent.prompt("Mail the receipt, and try again if that fails");
  agent.run(mailing);
  agent.belay("review", "request", "--agent", "claude-code", "-m", "Receipts are mailed, with three tries.");
  await window.click("[role=row]", "asks for review");
  await window.click("[role=row]", "receipt.go");
  await window.click('[aria-label="Comment on line 17"]');
  await window.type("This keeps sleeping after the request is cancelled.");
  window.press("ctrl+Return");
  await sees("not sent");
  for (const file of ["charge.go", "receipt.go"]) await window.click(`[aria-label="Viewed: payment/${file}"]`);
  await window.click("button", "Send 1 comment");
  await expect.poll(() => window.text("article")).not.toContain("not sent");
  const [, thread] = /Thread (\w+)/.exec(agent.stop());
  agent.run(mending);
  agent.belay("review", "reply", thread, "--agent", "claude-code", "--fixed", "-m", "It now waits on ctx.Done() too.");
  agent.stop();
  await window.click("button", "Since I looked · 2");
  await sees("says it is fixed");
  await shoot("review.png");

  for (const edit of [
    "sed -i s/strings.Fields/tokens/ index.go",
    "sed -i 's/^\\t\\tix/\\t\\tword = stem(word)\\n&/' index.go",
    "echo 'package search' >stem.go",
  ]) {
    repo.sh(`cd ../search/search; ${edit}`);
    await sleep(1500);
  }
  repo.sh("cd ../search; git reset -q --hard HEAD~; git clean -qf");
  await sees("disappeared");
  await window.click("aside button", "Show");
  await shoot("timeline.png");
});
