package ledger

import (
	"slices"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/seal"
	"example.com/assent/approve/internal/strict"
)

// A Draft is a statement before the ledger has completed it.
type Draft struct {
	Kind     string
	Subjects []approve.Subject
	Via      approve.ID
	Content  any
	// Shown may be left out of a statement that no person signs.
	Shown display.Page
	// Attachments holds those that Content names.
	Attachments []approve.Attachment
	// Nonce is random unless the asker needs to recognise the statement as fresh.
	Nonce approve.Bytes
}

// Attach salts data, so that its digest gives no way to guess it.
func Attach(data []byte) approve.Attachment {
	return approve.Attachment{Salt: seal.Random(), Data: data}
}

// AttachJSON attaches a value as JSON.
func AttachJSON(value any) (approve.Attachment, error) {
	data, err := strict.Marshal(value)
	return Attach(data), err
}

// Step is the draft of the next step of the authority chain.
func (v *View) Step(kind string, change approve.Change, shown display.Page) Draft {
	return Draft{Kind: kind, Subjects: []approve.Subject{{Type: "authority", Base: v.Authority().Last()}}, Content: change, Shown: shown}
}

// Compose returns a draft's statement, with every attachment that it names but the reason.
func (v *View) Compose(d Draft, asker approve.Asker, deadline time.Time, reason approve.Digest) (approve.Bytes, []approve.Attachment, error) {
	content, err := strict.Marshal(d.Content)
	if err != nil {
		return nil, nil, err
	}
	statement := approve.Statement{
		Kind: d.Kind, Version: 1, Ledger: v.Authority().Ledger(), Subjects: d.Subjects, Seen: v.Head(),
		Via: d.Via, Asker: asker, Deadline: v.Eras().Stamp(deadline), Nonce: d.Nonce, Reason: reason, Content: content,
	}
	if d.Nonce == nil {
		statement.Nonce = seal.Random()
	}
	attachments := slices.Clone(d.Attachments)
	if d.Shown.Title != "" {
		shown, err := AttachJSON(d.Shown)
		if err != nil {
			return nil, nil, err
		}
		statement.Shown, attachments = shown.Digest(), append(attachments, shown)
	}
	data, err := strict.Marshal(statement)
	return data, attachments, err
}
