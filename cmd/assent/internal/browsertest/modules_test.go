package browsertest

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/tlog"

	"example.com/assent/grants/memory"
	"example.com/assent/ui"
)

// blankPage can import the page's modules, and has no verifier.
func blankPage(t *testing.T) *Device {
	routes := http.NewServeMux()
	routes.Handle("/", ui.Handler())
	routes.HandleFunc("/blank", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>") })
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	d := NewDevice(t)
	d.Open(server.URL + "/blank")
	return d
}

// TestPageModules checks the page's own rules against Go.
func TestPageModules(t *testing.T) {
	d := blankPage(t)
	checkConsistencyProofs(t, d)
	checkEscapes(t, d)
	checkLinks(t, d)
	checkStatements(t, d)
	checkEveryKindHasWords(t, d)
	checkJSONHasOneReading(t, d)
	checkTextsStayWhole(t, d)
	checkOrdinaryWriting(t, d)
	checkDiffs(t, d)
	checkDirection(t, d)
	checkClearingOldMemories(t, d)
}

// apply calls a JavaScript function with a module's exports and each input.
func apply[T any](d *Device, module, function string, inputs any) []T {
	d.t.Helper()
	encoded, err := json.Marshal(inputs)
	if err != nil {
		d.t.Fatal(err)
	}
	return Eval[[]T](d, fmt.Sprintf("import(%q).then((m) => Promise.all(%s.map((input) => (%s)(m, input))))", module, encoded, function))
}

type object = map[string]any

func checkConsistencyProofs(t *testing.T, d *Device) {
	const leaves = 34
	var stored []tlog.Hash
	reader := tlog.HashReaderFunc(func(indexes []int64) (hashes []tlog.Hash, _ error) {
		for _, index := range indexes {
			hashes = append(hashes, stored[index])
		}
		return hashes, nil
	})
	for n := range int64(leaves) {
		stored = append(stored, must(tlog.StoredHashes(n, []byte{byte(n)}, reader))...)
	}
	var inputs []object
	var want []bool
	add := func(proof tlog.TreeProof, after int64, later tlog.Hash, before int64, earlier tlog.Hash) {
		hashes := []string{}
		for _, hash := range proof {
			hashes = append(hashes, hex.EncodeToString(hash[:]))
		}
		inputs = append(inputs, object{
			"proof":   hashes,
			"earlier": object{"size": before, "root": hex.EncodeToString(earlier[:])},
			"later":   object{"size": after, "root": hex.EncodeToString(later[:])},
		})
		want = append(want, tlog.CheckTree(proof, after, later, before, earlier) == nil)
	}
	other := tlog.RecordHash([]byte("other"))
	for after := int64(1); after <= leaves; after++ {
		for before := int64(1); before <= after; before++ {
			earlier, later := must(tlog.TreeHash(before, reader)), must(tlog.TreeHash(after, reader))
			proof := must(tlog.ProveTree(after, before, reader))
			add(proof, after, later, before, earlier)
			add(proof, after, other, before, earlier)
			add(proof, after, later, before, other)
			add(proof, before, earlier, after, later)
			add(nil, after, later, before, earlier)
			add(slices.Concat(tlog.TreeProof{other}, proof), after, later, before, earlier)
		}
	}
	got := apply[bool](d, "/lib/consistency.js", "(m, c) => m.isPrefix(c.earlier, c.later, c.proof)", inputs)
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("the page says %v and tlog says %v for %v", got[i], want[i], inputs[i])
		}
	}
}

func checkEscapes(t *testing.T, d *Device) {
	for text, want := range map[string]string{
		"plain é 日本語 \t.":              "plain é 日本語 \t.",
		"<b>&amp;":                     "<b>&amp;",
		`\u{202E}`:                     `\u{202E}`,
		"a\u202eb":                     `a[\u{202E}]b`,
		"\x1b[2J\r\n\x00":              `[\u{001B}][2J[\u{000D}][\u{000A}][\u{0000}]`,
		"\u200b\u200b\u200b":           `[\u{200B}×3]`,
		"\U000E0041\U000E0041":         `[\u{E0041}×2]`,
		"\u00a0\u2028\ufeff\u00ad":     `[\u{00A0}][\u{2028}][\u{FEFF}][\u{00AD}]`,
		"\u3164\u2800\ufe0f\U000E0100": `[\u{3164}][\u{2800}][\u{FE0F}][\u{E0100}]`,
	} {
		const bracketBoxes = `(m, text) => [...m.el("p", {}, text).childNodes].map((n) => n.className === "escape" ? "[" + n.textContent + "]" : n.data).join("")`
		if got := apply[string](d, "/lib/dom.js", bracketBoxes, []string{text})[0]; got != want {
			t.Errorf("%q is drawn as %q, want %q", text, got, want)
		}
	}
}

func checkLinks(t *testing.T, d *Device) {
	for link, want := range map[string]string{
		"/r/aB-_1#s-_2": "aB-_1 s-_2",
		"/r/id%23s":     "id s",
		"/r/id/#s":      "id s",
		"/r/id":         "id ",
		"/r/":           "damaged",
		"/r/id/../sign": "damaged",
		"/r/id#s%0Ax":   "damaged",
	} {
		const parse = `(m, link) => { try { const { id, secret } = m.parseLink(link, ""); return id + " " + secret } catch { return "damaged" } }`
		if got := apply[string](d, "/lib/link.js", parse, []string{link})[0]; got != want {
			t.Errorf("%s is read as %q, want %q", link, got, want)
		}
	}
}

// requestShowing returns a small request whose description has this digest.
func requestShowing(digest string, attachments object) (statement string, view object) {
	const kind, deadline = "decision-rules", "2030-01-01T00:00:00Z"
	statement = fmt.Sprintf(`{"kind":%q,"version":1,"subjects":[{"type":%[1]q}],"seen":{"epoch":0,"size":1},"asker":{},"deadline":%q,"nonce":"","shown":%q,"content":{"rules":{}}}`,
		kind, deadline, digest)
	options := []object{{"statement": base64.RawURLEncoding.EncodeToString([]byte(statement))}}
	return statement, object{"kind": kind, "deadline": deadline, "options": options, "attachments": attachments}
}

// shapes.js is written from Go's kinds, so this fails when Go gains one that the page has no words for.
func checkEveryKindHasWords(t *testing.T, d *Device) {
	inGo := apply[[]string](d, "/lib/signed/shapes.js", "(m) => Object.keys(m.contents).sort()", []int{0})[0]
	inPage := apply[[]string](d, "/lib/signed/kinds.js", "(m) => Object.keys(m.readers).sort()", []int{0})[0]
	if len(inGo) == 0 || !slices.Equal(inGo, inPage) {
		t.Errorf("Go has the kinds\n%v\nand the page has words for\n%v", inGo, inPage)
	}
}

func checkJSONHasOneReading(t *testing.T, d *Device) {
	for text, want := range map[string]bool{
		`{"a":{"a":[{"a":1},{"a":-2}]},"b":"\":null 1.5 \\","c":true,"d":false,"e":"\ud83d\ude00"}`: true,
		`{"a":1,"a":2}`: false, `{"a":{},"\u0061" :2}`: false, `[{"a":[],"a":[]}]`: false, `{"a":null}`: false, `[1.0]`: false, `[1E2]`: false,
		`["\ud83d"]`: false, `{} {}`: false, "\ufeff{}": false,
		strings.Repeat("[", 32) + strings.Repeat("]", 32): true, strings.Repeat("[", 33) + strings.Repeat("]", 33): false,
	} {
		if got := apply[bool](d, "/lib/signed/json.js", "(m, text) => { try { return !!m.readJSON(text) } catch { return false } }", []string{text})[0]; got != want {
			t.Errorf("%s is accepted: %v", text, got)
		}
	}
}

func checkStatements(t *testing.T, d *Device) {
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	salt := strings.Repeat("s", 32)
	digest := func(data string) string {
		return fmt.Sprintf("%x", sha256.Sum256([]byte("assent-attachment-v1\n"+salt+data)))
	}
	attached := func(data string) object { return object{"salt": encode(salt), "data": encode(data)} }
	const shown, decoy, reason = `{"title":"real"}`, `{"title":"decoy"}`, "do not sign"
	const unknown, notText = `{"title":"real","footnote":"unread"}`, `{"title":["real"]}`
	for _, c := range []struct {
		name, shown string
		attachments object
		want        string
	}{
		{"a decoy beside it", shown, object{digest(decoy): attached(decoy), digest(shown): attached(shown)}, "real"},
		{"only a decoy", shown, object{digest(decoy): attached(decoy)}, "is missing"},
		{"a decoy under its digest", shown, object{digest(shown): attached(decoy)}, "does not match"},
		{"text moved into the salt", shown, object{
			digest(shown): attached(shown), digest(reason): object{"salt": encode(salt + "do not "), "data": encode("sign")},
		}, "does not match"},
		{"an unknown field", unknown, object{digest(unknown): attached(unknown)}, "cannot be displayed"},
		{"a field that is not text", notText, object{digest(notText): attached(notText)}, "cannot be displayed"},
	} {
		statement, view := requestShowing(digest(c.shown), c.attachments)
		const read = `(m, view) => m.checkedChoices(view).then(([c]) => c.shown.title + " " + c.id, (error) => error.message)`
		want := c.want
		if want == "real" {
			want = fmt.Sprintf("real %x", sha256.Sum256([]byte("assent-statement-v1\n"+statement)))
		}
		if got := apply[string](d, "/lib/statement.js", read, []object{view})[0]; !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", c.name, got, want)
		}
	}
}

func checkTextsStayWhole(t *testing.T, d *Device) {
	for name, text := range map[string]string{
		"one long line":        strings.Repeat("word ", 30_000),
		"pairs across a break": "a" + strings.Repeat("😀", 40_000),
		"drawn lazily":         strings.Repeat("line\n", 10_000),
		"drawn in parts":       strings.Repeat("x\n", 120_000),
	} {
		const drawn = `(m, text) => m.textBlock({ title: "", format: "code", text }).querySelector(".lines").textContent.replace(/Part \d of \d|\n/g, "")`
		if got, want := apply[string](d, "/views/block.js", drawn, []string{text})[0], strings.ReplaceAll(text, "\n", ""); got != want {
			t.Errorf("%s: drew %d bytes that differ from the %d given", name, len(got), len(want))
		}
	}
}

func checkClearingOldMemories(t *testing.T, d *Device) {
	const clearOld = `async (m, count) => {
		const entry = (_, id) => ({ id: String(id), team: "t", state: "accepted", old: true, words: { text: "a", source: "b" }, proposed: { by: "c", time: "2026-01-01" } });
		window.fetch = async () => Response.json({ teams: [{ team: "t", entries: Array.from({ length: count }, entry) }] });
		document.body.append(Object.assign(document.createElement("div"), { id: "toast" }));
		const button = (await m.default.render({ person: { role: "owner" } })).flat().at(-1).firstChild;
		return new Promise((posted) => {
			window.fetch = (_, { body }) => new Promise(() => posted(button.textContent + ": " + JSON.parse(body).entries.length));
			button.click();
		});
	}`
	got, want := apply[string](d, "/sections/memory.js", clearOld, []int{130})[0], fmt.Sprintf("Remove %d of 130 old: %[1]d", memory.MaxAtOnce)
	if got != want {
		t.Errorf("clearing old memories: got %q, want %q", got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
