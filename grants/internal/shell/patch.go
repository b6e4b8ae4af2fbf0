package shell

import (
	"errors"
	"path"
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
			if strings.TrimSpace(file) == "" {
				return nil, errors.New("the patch has a header that names no file")
			}
			// Codex keeps further spaces before a name, and lets ".." cancel a link without following it.
			for _, name := range []string{strings.TrimSpace(file), strings.TrimPrefix(file, " ")} {
				if files = append(files, name); strings.Contains(name, "/..") {
					files = append(files, path.Clean(name))
				}
			}
		}
	}
	if len(files) == 0 {
		return nil, errors.New("the patch names no file")
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}
