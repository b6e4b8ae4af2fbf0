package project

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Here is the current folder, spelled as a project's is.
func Here() (string, error) {
	dir, err := os.Getwd()
	return realCase(dir), err
}

func realCase(path string) string {
	if runtime.GOOS != "darwin" || !filepath.IsAbs(path) {
		return path
	}
	return asSpelledOnDisk(path)
}

// asSpelledOnDisk gives each name in an absolute path the case that its folder lists. macOS
// opens a folder under any case, and a shell keeps the typed one while agent programs report the real one.
func asSpelledOnDisk(path string) string {
	parent, name := filepath.Dir(path), filepath.Base(path)
	if parent == path {
		return path
	}
	parent = asSpelledOnDisk(parent)
	names := namesIn(parent)
	if i := slices.IndexFunc(names, func(each string) bool { return strings.EqualFold(each, name) }); i >= 0 && !slices.Contains(names, name) {
		name = names[i]
	}
	return filepath.Join(parent, name)
}

// namesIn is empty for a folder that cannot be listed.
func namesIn(folder string) []string {
	dir, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	return names
}
