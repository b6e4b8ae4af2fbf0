package main

import "testing"

func TestAScriptIsShownAndBoundHoweverItIsHandedOver(t *testing.T) {
	t.Parallel()
	w := carefulWorld(t)
	for _, c := range []struct{ file, line string }{
		{"a.sh", "sh < a.sh"}, {"b.sh", "cat b.sh | bash -s prod"}, {"c.sh", "ssh host bash < c.sh"}, {"d.sh", "bash -xeuo pipefail +v d.sh"},
		{"e.py", "python3 - < e.py"}, {"f.js", "node f"}, {"g.go", "go run g.go"}, {"h.sql", "psql --file=h.sql"}, {"i.sql", "sqlite3 shop.db < i.sql"},
	} {
		check := []string{"check", "--seat", "builder", "--no-wait", "shell", c.line}
		w.Write(c.file, "the first text\n")
		link := w.Run(check...).Exits(4).Link()
		ownerReads(t, w, link, "the first text")
		noError(t, w.Owner.Approve(link))
		w.Write(c.file, "another text\n")
		noError(t, w.Owner.Approve(w.Run(check...).Exits(4).Link()))
	}
	w.Write("people.csv", "the data\n")
	ownerReads(t, w, w.Run("check", "--seat", "builder", "--no-wait", "shell", "python3 e.py < people.csv").Exits(4).Link(), "another text", "!the data")
}
