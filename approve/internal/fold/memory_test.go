package fold_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/fold"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/ledger/ledgertest"
	"example.com/assent/grants/decisions"
	"example.com/assent/grants/memory"
)

const rememberingTeam = "version: 1\nteam: shop\nseats:\n  builder: {lab: anthropic, launch: [claude], may: [accept]}\n"

var builder = approve.Asker{Machine: ledgertest.Machine, Team: "shop", Seat: "builder"}

func memoryStep(kind string, content any) ledger.Draft {
	return ledger.Draft{Kind: kind, Subjects: []approve.Subject{{Type: fold.SubjectMemory, Machine: ledgertest.Machine, Name: "/shop"}}, Content: content}
}

func say(w *ledgertest.World, kind string, content any) (*fold.Entry, error) {
	return ledger.Write(w.Ledger, func(u *ledger.Update) (*fold.Entry, error) { return u.Record(builder, memoryStep(kind, content)) })
}

func standings(book memory.Book) (lines []string) {
	for _, e := range book {
		lines = append(lines, fmt.Sprint(e.ID, e.State, e.Accepted.By, e.Ended.By))
	}
	return lines
}

// The fold works on excerpts. The rules, applied to the whole book, say what must come out.
func TestMemoryStepsComeOutAsOnTheWholeBook(t *testing.T) {
	w, random := ledgertest.New(t), rand.New(rand.NewPCG(1, 2))
	team := w.Sign(w.Team("/shop", rememberingTeam))
	agreement := ledgertest.Look(w, func(v *ledger.View) *fold.Grant { return v.Grant(team.ID) })
	seat, owner := fold.MemberOf(agreement, decisions.Actor{Name: "builder"}), fold.MemberOf(agreement, decisions.Actor{Name: "person:ada", Owner: true})
	read := func() memory.Book {
		return ledgertest.Look(w, func(v *ledger.View) memory.Book { return v.Memory(v.Now()) })
	}
	var ids []approve.ID
	recent := func() approve.ID { return ids[len(ids)-1-random.IntN(min(len(ids), 8))] }
	for i := range 400 {
		if i%150 == 100 { // what the seat accepted lapses
			w.Sign(ledgertest.Revoke(team.Subjects[0]))
			w.Sign(w.Team("/shop", rememberingTeam))
		}
		var want memory.Book
		var wantErr, err error
		switch before, move, now := read(), random.IntN(6), w.Clock.Now(); {
		case move < 3 || ids == nil:
			p := memory.Proposal{Level: memory.Project}
			if ids != nil && move == 1 {
				p.Replaces = recent().String()
			} else if ids != nil && move == 2 {
				p.Level, p.Overrides = "seat:builder", recent().String()
			}
			var e *fold.Entry
			id := "refused"
			if e, err = say(w, fold.KindMemoryPropose, p); err == nil {
				id, ids = e.ID.String(), append(ids, e.ID)
			}
			want, wantErr = before.Propose(id, p, seat, now)
		case move == 3:
			id := recent()
			_, err = w.Try(ledgertest.Asker(), memoryStep(fold.KindMemoryAccept, fold.MemoryEntries{Speaker: fold.Speaker{Signer: fold.AnyOwner}, Entries: []approve.ID{id}}), w.Phone)
			want, wantErr = before.Accept([]string{id.String()}, owner, now)
		default:
			kind, step, a, b := fold.KindMemoryAccept, before.Accept, recent(), recent()
			if random.IntN(4) == 0 {
				kind, step = fold.KindMemoryRemove, before.Remove
			}
			_, err = say(w, kind, fold.MemoryEntries{Entries: []approve.ID{a, b}})
			want, wantErr = step([]string{a.String(), b.String()}, seat, now)
		}
		if (err == nil) != (wantErr == nil) || err == nil && !slices.Equal(standings(read()), standings(want)) {
			t.Fatalf("step %d gave %v, and on the whole book %v", i, err, wantErr)
		}
	}
	if len(ids) < 100 {
		t.Errorf("only %d proposals were taken", len(ids))
	}
}

func TestMemoryKeepsItsLimits(t *testing.T) {
	w := ledgertest.New(t)
	w.Sign(w.Team("/shop", rememberingTeam))
	for accepted := 0; ; accepted += memory.MaxWaiting {
		var waiting fold.MemoryEntries
		for range memory.MaxWaiting {
			e, err := say(w, fold.KindMemoryPropose, memory.Proposal{Level: memory.Project})
			w.Must(err)
			waiting.Entries = append(waiting.Entries, e.ID)
		}
		_, err := say(w, fold.KindMemoryPropose, memory.Proposal{Level: memory.Project})
		w.Refused(err, approve.Denied, "waiting already")
		if _, err = say(w, fold.KindMemoryAccept, waiting); accepted == memory.MaxAccepted {
			w.Refused(err, approve.Denied, "at most 500")
			return
		}
		w.Must(err)
	}
}

// BenchmarkMemoryReplay starts on a team that keeps 400 entries, and has proposed, accepted and removed the rest.
func BenchmarkMemoryReplay(b *testing.B) {
	for _, entries := range []int{500, 2000} {
		b.Run(fmt.Sprint(entries), func(b *testing.B) {
			w := ledgertest.New(b)
			w.Sign(w.Team("/shop", rememberingTeam))
			for i := range entries {
				e, err := say(w, fold.KindMemoryPropose, memory.Proposal{Level: memory.Project})
				w.Must(err)
				one := fold.MemoryEntries{Entries: []approve.ID{e.ID}}
				if _, err = say(w, fold.KindMemoryAccept, one); err == nil && i >= 400 {
					_, err = say(w, fold.KindMemoryRemove, one)
				}
				w.Must(err)
			}
			for b.Loop() {
				w.Restart()
			}
			steps := ledgertest.Look(w, func(v *ledger.View) int64 { return v.Head().Size })
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N)/float64(steps), "µs/step")
		})
	}
}
