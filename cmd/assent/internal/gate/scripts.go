package gate

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/approve/reported"
	"example.com/assent/cmd/assent/internal/tasks"
	"example.com/assent/grants"
)

var tooManyScripts = reported.Script{Title: "further scripts", Withheld: "there are too many to follow"}

// findScripts reads what the commands would run, as far as a call has room for it.
func findScripts(runs []grants.Invocation) (scripts []reported.Script) {
	room := reported.MaxScriptsText
	for _, run := range runs {
		for _, script := range scriptsOf(run) {
			if at := slices.IndexFunc(scripts, func(s reported.Script) bool { return s.Real == script.Real && s.Title == script.Title }); at >= 0 {
				scripts[at].Rewritten = scripts[at].Rewritten || script.Rewritten
				scripts[at].Unsure = scripts[at].Unsure || script.Unsure
				continue
			}
			if len(scripts) == reported.MaxScripts-1 {
				return append(scripts, tooManyScripts)
			}
			if len(script.Text) > room {
				script.Text, script.Withheld = "", "the scripts are too long to show together"
			}
			scripts, room = append(scripts, script), room-len(script.Text)
		}
	}
	return scripts
}

func scriptsOf(run grants.Invocation) (scripts []reported.Script) {
	if len(run.Args) == 0 {
		return []reported.Script{tooManyScripts}
	}
	dir := run.Dir
	if dir == "" {
		dir = "/dev/null" // nothing lies below it, so only what has an absolute path is found
	}
	for _, found := range tasks.Find(dir, run.Args) {
		if run.Dir == "" && strings.HasPrefix(found.File, dir+"/") {
			scripts = append(scripts, reported.Script{Title: found.Title, Withheld: "its folder cannot be known without running the line"})
			continue
		}
		rewritten := slices.ContainsFunc(run.Written, func(written string) bool {
			return strings.HasPrefix(found.Real+"/", written+"/") || strings.HasPrefix(filepath.Clean(found.File)+"/", written+"/")
		})
		scripts = append(scripts, reported.Script{
			File: found.File, Real: found.Real, Title: found.Title, Text: found.Text, Withheld: found.Withheld, Digest: found.Digest, Via: found.Via,
			Rewritten: rewritten, Unsure: run.Unsure,
		})
	}
	return scripts
}
