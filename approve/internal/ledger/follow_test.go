package ledger_test

import (
	"slices"
	"testing"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/ledger/ledgertest"
	"example.com/assent/approve/internal/store"
)

func TestARetiredLedgerIsFollowedFromWhereItWas(t *testing.T) {
	for name, c := range map[string]struct {
		before func(*ledgertest.World)
		want   int64
	}{
		"sound":         {func(*ledgertest.World) {}, 2},
		"after a fault": {func(w *ledgertest.World) { w.Ledger.Witness(approve.Head{Size: 9}) }, 0},
	} {
		w := ledgertest.New(t)
		file := w.Sign(w.File("/shop/plan.md", "plan")).Subjects[0]
		c.before(w)
		var asked []int64
		_, err := w.Ledger.Retire().Follow(func(position int64) store.Snapshots {
			asked = append(asked, position)
			return w.Store
		})
		if w.Must(err); slices.Index(asked, c.want) != 0 {
			t.Errorf("%s: it read from %v, want %d first", name, asked, c.want)
		}
		if usable := ledgertest.Look(w, (*ledger.View).Usable); usable == nil {
			t.Errorf("%s: the retired ledger still stands behind %s", name, file.Name)
		}
	}
}
