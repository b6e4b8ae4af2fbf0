package browsertest

import (
	"strings"
	"testing"
)

func checkOrdinaryWriting(t *testing.T, d *Device) {
	const scotland = "🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"
	for text, want := range map[string]int{
		"⚠\ufe0f 👩🏽\u200d💻 ❤\ufe0f\u200d🔥 👨\u200d👩\u200d👧 1\ufe0f\u20e3 " + scotland: 0,
		"می\u200cخواهم کتاب\u200cها क्\u200dष":                                       0,
		"\u3000日本語\u3000「例」\u3000API":                                                0,
		"r\u200cm a\u200db a\ufe0f rm\u3000-rf":                                      4,
		"echo 日本\u3000# ; rm x":                                                      1,
		"😀\ufe0f\ufe0f\ufe01 می\u200c\u200cخواهم":                                    4,
		"🏴\U000E0072\U000E006D\U000E007F":                                            3,
		"שלום\u200f \u202e":                                                          2,
	} {
		const count = `(m, text) => [m.countHidden(text), Number(m.spellHidden(text) !== text)]`
		if got := apply[[2]int](d, "/lib/hidden.js", count, []string{text})[0]; got != [2]int{want, min(want, 1)} {
			t.Errorf("%+q: counted and boxed %v, want %d invisible characters", text, got, want)
		}
	}
}

func checkDiffs(t *testing.T, d *Device) {
	const header = "--- before\n+++ after\n"
	const draw = `(m, text) => [...m.textBlock({ title: "", format: "diff", text }).querySelectorAll(".line")].map((line) =>
		line.dataset.gutter + [...line.firstChild.childNodes].map((n) => (n.className ? "[" + n.textContent + "]" : n.data)).join("")).join("|")`
	for text, want := range map[string]string{
		header + "@@ -4,2 +4,2 @@\n same\n-Never push to main\n+Always push to main\n@@ -20 +20,2 @@\n end\n+more\n": " 3 unchanged lines|4 same|5-[Never] push to main|5+[Always] push to main| 14 unchanged lines|20 end|21+more",
		header + "@@ -0,0 +1 @@\n+new\n\\ No newline at end of file\n":                                               `1+new| \ No newline at end of file`,
		header + "@@ -1,2 +1,2 @@\n--- before\n+++ after\n @@ -9 +9 @@\n":                                            "1--- before|1+++ after|2 @@ -9 +9 @@",
		header + "@@ -1 +1 @@\n-本番に\u3000出さない 👩\u200d💻\n+本番に\u3000出す 👩\u200d💻\n":                                     "1-本番に\u3000出[さない] 👩\u200d💻|1+本番に\u3000出[す] 👩\u200d💻",
		"--- before\n+++ after\n":                       "--- before|+++ after",
		"*** Update File: a\n@@ func f()\n-x\n@@\n+y\n": " *** Update File: a| After the line: func f()|-x| Further down|+y",
	} {
		if got := apply[string](d, "/views/block.js", draw, []string{text})[0]; got != want {
			t.Errorf("%q is drawn as\n%q, want\n%q", text, got, want)
		}
	}
}

// checkDirection reads each block's characters off the screen, from left to right.
func checkDirection(t *testing.T, d *Device) {
	Eval[bool](d, `new Promise((loaded) => document.head.append(Object.assign(document.createElement("link"),
		{ rel: "stylesheet", href: "/styles/text.css", onload: () => loaded(true) })))`)
	const seen = `(m, [title, text]) => {
		const line = document.body.appendChild(m.textBlock({ title, format: "code", text })).querySelector(".line");
		const [nodes, range, letters] = [document.createTreeWalker(line, NodeFilter.SHOW_TEXT), new Range(), []];
		while (nodes.nextNode()) for (let at = 0; at < nodes.currentNode.length; at++) {
			range.setStart(nodes.currentNode, at), range.setEnd(nodes.currentNode, at + 1);
			letters.push([range.getBoundingClientRect().left, range.toString()]);
		}
		return letters.sort((a, b) => a[0] - b[0]).map(([, letter]) => letter).join("");
	}`
	hebrew := strings.NewReplacer("A", "א", "B", "ב", "C", "ג", "D", "ד")
	for _, c := range [][3]string{
		{"/one-line.md", "AB CD.", ".DC BA"},
		{"/lines.md", "AB git CD!\nmore", "!DC git BA"},
		{"Command", "cp AB CD", "cp BA DC"},
		{"Command", "AB > CD\nls", "BA > DC"},
		{"Command", `git commit -m "AB CD"`, `git commit -m "DC BA"`},
	} {
		if got := apply[string](d, "/views/block.js", seen, [][2]string{{c[0], hebrew.Replace(c[1])}})[0]; got != hebrew.Replace(c[2]) {
			t.Errorf("%s: %q reads from the left as %+q, want %q", c[0], c[1], got, c[2])
		}
	}
}
