package fold

import (
	"time"

	"example.com/assent/approve"
)

// A pipeline's token is its own kind and subject.
const (
	KindPipeline    = "pipeline"
	SubjectPipeline = "pipeline"
)

var pipelineKinds = []kind{
	{name: approve.KindCommit, class: grant, content: func() content { return new(Commit) }, once: true},
	// The token can only ask, so a stop has nothing to take from it.
	{name: KindPipeline, class: grant, content: func() content { return new(Pipeline) }, outlastsStop: true},
}

// Commit is an agreement to one commit for one audience.
type Commit approve.CommitContent

// SubjectName returns the name of the agreement's subject.
func (c Commit) SubjectName() string { return c.Audience + ":" + c.Commit }

func (c *Commit) check(_ *State, e *Entry) error {
	return checkOnlySubject(e, SubjectCommit, c.SubjectName())
}

func (c *Commit) scopes(*State, *Entry) []string { return []string{approve.ScopeAudience + c.Audience} }

// Pipeline lets the holder of one token ask for commits, in its machine's name.
type Pipeline struct {
	Name      string    `json:"name"`
	Token     string    `json:"token"`
	Audiences []string  `json:"audiences"`
	Until     time.Time `json:"until"`
}

func (c *Pipeline) check(_ *State, e *Entry) error {
	return checkOnlySubject(e, SubjectPipeline, c.Token)
}

func (c *Pipeline) expires(time.Time, approve.Statement) time.Time { return c.Until }

// checkOnlySubject demands this one subject, on the machine that asks.
func checkOnlySubject(e *Entry, subjectType, name string) error {
	if len(e.Subjects) != 1 || keyOf(e.Subjects[0]) != (subjectKey{subjectType, e.Asker.Machine, name}) || e.Asker.Machine == "" {
		return malformed("a %q entry is about one %s, on the machine that asks", e.Kind, subjectType)
	}
	return nil
}
