package approve

import (
	"fmt"

	"example.com/assent/approve/internal/strict"
)

const (
	trustVersion   = 1
	receiptVersion = 1

	// MaxDocumentSize bounds a trust file or a receipt, in bytes.
	MaxDocumentSize = 32 << 20
)

// Trust is what a checker believes: a ledger's id and its authority chain.
// Whoever can replace the trust file can forge a yes.
type Trust struct {
	Version   int     `json:"version"`
	Ledger    ID      `json:"ledger"`
	Authority []Entry `json:"authority"`
}

// ParseTrust reads a trust file. [Trust.Verify] checks it.
func ParseTrust(data []byte) (Trust, error) {
	var t Trust
	err := parseDocument("trust file", data, &t, &t.Version, trustVersion)
	return t, err
}

func parseDocument(what string, data []byte, into any, version *int, known int) error {
	if len(data) > MaxDocumentSize {
		return fmt.Errorf("a %s is at most %d MiB", what, MaxDocumentSize>>20)
	}
	err := strict.UnmarshalFile(data, into)
	if *version > known {
		return fmt.Errorf("this %s has format %d, and this program reads format %d: upgrade Assent", what, *version, known)
	}
	if err != nil {
		return fmt.Errorf("this is not a %s: %w", what, err)
	}
	if *version != known {
		return fmt.Errorf("this is not a %s: it has no version", what)
	}
	return nil
}

// Verify checks each step of the chain against the steps before it.
func (t Trust) Verify() (*Authority, error) {
	authority, err := new(Authority).Merge(t.Authority)
	if err != nil {
		return nil, err
	}
	if t.Ledger.IsZero() || authority.ledger != t.Ledger {
		return nil, unverifiable("the trust file names signed record %s, but its chain starts signed record %s", t.Ledger.Short(), authority.ledger.Short())
	}
	return authority, nil
}

// Merge returns the longer of this authority and a chain given from its first
// step. It refuses a chain that disagrees with this one.
func (a *Authority) Merge(chain []Entry) (*Authority, error) {
	known := a.steps()
	for i, entry := range chain {
		if i >= len(known) {
			var err error
			if a, err = a.Extend(entry); err != nil {
				return nil, unverifiable("change %d in the history of people and keys does not hold: %v", i, err)
			}
			continue
		}
		switch id := StatementID(entry.Statement); {
		case id == known[i].id:
		case i == 0:
			return nil, Unverifiable.Refuse("Use the trust file of the signed record that this came from.",
				"this belongs to signed record %s, and the trusted signed record is %s", id.Short(), a.ledger.Short())
		default:
			return nil, RolledBack.Refuse("Do not rely on it. If the verifier was restored, restore it again with the newest trust file.",
				"the history of people and keys forked from the trusted one at change %d", i)
		}
	}
	return a, nil
}
