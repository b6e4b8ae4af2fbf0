package verifier

import (
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/diff"
	"example.com/assent/grants/secrets"
)

const maxPath = 4096

// checkFiles refuses files that are out of bounds, or not what they claim to be.
func checkFiles(files []api.File) error {
	if len(files) > api.MaxFiles {
		return api.Invalid("Split them over several requests.", "one request covers at most %d files, not %d", api.MaxFiles, len(files))
	}
	seen, texts := map[string]bool{}, 0
	for _, f := range files {
		if !path.IsAbs(f.Path) || path.Clean(f.Path) != f.Path || len(f.Path) > maxPath || seen[f.Path] || f.Size < 0 {
			return api.Invalid("Name each file once, by its absolute path.", "%q is not a clean absolute path of at most %d bytes, or is repeated", f.Path, maxPath)
		}
		if seen[f.Path] = true; f.Text == nil {
			continue
		}
		if texts += len(*f.Text); len(*f.Text) > api.MaxText || texts > api.MaxTexts {
			return api.Invalid("Split them over several requests.", "a request shows at most %d MiB of one file, and %d MiB in all", api.MaxText>>20, api.MaxTexts>>20)
		}
		if int64(len(*f.Text)) != f.Size || sha256.Sum256([]byte(*f.Text)) != f.SHA256 {
			return api.Invalid("Ask again.", "the text of %s is not the one that its digest names", f.Path)
		}
		if line, kind, found := secrets.Find([]byte(*f.Text)); found {
			return approve.Denied.Refuse("Take the secret out of the file, and replace it if it is real.", "line %d of %s holds what looks like a secret (%s)", line, f.Path, kind)
		}
	}
	return nil
}

// signedFile returns a file as a statement names it, with its text's attachment if it has one.
func signedFile(f api.File) (approve.File, []approve.Attachment) {
	file := approve.File{Path: f.Path, Size: f.Size, SHA256: f.SHA256}
	if f.Text == nil {
		return file, nil
	}
	text := attach([]byte(*f.Text))
	file.Text = text.Digest()
	return file, []approve.Attachment{text}
}

// showFile adds a file to what the owner reads: as the difference from the text
// agreed before if there is one, and otherwise whole. It needs no lock.
func (v *Verifier) showFile(shown *api.Shown, f api.File, before *approve.File) error {
	if f.Text == nil {
		shown.Notes = append(shown.Notes, api.Note{Tone: "warn", Text: fmt.Sprintf(
			"%s is not shown: whoever asks says that it is binary or larger than 1 MiB. You sign it by its digest alone.", path.Base(f.Path))})
		shown.Blocks = append(shown.Blocks, api.Block{Title: f.Path, Format: "code", Text: describeDigest(f)})
		return nil
	}
	if before == nil || before.Text.IsZero() || before.SHA256 == f.SHA256 {
		if f.Size == 0 {
			shown.Notes = append(shown.Notes, api.Note{Tone: "info", Text: path.Base(f.Path) + " is empty."})
		}
		shown.Blocks = append(shown.Blocks, api.Block{Title: f.Path, Format: "code", Text: *f.Text})
		return nil
	}
	old, err := v.attachment(before.Text)
	if err != nil {
		return err
	}
	shown.Blocks = append(shown.Blocks, api.Block{Title: f.Path, Format: "diff", Text: diff.Unified(string(old.Data), *f.Text)})
	return nil
}

func describeDigest(f api.File) string {
	return fmt.Sprintf("%d bytes\nSHA-256 %s", f.Size, f.SHA256)
}

// commonFolder returns the deepest folder that holds all the paths.
func commonFolder(paths []string) string {
	folder := path.Dir(paths[0])
	for _, p := range paths[1:] {
		for folder != "/" && !strings.HasPrefix(p, folder+"/") {
			folder = path.Dir(folder)
		}
	}
	return folder
}

// listNames names a few files, and counts the rest.
func listNames(paths []string) string {
	const most = 3
	var listed []string
	for _, p := range paths[:min(most, len(paths))] {
		listed = append(listed, path.Base(p))
	}
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(listed, ", "), len(paths)-most)
	}
	return strings.Join(listed, ", ")
}
