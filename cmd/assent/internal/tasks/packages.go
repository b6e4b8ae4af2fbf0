package tasks

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const (
	folderOptions    = "--prefix -C --dir --cwd"
	workspaceOptions = "-w --workspace --filter -F"
	installScripts   = "install prepare"
)

// ownScripts names the package's scripts that a manager's own command runs, each with its pre and post.
func ownScripts(manager, verb string) (names string, own bool) {
	switch {
	case among(verb, "install i ci"):
		return installScripts, true
	case verb == "publish":
		return "prepublishOnly pack prepare publish", true
	case verb == "pack":
		return "pack prepare", true
	case verb == "version":
		return verb, true
	case manager == "bun" && among(verb, "test build"), manager == "pnpm" && verb == "deploy":
		return "", true
	case among(verb, "t tst"):
		return "test", true
	case verb == "restart":
		return "restart stop start", true
	case among(verb, "test start stop"):
		return verb, true
	}
	return "", manager == "npm" || among(verb, "add remove update upgrade link init create why list audit outdated config")
}

// packageScripts follows npm and its kin. It returns false if the arguments name no script of a package.
func (f *finder) packageScripts(at site, manager string, args []string) bool {
	selects := workspaceOptions
	if manager == "pnpm" {
		selects = "--filter -F" // its -w takes no value
	}
	places := operands(args, folderOptions+" "+selects+" --loglevel --registry --tag")
	word := func(i int) string {
		if i < len(places) {
			return args[places[i]]
		}
		return ""
	}
	at = at.in(value(args, folderOptions))
	workspaces := values(args, selects)
	if manager == "yarn" && word(0) == "workspace" && len(places) > 2 {
		workspaces, places = []string{word(1)}, places[2:]
	}
	names, own := ownScripts(manager, word(0))
	switch verb := word(0); {
	case among(verb, "exec x dlx"):
		f.wrapped(at, args[places[0]+1:])
		return true
	case among(verb, "run run-script rum urn"):
		names, own = word(1), false
	case verb == "" && manager == "yarn":
		names, own = installScripts, true
	case !own:
		names = verb
	}
	if f.knowsNone = own; names == "" {
		return true
	}
	var extra []string
	if dashes := slices.Index(args, "--"); dashes >= 0 {
		extra = args[dashes+1:]
	} else if named := slices.Index(args, names); named >= 0 && manager != "npm" && !own {
		extra = args[named+1:]
	} else if named >= 0 && !own {
		for _, place := range places[min(2, len(places)):] {
			extra = append(extra, args[place])
		}
	}
	manifest := at.first(true, "package.json")
	if manifest == "" {
		manifest = at.path("package.json")
	}
	everywhere := verbOrOption(args, "-r --recursive --workspaces -ws workspaces")
	if len(workspaces) == 0 && !everywhere {
		return f.manifest(at, manifest, manager, names, !own && manager != "bun", extra)
	}
	found := false
	for _, member := range members(filepath.Dir(manifest), workspaces) {
		found = f.manifest(at, member, manager, names, false, extra) || found
	}
	if !found && !own {
		why := errNoScript
		if len(workspaces) == 0 || manager == "bun" || slices.ContainsFunc(workspaces, func(name string) bool {
			return strings.ContainsAny(name, "*?[{!") || len(members(filepath.Dir(manifest), []string{name})) == 0
		}) {
			why = errors.New("which packages are meant cannot be known without running it")
		}
		f.add(at, Script{File: manifest, Title: names + " in the workspaces", Task: true}, "", "", why)
	}
	return true
}

func verbOrOption(args []string, names string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.ContainsFunc(args, func(arg string) bool { return among(arg, names) })
}

// manifest adds the named scripts of one package.json. If they are needed, it also says when they are missing.
// extra are the words that the manager puts after a script.
func (f *finder) manifest(at site, file, manager, names string, needed bool, extra []string) bool {
	var scripts map[string]string
	err := field(file, "scripts", &scripts)
	if text, first := f.written[realPath(file)]; first {
		scripts = nil
		err = fieldOf(text, "scripts", &scripts)
	}
	var text strings.Builder
	var run, present []string
	for name := range strings.FieldsSeq(names) {
		steps := []string{"pre" + name, name, "post" + name}
		if manager == "node" {
			steps = steps[1:2]
		}
		for _, step := range steps {
			if line, ok := scripts[step]; ok {
				fmt.Fprintf(&text, "%s: %s\n", step, line)
				if step == name && f.reading {
					line += spelt(extra)
				}
				run, present = append(run, line), append(present, step)
			}
		}
	}
	script := Script{File: file, Title: strings.Join(present, ", ") + " in package.json", Task: true}
	if len(run) == 0 {
		if script.Title = names + " in package.json"; err == nil {
			err = errNoScript
		}
		if needed {
			f.add(at, script, "", "", err)
		}
		if f.reading && names != installScripts {
			f.run(at, file, "", nil) // nothing runs, unless the line first writes the file
		}
		return needed
	}
	if f.add(at, script, text.String(), text.String(), nil) {
		for _, line := range run {
			f.run(at.in(filepath.Dir(file)), file, line, nil)
		}
	}
	return true
}

// PackageFields reads a package.json as npm does. A struct would also take "SCRIPTS" for "scripts".
func PackageFields(data []byte) (fields map[string]json.RawMessage, err error) {
	err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &fields)
	return fields, err
}

// field reads one key of a package.json.
func field(file, key string, into any) error {
	text, err := read(file)
	if err != nil {
		return err
	}
	return fieldOf(text, key, into)
}

func fieldOf(text, key string, into any) error {
	if fields, err := PackageFields([]byte(text)); err != nil || fields[key] != nil && json.Unmarshal(fields[key], into) != nil {
		return errors.New("it cannot be read as a package.json")
	}
	return nil
}

// workspacePatterns reads the folders of the workspaces from package.json or pnpm-workspace.yaml.
func workspacePatterns(root string) (patterns []string) {
	var nested struct{ Packages []string }
	manifest := filepath.Join(root, "package.json")
	if field(manifest, "workspaces", &patterns) != nil && field(manifest, "workspaces", &nested) == nil {
		patterns = nested.Packages
	}
	text, _ := read(filepath.Join(root, "pnpm-workspace.yaml"))
	for line := range strings.Lines(text) {
		if item, ok := strings.CutPrefix(strings.TrimSpace(line), "- "); ok {
			patterns = append(patterns, strings.Trim(item, `"' `))
		}
	}
	return patterns
}

// members lists the manifests, up to two folders below root or among its workspaces, that are wanted by name or folder; all, if none is.
func members(root string, wanted []string) (manifests []string) {
	near, _ := filepath.Glob(root + "/*/package.json")
	far, _ := filepath.Glob(root + "/*/*/package.json")
	all := slices.Concat(near, far)
	for _, pattern := range slices.Concat(workspacePatterns(root), wanted) {
		listed, _ := filepath.Glob(filepath.Join(root, pattern, "package.json"))
		all = append(all, slices.DeleteFunc(listed, func(file string) bool { return slices.Contains(all, file) || !strings.HasPrefix(file, root) })...)
	}
	for _, file := range all {
		var name string
		if strings.Contains(file[len(root):], "/node_modules/") || field(file, "name", &name) != nil {
			continue
		}
		if len(wanted) == 0 || slices.ContainsFunc(wanted, func(want string) bool {
			matches, _ := filepath.Match(want, name)
			return matches || strings.HasPrefix(file, filepath.Join(root, want)+"/")
		}) {
			manifests = append(manifests, file)
		}
	}
	return manifests
}
