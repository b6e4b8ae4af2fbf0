package gitcmd

import (
	"path/filepath"
	"strings"
)

// LocalPath returns the folder that a remote's address names, if that is on this machine.
func (r *Repository) LocalPath(address string) (path string, isLocal bool) {
	path, isFile := strings.CutPrefix(address, "file://")
	if host, _, remote := strings.Cut(path, ":"); remote && !isFile && !strings.Contains(host, "/") {
		return "", false
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Top, path)
	}
	return filepath.Clean(path), true
}
