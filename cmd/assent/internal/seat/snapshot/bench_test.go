package snapshot

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"example.com/assent/cmd/assent/internal/gitcmd"
)

// BenchmarkRepository compares the processor time of snapshots and an undo with git's. Run it with -benchtime 1x.
func BenchmarkRepository(b *testing.B) {
	for _, count := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				benchmarkRepository(b, count)
			}
		})
	}
}

func benchmarkRepository(b *testing.B, count int) {
	ctx, state := b.Context(), b.TempDir()
	must := func(err error) {
		if b.Helper(); err != nil {
			b.Fatal(err)
		}
	}
	folder, err := filepath.EvalSymlinks(b.TempDir())
	must(err)
	git := func(input string, args ...string) {
		_, err := gitcmd.Git{Dir: folder}.With("GIT_CONFIG_GLOBAL="+os.DevNull).Feed(ctx, input, args...)
		must(err)
	}
	git("", "init", "-q", "-b", "main")
	git(history(count), "fast-import", "--quiet", "--depth=0")
	git("", "reset", "-q", "--hard")
	time.Sleep(longestTick)
	git("", "status") // which settles git's index
	// Each step opens the store anew, as the commands do.
	inStore := func(step func(*Store) error) time.Duration {
		return processorTime(func() {
			store, err := Open(ctx, state, folder)
			must(err)
			defer store.Close()
			must(step(store))
		})
	}
	take := func(id string) time.Duration {
		return inStore(func(s *Store) error {
			_, err := s.Take(ctx, id, "")
			return errors.Join(err, s.Prune(ctx))
		})
	}
	edit := func(files int) {
		for i := range files {
			name := filepath.Join(folder, sourceName(i*count/files))
			text, err := os.ReadFile(name)
			must(errors.Join(err, os.WriteFile(name, fmt.Appendln(text, "edited", files), 0o644)))
		}
	}
	report := func(name string, ours, gits time.Duration) {
		b.ReportMetric(ours.Seconds(), name+"-s")
		b.ReportMetric(float64(ours)/float64(gits), name+"/git")
	}
	status := processorTime(func() { git("", "status"); git("", "status"); git("", "status") }) / 3
	b.ReportMetric(status.Seconds(), "status-s")
	report("first", take("first"), status)
	stored, packed := diskUse(state), diskUse(filepath.Join(folder, ".git", "objects"))
	b.ReportMetric(stored/1e6, "store-MB")
	b.ReportMetric(stored/packed, "store/packed")
	edit(20)
	report("later", take("later"), status)

	edit(2000)
	checkout := processorTime(func() { git("", "checkout", "-q", "--", ".") })
	b.ReportMetric(checkout.Seconds(), "checkout-s")
	edit(2000)
	preview := inStore(func(s *Store) error {
		_, err := s.Plan(ctx, "first", false)
		return err
	})
	report("preview", preview, checkout)
	report("undo", preview+inStore(func(s *Store) error {
		plan, err := s.Plan(ctx, "first", false)
		if must(err); len(plan.Changes) != 2000 {
			b.Fatalf("%d changes", len(plan.Changes))
		}
		_, err = s.Apply(ctx, plan, "undo")
		return errors.Join(err, s.Finish())
	}), checkout)
	git("", "diff", "--quiet")
}

func sourceName(i int) string { return fmt.Sprintf("part%d/package%d/file%d.go", i/2500, i/50, i) }

// history is one commit for git fast-import, with files of about 0.3 to 2 KB of made-up words.
func history(count int) string {
	random := rand.New(rand.NewPCG(1, 2))
	words := make([]string, 400)
	for i := range words {
		words[i] = fmt.Sprintf("%x%c", random.Uint32()>>random.IntN(24), " \n(."[i%4])
	}
	stream := bytes.NewBufferString("commit refs/heads/main\ncommitter A <a@example.com> 0 +0000\ndata 0\n")
	for i := range count {
		var text []byte
		for range 50 + random.IntN(250) {
			text = append(text, words[random.IntN(1+random.IntN(len(words)))]...)
		}
		fmt.Fprintf(stream, "M 100644 inline %s\ndata %d\n%s\n", sourceName(i), len(text), text)
	}
	return stream.String()
}

// processorTime counts this process and the gits that it has waited for.
func processorTime(work func()) time.Duration {
	used := func() (sum time.Duration) {
		for _, who := range []int{unix.RUSAGE_SELF, unix.RUSAGE_CHILDREN} {
			var usage unix.Rusage
			_ = unix.Getrusage(who, &usage)
			sum += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
		return sum
	}
	before := used()
	work()
	return used() - before
}

func diskUse(dir string) (size float64) {
	_ = filepath.WalkDir(dir, func(full string, _ fs.DirEntry, err error) error {
		var stat unix.Stat_t
		_ = unix.Lstat(full, &stat)
		size += float64(stat.Blocks * 512)
		return err
	})
	return size
}
