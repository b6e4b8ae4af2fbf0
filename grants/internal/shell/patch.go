package shell

import (
	"errors"
	"slices"
	"strings"
)

// PatchFiles lists the files that an apply_patch text changes. Headers are read
// even when indented, as apply_patch itself reads them.
func PatchFiles(patch string) ([]string, error) {
	if !strings.Contains(patch, "*** Begin Patch") {
		return nil, errors.New(`the patch has no "*** Begin Patch" line`)
	}
	var files []string
	for line := range strings.Lines(patch) {
		header, ok := strings.CutPrefix(strings.TrimSpace(line), "*** ")
		if !ok {
			continue
		}
		verb, file, _ := strings.Cut(header, ":")
		switch verb {
		case "Add File", "Update File", "Delete File", "Move to":
			if file = strings.TrimSpace(file); file == "" {
				return nil, errors.New("the patch has a header that names no file")
			}
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		return nil, errors.New("the patch names no file")
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}
