package agreements

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/reported"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

// showCommand describes a command that is to run once.
func showCommand(who string, c api.Command) display.Page {
	line := grants.ShellLine(c.Args...)
	page := display.Page{
		Title:  "Run " + secrets.Redact(line),
		Facts:  append(shown.Facts(who, c.Folder, "Once, within an hour"), display.Fact{Label: "Program", Value: c.Program.Path}),
		Blocks: []display.Block{{Title: "Command", Format: "code", Text: line}},
	}
	if len(line) > shown.MaxTitleCommand || strings.Contains(line, "\n") {
		page.Title = fmt.Sprintf("Run %s with %d arguments", path.Base(c.Program.Path), len(c.Args)-1)
	}
	for _, bind := range c.Binds {
		// A block, not a fact: the asker chose the label, and must not pass for the verifier.
		page.Blocks = append(page.Blocks, display.Block{Title: "You also sign: " + bind.Label, Format: "code", Text: bind.Value})
	}
	var hider secrets.Hider
	if c.Program.Text != nil {
		page.Blocks = append(page.Blocks, display.Block{Title: c.Program.Path, Format: "code", Text: hider.File(c.Program.Path, *c.Program.Text)})
	}
	for _, f := range c.Files {
		if f.Text != nil {
			page.Blocks = append(page.Blocks, display.Block{Title: f.Path, Format: "code", Text: hider.File(f.Path, *f.Text)})
		} else {
			page.Blocks = append(page.Blocks, display.Block{Title: f.Path + ", signed unread by its checksum", Format: "code", Text: shown.Checksum(reported.File(f))})
		}
	}
	if slices.ContainsFunc(page.Blocks, func(b display.Block) bool { return strings.Contains(b.Text, secrets.HiddenPrefix) }) {
		page.Notes = append(page.Notes, shown.Info("%sN] stands for what looks like a secret, which is neither shown nor stored.", secrets.HiddenPrefix))
	}
	return page
}
