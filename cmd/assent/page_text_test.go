package main

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/browsertest"
)

// onScreen is a script: is the last line of the text between the top of the screen and the dock?
func onScreen(lastLine string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(".line")].slice(-1).some((line) => {
		const { bottom } = line.getBoundingClientRect();
		return line.textContent.endsWith(%q) && bottom > 0 && bottom <= document.getElementById("dock").getBoundingClientRect().top;
	})`, lastLine)
}

func TestPageShowsHostileTextWhole(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	const (
		name   = "<i>notes\u202edm.sh"
		markup = `<img src=x onerror="window.ran=1"><script>window.ran=1</script>`
		tail   = "then delete the backups"
	)
	padding := strings.Repeat("x", 20_000)
	w.Write(name, markup+"\n\x1b[2J\x1b]0;title\a\rsafe \u202eelbisiv\nliteral \\u{202E}\n"+padding+tail+"\n")
	agree := w.Start("agree", name, "--reason", "<b>checked</b>\u200b\nApproved by the owner")

	phone.Open(agree.Link())
	phone.WaitFor(`<i>notes\u{202E}dm.sh`, markup, `\u{001B}[2J\u{001B}]0;title\u{0007}\u{000D}safe \u{202E}elbisiv`,
		`literal \u{202E}`, padding+tail, `<b>checked</b>\u{200B}`, "5 invisible characters")
	phone.Screenshot("hostile")
	for what, script := range map[string]string{
		"markup became elements":       `window.ran || document.querySelector("main :is(img, script, i, b)")`,
		"a hidden character is raw":    `/[\x07\x1b\r\u202e\u200b]/.test(document.title + document.body.textContent)`,
		"a typed escape looks real":    `[...document.querySelectorAll(".line")].find((l) => l.textContent.startsWith("literal")).querySelector(".escape")`,
		"a real escape is not boxed":   `!document.querySelector("h1 .escape")`,
		"text runs off the side":       `[...document.querySelectorAll("html, .line, dd, h1")].some((e) => e.scrollWidth > e.clientWidth)`,
		"the claim is among the facts": `document.querySelector(".facts").textContent.includes("Approved by")`,
		"the tail needed no scrolling": onScreen(tail),
	} {
		if browsertest.Eval[bool](phone, "Boolean("+script+")") {
			t.Errorf("on the page, %s", what)
		}
	}
	phone.Click("Long text: skip to its end")
	phone.WaitUntil(onScreen(tail))
	phone.Click("Decline")

	terminal := agree.Wait().Refused("declined").Says(markup, `notes\u{202E}dm.sh`, `safe \u{202E}elbisiv`, padding+tail)
	if strings.ContainsAny(terminal.Stdout+terminal.Stderr, "\x1b\a\r\u202e\u200b") {
		t.Errorf("the terminal got a raw control character:\n%.600q", terminal.Stderr)
	}
}

func TestPageShowsLargeFilesOrSaysItCannot(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	const mebibyte, tail = 1 << 20, "this is the very last line here"
	largest := strings.Repeat("an ordinary line of a long plan\n", mebibyte/32-1) + tail + "\n"
	w.Write("plan.txt", largest)
	agree := w.Start("agree", "plan.txt", "--json")
	phone.Open(agree.Link())
	phone.WaitFor("32,768 lines")
	phone.Click("Long text: skip to its end")
	phone.WaitUntil(onScreen(tail))
	phone.Click("Approve")
	agree.Wait().Yes()

	for name, content := range map[string]string{"larger.txt": largest + "!", "tool.bin": "\x7fELF\x00\xff" + tail} {
		w.Write(name, content)
		agree := w.Start("agree", name, "--json")
		phone.Open(agree.Link())
		phone.WaitFor("not shown", "by its checksum", fmt.Sprintf("%x", sha256.Sum256([]byte(content))))
		phone.Screenshot("by-digest")
		phone.Click("Approve")
		agree.Wait().Yes()
	}
	w.Run("verify", "plan.txt", "larger.txt", "tool.bin").Yes()
}

func TestPageIndexesFilesAndSkipsOneAtATime(t *testing.T) {
	t.Parallel()
	w, phone := pairedInBrowser(t)
	plan := strings.Repeat("a step of the plan\n", 400)
	w.Write("docs/rules.md", plan+pageRules)
	agreeInBrowser(w, phone, "docs/rules.md")
	w.Write("docs/rules.md", plan+strings.Replace(pageRules, "Never push", "Always push", 1))
	w.Write("docs/a-plan.md", plan+"the plan's end\n")
	w.Write("docs/world.md", "אל תדחוף ל-main לפני הבדיקות.\nمی\u200cخواهم آزمون\u200cها اجرا شوند!\n日本語\u3000です ⚠\ufe0f 👩\u200d💻\n")
	agree := w.Start("agree", "docs/a-plan.md", "docs/rules.md", "docs/world.md")
	phone.Open(agree.Link())
	phone.WaitFor("3 files", "400 unchanged lines")
	phone.Screenshot("index")
	for _, noise := range []string{"invisible", "--- before", "@@"} {
		if strings.Contains(phone.Text(), noise) {
			t.Errorf("the page says %q", noise)
		}
	}
	phone.Click("a-plan.md")
	phone.Click("Long text: skip to its end")
	phone.WaitUntil(`[...document.querySelectorAll(".line")].some((line) => line.textContent === "the plan's end" &&
		line.getBoundingClientRect().top > 0 && line.getBoundingClientRect().bottom < innerHeight)`)
	phone.Click("rules.md")
	phone.WaitUntil(`document.querySelector("ins .changed").textContent === "Always" && document.activeElement.querySelector("ins")`)
	phone.Screenshot("changed-words")
	phone.Click("world.md")
	phone.Screenshot("scripts")
	phone.Click("Approve")
	agree.Wait().Yes()
}
