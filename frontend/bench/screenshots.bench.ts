import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "../e2e/support/fixtures";
import { root } from "../e2e/support/program";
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
  await window.click("button", "Worktrees");
  await sees("Will conflict");
  await shoot("worktrees.png");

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
