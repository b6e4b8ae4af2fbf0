package shell

import (
	"path"
	"slices"
	"strings"

	"example.com/assent/grants/internal/paths"
)

const maxPath = 4096

// mention notes every file or address that the words might name, as in
// --file=NAME, @NAME and HEAD:NAME.
func (rec *recorder) mention(c *Command, words []Word, s state) {
	for _, word := range words {
		text := word.Text
		if at := strings.Index(text, "://"); at > 0 && !strings.ContainsAny(text, " \n") {
			address := text[strings.LastIndex(text[:at], "=")+1:]
			file, isFile := strings.CutPrefix(address, "file://")
			if !isFile {
				c.URLs = append(c.URLs, address)
				continue
			}
			word.Text = file
		}
		if !isOption(word) {
			rec.use(c, Mention, word, false, s)
		} else if len(text) > 3 && strings.ContainsAny(text[2:3], "./") {
			rec.use(c, Mention, Word{Text: text[2:], Unknown: word.Unknown}, false, s)
		}
		if at := strings.LastIndexAny(text, "=@:"); at >= 0 && !strings.Contains(text, " ") && !strings.HasPrefix(text, "--exclude") && !strings.HasPrefix(text, "--ignore") {
			word.Text = text[at+1:]
			if rest, ok := strings.CutPrefix(word.Text, "~/"); ok {
				word.Text = rec.start.Home + "/" + rest
			}
			rec.use(c, Mention, word, false, s)
		}
	}
}

func (rec *recorder) useAll(c *Command, use Use, words []Word, tree bool, s state) {
	for _, word := range words {
		rec.use(c, use, word, tree, s)
	}
}

// pathWeight is what it costs to resolve and match a path, counted in words.
func pathWeight(name string) int {
	depth := strings.Count(name, "/")
	return 1 + len(name)/bytesPerWord + depth*depth/100
}

// use notes one file, once for each folder that the shell might be in.
func (rec *recorder) use(c *Command, use Use, word Word, tree bool, s state) {
	name, dirs := word.Text, s.dirs
	if word.under != "" {
		name, tree = word.under, true
	}
	if name == "" || paths.IsDevice(name) || use == Mention && (len(name) > maxPath || strings.Contains(name, "\n")) {
		return
	}
	if path.IsAbs(name) {
		dirs = []string{"/"}
	}
	if word.Unknown || dirs == nil {
		if !rec.charge(pathWeight(name) * (1 + 2*int(use))) {
			c.Files = append(c.Files, File{Use: use, Name: name})
		}
		return
	}
	for _, dir := range dirs {
		full := paths.Join(dir, name)
		// Matching a write against every protected file costs more than matching a read.
		if rec.charge(pathWeight(full) * (1 + 2*int(use))) {
			return
		}
		real, isDir, ok := rec.host.Resolve(full)
		if !ok {
			c.doubt("where " + name + " leads could not be found out")
		}
		if slices.ContainsFunc(rec.links, func(link string) bool { return paths.Within(link, real) }) && use == Write {
			real = ""
		}
		c.Files = append(c.Files, File{Use: use, Name: path.Clean(full), Real: real, Tree: tree && isDir})
	}
}
