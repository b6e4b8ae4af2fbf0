package shown

import (
	"fmt"
	"path"

	"example.com/assent/approve/internal/diff"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/reported"
)

// Checksum stands for a file whose text is not shown.
func Checksum(f reported.File) string {
	return fmt.Sprintf("%d bytes\nSHA-256 %s", f.Size, f.SHA256)
}

// MaxTitleCommand is the longest command that a title spells out.
const MaxTitleCommand = 80

// AddFile adds a file to what the owner reads: as the difference from the text that
// was agreed before, if that is given, and otherwise whole.
func AddFile(page *display.Page, f reported.File, before *string) {
	block := display.Block{Title: f.Path, Format: "code"}
	switch {
	case f.Text == nil:
		page.Notes = append(page.Notes, Warning("%s is not shown: whoever asks says that it is binary or larger than 1 MiB. You sign it unread, by its checksum.", path.Base(f.Path)))
		block.Text = Checksum(f)
	case before != nil && *before != *f.Text:
		block.Format, block.Text = "diff", diff.Unified(*before, *f.Text)
	default:
		if block.Text = *f.Text; f.Size == 0 {
			page.Notes = append(page.Notes, Info("%s is empty.", path.Base(f.Path)))
		}
	}
	page.Blocks = append(page.Blocks, block)
}
