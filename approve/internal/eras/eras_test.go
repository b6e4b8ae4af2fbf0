package eras

import (
	"math/rand/v2"
	"testing"
	"time"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func TestStampsCatchUpSoonAfterTheLeadHasPassed(t *testing.T) {
	all := Eras{{Began: noon, Stamp: noon.Add(9 * time.Hour)}}
	for passed, want := range map[time.Duration]time.Duration{0: 9 * time.Hour, 5 * time.Hour: 9*time.Hour + 30*time.Minute, 10 * time.Hour: 10 * time.Hour, 11 * time.Hour: 11 * time.Hour} {
		if got := all.Stamp(noon.Add(passed)).Sub(noon); got != want {
			t.Errorf("after %s the stamp is at %s, want %s", passed, got, want)
		}
	}
	if got := all.Real(noon.Add(8 * time.Hour)); !got.Equal(noon) {
		t.Errorf("an entry from the wrong clock is dated %s", got)
	}
}

func TestWhateverTheClockDoesNothingGetsYoungerOrComesBack(t *testing.T) {
	type entry struct {
		stamp, date time.Time
		age         time.Duration
		passed      bool
	}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		span := func() time.Duration { return time.Duration(1+random.IntN(3000)) * time.Minute }
		var all Eras
		var entries []*entry
		now, last := noon, noon
		for range 30 {
			now = now.Add(span())
			stamp := all.Stamp(now)
			if off := now.Sub(all.Real(stamp)); !stamp.After(last) || stamp.Before(now) || off < 0 || off >= slowness*time.Millisecond {
				t.Fatalf("seed %d: at %s the stamp is %s, after %s, and is read back %s early", seed, now, stamp, last, off)
			}
			if last = stamp; random.IntN(4) == 0 {
				now = now.Add(-span())
				all = append(all, Era{Began: now, Stamp: stamp})
			} else {
				entries = append(entries, &entry{stamp: stamp, date: now.Add(span())})
			}
			for _, e := range entries {
				age, passed := all.Age(e.stamp, now), all.Passed(e.date, e.stamp, now)
				if age < e.age || e.passed && !passed || all.Real(e.stamp).After(now) {
					t.Fatalf("seed %d: %+v is now %s old, passed: %t", seed, e, age, passed)
				}
				e.age, e.passed = age, passed
			}
		}
	}
}
