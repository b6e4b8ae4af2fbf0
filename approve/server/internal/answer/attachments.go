package answer

import (
	"crypto/sha256"
	"encoding/json"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
)

// attach adds what the page draws of a statement, and what it checks that against.
func (p Page) attach(view *View, statement approve.Statement) error {
	if err := p.attachEach(view, statement.Shown, statement.Reason); err != nil {
		return err
	}
	switch statement.Kind {
	case approve.KindExec:
		var content approve.ExecContent
		if err := statement.ReadContent(&content); err != nil {
			return err
		}
		return p.attachEach(view, content.Command)
	case approve.KindFile, approve.KindTeam:
		return p.attachTexts(view, statement)
	}
	return nil
}

// attachTexts leaves out a text that is drawn whole, since the page can check that one as it stands.
func (p Page) attachTexts(view *View, statement approve.Statement) error {
	files, err := statement.Files()
	if err != nil {
		return err
	}
	var page display.Page
	if err := json.Unmarshal(view.Attachments[statement.Shown.String()].Data, &page); err != nil {
		return err
	}
	drawn := map[string]approve.Digest{}
	for _, block := range page.Blocks {
		drawn[block.Title] = sha256.Sum256([]byte(textAfter(block)))
	}
	var texts []approve.Digest
	for _, file := range files {
		if drawn[file.Path] != file.SHA256 && drawn[file.Path+", in full"] != file.SHA256 {
			texts = append(texts, file.Text)
		}
	}
	return p.attachEach(view, texts...)
}

// textAfter returns a block's text, or the lines that a diff keeps and adds.
func textAfter(block display.Block) string {
	if block.Format != "diff" {
		return block.Text
	}
	var text strings.Builder
	rows := strings.Split(block.Text, "\n")
	for at := 2; at < len(rows)-1; at++ {
		if strings.HasPrefix(rows[at], " ") || strings.HasPrefix(rows[at], "+") {
			text.WriteString(rows[at][1:])
			if !strings.HasPrefix(rows[at+1], `\`) {
				text.WriteByte('\n')
			}
		}
	}
	return text.String()
}

func (p Page) attachEach(view *View, digests ...approve.Digest) (err error) {
	for _, digest := range digests {
		if digest.IsZero() {
			continue
		}
		if view.Attachments[digest.String()], err = p.Ledger.Attachment(digest); err != nil {
			return err
		}
	}
	return nil
}
