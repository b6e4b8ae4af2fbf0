package browsertest

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base32"
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

// Go's fuzzer cannot see into a browser, so the page's parsers get seeded edits of good input.
var (
	fuzzSeed   = flag.Uint64("page.seed", 1, "the seed of the edits that the page's parsers are given")
	fuzzInputs = flag.Int("page.inputs", 500, "how many inputs each of the page's parsers is given")
)

var awkward = []string{
	"", " ", "\t", "\n", "\r", "\r\n", "\x00", "\x1b", "\u202e", "\u200b", "\u00a0", "\ufeff", "\U000E0041", "😀", "é", "ß", "ı", "–",
	"/", "..", "#", "%23", "%", "?", "-", "+", "@@", "--- ", "+++ ", "`", "<b>", `\`, `"`, "{", "}", "[", "]", ",", ":",
	"0", "O", "l", "U", "a", "null", "1", `"x":"y",`, `"__proto__":"y",`,
}

// edited returns the seeds, and then copies with up to three parts replaced or repeated.
func edited(seeds ...string) []string {
	random, inputs := rand.New(rand.NewPCG(*fuzzSeed, 0)), slices.Clone(seeds)
	for len(inputs) < *fuzzInputs {
		text := []rune(seeds[random.IntN(len(seeds))])
		for range 1 + random.IntN(3) {
			from := random.IntN(len(text) + 1)
			to := min(from+random.IntN(3), len(text))
			with := []rune(awkward[random.IntN(len(awkward))])
			if random.IntN(4) == 0 {
				with = slices.Repeat(text[from:to], 2)
			}
			text = slices.Concat(text[:from], with, text[to:])
		}
		inputs = append(inputs, string(text))
	}
	return inputs
}

func TestPageParsersOnEditedInput(t *testing.T) {
	d := blankPage(t)
	fuzzLinks(t, d)
	fuzzPaperKeys(t, d)
	fuzzShown(t, d)
	fuzzBlocks(t, d)
}

// A link's id goes into a route and its secret into a header, so neither may need escaping.
func fuzzLinks(t *testing.T, d *Device) {
	const parse = `(m, link) => { try { const { id, secret } = m.parseLink(link, ""); return [id, secret] } catch (e) { if (!e.next) throw e; return [] } }`
	links := edited("/r/0a1b2c#c2Vj-cmV_0", "/r/0a1b2c%23c2VjcmV0", "/r/0a1b2c/")
	for i, got := range apply[[]string](d, "/lib/link.js", parse, links) {
		if i < 3 && len(got) == 0 {
			t.Errorf("the link %q is refused", links[i])
		}
		for _, part := range got {
			if url.QueryEscape(part) != part || strings.Contains(part, ".") || !strings.Contains(links[i], part) {
				t.Errorf("the link %q is read as %q", links[i], got)
			}
		}
	}
}

// A paper key gives its own public key or an error, and never another key.
func fuzzPaperKeys(t *testing.T, d *Device) {
	seed := sha256.Sum256([]byte("paper"))
	check := sha256.Sum256(append([]byte("assent-paper-checksum-v1\n"), seed[:]...))
	written := base32.NewEncoding("0123456789ABCDEFGHJKMNPQRSTVWXYZ").EncodeToString(append(seed[:], check[:3]...))
	want := base64.RawURLEncoding.EncodeToString(ed25519.NewKeyFromSeed(seed[:]).Public().(ed25519.PublicKey))
	const read = `(m, typed) => m.readPaperKey(typed).then((key) => key.publicKey, (e) => { if (!e.next) throw e; return "" })`
	typed := edited(written, strings.ToLower(written[:8]+" - "+written[8:]))
	for i, got := range apply[string](d, "/lib/paper.js", read, typed) {
		if got != want && (got != "" || i < 2) {
			t.Errorf("the paper key %q gives %q", typed[i], got)
		}
	}
}

// The page refuses what the owner is to read, or keeps every text in it.
func fuzzShown(t *testing.T, d *Device) {
	encode, salt := base64.RawURLEncoding.EncodeToString, strings.Repeat("s", 32)
	texts := edited(`{"title":"t1","facts":[{"label":"t2","value":"t3"}],"notes":[{"tone":"t4","text":"t5"}],"blocks":[{"title":"t6","format":"t7","text":"t8"}]}`,
		`{"title":"t1","facts":["t2"]}`, `{"title":"t1","notes":{"text":"t2"}}`, `{"title":"t1","blocks":"t2"}`)
	views := make([]object, len(texts))
	for i, text := range texts {
		digest := fmt.Sprintf("%x", sha256.Sum256([]byte("assent-attachment-v1\n"+salt+text)))
		_, views[i] = requestShowing(digest, object{digest: object{"salt": encode([]byte(salt)), "data": encode([]byte(text))}})
	}
	const read = `(m, view) => m.checkedChoices(view).then(([c]) => c.shown, (e) => { if (e.reason !== "altered") throw e; return null })`
	for i, got := range apply[any](d, "/lib/statement.js", read, views) {
		if got == nil && i > 0 {
			continue
		}
		var want any
		if err := json.Unmarshal([]byte(texts[i]), &want); err != nil || !slices.Equal(textsIn(got), textsIn(want)) {
			t.Errorf("%q is shown as %q", texts[i], got)
		}
	}
}

func textsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		if value != "" {
			texts = []string{value}
		}
	case []any:
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
	case object:
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
	}
	slices.Sort(texts)
	return texts
}

// What is drawn reads back as the text, with no hidden character left raw.
func fuzzBlocks(t *testing.T, d *Device) {
	const draw = `(m, [format, text]) => [...m.textBlock({ title: "", format, text }).querySelectorAll(".line:not(.gap)")].map((line) => [
		format === "diff" && !line.matches(".meta") ? line.dataset.gutter.slice(-1) : "",
		...[...line.firstChild.childNodes].flatMap((n) => (n.matches?.(".changed, bdi") ? [...n.childNodes] : n))
			.map((n) => (n.nodeType === Node.TEXT_NODE ? "t" : "e") + n.textContent)])`
	var inputs [][2]string
	for i, text := range edited("--- before\n+++ after\n@@ -1,2 +1,2 @@\n same\n--- old words here\n+new words here\r\n", "one\n\ttwo \u202e\u202eowt\n\nend") {
		inputs = append(inputs, [2]string{[]string{"diff", "code"}[i%2], text})
	}
	for i, lines := range apply[[][]string](d, "/views/block.js", draw, inputs) {
		rows := make([]string, len(lines))
		for n, line := range lines {
			rows[n] = line[0]
			for _, node := range line[1:] {
				rows[n] += readBack(t, node)
			}
		}
		if got, want := strings.Join(rows, "\n"), strings.Join(rowsToDraw(inputs[i][0], inputs[i][1]), "\n"); got != want {
			t.Errorf("as %s, %q is drawn as %q", inputs[i][0], want, got)
		}
	}
}

var hunkStart = regexp.MustCompile(`^@@ -\d{1,9}(,\d+)? \+\d{1,9}(,\d+)? @@$`)

// rowsToDraw leaves out only a diff's bookkeeping, which is drawn as numbers and gaps.
func rowsToDraw(format, text string) []string {
	rows := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	switch {
	case format != "diff":
		return rows
	case len(rows) > 2 && rows[0] == "--- before" && rows[1] == "+++ after" && hunkStart.MatchString(rows[2]):
		return slices.DeleteFunc(rows[2:], hunkStart.MatchString)
	}
	return slices.DeleteFunc(rows, func(row string) bool { return row == "@@" || strings.HasPrefix(row, "@@ ") })
}

var drawnEscape = regexp.MustCompile(`^e\\u\{([0-9A-F]+)\}(?:×(\d+))?$`)

func readBack(t *testing.T, node string) string {
	if node == "eCR" {
		return "\r"
	}
	if escape := drawnEscape.FindStringSubmatch(node); escape != nil {
		count, _ := strconv.Atoi(escape[2])
		return strings.Repeat(string(rune(must(strconv.ParseInt(escape[1], 16, 32)))), max(count, 1))
	}
	if strings.ContainsFunc(node, func(r rune) bool { return !unicode.IsPrint(r) && r != '\t' }) {
		t.Errorf("a hidden character is raw in %q", node[1:])
	}
	return node[1:]
}
