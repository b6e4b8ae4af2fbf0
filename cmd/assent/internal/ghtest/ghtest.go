// Package ghtest stands in for the gh program, for the part of GitHub's API that publishing uses, and for GitHub Pages.
package ghtest

import (
	"bytes"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/assent/cmd/assent/internal/nametest"
)

// A GitHub has the account ada, with at most the repository assent-page.
type GitHub struct {
	// Script is the text of a gh that calls it.
	Script string
	// Page is the site's address. A program needs Env to reach it, and a browser must trust Certificate.
	Page        string
	Env         []string
	Certificate *x509.Certificate

	mu    sync.Mutex
	state State
	blobs map[string][]byte
	trees map[string]map[string][]byte
	tree  string
}

// State is what a test may look at and change.
type State struct {
	// Description is empty while there is no repository.
	Description string
	Files       map[string][]byte
	Commits     int
	Serving     bool
	Domain      string
}

// Start serves everything on loopback.
func Start(t *testing.T) *GitHub {
	curl, err := exec.LookPath("curl")
	if err != nil {
		t.Skip("needs curl, for the stand-in gh")
	}
	g := &GitHub{blobs: map[string][]byte{}, trees: map[string]map[string][]byte{}}
	api := httptest.NewServer(http.HandlerFunc(g.answer))
	t.Cleanup(api.Close)
	g.Script = fmt.Sprintf(`if out=$(%s -s --noproxy '*' --fail-with-body -X "$5" --data-binary @- "%s/$6"); then echo "$out"; else echo "$out" >&2; exit 1; fi`, curl, api.URL)

	site := httptest.NewUnstartedServer(http.HandlerFunc(g.serve))
	name := nametest.New(t, t.TempDir(), "ada.pages.test", site.Listener.Addr().String())
	pair, err := tls.LoadX509KeyPair(name.CertPath, name.KeyPath)
	if err != nil {
		t.Fatal(err)
	}
	site.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	site.StartTLS()
	t.Cleanup(site.Close)
	_, port, _ := net.SplitHostPort(site.Listener.Addr().String())
	g.Page, g.Env, g.Certificate = name.Origin+":"+port+"/assent-page/", name.Env, pair.Leaf
	return g
}

// With runs use while no call is answered.
func (g *GitHub) With(use func(*State)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	use(&g.state)
}

func (g *GitHub) serve(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/assent-page/")
	if name == "" {
		name = "index.html"
	}
	var content []byte
	var found bool
	g.With(func(s *State) {
		content, found = s.Files[name]
		found = found && s.Serving
	})
	if !found {
		http.NotFound(w, r)
		return
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

type object = map[string]any

type input struct {
	Description, Content, SHA string
	Tree                      json.RawMessage
}

func (g *GitHub) answer(w http.ResponseWriter, r *http.Request) {
	var in input
	_ = json.NewDecoder(r.Body).Decode(&in) // Reads have no body.
	g.With(func(s *State) {
		out := g.route(s, r.Method+" "+strings.Replace(r.URL.Path, "/repos/ada/assent-page", "REPO", 1), in)
		if out == nil {
			http.Error(w, "gh: Not Found (HTTP 404)", http.StatusNotFound)
			return
		}
		_ = json.NewEncoder(w).Encode(out)
	})
}

// route gives a commit the id of its tree.
func (g *GitHub) route(s *State, call string, in input) object {
	if strings.Contains(call, "REPO") && s.Description == "" {
		return nil
	}
	switch call {
	case "GET /user":
		return object{"login": "ada"}
	case "POST /user/repos":
		s.Description = in.Description
		fallthrough
	case "GET REPO":
		return object{"description": s.Description, "default_branch": "trunk"}
	case "GET REPO/commits/trunk":
		return object{"sha": "head", "commit": object{"tree": object{"sha": g.tree}}}
	case "POST REPO/git/blobs":
		g.blobs[idOf([]byte(in.Content))], _ = base64.StdEncoding.DecodeString(in.Content)
		return object{"sha": idOf([]byte(in.Content))}
	case "POST REPO/git/trees":
		g.trees[idOf(in.Tree)] = g.filesOf(in.Tree)
		return object{"sha": idOf(in.Tree)}
	case "POST REPO/git/commits":
		return object{"sha": in.Tree}
	case "PATCH REPO/git/refs/heads/trunk":
		g.tree, s.Files = in.SHA, g.trees[in.SHA]
		s.Commits++
		return object{}
	case "POST REPO/pages", "GET REPO/pages":
		if s.Serving = s.Serving || call == "POST REPO/pages"; s.Serving {
			return object{"html_url": g.Page, "cname": s.Domain}
		}
	}
	return nil
}

// Push changes one file, as someone else with the login would.
func (g *GitHub) Push(name, content string) {
	g.With(func(s *State) { g.tree, s.Files[name] = "pushed", []byte(content) })
}

func (g *GitHub) filesOf(tree json.RawMessage) map[string][]byte {
	var entries []struct{ Path, Content, SHA string }
	_ = json.Unmarshal(tree, &entries) // A malformed tree serves nothing, which every test notices.
	files := map[string][]byte{}
	for _, entry := range entries {
		files[entry.Path] = append([]byte(entry.Content), g.blobs[entry.SHA]...)
	}
	return files
}

func idOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }
