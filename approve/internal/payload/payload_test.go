package payload_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/payload"
	"example.com/assent/approve/reported"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

const secret = "hunter2hunter2"

func action(kind grants.Kind, target string) []grants.Action {
	return []grants.Action{{Kind: kind, Target: target, Dir: "/shop"}}
}

func present(name, text string) *reported.File {
	return &reported.File{Path: name, Size: int64(len(text)), SHA256: sha256.Sum256([]byte(text)), Text: &text}
}

func write(c reported.Change, access payload.Access) *payload.View {
	return payload.Show(action(grants.KindWrite, c.Target), &reported.Call{Changes: []reported.Change{c}}, map[string]payload.Access{c.Target: access}, "")
}

// all is everything that is shown or stored of a call.
func all(v *payload.View) string {
	return fmt.Sprint(v.Actions, v.Blocks, v.Claim, v.Notes(), v.Once())
}

func warns(v *payload.View) bool {
	return slices.ContainsFunc(slices.Concat(v.Notes(), v.Once()), func(n display.Note) bool { return n.Tone == "warn" })
}

func TestAWriteIsShownAsWhatItDoesToTheFile(t *testing.T) {
	before := present("/shop/a", "one\ntwo\ntwo\n")
	for name, c := range map[string]struct {
		change reported.Change
		diff   string
		warns  bool
	}{
		"a new file":           {reported.Change{Text: new("new\n")}, "+new", false},
		"an edit":              {reported.Change{Before: before, Edits: []reported.Edit{{Old: "one", New: "1"}}}, "-one\n+1\n two", false},
		"an edit everywhere":   {reported.Change{Before: before, Edits: []reported.Edit{{Old: "two", New: "2", All: true}}}, "-two\n-two\n+2\n+2", false},
		"edits one by one":     {reported.Change{Before: before, Edits: []reported.Edit{{Old: "one", New: "1"}, {Old: "1", New: "uno"}}}, "-one\n+uno", false},
		"an edit that is lost": {reported.Change{Before: before, Edits: []reported.Edit{{Old: "two", New: "2"}}}, "-two\n+2", true},
		"a removal":            {reported.Change{Before: before, Remove: true}, "-one\n-two\n-two", false},
		"a patch":              {reported.Change{Patch: "*** Update File: a\n@@\n one\n-two\n\n+2"}, "*** Update File: a\n@@\n one\n-two\n\n+2", false},
	} {
		c.change.Target = "/shop/a"
		if v := write(c.change, payload.Readable); len(v.Blocks) != 1 || !strings.Contains(v.Blocks[0].Text, c.diff) || warns(v) != c.warns {
			t.Errorf("%s is shown as %s", name, all(v))
		}
	}
}

// The asker can read its own request.
func TestARequestShowsNoTextThatTheSeatMayNotRead(t *testing.T) {
	const private = "the quarterly figures"
	edit := []reported.Edit{{Old: "head", New: "top"}}
	script := func(readable bool, s reported.Script) *payload.View {
		v := payload.Show(action(grants.KindShell, "./go"), &reported.Call{}, nil, "")
		s.File, s.Text = "/shop/go", private
		v.AddScripts([]reported.Script{s}, map[string]bool{s.File: readable}, false)
		return v
	}
	if shown := all(script(true, reported.Script{})); !strings.Contains(shown, private) {
		t.Errorf("a readable script is shown as %s", shown)
	}
	for name, v := range map[string]*payload.View{
		"an unread file":        write(reported.Change{Target: "/shop/a", Before: present("/shop/a", "head\n"+private), Edits: edit}, payload.Unread),
		"a link to a key":       write(reported.Change{Target: "/shop/a", Before: present("/home/ada/.ssh/id_rsa", "head\n"+private), Edits: edit}, payload.Readable),
		"a quoted secret file":  write(reported.Change{Target: "/shop/a", Before: present("/shop/a", private), Edits: []reported.Edit{{Old: private}}}, payload.Secret),
		"a patch's context":     write(reported.Change{Target: "/shop/a", Patch: " " + private + "\n-" + private + "\n+new"}, payload.Secret),
		"an unreadable script":  script(false, reported.Script{}),
		"a script behind one":   script(true, reported.Script{Via: []string{"/shop/unread"}}),
		"a script that's a key": script(true, reported.Script{Real: "/shop/.env"}),
	} {
		if strings.Contains(all(v), private) {
			t.Errorf("%s is shown: %s", name, all(v))
		}
	}
}

func TestASecretIsHiddenWhereverItIsRepeated(t *testing.T) {
	const address = "https://ada:" + secret + "@example.org"
	arguments := `{"password":"` + secret + `"}`
	for _, shown := range []string{
		all(payload.Show(action(grants.KindShell, "curl "+address), &reported.Call{Description: "It uses " + secret}, nil, "")),
		all(payload.Show(action(grants.KindFetch, address), nil, nil, "with "+secret)),
		all(payload.Show(action(grants.KindTool, "db"), &reported.Call{Arguments: arguments}, nil, "")),
		all(write(reported.Change{Target: "/shop/a", Text: new(address)}, payload.Readable)),
		payload.Logged(action(grants.KindTool, "db")[0], arguments),
	} {
		if strings.Contains(shown, secret) || !strings.Contains(shown, secrets.HiddenPrefix) {
			t.Errorf("the secret is not hidden in %s", shown)
		}
	}
}

func TestWhatAYesCoversUnseenIsWarnedOf(t *testing.T) {
	tool := action(grants.KindTool, "db")
	if v := payload.Show(tool, &reported.Call{Arguments: `{"table":"users"}`}, nil, ""); warns(v) {
		t.Errorf("a call that is shown whole has a warning: %s", all(v))
	}
	for name, v := range map[string]*payload.View{
		"no arguments":    payload.Show(tool, nil, nil, ""),
		"large arguments": payload.Show(tool, &reported.Call{Omitted: 1 << 30}, nil, ""),
		"no text":         payload.Show(action(grants.KindWrite, "/shop/a"), &reported.Call{}, nil, ""),
		"a large text":    write(reported.Change{Target: "/shop/a", Omitted: 1 << 30}, payload.Readable),
		"a forged mark":   payload.Show(action(grants.KindShell, "echo "+secrets.HiddenPrefix+"1]"), &reported.Call{}, nil, ""),
	} {
		if !warns(v) {
			t.Errorf("%s: no warning in %s", name, all(v))
		}
	}
}

func TestArgumentsAreShownWithoutLoss(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"table":"logs","table":"users"}`: `{"table":"logs","table":"users"}`,
		`{"id":12345678901234567890123}`:   "12345678901234567890123",
		`{"query":"a\nb <c>"}`:             "a\nb <c>",
	} {
		if shown := all(payload.Show(action(grants.KindTool, "db"), &reported.Call{Arguments: arguments}, nil, "")); !strings.Contains(shown, want) {
			t.Errorf("%s is shown as %s", arguments, shown)
		}
	}
}
