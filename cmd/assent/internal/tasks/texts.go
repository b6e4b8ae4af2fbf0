package tasks

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

// errNoScript is certain knowledge for npm, which then runs nothing.
var errNoScript = errors.New("the package has no such script")

// Read returns the shell texts that argv itself would run in the absolute folder dir, for the gate to
// judge. It does not follow what those run. The finding's Unknown says why they are not all.
// written has, in pairs, scripts and the texts that they will hold by then.
func Read(dir string, argv, written []string) grants.Finding {
	f := finder{reading: true, written: map[string]string{}}
	for i := 1; i < len(written); i += 2 {
		f.written[written[i-1]] = written[i]
	}
	f.command(site{dir: dir}, argv)
	found := grants.Finding{Tasks: f.texts, Unknown: f.unread, Unread: f.cut}
	var code []grants.TaskText
	for _, script := range f.found {
		switch {
		case script.Withheld == errNoScript.Error() && (filepath.Base(argv[0]) == "npm" || slices.Contains(argv, "run") && argv[0] != "yarn"):
		case script.Withheld != "":
			found.Unknown = script.Title + " is not read, since " + script.Withheld
			found.Unread = found.Unread || script.Digest != "" && (script.Task || script.shell)
			found.Tasks = slices.DeleteFunc(found.Tasks, func(task grants.TaskText) bool { return task.File == script.Real && task.Text != "" })
		case !script.Task && !slices.ContainsFunc(found.Tasks, func(task grants.TaskText) bool { return task.File == script.Real }):
			found.Unknown = script.Title + " is not a shell script"
			code = append(code, asCodeOnTheLine(dir, script)...)
		}
	}
	if f.cut || len(f.found) == 0 && !f.knowsNone {
		found.Unknown = "its text could not be found"
	}
	found.Program = len(found.Tasks) == 0 && !found.Unread && len(argv) > 0 && strings.Contains(argv[0], "/") && isProgram(site{dir: dir}.path(argv[0]))
	found.Tasks = append(found.Tasks, code...)
	return found
}

// isProgram reports whether a file starts as a compiled program does, or names an interpreter other than a shell.
func isProgram(file string) bool {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return false
	}
	opened, err := os.OpenFile(file, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer opened.Close()
	start, err := io.ReadAll(io.LimitReader(opened, 256))
	first, _, _ := strings.Cut(string(start), "\n")
	return err == nil && !shellLine().MatchString(first) &&
		slices.ContainsFunc([]string{"#!", "\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}, func(mark string) bool { return strings.HasPrefix(first, mark) })
}

// run is for shell text from a file. A search follows it, and a reading hands it on.
func (f *finder) run(at site, file, text string, args []string) {
	if !f.reading {
		f.lines(at.through(file), text)
		return
	}
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	f.texts = append(f.texts, grants.TaskText{File: realPath(file), Dir: at.dir, Args: args, Text: text})
}

// script is read for a file that is run, which the line may write first.
func (f *finder) script(file string) (string, error) {
	if text, ok := f.written[realPath(file)]; ok {
		return text, nil
	}
	if f.reading && (secrets.IsSecretFile(file) || secrets.IsSecretFile(realPath(file))) {
		return "", errors.New("such a file holds secrets")
	}
	return read(file)
}

// realPath follows links, also for a file that does not exist yet.
func realPath(file string) string {
	if real, err := filepath.EvalSymlinks(file); err == nil {
		return real
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(file)); err == nil {
		return filepath.Join(folder, filepath.Base(file))
	}
	return filepath.Clean(file)
}

// spelt writes words for a shell, with an unknown one as a variable that is not set.
func spelt(args []string) string {
	var line strings.Builder
	for _, arg := range args {
		if arg == unknown {
			line.WriteString(` "$UNKNOWN"`)
		} else {
			line.WriteString(" " + grants.ShellLine(arg))
		}
	}
	return line.String()
}

// runners follows the programs that run several of a package's scripts, or one in every workspace.
func (f *finder) runners(at site, program string, args []string) {
	manifest := at.first(true, "package.json")
	if manifest == "" {
		return
	}
	var scripts map[string]string
	_ = field(manifest, "scripts", &scripts) // manifest reports a file that cannot be read
	for _, place := range operands(args, "--max-parallel --filter -F --scope --concurrency --cache-dir") {
		name, rest, _ := strings.Cut(args[place], " ")
		if among(program, "turbo lerna") {
			f.everyWorkspace(at, manifest, name)
			continue
		}
		pattern := strings.NewReplacer("**", "*", "/", ":").Replace(name)
		for _, script := range slices.Sorted(maps.Keys(scripts)) {
			if matches, _ := filepath.Match(pattern, strings.ReplaceAll(script, "/", ":")); matches {
				f.manifest(at, manifest, "npm", script, false, slices.DeleteFunc(strings.Fields(rest), func(arg string) bool { return arg == "--" }))
			}
		}
	}
}

// everyWorkspace adds a task of turbo or lerna, with those that turbo.json makes it depend on.
func (f *finder) everyWorkspace(at site, manifest, name string) {
	root := filepath.Dir(manifest)
	var tasks map[string]struct{ DependsOn []string }
	for _, key := range []string{"pipeline", "tasks"} {
		_ = field(filepath.Join(root, "turbo.json"), key, &tasks) // lerna has none
	}
	bare := func(task string) string { return strings.TrimPrefix(task[strings.LastIndex(task, "#")+1:], "^") }
	names := []string{bare(name)}
	for i := 0; i < len(names); i++ {
		for _, task := range slices.Sorted(maps.Keys(tasks)) {
			for _, needed := range tasks[task].DependsOn {
				if bare(task) == names[i] && !slices.Contains(names, bare(needed)) {
					names = append(names, bare(needed))
				}
			}
		}
	}
	for _, member := range members(root, nil) {
		f.manifest(at, member, "npm", strings.Join(names, " "), false, nil)
	}
}

// nx follows the targets that are scripts of a package.
func (f *finder) nx(at site, args []string) {
	f.unread = "nx also takes targets from files that are not read"
	manifest, places := at.first(true, "package.json"), operands(args, "")
	if manifest == "" || len(places) == 0 {
		return
	}
	for _, place := range places {
		for word := range strings.SplitSeq(args[place], ",") {
			_, target, _ := strings.Cut(word, ":")
			f.everyWorkspace(at, manifest, cmp.Or(target, word))
		}
	}
	for target := range strings.SplitSeq(value(args, "--target --targets"), ",") {
		f.everyWorkspace(at, manifest, target)
	}
}
