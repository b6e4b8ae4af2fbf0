package decide

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/evidence"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/grants/decisions"
)

// stateFlags name the state that something is said of.
type stateFlags struct{ commit, file, digest string }

func (f *stateFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.commit, "commit", "", "the commit that you mean (default: the one checked out)")
	command.Flags().StringVar(&f.file, "file", "", "mean this file's contents instead")
	command.Flags().StringVar(&f.digest, "digest", "", "mean this SHA-256 checksum instead")
	command.MarkFlagsMutuallyExclusive("commit", "file", "digest")
}

// state returns the state that the flags name. Without any it is the state of
// this checkout, which is what the caller has read, and not the decision's own.
func (f stateFlags) state(call teamCall, of *decisions.Decision) (state string, err error) {
	switch {
	case f.digest != "":
		return "sha256:" + strings.TrimPrefix(strings.ToLower(f.digest), "sha256:"), nil
	case f.file != "":
		state, err = evidence.File(f.file)
	case f.commit != "":
		state, err = evidence.Commit(call.ctx, call.checkout, f.commit)
	case of == nil:
		state, err = evidence.Current(call.ctx, call.checkout, "")
	case of.File == "" && strings.HasPrefix(of.State, "sha256:") && len(of.Rounds) == 1:
		return of.State, nil
	default:
		state, err = evidence.Current(call.ctx, call.checkout, of.File)
	}
	if err != nil {
		return "", exit.Usagef("Name the state with --commit, --file or --digest.", "%v", err)
	}
	return state, nil
}

type openFlags struct {
	stateFlags
	again, producer, source, result string
	cost                            cli.Cost
}

func decideOpenCommand(a *cli.App) *cobra.Command {
	var flags openFlags
	command := &cobra.Command{
		Use:   "open KIND [QUESTION] | open --again ID",
		Short: "Open a decision on a commit or a file, and run its fact",
		Long: `Open a decision under the rule for its kind. If the rule names a fact or a
trial, that is run here first; then the voters are asked.

--again moves a decision to the state of this checkout and starts the next round.
On the same state it runs a fact again that failed.`,
		Example: `  assent decide open release "Ship the new checkout?" --seat builder
  assent decide open design --file docs/plan.md --producer builder
  assent decide open --again 3f2a91c0`,
		Args: func(command *cobra.Command, args []string) error {
			if flags.again != "" {
				return cobra.NoArgs(command, args)
			}
			return cobra.RangeArgs(1, 2)(command, args)
		},
	}
	flags.addTo(command)
	command.Flags().StringVar(&flags.again, "again", "", "ask again in this open decision")
	command.Flags().StringVar(&flags.producer, "producer", "", "whose work it is: a seat or person:NAME (default: your seat)")
	command.Flags().StringVar(&flags.source, "source", "", "for a project's own means: where its result comes from")
	command.Flags().StringVar(&flags.result, "result", "", "for a project's own means: what came out")
	command.Flags().Var(&flags.cost, "cost", "what the checks cost, such as 0.25")
	command.MarkFlagsMutuallyExclusive("again", "producer")
	command.MarkFlagsRequiredTogether("source", "result")
	return inTeam(a, command, func(call teamCall, args []string) error {
		start := openDecision
		if flags.again != "" {
			start = askAgain
		}
		d, err := start(call, flags, args)
		if err != nil {
			return err
		}
		return gatherAndReport(a, call, d, flags)
	})
}

func openDecision(call teamCall, flags openFlags, args []string) (api.Decision, error) {
	opening := decisions.Opening{Kind: args[0], Question: strings.Join(args[1:], ""), Producer: flags.producer}
	var err error
	if opening.State, err = flags.state(call, nil); err != nil {
		return api.Decision{}, err
	}
	if flags.file != "" {
		if err := call.needProject(); err != nil {
			return api.Decision{}, err
		}
		path, err := project.Resolve(flags.file)
		if opening.File, _ = filepath.Rel(call.checkout, path); err != nil || !filepath.IsLocal(opening.File) {
			return api.Decision{}, exit.Usagef("Name its SHA-256 with --digest instead.", "%s is outside the project, where other voters cannot read it", flags.file)
		}
	}
	return call.client.OpenDecision(call.ctx, api.OpenDecision{InTeam: call.team, Opening: opening})
}

func askAgain(call teamCall, flags openFlags, _ []string) (api.Decision, error) {
	d, err := call.client.Decision(call.ctx, call.team, flags.again)
	if err != nil {
		return d, err
	}
	state, err := flags.state(call, d.Trace)
	if err != nil || state == d.Trace.State && d.Trace.NeedsGround() {
		return d, err
	}
	return call.step(d, decisions.Event{Again: state})
}

// step takes a step that needs no person, and returns the decision after it.
func (call teamCall) step(d api.Decision, event decisions.Event) (api.Decision, error) {
	if _, err := call.client.StepDecision(call.ctx, api.DecisionStep{InTeam: call.team, ID: d.ID.String(), Event: event}); err != nil {
		return d, err
	}
	return call.client.Decision(call.ctx, call.team, d.ID.String())
}

func gatherAndReport(a *cli.App, call teamCall, d api.Decision, flags openFlags) error {
	var problem error
	if d.Trace.NeedsGround() {
		d, problem = recordEvidence(a, call, d, flags)
	}
	a.Emit(d)
	a.Print("Decision %s of %s is open on %s.", cli.Paint(cli.Bold, d.ID.Short()), d.Trace.Kind, stateInWords(d.Trace.Opening))
	if !d.Trace.NeedsGround() {
		a.Print("  %s", d.Standing)
		return problem
	}
	why := d.Standing
	if problem != nil {
		why = problem.Error()
	}
	return approve.Denied.Refuse("Mend that, then run: assent decide open --again "+d.ID.Short(), "%s", why)
}

func recordEvidence(a *cli.App, call teamCall, d api.Decision, flags openFlags) (api.Decision, error) {
	rule := d.Trace.Rule.Rule
	if rule.Shows != "" && flags.result == "" {
		return d, exit.Usagef("", "the rule's own means is to show %q by the steps %q: give --source and --result", rule.Shows, rule.Steps)
	}
	if err := call.needProject(); err != nil && (len(rule.Commands()) > 0 || rule.Written != "") {
		return d, err
	}
	found, err := evidence.Gather(call.ctx, call.checkout, d.Trace.Opening, rule, a.Stderr)
	if err != nil {
		return d, err
	}
	if found.Cost = flags.cost.OrZero(); rule.Shows != "" {
		found.Source, found.Result = flags.source, flags.result
	}
	return call.step(d, decisions.Event{Ground: &found})
}
