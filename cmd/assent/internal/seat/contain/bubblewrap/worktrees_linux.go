package bubblewrap

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// worktreeWatch keeps git's records of other people's worktrees read-only, and lets the seat add its own.
type worktreeWatch struct {
	folder, own string
	// others says whose each record is. That is settled at first sight, so that the seat can prune one of its own.
	others map[string]bool
}

func (w *worktreeWatch) renew() {
	if w.folder == "" {
		return
	}
	entries, _ := os.ReadDir(w.folder) // git removes it when it is empty
	others := make(map[string]bool, len(entries))
	for _, entry := range entries {
		record := filepath.Join(w.folder, entry.Name())
		isOthers, known := w.others[record]
		if !known {
			checkout := checkoutOf(record)
			if checkout == "" || record == w.own {
				continue
			}
			isOthers = unix.Access(checkout, unix.W_OK) != nil
		}
		if others[record] = isOthers; isOthers {
			_ = pin(record) // or its owner has just removed it
		}
	}
	w.others = others
}

// checkoutOf is empty until git has written the record.
func checkoutOf(record string) string {
	file, err := os.OpenFile(filepath.Join(record, "gitdir"), os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	text := make([]byte, unix.PathMax)
	n, _ := file.ReadAt(text, 0)
	dotGit, whole := strings.CutSuffix(string(text[:n]), "\n")
	if !whole {
		return ""
	}
	if !filepath.IsAbs(dotGit) {
		dotGit = filepath.Join(record, dotGit)
	}
	return filepath.Dir(dotGit)
}
