package launch

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

const maxSettings = 1 << 20

// OwnersFile reads a file of settings that the supervisor acts on, unless a seat could have written it. A missing one is empty.
func OwnersFile(spec contain.Spec, path string) ([]byte, error) {
	path, _ = filepath.Abs(path) // it fails only without a current folder
	target, links, err := follow(path)
	if err != nil {
		return nil, nil //nolint:nilerr // its program would not find it either
	}
	if theirs := slices.Concat(spec.Written, spec.Write, []string{spec.Folder}); pathrules.WithinAny(theirs, target) || liesInAny(theirs, links) {
		return nil, fmt.Errorf("a seat could have written %s", path)
	}
	file, err := os.Open(target)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxSettings+1))
	if len(text) > maxSettings {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxSettings>>20)
	}
	return text, err
}
