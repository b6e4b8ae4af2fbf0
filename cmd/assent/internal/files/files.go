// Package files reads files and commands as agreements name them.
package files

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"unicode/utf8"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/grants/secrets"
)

// maxScanned is how much of a large text is searched for secrets.
const maxScanned = 32 << 20

// Path returns the path by which an agreement names a file. Links in its folder
// are resolved. Its own name is kept, so that a link cannot borrow the agreement
// of the file that it points to.
func Path(name string) (string, error) {
	if !filepath.IsAbs(name) {
		folder, err := os.Getwd()
		if err != nil {
			return "", err
		}
		// Not filepath.Join: ".." after a link must be resolved, not cancelled.
		name = folder + string(filepath.Separator) + name
	}
	folder, base := filepath.Split(name)
	resolved, err := filepath.EvalSymlinks(folder)
	if errors.Is(err, fs.ErrNotExist) {
		resolved, err = folder, nil
	}
	if err != nil {
		return "", err
	}
	path := filepath.Join(resolved, base)
	if !utf8.ValidString(path) {
		return "", api.Invalid("Rename it.", "the path %q is not UTF-8, so it cannot be shown as it is", path)
	}
	return path, nil
}

// Digest returns a file by its digest alone.
func Digest(name string) (api.File, error) {
	file, _, err := read(name, 0)
	return file, err
}

// Read returns a file with its text, if that can be shown. It refuses a text that
// holds a secret, which then never leaves this process.
func Read(name string) (api.File, error) {
	file, start, err := read(name, maxScanned)
	if err != nil || bytes.IndexByte(start, 0) >= 0 {
		return file, err
	}
	if line, kind, found := secrets.Find(start); found {
		return api.File{}, approve.Denied.Refuse("Take the secret out of the file, and replace it if it is real.",
			"line %d of %s holds what looks like a secret (%s)", line, name, kind)
	}
	if file.Size <= api.MaxText && utf8.Valid(start) {
		text := string(start)
		file.Text = &text
	}
	return file, nil
}

// read hashes a file, and returns up to keep of the very bytes that it hashed.
func read(name string, keep int64) (api.File, []byte, error) {
	path, err := Path(name)
	if err != nil {
		return api.File{}, nil, unreadable(name, err)
	}
	// Without O_NONBLOCK, opening a named pipe would wait for ever.
	opened, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return api.File{}, nil, unreadable(name, err)
	}
	defer opened.Close()
	if info, err := opened.Stat(); err != nil || !info.Mode().IsRegular() {
		return api.File{}, nil, api.Invalid("Name the files themselves.", "%s is not a regular file", name)
	}
	start, err := io.ReadAll(io.LimitReader(opened, keep))
	if err != nil {
		return api.File{}, nil, unreadable(name, err)
	}
	hash := sha256.New()
	hash.Write(start)
	rest, err := io.Copy(hash, opened)
	if err != nil {
		return api.File{}, nil, unreadable(name, err)
	}
	return api.File{Path: path, Size: int64(len(start)) + rest, SHA256: approve.Digest(hash.Sum(nil))}, start, nil
}

func unreadable(name string, cause error) error {
	if _, explained := errors.AsType[*api.Error](cause); explained {
		return cause
	}
	if onPath, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = onPath.Err
	}
	return api.Invalid("Check the name and its permissions.", "%s cannot be read: %v", name, cause)
}

// Each reads the named files, each path once.
func Each(names []string, read func(string) (api.File, error)) ([]api.File, error) {
	if len(names) > api.MaxFiles {
		return nil, api.Invalid("Split them over several requests.", "one request covers at most %d files, not %d", api.MaxFiles, len(names))
	}
	var all []api.File
	seen, texts := map[string]bool{}, int64(0)
	for _, name := range names {
		file, err := read(name)
		if err != nil {
			return nil, err
		}
		if seen[file.Path] {
			continue
		}
		if file.Text != nil {
			texts += file.Size
		}
		if texts > api.MaxTexts {
			return nil, api.Invalid("Split them over several requests.", "one request shows at most %d MiB of text", api.MaxTexts>>20)
		}
		seen[file.Path], all = true, append(all, file)
	}
	return all, nil
}

// Document reads a receipt or trust file, or standard input for "-".
func Document(name string) ([]byte, error) {
	opened := os.Stdin
	if name != "-" {
		var err error
		if opened, err = os.Open(name); err != nil {
			return nil, unreadable(name, err)
		}
		defer opened.Close()
	}
	data, err := io.ReadAll(io.LimitReader(opened, approve.MaxDocumentSize+1))
	if err != nil {
		return nil, unreadable(name, err)
	}
	return data, nil
}
