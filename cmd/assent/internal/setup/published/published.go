// Package published writes the page's files for a static host, and looks at them there.
package published

import (
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/atomicfile"
)

const (
	patience = 15 * time.Second
	maxFile  = 1 << 20
)

var errMissing = errors.New("its host answered 404 Not Found")

// Write puts the page into dir, and returns the number of its files. It replaces an earlier export, and nobody else's site.
func Write(dir, relay string) (int, error) {
	files, err := Files(relay)
	if err != nil {
		return 0, err
	}
	index, _ := os.ReadFile(filepath.Join(dir, "index.html"))
	earlierExport := strings.Contains(string(index), `<meta name="assent-relay"`)
	for name := range files {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil && !earlierExport && name != ".nojekyll" {
			return 0, fmt.Errorf("%s is there already, and is not from an earlier export", filepath.Join(dir, name))
		}
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return 0, err
		}
		if err := atomicfile.Write(path, content, 0o644); err != nil {
			return 0, err
		}
	}
	return len(files), nil
}

// Check makes sure that an address serves an exported page, and that it talks to this relay.
func Check(ctx context.Context, page, relay string) error {
	next := "Run `assent page export DIR --relay " + relay + "`, and publish that folder at this address."
	index, err := fetch(ctx, page)
	switch {
	case err != nil:
		return approve.Unreachable.Refuse(next, "the page at %s cannot be read: %v", page, err)
	case !strings.Contains(index, `<meta name="assent-relay" content="`+html.EscapeString(relay)+`">`):
		return approve.Unreachable.Refuse(next, "%s is not Assent's page for the relay %s", page, relay)
	}
	return nil
}

func fetch(ctx context.Context, address string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	// A page that moves to another name would make its passkeys there.
	client := http.Client{Timeout: patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotFound {
		return "", errMissing
	}
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("its host answered %s", response.Status)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxFile))
	return string(body), err
}
