package launch

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

const maxLinks = 255

// follow resolves an absolute path one name at a time, and also returns where each link on the way lies.
func follow(path string) (target string, links []string, err error) {
	target = "/"
	for rest := path; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(target, name)
		info, err := os.Lstat(next)
		if err != nil {
			return "", nil, err
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			target = next
			continue
		}
		if links = append(links, next); len(links) > maxLinks {
			return "", nil, fmt.Errorf("%s leads through more than %d links", path, maxLinks)
		}
		leadsTo, err := os.Readlink(next)
		if err != nil {
			return "", nil, err
		}
		if rest = leadsTo + "/" + rest; filepath.IsAbs(leadsTo) {
			target = "/"
		}
	}
	return target, links, nil
}

// liesInAny reports whether one of the links lies in one of the folders.
func liesInAny(folders, links []string) bool {
	return slices.ContainsFunc(links, func(link string) bool { return pathrules.WithinAny(folders, filepath.Dir(link)) })
}
