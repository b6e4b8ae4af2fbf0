// Package tasks finds, without running anything, the script files and task texts that a command would run.
//
// It follows what is spelt out: an interpreter's file, a package's scripts, the rules of make and just, and the
// same within those and within shell scripts. It does not follow imports, or names that are worked out by running.
package tasks

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode/utf8"

	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

// Limits of one search.
const (
	MaxScripts = 24
	MaxText    = 64 << 10 // bytes in one Text
	maxRead    = 64 << 20 // bytes in one file
	maxTexts   = 100      // files or packages that one command may run, for Read
	maxSteps   = 5000     // commands looked at
)

// Script is a file, or the part of one, that a command would run.
type Script struct {
	// File is the absolute path as the command spells it, and Real the path after links.
	File, Real string
	// Title names it for a reader, such as "deploy.sh" or "deploy in package.json".
	Title string
	// Text is empty if Withheld is set.
	Text string
	// Withheld says why there is no text, such as "it does not exist yet".
	Withheld string
	// Digest is a SHA-256 that changes when what runs does, shown or not. It is empty if the file cannot be read.
	Digest string
	// Task is set if Text is taken from a file of tasks, and is not a file that is itself run.
	Task bool
	// Via lists the files whose text led here, outermost first. It is empty if the command itself did.
	Via []string
	// shell is set for a file that a shell would read.
	shell bool
}

// Find lists what argv would run in the absolute folder dir. Beyond MaxScripts, a last entry without a File says so.
func Find(dir string, argv []string) []Script {
	var f finder
	f.command(site{dir: dir}, argv)
	if f.cut {
		f.found = append(f.found, Script{Title: "further scripts", Withheld: "there are too many to follow"})
	}
	return f.found
}

type finder struct {
	found []Script
	met   int // scripts met, new or not
	steps int
	cut   bool

	// The rest is for Read.
	reading   bool
	written   map[string]string
	texts     []grants.TaskText
	unread    string
	knowsNone bool // the command is understood, and may run no text at all
}

// A site is where a command runs, and which files led to it.
type site struct {
	dir  string
	via  []string
	real string // dir, once its links have been followed
}

func (s site) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	// Not cleaned: ".." after a link leads elsewhere than its spelling says.
	return strings.TrimSuffix(s.dir, "/") + "/" + strings.TrimPrefix(name, "./")
}

func (s site) in(dir string) site {
	if dir != "" {
		s.dir = s.path(dir)
	}
	if s.dir == s.real {
		return s
	}
	if real, err := filepath.EvalSymlinks(s.dir); err == nil {
		s.dir, s.real = real, real
	}
	return s
}

func (s site) through(file string) site {
	s.via = append(slices.Clip(s.via), file)
	return s
}

// first returns the first of the named files that exists here or, if climb is set, in a folder above.
func (s site) first(climb bool, names ...string) string {
	for dir := s.in("").dir; ; dir = filepath.Dir(dir) {
		for _, name := range names {
			if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
				return filepath.Join(dir, name)
			}
		}
		if !climb || dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// add records a script that shows text and binds bound, and reports whether it is new.
func (f *finder) add(at site, script Script, text, bound string, err error) bool {
	f.met++
	if slices.ContainsFunc(f.found, func(s Script) bool { return s.File == script.File && s.Title == script.Title }) {
		return false
	}
	if len(f.found) == MaxScripts && !f.reading || len(f.found) == maxTexts {
		f.cut = true
		return false
	}
	script.Real, script.Via = realPath(script.File), at.via
	if script.Withheld = whyWithheld(text, err); script.Withheld == "" {
		script.Text = text
	}
	if err == nil {
		sum := sha256.Sum256([]byte(bound))
		script.Digest = hex.EncodeToString(sum[:])
	}
	f.found = append(f.found, script)
	return true
}

func whyWithheld(text string, err error) string {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "it does not exist yet"
	case errors.Is(err, fs.ErrPermission):
		return "it cannot be read"
	case err != nil:
		return err.Error()
	case !isText(text):
		return "it is not text"
	case len(text) > MaxText:
		return fmt.Sprintf("it is longer than %d KiB", MaxText>>10)
	}
	if line, _, found := secrets.Find([]byte(text)); found {
		return fmt.Sprintf("line %d seems to hold a secret", line)
	}
	return ""
}

func isText(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

// read never waits on a named pipe or reads a device.
func read(name string) (string, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return "", errors.New("it is not an ordinary file")
	}
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxRead+1))
	if len(content) > maxRead {
		return "", fmt.Errorf("it is larger than %d MiB", maxRead>>20)
	}
	return string(content), err
}

func among(name, list string) bool {
	for word := range strings.FieldsSeq(list) {
		if word == name {
			return true
		}
	}
	return false
}
