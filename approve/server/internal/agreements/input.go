package agreements

import (
	"crypto/sha256"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/grants/secrets"
)

// checkFiles refuses files that are out of bounds, or not what they claim to be.
func checkFiles(files []api.File) error {
	if len(files) > api.MaxFiles {
		return problem.Invalid("Split them over several requests.", "one request covers at most %d files, not %d", api.MaxFiles, len(files))
	}
	seen, texts := map[string]bool{}, 0
	for _, f := range files {
		if !agreed.IsPath(f.Path) || seen[f.Path] || f.Size < 0 {
			return problem.Invalid("Name each file once, by its absolute path.", "%q is not a clean absolute path of at most %d bytes, or is repeated", f.Path, agreed.MaxPath)
		}
		if seen[f.Path] = true; f.Text == nil {
			continue
		}
		if texts += len(*f.Text); len(*f.Text) > api.MaxText || texts > api.MaxTexts {
			return problem.Invalid("Split them over several requests.", "a request shows at most %d MiB of one file, and %d MiB in all", api.MaxText>>20, api.MaxTexts>>20)
		}
		if int64(len(*f.Text)) != f.Size || sha256.Sum256([]byte(*f.Text)) != f.SHA256 {
			return problem.Invalid("Ask again.", "the text of %s is not the one that its checksum names", f.Path)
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
	text := ledger.Attach([]byte(*f.Text))
	file.Text = text.Digest()
	return file, []approve.Attachment{text}
}
