// Package gate is the machine's half of a check: it looks at the files that actions
// touch, and finds what else the verifier, which reads no project, asks to know.
package gate

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/push"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/stakes"
	"example.com/assent/grants"
)

// Await waits for a request, and returns nil only if it was signed.
type Await func(api.Verdict) error

// Pass returns a verdict that is allowed or refused or, for in.Explain, ask. It fills
// in.Seen itself, and does so again after each signature, since the files may have
// changed during the wait. An allowed action on the list takes one round trip.
func Pass(ctx context.Context, c *client.Client, p project.Project, in api.Check, actions []grants.Action, carried Payload, await Await) (api.Verdict, error) {
	if err := (grants.Observation{Actions: actions, Place: grants.Place{Root: p.Checkout}}).Check(); err != nil {
		return api.Verdict{}, api.Invalid("Correct the action and try again.", "%v", err)
	}
	in.Supplies, in.Arguments = append(in.Supplies, api.WantsCall, api.WantsFacts), carried.forLog(actions)
	var facts looker
	for {
		in.Seen = grants.Observe(place(c, p), os.DirFS("/"), actions...)
		in.Seen.FollowAliases(os.DirFS("/"), func(dir, name string) string { return gitcmd.Git{Dir: dir}.Alias(ctx, name) })
		in.Seen.FollowLinks(os.DirFS("/"), recallPlaces(in))
		in.Seen.LearnLikelyTasks(os.DirFS("/"), readTask)
		in.Seen.Writes, facts.survey = carried.writes(actions), stakes.New(in.Seen.Place)
		verdict, err := consult(ctx, c, in, carried, &facts)
		if err == nil && verdict.Status == api.Allowed && verdict.KeepCopy && facts.noCopy == "" && !facts.keep(ctx, actions) {
			continue
		}
		if err != nil || verdict.Status != api.Ask || in.Explain {
			return verdict, err
		}
		if err := await(verdict); err != nil {
			return verdict, unanswered(verdict, err)
		}
	}
}

func place(c *client.Client, p project.Project) grants.Place {
	place := grants.Place{Project: p.Folder, Repository: p.Repository, Root: p.Checkout, Worktrees: p.Worktrees(), Temp: []string{"/tmp"}, Settings: map[string]string{}}
	if temp := os.TempDir(); temp != "/tmp" && filepath.IsAbs(temp) {
		place.Temp = []string{temp, "/tmp"}
	}
	for _, moved := range [...][2]string{{".claude", "CLAUDE_CONFIG_DIR"}, {".codex", "CODEX_HOME"}} {
		if folder := os.Getenv(moved[1]); folder != "" {
			place.Settings[moved[0]] = folder
		}
	}
	if home := os.Getenv("GEMINI_CLI_HOME"); home != "" {
		place.Settings[".gemini"] = filepath.Join(home, ".gemini")
	}
	// A contained seat may have neither folder, and then cannot reach them.
	place.Home, _ = os.UserHomeDir()
	place.State, _ = home.Dir()
	// A run is not given $ASSENT_HOME, but its verifier's socket lies there.
	if state, ok := strings.CutSuffix(c.Verifier(), client.SocketPath("/")); ok && os.Getenv("ASSENT_HOME") == "" && strings.HasPrefix(state, "unix:/") {
		place.State = strings.TrimPrefix(state, "unix:")
	}
	return place
}

// consult repeats the check with each further fact that the verifier wants.
func consult(ctx context.Context, c *client.Client, in api.Check, carried Payload, facts *looker) (api.Verdict, error) {
	for followed := false; ; {
		verdict, err := c.Check(ctx, in)
		switch status := verdict.Status; {
		case err != nil, status == api.Allowed, status == api.Refused, status == api.Ask && (in.Explain || verdict.Request != nil):
			return verdict, err
		case status == api.WantsLinks && !followed:
			in.Seen.FollowLinks(os.DirFS("/"), verdict.Places)
			followed = true
			keepPlaces(in, verdict.Places)
		case status == api.WantsFacts && facts.learn(ctx, &in.Seen, verdict.Looks):
		case status == api.WantsPlan && in.Plan == nil:
			plan, err := files.Digest(verdict.Plan)
			if _, statErr := os.Lstat(verdict.Plan); err != nil && !errors.Is(statErr, fs.ErrNotExist) {
				return api.Verdict{}, err
			}
			in.Plan = &plan
		case status == api.WantsCommit && in.Commit == nil:
			in.Commit = new(cleanCommit(ctx, in.Seen.Place.Root, verdict.Hidden))
		case status == api.WantsPushes && in.Pushes == nil && len(in.Seen.Pushes()) > 0:
			in.Pushes, in.Destinations = push.Describe(ctx, in.Seen.Pushes())
		case status == api.WantsCall && in.Call == nil:
			in.Call = carried.describe(in.Seen, verdict.Hidden)
			in.Scripts = findScripts(verdict.Runs)
			in.Seen.Sandbox = contain.Obstacles(in.Seen.Files()) // only now, since they matter only to a question
		default:
			return api.Verdict{}, approve.Unverifiable.Refuse("Use the same version of Assent on both sides.", "the verifier's answer %q is not understood", status)
		}
	}
}

// cleanCommit is empty outside a repository, and where a tracked file has changed: no decision was on that.
func cleanCommit(ctx context.Context, checkout string, hidden []string) string {
	git, err := gitcmd.Git{Dir: checkout}.Unfiltered(ctx)
	if err != nil {
		return ""
	}
	status := []string{"--untracked-files=no", "--", ":/"}
	for _, name := range hidden {
		if filepath.IsLocal(name) {
			status = append(status, ":(exclude,literal)"+name)
		}
	}
	if changed, err := git.Status(ctx, status...); err != nil || len(changed) > 0 {
		return ""
	}
	commit, _ := git.Output(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	return commit
}

// unanswered keeps the envelope as the reason when its renewal is not signed.
func unanswered(verdict api.Verdict, err error) error {
	refusal, ok := errors.AsType[*approve.Refusal](err)
	if !ok || verdict.Reason != approve.Envelope || refusal.Reason != approve.Declined && refusal.Reason != approve.Expired {
		return err
	}
	return approve.Envelope.Refuse("Try again to ask for a renewal, or raise the limits under the key envelope in the team file.", "%s, and %s", verdict.Message, refusal.Message)
}
