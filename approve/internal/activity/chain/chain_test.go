package chain

import (
	"crypto/ed25519"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/assent/approve"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func chainOf(records ...string) ([]Link, Anchor) {
	var links []Link
	var anchor Anchor
	for _, record := range records {
		links = append(links, anchor.End.Next([]byte(record)))
		anchor.End = links[len(links)-1].End()
	}
	return links, anchor
}

func walk(links []Link, anchor Anchor) error {
	w := anchor.Walk()
	for _, l := range links {
		if err := w.Step(l); err != nil {
			return err
		}
	}
	return w.Finish()
}

func TestPruningKeepsTheChainAndAnyOtherChangeIsNamed(t *testing.T) {
	// The same cases every time, unless -rapid.seed asks for others.
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		records := rapid.SliceOfN(rapid.String(), 1, 12).Draw(t, "records")
		links, anchor := chainOf(records...)
		pruned := rapid.IntRange(0, len(links)-1).Draw(t, "pruned")
		if pruned > 0 {
			anchor.Pruned, links = links[pruned-1].End(), links[pruned:]
		}
		if err := walk(links, anchor); err != nil {
			t.Fatal(err)
		}
		i := rapid.IntRange(0, len(links)-1).Draw(t, "victim")
		edited := slices.Clone(links)
		edited[i].Record = []byte(records[pruned+i] + "!")
		records[pruned+i] += "!"
		rewritten, _ := chainOf(records...)
		for _, c := range []struct {
			links []Link
			want  string
		}{
			{edited, fmt.Sprintf("record %d was changed", pruned+i)},
			{slices.Delete(slices.Clone(links), i, i+1), fmt.Sprintf("record %d is missing", pruned+i)},
			{links[:i], fmt.Sprintf("record %d is missing: the log's tail was cut", pruned+i)},
			{slices.Insert(slices.Clone(links), i, links[i]), fmt.Sprintf("record %d is out of place", pruned+i)},
			{append(slices.Clone(links), anchor.End.Next(nil)), fmt.Sprintf("record %d was not written", len(records))},
			{rewritten[pruned:], "was rewritten"},
		} {
			if err := walk(c.links, anchor); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Fatalf("got %v, want %q", err, c.want)
			}
		}
	})
}

func TestTheSignatureCoversTheWholeAnchor(t *testing.T) {
	public, private, _ := ed25519.GenerateKey(nil)
	_, anchor := chainOf("a", "b")
	anchor.Lost = time.Unix(1700000000, 0)
	if anchor, _ = anchor.Signed(func(text []byte) (approve.Bytes, error) { return ed25519.Sign(private, text), nil }); !anchor.SignedBy(public) || anchor.SignedBy(nil) {
		t.Fatal("the signature must hold for its key alone")
	}
	for i, change := range []func(*Anchor){
		func(a *Anchor) { a.Pruned.Size++ }, func(a *Anchor) { a.Pruned.Hash[0]++ },
		func(a *Anchor) { a.End.Size-- }, func(a *Anchor) { a.End.Hash[0]++ }, func(a *Anchor) { a.Lost = time.Time{} },
	} {
		changed := anchor
		if change(&changed); changed.SignedBy(public) {
			t.Errorf("change %d goes unnoticed", i)
		}
	}
}

func TestLevelsOfDetail(t *testing.T) {
	action := Record{Action: "shell", Target: "curl https://me:hunter2@example.com", Result: "allowed", Cost: 5}
	if got := action.At(Full); got.Target != "curl https://me:[redacted]@example.com" {
		t.Errorf("full: %+v", got)
	}
	if got := action.At(Redacted); strings.Contains(got.Target, "hunter2") || !strings.HasSuffix(got.Target, "@example.com") {
		t.Errorf("redacted: %+v", got)
	}
	if got := action.At(Metadata); got.Target != "" || got.Action != "shell" {
		t.Errorf("metadata: %+v", got)
	}
	totals := map[Record]Record{}
	for _, r := range []Record{action, {Action: "read", Result: "refused"}, {Action: "read", Result: "allowed", Cost: 2}} {
		Tally(totals, r.At(Counts))
	}
	if len(totals) != 2 || totals[Record{Result: "allowed"}] != (Record{Result: "allowed", Count: 2, Cost: 7}) {
		t.Errorf("counts: %+v", totals)
	}
}

func TestNoLevelKeepsWhatARequestHides(t *testing.T) {
	for _, line := range []string{"echo STRIPE=hunter2 >> .env", "mysql -phunter2 shop", `psql -c "alter user ada password 'hunter2'"`} {
		for _, detail := range []Detail{Redacted, Full} {
			if got := (Record{Action: "shell", Target: line}).At(detail).Target; got != strings.Replace(line, "hunter2", "[redacted]", 1) {
				t.Errorf("%s: %s", detail, got)
			}
		}
	}
}

func TestTheCutDoesNotExposeHalfASecret(t *testing.T) {
	for pad := maxTarget - 40; pad < maxTarget; pad++ {
		target := strings.Repeat("é", pad/2) + strings.Repeat("x", pad%2) + " https://me:hunter2hunter2@example.com " + strings.Repeat("é", 100)
		got := Record{Target: target}.At(Redacted).Target
		if strings.Contains(got, "hunt") || !utf8.ValidString(got) || len(got) > maxTarget+30 || !strings.HasSuffix(got, "more bytes)") {
			t.Fatalf("with %d bytes before it: %q", pad, got[maxTarget-60:])
		}
	}
}
