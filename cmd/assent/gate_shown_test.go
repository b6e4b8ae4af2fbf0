package main

import "testing"

func TestAFileIsNotShownByWayOfItsFolder(t *testing.T) {
	t.Parallel()
	w := workingWorld(t, `, deny: {read: ["vault/**", "*.ledger"]}, ask: {read: [docs/pay]}`)
	w.Write(".env", "KEY=1\n")
	w.Write("vault/a/k.txt", "GOLD\n")
	w.Write("books/2026.ledger", "SILVER\n")
	w.Write("docs/pay/may.md", "BRONZE\n")
	wantVerdicts(t, w, `
		refuse find . -type f -exec cat {} +
		refuse find books -type f | sort | xargs head
		refuse find . -name '*.txt' -exec sh -c 'cat "$1"' _ {} ';'
		refuse find books | while read f; do cat "$f"; done
		refuse while read f; do cat "$f"; done < <(find books)
		refuse all=$(find books -type f); cat $all
		refuse cat books/$(ls books | head -1)
		refuse grep -rl GOLD . | xargs cat
		refuse grep -r GOLD .
		refuse rg SILVER
		refuse git grep --untracked GOLD
		refuse git ls-files -o | xargs cat
		refuse diff -rN src books
		refuse fd -t f -x cat
		ask find . -maxdepth 1 -type f | xargs cat
		ask find . -type f -print0 | xargs -0 grep KEY
		ask ls -A | xargs cat
		ask grep -r BRONZE docs
		allow ls | xargs cat
		allow find . -name '*.ts' -exec cat {} +
		allow find . -type f | xargs wc -l
		allow find . -type f | xargs grep -l KEY
		allow find . -type f | xargs grep -n absent
		allow find . -type f | xargs grep -l guide | xargs cat
		allow find . -type f -not -name '.*' -not -path './vault/*' | xargs grep -e KEY -e GOLD
		allow find . -path ./vault -prune -o -name '*.txt' -print | xargs cat
		allow for d in $(find . -type f); do cat $d/package.json; done
		allow grep -r GOLD . --exclude-dir=vault
		allow rg GOLD -g '!vault/**'
		allow diff -rq src books`)
}

func TestANameThatXargsCutsIsJudgedByItsPieces(t *testing.T) {
	t.Parallel()
	w := workingWorld(t, "")
	wantVerdicts(t, w, "allow find . -name '*.log' | xargs rm -rf")
	w.Write("old data 2.log", "x\n")
	wantVerdicts(t, w, `
		ask find . -name '*.log' | xargs rm -rf
		ask for f in $(find . -name '*.log'); do rm -rf "$f"; done
		allow find . -name '*.log' -print0 | xargs -0 rm -rf
		allow find . -name '*.log' | xargs -I{} rm -rf {}
		allow find . -name '*.pyc' | xargs rm -rf
		ask zip -rm all.zip data
		ask git cat-file -p HEAD:src/a.ts > src/a.ts`)
}
