package shown

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/diff"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

func describeDigest(f api.File) string {
	return fmt.Sprintf("%d bytes\nSHA-256 %s", f.Size, f.SHA256)
}

// maxTitleCommand is the longest command that a title spells out.
const maxTitleCommand = 80

// Command describes a command that is to run once.
func Command(who string, c api.Command) approve.Shown {
	line := grants.ShellLine(c.Args...)
	page := approve.Shown{
		Title:  "Run " + secrets.Redact(line),
		Facts:  append(Facts(who, c.Folder, "Once, within an hour"), approve.Fact{Label: "Program", Value: c.Program.Path}),
		Blocks: []approve.Block{{Title: "Command", Format: "code", Text: line}},
	}
	if len(line) > maxTitleCommand || strings.Contains(line, "\n") {
		page.Title = fmt.Sprintf("Run %s with %d arguments", path.Base(c.Program.Path), len(c.Args)-1)
	}
	for _, bind := range c.Binds {
		// A block, not a fact: the asker chose the label, and must not pass for the verifier.
		page.Blocks = append(page.Blocks, approve.Block{Title: "Only while this stays the same: " + bind.Label, Format: "code", Text: bind.Value})
	}
	var hider secrets.Hider
	if c.Program.Text != nil {
		page.Blocks = append(page.Blocks, approve.Block{Title: c.Program.Path, Format: "code", Text: hider.File(c.Program.Path, *c.Program.Text)})
	}
	for _, f := range c.Files {
		if f.Text != nil {
			page.Blocks = append(page.Blocks, approve.Block{Title: f.Path, Format: "code", Text: hider.File(f.Path, *f.Text)})
		} else {
			page.Blocks = append(page.Blocks, approve.Block{Title: f.Path + ", signed unread by its checksum", Format: "code", Text: describeDigest(f)})
		}
	}
	if slices.ContainsFunc(page.Blocks, func(b approve.Block) bool { return strings.Contains(b.Text, secrets.Mark) }) {
		page.Notes = append(page.Notes, Info("%sN] stands for what looks like a secret, which is neither shown nor stored.", secrets.Mark))
	}
	return page
}

// AddFile adds a file to what the owner reads: as the difference from the text that
// was agreed before, if that is given, and otherwise whole.
func AddFile(page *approve.Shown, f api.File, before *string) {
	block := approve.Block{Title: f.Path, Format: "code"}
	switch {
	case f.Text == nil:
		page.Notes = append(page.Notes, Warning("%s is not shown: whoever asks says that it is binary or larger than 1 MiB. You sign it unread, by its checksum.", path.Base(f.Path)))
		block.Text = describeDigest(f)
	case before != nil && *before != *f.Text:
		block.Format, block.Text = "diff", diff.Unified(*before, *f.Text)
	default:
		if block.Text = *f.Text; f.Size == 0 {
			page.Notes = append(page.Notes, Info("%s is empty.", path.Base(f.Path)))
		}
	}
	page.Blocks = append(page.Blocks, block)
}
