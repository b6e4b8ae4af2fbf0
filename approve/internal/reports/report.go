package reports

import (
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/reported"
)

const (
	maxName    = 200
	maxSubject = 1000
	// maxTokens is far more than a quarter of an hour can use, and safe to add up.
	maxTokens = 1 << 40
)

// A Session is all that has been reported of one.
type Session struct {
	reported.Report
	Asker approve.Asker `json:"asker"`
	// Unnamed is set if the paths of its files were replaced, since the owner keeps no targets.
	Unnamed bool `json:"unnamed,omitempty"`
}

func validate(in reported.Report) error {
	badUsage := func(u reported.Usage) bool {
		t := u.Tokens
		counts := []int64{t.Input, t.Output, t.Thinking, t.CacheRead, t.CacheWrite, t.CacheWriteHour, t.CacheWrite - t.CacheWriteHour}
		return len(u.Model) > maxName || slices.Min(counts) < 0 || slices.Max(counts) > maxTokens || !u.Time.Truncate(reported.UsagePeriod).Equal(u.Time)
	}
	switch {
	case in.Session == "" || max(len(in.Session), len(in.Program), len(in.Seat)) > maxName:
		return problem.Invalid("Name the session.", "the name of a session, seat or program has 1 to %d bytes", maxName)
	case len(in.Usage) > reported.MaxUsage || len(in.Commits) > reported.MaxCommits || len(in.Files) > reported.MaxFiles:
		return problem.Invalid("Send the newest.", "a report has at most %d lines of usage, %d commits and %d files", reported.MaxUsage, reported.MaxCommits, reported.MaxFiles)
	case slices.ContainsFunc(in.Usage, badUsage):
		return problem.Invalid("Correct the report.", "usage starts on a quarter of an hour, names its model in %d bytes, and has from 0 to %d tokens of a kind", maxName, maxTokens)
	case slices.ContainsFunc(in.Commits, func(c reported.Commit) bool { return len(c.ID) > maxName || len(c.Subject) > maxSubject }),
		slices.ContainsFunc(in.Files, func(f reported.ChangedFile) bool { return len(f.Path) > agreed.MaxPath }):
		return problem.Invalid("Shorten it.", "a commit's subject has at most %d bytes, and a path %d", maxSubject, agreed.MaxPath)
	}
	return nil
}

// merge lays a report over what is known. Usage never falls, so reports may come in any order.
func merge(known, news Session) Session {
	if news.Asker.Run == "" && known.Asker.Run != "" {
		news.Asker = known.Asker
	}
	if len(news.Commits) == 0 {
		news.Commits = known.Commits
	}
	type period struct {
		start int64
		model string
	}
	news.Usage = keepBest(slices.Concat(known.Usage, news.Usage), reported.MaxUsage, func(u reported.Usage) (period, int64, time.Time) {
		return period{u.Time.Unix(), u.Model}, u.Tokens.Total(), u.Time
	})
	if known.Unnamed != news.Unnamed {
		known.Files = nil
	}
	news.Files = keepBest(slices.Concat(known.Files, news.Files), reported.MaxFiles, func(f reported.ChangedFile) (string, int64, time.Time) {
		return f.Path, f.Time.Unix(), f.Time
	})
	return news
}

// keepBest keeps the item of highest rank for each key, and of those the newest, oldest first.
func keepBest[T any, K comparable](items []T, most int, describe func(T) (key K, rank int64, at time.Time)) (kept []T) {
	places := map[K]int{}
	for _, item := range items {
		key, rank, _ := describe(item)
		if place, seen := places[key]; !seen {
			places[key], kept = len(kept), append(kept, item)
		} else if _, best, _ := describe(kept[place]); rank > best {
			kept[place] = item
		}
	}
	slices.SortStableFunc(kept, func(a, b T) int {
		_, _, first := describe(a)
		_, _, second := describe(b)
		return first.Compare(second)
	})
	return kept[max(0, len(kept)-most):]
}
