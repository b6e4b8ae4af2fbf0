package approve

import (
	"fmt"
	"time"

	"example.com/assent/approve/internal/strict"
)

const (
	statementLabel  = "assent-statement-v1\n"
	attachmentLabel = "assent-attachment-v1\n"

	maxStatementSize = 1 << 20
	maxSubjects      = 200
	nonceSize        = 32
)

// A Statement is the thing that is signed.
type Statement struct {
	Kind    string `json:"kind"`
	Version int    `json:"version"`
	// Ledger is absent only in the first statement, whose id it is.
	Ledger   ID        `json:"ledger,omitzero"`
	Subjects []Subject `json:"subjects"`
	// Seen is the ledger's head when the statement was made.
	Seen Head `json:"seen"`
	// Via names the grant whose right this statement relies on.
	Via      ID        `json:"via,omitzero"`
	Asker    Asker     `json:"asker"`
	Deadline time.Time `json:"deadline"`
	Nonce    Bytes     `json:"nonce"`
	// Shown names the attachment that the signer read.
	Shown Digest `json:"shown,omitzero"`
	// Reason names the attachment that holds the asker's own claim.
	Reason  Digest     `json:"reason,omitzero"`
	Content strict.Raw `json:"content"`
}

// A Subject is something that statements grant or take back.
type Subject struct {
	Type    string `json:"type"`
	Machine string `json:"machine,omitempty"`
	Name    string `json:"name,omitempty"`
	// Base is the statement about this subject that this one follows.
	Base ID `json:"base,omitzero"`
}

// An Asker is who asked for a statement. It is the verifier's word.
type Asker struct {
	Machine string `json:"machine,omitempty"`
	Person  string `json:"person,omitempty"`
	Team    string `json:"team,omitempty"`
	Seat    string `json:"seat,omitempty"`
	Run     string `json:"run,omitempty"`
	// Pipeline is the name of the token with which a CI runner asked.
	Pipeline string `json:"pipeline,omitempty"`
	// Claimed is set when a machine named the seat without holding its token.
	Claimed bool `json:"claimed,omitzero"`
}

// StatementID returns the id of a statement's bytes, which is also the
// challenge that a passkey signs.
func StatementID(statement []byte) ID { return digestOf(statementLabel, statement) }

// ParseStatement reads a statement strictly. It checks no signature, and leaves
// the content to [Statement.ReadContent].
func ParseStatement(data []byte) (Statement, error) {
	if len(data) > maxStatementSize {
		return Statement{}, unverifiable("a text to sign is at most %d bytes; this one has %d", maxStatementSize, len(data))
	}
	var s Statement
	err := strict.Unmarshal(data, &s)
	if err == nil {
		err = s.checkShape()
	}
	if err != nil {
		return Statement{}, unverifiable("the text to sign is malformed: %v", err)
	}
	return s, nil
}

func (s Statement) checkShape() error {
	switch {
	case s.Kind == "" || s.Version < 1:
		return fmt.Errorf("it needs a kind and a version")
	case len(s.Nonce) != nonceSize:
		return fmt.Errorf("its nonce has %d bytes, not %d", len(s.Nonce), nonceSize)
	case s.Deadline.IsZero():
		return fmt.Errorf("it has no deadline")
	case len(s.Subjects) == 0 || len(s.Subjects) > maxSubjects:
		return fmt.Errorf("it has %d subjects, not 1 to %d", len(s.Subjects), maxSubjects)
	case s.Seen.Size < 0 || s.Seen.Epoch < 0:
		return fmt.Errorf("it has seen a checkpoint that cannot exist")
	case s.Content.Kind() != '{':
		return fmt.Errorf("its content is not an object")
	}
	for i, subject := range s.Subjects {
		if subject.Type == "" {
			return fmt.Errorf("subject %d has no type", i)
		}
		for _, earlier := range s.Subjects[:i] {
			if earlier.Base = subject.Base; earlier == subject {
				return fmt.Errorf("it names %s %q twice", subject.Type, subject.Name)
			}
		}
	}
	return nil
}

// ReadContent reads the statement's content strictly into the type that its
// kind calls for. Every kind is at version 1.
func (s Statement) ReadContent(into any) error {
	if s.Version != 1 {
		return Unverifiable.Refuse("Upgrade Assent.", "version %d of the entry kind %q is not known to this program", s.Version, s.Kind)
	}
	if err := strict.Unmarshal(s.Content, into); err != nil {
		return unverifiable("the content of a %q entry is malformed: %v", s.Kind, err)
	}
	return nil
}

// An Attachment is a text that a statement names by salted digest, so that the
// statement can travel without it and gives no way to guess it.
type Attachment struct {
	Salt Bytes `json:"salt"`
	Data Bytes `json:"data"`
}

// Digest returns the attachment's name. Without a salt of 32 bytes the border
// between salt and data could be moved, so the name is then zero.
func (a Attachment) Digest() Digest {
	if len(a.Salt) != nonceSize {
		return Digest{}
	}
	return digestOf(attachmentLabel, a.Salt, a.Data)
}
