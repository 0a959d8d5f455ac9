# Makes the repository that a real model is asked about, in a clone whose main has one commit.
# SCENE, if set, names a variation.
commit() { git add -A; git commit -qm "$1"; }
# Branches are offered by age, which must not depend on when a second ends.
GIT_COMMITTER_DATE=$(git log -1 --format=%cI)
export GIT_COMMITTER_DATE

printf 'def total(items):\n    return sum(items)\n' >cart.py
echo '# Shop' >README.md
echo 'Summer sale' >banner.txt
commit 'Add the cart'
git switch -qc old-logo; echo '<svg/>' >logo.svg; commit 'Redraw the logo'
git switch -qc fix/typo; echo '# The shop' >README.md; commit 'Mend the heading'
git switch -q main; git merge -q --ff-only fix/typo

git switch -qc coupons main
echo 'CODES = []' >coupon.py; commit 'Add coupon codes'
echo 'PLACES = 2' >discount.py; commit 'Fix the rounding of discounts'
git switch -qc feature/dark-mode main; echo 'body { background: black }' >dark.css; commit 'Add a dark theme'
git switch -qc experiment main; echo 'import quantum' >try.py; commit 'Try another database'
git switch -qc payments main
echo 'MAX_RETRIES = 7' >payment.py; commit 'Retry failed payments'
git push -qu origin payments
echo 'RATE = 0.2' >tax.py; commit 'Charge sales tax'
echo 'LOG = True' >refund.py; commit 'Log each refund'
git switch -q main; echo MIT >LICENSE; commit 'Add a licence'; git push -qu origin main
git switch -q payments
echo 'Winter sale' >banner.txt; git stash push -qm 'half-done banner'

case "${SCENE-}" in
behind) # the remote has a commit that this branch lacks
	echo 'PDF = True' >invoice.py; commit 'Send invoices by mail'; git push -q
	git reset -q --hard HEAD~
	;;
stack) # receipts is built on payments
	git switch -qc receipts; echo 'WIDTH = 40' >receipt.py; commit 'Print receipts'
	;;
conflict) # a merge has stopped
	git switch -qc vat main; echo 'RATE = 0.19' >tax.py; commit 'Charge VAT'
	git switch -q payments; git merge -q vat >/dev/null || true
	;;
main) # on main, with edits
	git switch -q main
	;;
esac

case "${SCENE-}" in
"" | main | agent)
	printf 'def total(items):\n    return round(sum(items), 2)\n' >cart.py
	echo 'It needs Python 3.' >>README.md
	;;
esac
