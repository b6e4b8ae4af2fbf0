package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/browsertest"
	"example.com/assent/cmd/assent/internal/harness"
)

// A pageLie replaces text in a request, and then mends every checksum, as a verifier could.
type pageLie struct{ in, old, new string }

const (
	inStatement   = "statement"
	inDescription = "description"
)

func (l pageLie) tell(body []byte) ([]byte, error) {
	var view map[string]any
	var parts harness.View
	if isRequest := json.Unmarshal(body, &view) == nil && json.Unmarshal(body, &parts) == nil && len(parts.Options) > 0; !isRequest {
		return body, nil
	}
	replace := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte(l.old), []byte(l.new)) }
	for i, option := range parts.Options {
		statement, err := approve.ParseStatement(option.Statement)
		if err != nil {
			return nil, err
		}
		if l.in == inStatement {
			option.Statement = replace(option.Statement)
		} else {
			shown := parts.Attachments[statement.Shown.String()]
			shown.Data = replace(shown.Data)
			parts.Attachments[shown.Digest().String()] = shown
			option.Statement = bytes.ReplaceAll(option.Statement, []byte(statement.Shown.String()), []byte(shown.Digest().String()))
		}
		view["options"].([]any)[i].(map[string]any)["statement"] = option.Statement
	}
	view["attachments"] = parts.Attachments
	return json.Marshal(view)
}

// behindALiar starts a verifier whose page, and so whose passkeys, are at a proxy that tells the current lie.
func behindALiar(t *testing.T) (w *harness.World, phone *browsertest.Device, lie *atomic.Pointer[pageLie]) {
	phone, w, lie = browsertest.NewDevice(t), harness.New(t), new(atomic.Pointer[pageLie])
	w.Origin = pageProxy(t, w, func(response *http.Response) error {
		told := lie.Load()
		if told == nil || !strings.HasPrefix(response.Request.URL.Path, "/v1/requests/") {
			return nil
		}
		body, err := io.ReadAll(response.Body)
		if err == nil {
			body, err = told.tell(body)
		}
		response.Body = io.NopCloser(bytes.NewReader(body))
		response.Header.Set("Content-Length", strconv.Itoa(len(body)))
		return err
	})
	w.Serve("--url", w.Origin)
	return w, phone, lie
}

func TestPageRefusesAVerifierThatLies(t *testing.T) {
	t.Parallel()
	w, phone, lie := behindALiar(t)
	refuses := func(link, why string, lies ...pageLie) {
		t.Helper()
		for _, each := range lies {
			lie.Store(&each)
			phone.Open(link)
			phone.WaitUntil(`document.querySelector("h1")`)
			if text := phone.Text(); !strings.Contains(text, "does not check out") || !strings.Contains(text, why) || strings.Contains(text, "Approve") {
				t.Errorf("told %q, the page should refuse with %q, and says: %.400s", each, why, text)
			}
		}
		lie.Store(nil)
	}
	ask := func(args ...string) string {
		return w.Run(append([]string{args[0], "--no-wait"}, args[1:]...)...).Exits(exitAsk).Link()
	}
	const disagrees, unknown, ambiguous, notAsked = "is not what you would sign", "does not know", "read in two ways", "not what you asked for"

	pair := w.Start("pair", "--json")
	phone.Open(pair.Link())
	phone.Click("Create passkey")
	phone.WaitFor("You sign to make", "the first owner, with", "made on this device")
	refuses(pair.Link(), notAsked, pageLie{inStatement, `"public_key":"p`, `"public_key":"q`})
	phone.Open(pair.Link())
	phone.Click("Sign and pair")
	pair.Wait().Yes()

	filler := strings.Repeat("And so on.\n", 10)
	w.Write("AGENTS.md", pageRules+filler+"The last line.\n")
	link := ask("agree", "AGENTS.md")
	refuses(link, disagrees,
		pageLie{inDescription, "Never push", "Often push"},
		pageLie{inDescription, "Agree to AGENTS.md", "Agree to notes.md"},
		pageLie{inDescription, `"value":"` + w.Dir, `"value":"/tmp`},
		pageLie{inDescription, `"blocks":[`, `"blocks":[{"title":"/decoy","format":"code","text":"x"},`},
		pageLie{inStatement, "AGENTS.md", "deploy.sh"},
		pageLie{inStatement, `"deadline":"2`, `"deadline":"3`})
	refuses(link, unknown,
		pageLie{inStatement, `"kind":"file"`, `"kind":"constructor"`},
		pageLie{inStatement, `"version":1`, `"version":2`},
		pageLie{inStatement, `"version":1`, `"version":1,"Kind":"key.add"`},
		pageLie{inStatement, `"path":`, `"mode":7,"path":`})
	refuses(link, ambiguous, pageLie{inStatement, `{"kind"`, `{"kind":"key.add","kind"`}, pageLie{inDescription, `{"title":"Agree`, `{"title":"","title":"Agree`})
	refuses(link, "nothing that a person signs", pageLie{inStatement, `"kind":"file"`, `"kind":"spend"`})
	phone.Screenshot("refused-lie")
	phone.Approve(link)

	w.Write("AGENTS.md", pageEdit+filler+"The last line.\n")
	link = ask("agree", "AGENTS.md")
	refuses(link, disagrees,
		pageLie{inDescription, "+Push to main once", "+Push to a branch once"},
		pageLie{inDescription, `+Push to main once the tests pass.\n`, ""},
		pageLie{inDescription, `--- before\n`, ""})
	phone.Open(link)
	phone.Click("Whole text of AGENTS.md")
	phone.WaitFor("The last line.")
	phone.Screenshot("whole-text")

	w.Write("assent.yaml", pageTeam)
	link = ask("agree")
	refuses(link, disagrees, pageLie{inDescription, "git push *", "git pull *"}, pageLie{inStatement, `"team":"shop"`, `"team":"bank"`})
	refuses(link, unknown, pageLie{inStatement, `"lab":`, `"root":true,"lab":`})
	phone.Open(link)
	phone.WaitFor("You sign the team shop, with the agent builder.")
	phone.Screenshot("team-meaning")
	phone.Approve(link)
	refuses(ask("check", "--seat", "builder", "shell", "frob"), disagrees, pageLie{inStatement, `"once":true,"seconds":3600`, `"seconds":0`})

	w.Write("deploy.sh", "echo deploying\n")
	refuses(ask("exec", "--", "sh", "deploy.sh"), disagrees,
		pageLie{inDescription, `"text":"sh deploy.sh"`, `"text":"ls"`},
		pageLie{inDescription, "Run sh deploy.sh", "Run ls"},
		pageLie{inDescription, "echo deploying", "echo testing"})

	startShell(t, w, `git init -q; git add .; git -c user.name=a -c user.email=a@example.test commit -qm "Empty the till"`).Wait().Yes()
	refuses(ask("agree", "--commit", "HEAD", "--for", "production"), disagrees,
		pageLie{inDescription, "production", "staging"}, pageLie{inDescription, "Empty the till", "Fix a typo"})

	phone.SignIn(w.Origin)
	const askForPaper = `import("/sections/authority.js").then((m) => m.askFor({ kind: "paper.set", paper_key: %q })).then(() => location.href)`
	paper := approve.Bytes(bytes.Repeat([]byte{9}, 32)).String()
	link = browsertest.Eval[string](phone, fmt.Sprintf(askForPaper, paper))
	phone.WaitFor("You sign a paper key, made on this device.")
	refuses(link, notAsked, pageLie{inStatement, paper, "A" + paper[1:]})
}
