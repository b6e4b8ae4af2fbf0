package decide

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/grants/decisions"
)

type answerFlags struct {
	stateFlags
	reason, lender           string
	points, repeats, reopens []string
	cost                     cli.Cost
}

func decideAnswerCommand(a *cli.App) *cobra.Command {
	var flags answerFlags
	command := &cobra.Command{
		Use:   "answer ID yes|no",
		Short: "Give a seat's answer, sealed until the round closes",
		Long: `Answer on the state that you have read: by default the commit or file in this
checkout. An answer cannot be changed. People answer on the page.`,
		Example: `  assent decide answer 3f2a91c0 yes --reason "Read the diff and ran it" --cost 0.40
  assent decide answer 3f2a91c0 no --point "The retry has no limit"
  assent decide answer 3f2a91c0 no --reopen "1:The new limit is never reached"`,
		Args: cobra.ExactArgs(2),
	}
	flags.addTo(command)
	command.Flags().StringVar(&flags.reason, "reason", "", "why")
	command.Flags().StringVar(&flags.lender, "for", "", "cast the vote that this seat or person lent to you")
	command.Flags().StringArrayVar(&flags.points, "point", nil, "in rounds: raise a point")
	command.Flags().StringArrayVar(&flags.repeats, "repeat", nil, "in rounds: `N:TEXT` still holds point N against its ruling")
	command.Flags().StringArrayVar(&flags.reopens, "reopen", nil, "in rounds: `N:TEXT` says how the new state contradicts itself or the ruling on N")
	command.Flags().Var(&flags.cost, "cost", "what answering cost, such as 0.25")
	return inTeam(a, command, func(call teamCall, args []string) error { return answerDecision(a, call, args[0], args[1], flags) })
}

func (f answerFlags) ballot(verdict string) (*decisions.Ballot, error) {
	ballot := &decisions.Ballot{Verdict: strings.ToLower(verdict), Reason: f.reason}
	for _, text := range f.points {
		ballot.Points = append(ballot.Points, decisions.Objection{Text: text})
	}
	for i, given := range slices.Concat(f.repeats, f.reopens) {
		digits, text, _ := strings.Cut(given, ":")
		number, err := strconv.Atoi(digits)
		if err != nil || number < 1 {
			return nil, exit.Usagef(`For example: --repeat "1:It still has no limit"`, "%q does not start with a point's number", given)
		}
		ballot.Points = append(ballot.Points, decisions.Objection{Text: strings.TrimSpace(text), Repeats: number, Contradicts: i >= len(f.repeats)})
	}
	return ballot, nil
}

func answerDecision(a *cli.App, call teamCall, id, verdict string, flags answerFlags) error {
	ballot, err := flags.ballot(verdict)
	if err != nil {
		return err
	}
	d, err := call.client.Decision(call.ctx, call.team, id)
	if err != nil {
		return err
	}
	answer := &decisions.Answer{Voice: flags.lender, Cost: flags.cost.OrZero()}
	if answer.State, err = flags.state(call, d.Trace); err != nil {
		return err
	}
	if answer.State != d.Trace.State && !hadState(d.Trace, answer.State) {
		return errOtherState(d, answer.State)
	}
	step := api.DecisionStep{InTeam: call.team, ID: d.ID.String(), Event: decisions.Event{Answer: answer}, Ballot: ballot}
	request, err := call.client.StepDecision(call.ctx, step)
	if err != nil {
		return err
	}
	if answer.State != d.Trace.State {
		a.Say("%s This answer is on an older state: it is kept and not counted. The decision is now on %s.", cli.Paint(cli.Yellow, "!"), d.Trace.State)
	}
	return awaitOutcome(a, call, request, cli.AskFlags{})
}

func hadState(d *decisions.Decision, state string) bool {
	for _, round := range d.Rounds {
		if round.State == state {
			return true
		}
	}
	return false
}

func errOtherState(d api.Decision, state string) error {
	return approve.Changed.Refuse("Read that state, then name it with --commit, --file or --digest.", "decision %s is on %s, and you are on %s", d.ID.Short(), d.Trace.State, state)
}

func decideLendCommand(a *cli.App) *cobra.Command {
	var to string
	command := &cobra.Command{
		Use:   "lend ID... --to WHO",
		Short: "Let another cast a seat's vote in these decisions",
		Long: `Lend your vote for the named decisions. It cannot be lent onward, nor to the
producer or its lab. A lent vote never counts as independent, and carries no
other power. People lend theirs on the page.`,
		Example: "  assent decide lend 3f2a91c0 --to tester",
		Args:    cobra.MinimumNArgs(1),
	}
	command.Flags().StringVar(&to, "to", "", "a seat, owner or person:NAME")
	cobra.CheckErr(command.MarkFlagRequired("to"))
	return inTeam(a, command, func(call teamCall, ids []string) error {
		for _, id := range ids {
			request, err := call.client.StepDecision(call.ctx, api.DecisionStep{InTeam: call.team, ID: id, Event: decisions.Event{Loan: &decisions.Loan{To: to}}})
			if err == nil {
				err = awaitOutcome(a, call, request, cli.AskFlags{})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

type closeFlags struct {
	cli.AskFlags
	stateFlags
	point int
}

func decideCloseCommand(a *cli.App) *cobra.Command {
	var flags closeFlags
	command := &cobra.Command{
		Use:   "close ID yes|no|none | close ID --point N uphold|reject",
		Short: "Decide a question or one of its points, or withdraw it",
		Long: `Close a decision with yes or no, as its decider, or withdraw it with none. If the
decider is a person, this asks for their signature.`,
		Example: `  assent decide close 3f2a91c0 yes --seat lead
  assent decide close 3f2a91c0 --point 1 reject --reason "The caller sets the limit"`,
		Args: cobra.ExactArgs(2),
	}
	flags.AddTo(command)
	flags.addTo(command)
	command.Flags().Lookup("reason").Usage = "why; it stays on record"
	command.Flags().IntVar(&flags.point, "point", 0, "in rounds: decide this point")
	return inTeam(a, command, func(call teamCall, args []string) error {
		d, err := call.client.Decision(call.ctx, call.team, args[0])
		if err != nil {
			return err
		}
		step := api.DecisionStep{InTeam: call.team, ID: d.ID.String(), Asking: api.Asking{Seconds: flags.Asking().Seconds}}
		if step.Event, err = flags.event(call, d, strings.ToLower(args[1])); err != nil {
			return err
		}
		request, err := call.client.StepDecision(call.ctx, step)
		if err != nil {
			return err
		}
		return awaitOutcome(a, call, request, flags.AskFlags)
	})
}

func (f closeFlags) event(call teamCall, d api.Decision, verdict string) (decisions.Event, error) {
	if f.point != 0 && (verdict == "uphold" || verdict == "reject") {
		return decisions.Event{Ruling: &decisions.Ruling{Point: f.point, Upheld: verdict == "uphold", Reason: f.Reason}}, nil
	}
	if f.point != 0 || !slices.Contains([]string{decisions.Yes, decisions.No, decisions.None}, verdict) {
		return decisions.Event{}, exit.Usagef("Give yes, no or none; with --point, uphold or reject.", "%q is not a verdict here", verdict)
	}
	event := decisions.Event{Close: &decisions.Closing{State: d.Trace.State, Verdict: verdict, Reason: f.Reason}}
	// A person reads the state on the page. A seat must not decide on one that moved under it.
	isSeat := call.team.Seat != "" || os.Getenv(caller.SeatTokenVariable) != ""
	if (!isSeat || verdict == decisions.None) && f.stateFlags == (stateFlags{}) {
		return event, nil
	}
	state, err := f.state(call, d.Trace)
	if err == nil && state != d.Trace.State {
		err = errOtherState(d, state)
	}
	return event, err
}
