package ui

import (
	"bytes"
	"fmt"
	"html"
	"io/fs"
	"strings"
)

// Export returns the page's files for a static host, by their names with slashes. They work
// under any path, and can talk to nothing but the ntfy server at relay.
func Export(relay string) (map[string][]byte, error) {
	if strings.ContainsAny(relay, " \t\r\n;,'*") || !strings.HasPrefix(relay, "http") {
		return nil, fmt.Errorf("%q is not the address of a relay", relay)
	}
	// Without this file, GitHub Pages runs the others through Jekyll.
	files := map[string][]byte{".nojekyll": {}}
	err := fs.WalkDir(page, "page", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(name, "page/")], err = page.ReadFile(name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	// A static host sends no policy, and a tag cannot forbid frames: the page does that itself.
	policy := strings.NewReplacer("connect-src 'self'", "connect-src "+html.EscapeString(relay)+"/", "frame-ancestors 'none'; ", "").Replace(contentSecurityPolicy)
	const first = `<meta charset="utf-8">` + "\n"
	relayTag := `<meta name="assent-relay" content="` + html.EscapeString(relay) + `">`
	tags := first + `<meta http-equiv="Content-Security-Policy" content="` + policy + `">` + "\n" + relayTag + "\n" +
		`<meta name="referrer" content="no-referrer">` + "\n" + `<meta name="robots" content="noindex">` + "\n"
	files["index.html"] = []byte(strings.NewReplacer(first, tags, `="/`, `="./`).Replace(string(files["index.html"])))
	files["manifest.webmanifest"] = bytes.ReplaceAll(files["manifest.webmanifest"], []byte(`": "/`), []byte(`": "./`))
	return files, nil
}
