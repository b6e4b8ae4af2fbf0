package hook

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/assent/grants"
)

// Each program rewrites a tool's path in its own way before it opens the file.
// The methods here do the same, so that the gate judges the file that is touched.

// maxSearchedFolders bounds the search for the files that a partial name may mean.
const maxSearchedFolders = 2000

// isScriptSpace is white space as JavaScript has it.
func isScriptSpace(r rune) bool { return r == '\ufeff' || r != '\u0085' && unicode.IsSpace(r) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// collapse lets ".." cancel the name before it, as the programs do. The system would follow a link of that name first.
func (u *use) collapse(path string) string {
	if !slices.Contains(strings.Split(path, "/"), "..") {
		return path
	}
	return filepath.Clean(within(u.dir, path))
}

// literalPath is the path for a program to which "~" is a name like any other.
func (u *use) literalPath(path string) string {
	if strings.HasPrefix(path+"/", "~/") {
		u.unclear = fmt.Sprintf("%s takes the ~ in %q for a folder of that name, not for the home folder. Give the full path.", u.name, path)
	}
	return u.collapse(path)
}

// eitherWay is for a program of which it is not known how it reads "..".
func (u *use) eitherWay(path string) []string {
	return slices.Compact([]string{path, u.collapse(fromHome(path))})
}

// claudePath is needed for searches. For its other tools Claude Code has done this before it calls the hook.
func (u *use) claudePath(key string) string {
	return u.collapse(fromHome(strings.TrimFunc(u.input.text(key), isScriptSpace)))
}

// screenshot follows Claude Code to the other kind of space in a missing "… 9.41 AM.png".
func (u *use) screenshot(path string) string {
	if !strings.HasSuffix(path, "M.png") || exists(within(u.dir, path)) {
		return path
	}
	parts := regexp.MustCompile(`(?s)^(.+)[ \x{202f}]([AP]M\.png)$`).FindStringSubmatch(path)
	for _, space := range []string{" ", "\u202f"} {
		if parts != nil && exists(within(u.dir, parts[1]+space+parts[2])) {
			return parts[1] + space + parts[2]
		}
	}
	return path
}

// geminiFile returns the file of a call, or all that it may be.
func (u *use) geminiFile() []string {
	path := u.input.text("file_path")
	if path != "" && !filepath.IsAbs(path) && os.Getenv("GEMINI_CLI_IDE_SERVER_PORT")+os.Getenv("GEMINI_CLI_IDE_WORKSPACE_PATH") != "" {
		u.unclear = fmt.Sprintf("in an editor, where %q leads depends on the file that is open. Give the full path.", path)
	}
	return u.decoded(u.withoutAt(path))
}

// withoutAt drops a leading @ and the slashes after it, unless something here has that name.
func (u *use) withoutAt(path string) string {
	rest, marked := strings.CutPrefix(path, "@")
	bare := strings.TrimLeft(rest, `/\`)
	if !marked || bare == "" || exists(filepath.Join(u.dir, path)) {
		return path
	}
	first, _, _ := strings.Cut(strings.ReplaceAll(bare, `\`, "/"), "/")
	if bare == rest && exists(filepath.Join(u.dir, "@"+first)) {
		return path
	}
	return bare
}

// decoded undoes percent escapes in the whole path, the folder's part too. Gemini CLI
// does that once or several times, so a path that would change again is unclear.
func (u *use) decoded(path string) []string {
	path = u.literalPath(path)
	once, changed := unescape(within(u.dir, path))
	if path == "" || !changed {
		return []string{path}
	}
	if twice, changed := unescape(once); changed {
		u.unclear = fmt.Sprintf("%s may decode the percent signs in %q once or several times. Give the path without escapes.", u.name, path)
		return []string{once, twice}
	}
	return []string{once}
}

// unescape leaves a path alone if any escape in it is malformed, as decodeURIComponent does.
func unescape(path string) (plain string, changed bool) {
	plain, err := url.PathUnescape(path)
	if err != nil || plain == path || !utf8.ValidString(plain) {
		return path, false
	}
	return filepath.Clean(plain), true
}

// geminiEdited refuses a relative path that names no file. Gemini CLI would search for one that
// ends so, by its ignore files and in further folders, none of which the hook is told.
func (u *use) geminiEdited() []string {
	path, files := u.input.text("file_path"), u.geminiFile()
	creates := string(u.input["old_string"]) == `""`
	if path == "" || filepath.IsAbs(path) || creates || exists(within(u.dir, files[0])) {
		return files
	}
	u.unclear = fmt.Sprintf("there is no %q in %s, so %s would search for a file to change. Give the file's full path.", path, u.dir, u.name)
	// These only decide whether a session that was opened outside a project is judged.
	return append(files, namesakes(u.dir, filepath.Base(u.withoutAt(path)))...)
}

// namesakes finds files of one name, nearest first.
func namesakes(dir, name string) (files []string) {
	queue := []string{dir}
	for i := 0; i < len(queue) && i < maxSearchedFolders && len(files) < maxFolders; i++ {
		entries, _ := os.ReadDir(queue[i])
		for _, entry := range entries {
			if path := filepath.Join(queue[i], entry.Name()); entry.IsDir() {
				queue = append(queue, path)
			} else if entry.Name() == name {
				files = append(files, path)
			}
		}
	}
	return files
}

func (u *use) geminiSearch(patternKey string) []grants.Action {
	dirs := u.decoded(u.input.text("dir_path"))
	return append(search(dirs[0], u.input.texts(patternKey)), each(grants.KindRead, dirs[1:])...)
}
