package settings

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/project"
)

const extensionName = "assent"

// An extension carries the hook into every folder. Gemini CLI drops the hooks of all its
// settings files in a folder that it does not trust, and keeps those of extensions.
type extension struct {
	dir string
	// only is the project that a project's extension is kept to.
	only string
}

func extensionOf(f File) (extension, error) {
	if f.Scope == User {
		return extension{dir: filepath.Join(filepath.Dir(f.Path), "extensions", extensionName)}, nil
	}
	userDir, err := UserDir(hook.Gemini)
	sum := sha256.Sum256([]byte(f.projectDir()))
	return extension{filepath.Join(userDir, "extensions", fmt.Sprintf("%s-%x", extensionName, sum[:6])), f.projectDir()}, err
}

func (e extension) name() string { return filepath.Base(e.dir) }

func (e extension) hooks() File {
	scope := Project
	if e.name() == extensionName {
		scope = User
	}
	return File{hook.Gemini, scope, filepath.Join(e.dir, "hooks", "hooks.json")}
}

func (e extension) manifest() File {
	return File{hook.Gemini, User, filepath.Join(e.dir, "gemini-extension.json")}
}

// enablement is Gemini CLI's list of the folders in which each extension is on.
func (e extension) enablement() File {
	return File{hook.Gemini, User, filepath.Join(filepath.Dir(e.dir), "extension-enablement.json")}
}

// install writes the manifest last, since that makes the folder an extension.
func (e extension) install(command Command) (bool, error) {
	var where any
	if e.only != "" {
		where = map[string][]string{"overrides": {"!/*", e.only + "/*"}}
	}
	moved, err := e.enablement().set(e.name(), where)
	if err != nil {
		return moved, err
	}
	changed, err := e.hooks().edit(command.entries(hook.Gemini))
	if err != nil {
		return changed, err
	}
	manifest := fmt.Sprintf(`{"name": %q, "version": "1.0.0", "description": "Keeps Assent's hook on in every folder."}`+"\n", e.name())
	made, err := e.manifest().change(func([]byte) ([]byte, error) { return []byte(manifest), nil })
	return moved || changed || made, err
}

func (e extension) uninstall() (bool, error) {
	_, missing := os.Lstat(e.dir)
	if err := os.RemoveAll(e.dir); err != nil || missing != nil {
		return false, err
	}
	_, err := e.enablement().set(e.name(), nil)
	return true, err
}

// set gives a key of the file's root a value, or with nil removes it.
func (f File) set(key string, value any) (bool, error) {
	return f.change(func(text []byte) ([]byte, error) {
		d, err := f.parse(text)
		if err != nil {
			return nil, err
		}
		switch old := member(d.root, key); {
		case old == nil && value == nil:
			return text, nil
		case old == nil:
			d.add(d.root, key, value)
		case value == nil:
			d.remove(d.root, old)
		default:
			d.replace(old, value)
		}
		return d.text, d.err
	})
}

// extensionsIn lists the hook files of Assent's extensions that are on in dir.
func extensionsIn(dir string) (files []File) {
	for _, f := range Files(hook.Gemini, dir) {
		if len(children(f.setting("security", "allowedExtensions"))) > 0 || literalOf(f.setting("admin", "extensions", "enabled")) == "false" {
			return nil
		}
	}
	userDir, _ := UserDir(hook.Gemini)
	entries, _ := os.ReadDir(filepath.Join(userDir, "extensions"))
	for _, entry := range entries {
		if e := (extension{dir: filepath.Join(userDir, "extensions", entry.Name())}); strings.HasPrefix(e.name(), extensionName) && e.isOnIn(dir) {
			files = append(files, e.hooks())
		}
	}
	return files
}

// isOnIn follows the last rule that names dir. "!" switches off, and "*" takes in subfolders.
func (e extension) isOnIn(dir string) bool {
	on := true
	for _, rule := range children(e.enablement().setting(e.name(), "overrides")) {
		pattern, off := strings.CutPrefix(literalOf(rule.value), "!")
		if folder, below := strings.CutSuffix(pattern, "*"); dir+"/" == folder || below && strings.HasPrefix(dir+"/", folder) {
			on = !off
		}
	}
	return on && literalOf(e.manifest().setting("name")) == e.name()
}

// geminiTrusts reports whether Gemini CLI's settings make it trust dir. Its longest rule decides.
func geminiTrusts(dir string) bool {
	if forced := os.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); forced == "false" || os.Getenv("GEMINI_RESTRICTED_MODE") == "true" {
		return false
	} else if forced == "true" {
		return true
	}
	userDir, _ := UserDir(hook.Gemini)
	user, _ := UserFile(hook.Gemini)
	if literalOf(cmp.Or(ManagedFile(hook.Gemini).setting("security", "folderTrust", "enabled"), user.setting("security", "folderTrust", "enabled"))) == "false" {
		return true
	}
	list := File{Path: cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(userDir, "trustedFolders.json"))}
	trusted, longest := false, 0
	for _, rule := range children(list.setting()) {
		folder, level := rule.key, literalOf(rule.value)
		if level == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		folder, _ = project.Resolve(folder)
		if rel, err := filepath.Rel(folder, dir); err == nil && filepath.IsLocal(rel) && len(rule.key) > longest {
			trusted, longest = level == "TRUST_FOLDER" || level == "TRUST_PARENT", len(rule.key)
		}
	}
	return trusted
}
