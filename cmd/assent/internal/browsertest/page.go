package browsertest

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

//go:embed find.js
var findScript string

// Open loads an address afresh, as scanning a code would.
func (d *Device) Open(url string) {
	d.t.Helper()
	d.do(chromedp.Navigate("about:blank"), chromedp.Navigate(url))
}

// Click waits for the button, link or choice with exactly this label, and taps it.
// A link that is a whole row goes by any one of its lines.
func (d *Device) Click(label string) {
	d.t.Helper()
	d.ClickBeside(label, "")
}

// ClickBeside is Click within the list row that contains some text.
func (d *Device) ClickBeside(label, rowText string) {
	d.t.Helper()
	// A live page can redraw between finding a control and tapping it, so the tap is confirmed.
	for range 10 {
		point := waitFor[struct{ X, Y float64 }](d, fmt.Sprintf("control %q %s", label, rowText),
			fmt.Sprintf("(%s)(%s, %s)", findScript, quote(label), quote(rowText)))
		d.do(chromedp.MouseClickXY(point.X, point.Y))
		if waitFor[[]bool](d, "the tap", "[window.tapMissed !== true]")[0] {
			return
		}
	}
	d.t.Fatalf("the control %q kept moving away", label)
}

// Fill replaces the text of the field with this label.
func (d *Device) Fill(label, text string) {
	d.t.Helper()
	d.Click(label)
	d.do(chromedp.Evaluate[chromedp.Void]("document.activeElement.select()"))
	call(d, input.InsertText, input.InsertTextParams{Text: text})
}

// Press types keys, such as "\t" or "\r".
func (d *Device) Press(keys string) {
	d.t.Helper()
	d.do(chromedp.KeyEvent(keys))
}

// WaitFor waits until the page holds each of the texts.
func (d *Device) WaitFor(texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		waitFor[bool](d, fmt.Sprintf("the text %.200q", text), fmt.Sprintf("document.body.textContent.includes(%s) || null", quote(text)))
	}
}

// WaitGone waits until the page no longer holds the text.
func (d *Device) WaitGone(text string) {
	d.t.Helper()
	waitFor[bool](d, fmt.Sprintf("%q to go", text), fmt.Sprintf("!document.body.textContent.includes(%s) || null", quote(text)))
}

// WaitUntil waits until a JavaScript expression is true.
func (d *Device) WaitUntil(expression string) {
	d.t.Helper()
	waitFor[bool](d, expression, fmt.Sprintf("Boolean(%s) || null", expression))
}

// Text is all the text in the page.
func (d *Device) Text() string {
	d.t.Helper()
	return Eval[string](d, "document.body.textContent")
}

// Eval returns the value of a JavaScript expression, or of the promise it makes.
func Eval[T any](d *Device, expression string) T {
	d.t.Helper()
	return run(d, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Screenshot saves the screen as NAME.png in the folder that $SCREENSHOTS names, if it is set.
func (d *Device) Screenshot(name string) {
	d.t.Helper()
	folder := os.Getenv("SCREENSHOTS")
	if folder == "" {
		return
	}
	if err := os.WriteFile(filepath.Join(folder, name+".png"), run(d, chromedp.CaptureScreenshot()), 0o644); err != nil {
		d.t.Fatal(err)
	}
}

// Pair takes a pairing link as far as a new device can: to "Paired" for the first
// passkey, and to the wait for approval for a further one.
func (d *Device) Pair(link string) {
	d.t.Helper()
	d.Open(link)
	d.Click("Create passkey")
	d.Click("Sign and pair")
	d.WaitGone("Sign and pair")
}

// Approve opens a request and signs its default choice.
func (d *Device) Approve(link string) {
	d.t.Helper()
	d.Open(link)
	d.Click("Approve")
	d.WaitUntil(`document.querySelector(".seal.good")`)
}

// SignIn opens the start page of a device that has no session yet, and signs in.
func (d *Device) SignIn(origin string) {
	d.t.Helper()
	d.Open(origin)
	d.Click("Sign in")
	d.WaitFor("Stop everything")
}

// waitFor polls an expression until it is not null. Errors count as null, since a page may be loading.
func waitFor[T any](d *Device, what, expression string) T {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(d.ctx, patience)
	defer cancel()
	for ctx.Err() == nil {
		if value, err := chromedp.Run(ctx, chromedp.Evaluate[*T](expression)); err == nil && value != nil {
			return *value
		}
		time.Sleep(50 * time.Millisecond)
	}
	d.Screenshot("failure")
	d.t.Fatalf("gave up waiting for %s; the page says:\n%.3000s", what, Eval[string](d, "document.body.innerText"))
	panic("unreachable")
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}
