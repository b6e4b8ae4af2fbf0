package fold

import (
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/activity/chain"
)

// The kinds that govern how the owner is told and what is kept. All but the
// countersignature are settings, so that no machine can revoke them.
const (
	KindChannelAdd     = "channel.add"
	KindChannelRemove  = "channel.remove"
	KindActivitySet    = "activity.set"
	KindActivityPrune  = "activity.prune"
	KindAuditSignature = "audit"
)

// The types of subject that those kinds are about.
const (
	SubjectChannel  = "channel"
	SubjectActivity = "activity"
	SubjectAudit    = "audit"
)

var channelKinds = []kind{
	{name: KindChannelAdd, class: setting, content: func() content { return new(ChannelAdd) }},
	{name: KindChannelRemove, class: setting, content: func() content { return new(ChannelRemove) }},
	{name: KindActivitySet, class: setting, content: func() content { return new(ActivitySet) }},
	{name: KindActivityPrune, class: setting, content: func() content { return new(ActivityPrune) }},
	{name: KindAuditSignature, class: grant, content: func() content { return new(AuditSignature) }},
}

func checkSoleSubject(e *Entry, want subjectKey) error {
	if len(e.Subjects) != 1 || keyOf(e.Subjects[0]) != want {
		return malformed("a %q entry has one subject, of type %q", e.Kind, want.kind)
	}
	return nil
}

// ChannelAdd sends notifications somewhere. The subject holds the channel's name.
type ChannelAdd struct {
	Type string `json:"type"`
	// Target names the attachment with the address and its secrets.
	Target approve.Digest `json:"target"`
	// Person is whose device it is. The channel ends when they are removed.
	Person string `json:"person,omitempty"`
}

func (c *ChannelAdd) check(_ *State, e *Entry) error {
	if c.Type == "" || c.Target.IsZero() || e.Subjects[0].Name == "" {
		return malformed("a channel has a name, a type and a target")
	}
	return checkSoleSubject(e, subjectKey{kind: SubjectChannel, name: e.Subjects[0].Name})
}

// ChannelRemove ends the channel that its subject names.
type ChannelRemove struct{}

func (c *ChannelRemove) check(_ *State, e *Entry) error {
	return checkSoleSubject(e, subjectKey{kind: SubjectChannel, name: e.Subjects[0].Name})
}

// The bounds on how long activity is kept.
const (
	MinKeep = 24 * time.Hour
	MaxKeep = 100 * 365 * MinKeep
)

// ActivitySet says how much of each action is stored, and for how long.
type ActivitySet struct {
	Detail      chain.Detail `json:"detail"`
	KeepSeconds int64        `json:"keep_seconds"`
}

func (c *ActivitySet) check(_ *State, e *Entry) error {
	if !c.Detail.Known() || c.KeepSeconds < int64(MinKeep/time.Second) || c.KeepSeconds > int64(MaxKeep/time.Second) {
		return malformed("the activity log has a known level of detail, and is kept for 1 day to 100 years")
	}
	return checkSoleSubject(e, subjectKey{kind: SubjectActivity, name: KindActivitySet})
}

// ActivityPrune deletes the activity up to a point, sound or not.
type ActivityPrune struct {
	Through chain.Point `json:"through"`
	// Lost is the anchor's mark of loss when this was asked. Only that mark is cleared.
	Lost time.Time `json:"lost,omitzero"`
}

func (c *ActivityPrune) check(_ *State, e *Entry) error {
	return checkSoleSubject(e, subjectKey{kind: SubjectActivity, name: KindActivityPrune})
}

// ExportWithin is how long after a countersignature its machine may export.
const ExportWithin = 15 * time.Minute

// AuditSignature is an owner's countersignature on the ledger as the statement
// has seen it, and on the activity log up to a point. It also lets the machine
// that asked export every machine's records.
type AuditSignature struct {
	Activity chain.Point `json:"activity"`
}

func (c *AuditSignature) check(_ *State, e *Entry) error {
	return checkSoleSubject(e, subjectKey{kind: SubjectAudit, machine: e.Asker.Machine})
}

func (c *AuditSignature) expires(landed time.Time, _ approve.Statement) time.Time {
	return landed.Add(ExportWithin)
}

// Lasts reports whether the entry is a setting, or a grant that outlasts its first use.
func (e *Entry) Lasts() bool {
	return e.kind != nil && (e.kind.class == setting || e.kind.class == grant && !(&Grant{provenance: &provenance{kind: e.kind}, Value: e.content}).Once())
}

const defaultKeep = 90 * 24 * time.Hour

// ActivitySettings returns how much is stored, and for how long.
func (s *State) ActivitySettings() ActivitySet {
	settings := ActivitySet{Detail: chain.Redacted, KeepSeconds: int64(defaultKeep / time.Second)}
	subject := approve.Subject{Type: SubjectActivity, Name: KindActivitySet}
	if g := s.Standing(subject); g != nil {
		settings = *g.Value.(*ActivitySet)
	}
	// A report of theft must not bring on the deletion of its own evidence.
	if g := s.Current(subject); g != nil {
		settings.KeepSeconds = max(settings.KeepSeconds, g.Value.(*ActivitySet).KeepSeconds)
	}
	return settings
}
