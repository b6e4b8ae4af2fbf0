package gate

import (
	"context"
	"os"
	"slices"
	"strings"

	"example.com/assent/approve/reported"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/stakes"
	"example.com/assent/cmd/assent/internal/tasks"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

// A looker takes the looks that a verdict wants, and keeps the copy that it asks for.
type looker struct {
	survey *stakes.Survey
	// noCopy is set once keeping a copy has failed, so that the owner is asked and told.
	noCopy string
}

// learn reports whether there was anything new to learn.
func (l *looker) learn(ctx context.Context, seen *grants.Observation, looks []grants.Look) bool {
	known := len(seen.Findings)
	for _, look := range looks {
		var found grants.Finding
		if look.Kind == grants.LookTask {
			found = readTask(look)
		} else if found = l.survey.Find(ctx, look); found.Stamp != "" && l.noCopy != "" {
			found.NoCopy = l.noCopy
		}
		seen.Learn(os.DirFS("/"), look, found)
	}
	return known < len(seen.Findings) && len(seen.Findings) <= grants.MaxLooks
}

func readTask(look grants.Look) grants.Finding { return tasks.Read(look.Dir, look.Args, look.Only) }

// keep reports whether the copy was kept. If not, the check has to be made again.
func (l *looker) keep(ctx context.Context, actions []grants.Action) bool {
	const longest = 60
	what, _, _ := strings.Cut(secrets.Redact(actions[0].Target), "\n")
	if actions[0].Kind != grants.KindShell {
		what = "writing " + what[strings.LastIndexByte(what, '/')+1:]
	}
	if len(what) > longest {
		what = strings.ToValidUTF8(what[:longest], "") + "…"
	}
	err := l.survey.Keep(ctx, "before "+what, os.Getenv(caller.SeatTokenVariable) != "")
	if err != nil {
		why, _, _ := strings.Cut(err.Error(), "\n")
		l.noCopy = "saving it failed (" + why + ")"
	}
	return err == nil
}

// writes tells the writes that change a part of a file, or remove it, from those that replace its text.
// An edit to a file of secrets counts as replacing it, since what it takes out may be kept nowhere else.
func (p Payload) writes(actions []grants.Action) map[string]string {
	if !slices.ContainsFunc(actions, func(a grants.Action) bool { return a.Kind == grants.KindWrite }) {
		return nil
	}
	writes := map[string]string{}
	for _, change := range p().Changes {
		switch {
		case change.Remove && change.Cell == "":
			writes[change.Target] = grants.WriteRemoves
		case isEdit(change) && !secrets.IsSecretFile(change.Target):
			writes[change.Target] = grants.WriteEdits
		}
	}
	return writes
}

func isEdit(change reported.Change) bool {
	return len(change.Edits) > 0 || change.Cell != "" ||
		strings.HasPrefix(change.Patch, "*** Update File") && !strings.Contains(change.Patch, "*** Add File") && !strings.Contains(change.Patch, "*** Delete File")
}
