package approve

import (
	"strings"
	"time"

	"example.com/assent/webauthn"
)

// The kinds of statement that form the authority chain. Their content is a [Change].
const (
	KindGenesis         = "genesis"
	KindKeyAdd          = "key.add"
	KindKeyRetire       = "key.retire"
	KindKeyStolen       = "key.stolen"
	KindPersonAdd       = "person.add"
	KindPersonRemove    = "person.remove"
	KindMachineAdd      = "machine.add"
	KindMachineRevoke   = "machine.revoke"
	KindRuleSet         = "rule.set"
	KindRuleRemove      = "rule.remove"
	KindPaperSet        = "paper.set"
	KindRecoveryStart   = "recovery.start"
	KindRecoveryCancel  = "recovery.cancel"
	KindRecoveryFinish  = "recovery.finish"
	KindVerifierReplace = "verifier.replace"
	KindEpoch           = "epoch"
)

// The roles of a person. An approver counts only under a signing rule that names them.
const (
	Owner    = "owner"
	Approver = "approver"
)

// A Person signs with one or more passkeys.
type Person struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Role string `json:"role"`
}

// A Key is a passkey. It signs for one person, from one origin.
type Key struct {
	ID        Bytes  `json:"id"`
	PublicKey Bytes  `json:"public_key"`
	Person    string `json:"person"`
	Name      string `json:"name"`
	Origin    string `json:"origin"`
	RPID      string `json:"rp_id"`
	// Synced is what the passkey said of itself when it was made.
	Synced bool `json:"synced,omitzero"`
}

func (k Key) passkey() webauthn.Key {
	return webauthn.Key{ID: k.ID, PublicKey: k.PublicKey, RPID: k.RPID, Origin: k.Origin}
}

// A Machine may ask, and may take back what was granted to it.
type Machine struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Person is who counts as the asker of this machine's requests.
	Person string `json:"person"`
	// Token is the id of the one token that speaks for the machine. It is no secret.
	Token string `json:"token"`
}

// A SigningRule asks for Need of People.
type SigningRule struct {
	Name   string   `json:"name"`
	Need   int      `json:"need"`
	People []string `json:"people"`
	// Covers lists scopes: "keys", "audience:NAME" and "team:NAME". Every rule
	// also covers "rule:" and its own name.
	Covers      []string `json:"covers"`
	AskerCounts bool     `json:"asker_counts"`
}

// A Change is the content of a step of the authority chain. Each kind sets
// exactly the fields that docs/formats.md lists for it.
type Change struct {
	Person      *Person      `json:"person,omitzero"`
	Key         *Key         `json:"key,omitzero"`
	Machine     *Machine     `json:"machine,omitzero"`
	Rule        *SigningRule `json:"rule,omitzero"`
	VerifierKey Bytes        `json:"verifier_key,omitempty"`
	PaperKey    Bytes        `json:"paper_key,omitempty"`
	// Target is the id of a key, person, machine or recovery, or a rule's name.
	Target string `json:"target,omitempty"`
	// Lost lists the keys that a recovery replaces.
	Lost []string `json:"lost,omitempty"`
	// Since is the point from which a stolen key's signatures are void.
	Since      time.Time `json:"since,omitzero"`
	Epoch      int64     `json:"epoch,omitzero"`
	BackupTime time.Time `json:"backup_time,omitzero"`
}

// fields lists the fields that are set, in the order of the struct.
func (c Change) fields() string {
	var set []string
	for _, field := range []struct {
		name    string
		present bool
	}{
		{"person", c.Person != nil}, {"key", c.Key != nil}, {"machine", c.Machine != nil}, {"rule", c.Rule != nil},
		{"verifier_key", len(c.VerifierKey) > 0}, {"paper_key", len(c.PaperKey) > 0}, {"target", c.Target != ""},
		{"lost", len(c.Lost) > 0}, {"since", !c.Since.IsZero()}, {"epoch", c.Epoch != 0}, {"backup_time", !c.BackupTime.IsZero()},
	} {
		if field.present {
			set = append(set, field.name)
		}
	}
	return strings.Join(set, " ")
}

// shapesOf returns the sets of fields that a kind may have, or nil if it is no
// step of the authority chain.
func shapesOf(kind string) []string {
	switch kind {
	case KindGenesis:
		return []string{"person key machine verifier_key"}
	case KindKeyAdd:
		return []string{"key"}
	case KindPersonAdd:
		return []string{"person key"}
	case KindMachineAdd:
		return []string{"machine"}
	case KindRuleSet:
		return []string{"rule"}
	case KindKeyRetire, KindPersonRemove, KindMachineRevoke, KindRuleRemove, KindRecoveryCancel, KindRecoveryFinish:
		return []string{"target"}
	case KindKeyStolen:
		return []string{"target since"}
	case KindPaperSet:
		return []string{"paper_key target"}
	case KindRecoveryStart:
		return []string{"key", "key lost", "key lost since"}
	case KindVerifierReplace:
		return []string{"verifier_key"}
	case KindEpoch:
		return []string{"epoch backup_time"}
	}
	return nil
}

// IsStep reports whether the statement belongs to the authority chain.
func (s Statement) IsStep() bool { return shapesOf(s.Kind) != nil }

func readChange(s Statement) (Change, error) {
	var c Change
	if err := s.ReadContent(&c); err != nil {
		return Change{}, err
	}
	shapes := shapesOf(s.Kind)
	for _, shape := range shapes {
		if shape == c.fields() {
			return c, nil
		}
	}
	return Change{}, unverifiable("a %q entry has the fields %q; it should have %q", s.Kind, c.fields(), shapes)
}
