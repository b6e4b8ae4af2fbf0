package doctor

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/teamfile"
	"example.com/assent/grants"
)

// probeTime bounds each probe that waits for something else.
const probeTime = 20 * time.Second

// Machine is what to examine.
type Machine struct {
	Home string
	// Dir is the project, or else the folder, that the user is in.
	Dir string
	// Client is nil if it could not be made, and ClientErr then says why.
	Client    *client.Client
	ClientErr error
	// Programs are the agent programs that were found.
	Programs []hook.Program
}

// Report is all that was found.
type Report struct {
	Protections []Protection
	Checks      []Check
	// Unexamined is set if the verifier could not be examined. Mistake is then only the weakest rating, not a finding.
	Unexamined bool
}

type examination struct {
	Machine
	gaps   Gaps
	seats  Seats
	checks []Check
	dirs   []string
	needed []hook.Program

	unexamined bool
}

// Examine probes the machine. It changes nothing.
func Examine(ctx context.Context, m Machine) Report {
	e := &examination{Machine: m, dirs: []string{m.Dir}}
	for _, probe := range []func(context.Context){e.probeVerifier, e.probeReach, e.probeSandbox, e.probeNetwork} {
		ctx, cancel := context.WithTimeout(ctx, probeTime)
		probe(ctx)
		cancel()
	}
	e.gaps.Containment = e.seats.Gap()
	return Report{Protections(e.gaps), slices.Concat(e.checks, FileModes(m.Home), Hooks(m.Home, e.dirs, e.needed, m.Programs)), e.unexamined}
}

func (e *examination) probeVerifier(ctx context.Context) {
	err := e.ClientErr
	if err == nil {
		err = e.askVerifier(ctx)
	}
	if err == nil {
		return
	}
	check := Check{"verifier", Problem, sentence(err), "Run `assent init`."}
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
		check.Message, check.Next = sentence(refusal.Message), refusal.Next
	}
	e.checks, e.unexamined = []Check{check}, true
	e.gaps.Ledger = Gap{"The verifier could not be examined.", check.Next}
}

func (e *examination) askVerifier(ctx context.Context) error {
	before := time.Now()
	status, err := e.Client.Status(ctx, 0)
	if err != nil {
		return err
	}
	ahead := time.Duration(status.AheadSeconds) * time.Second
	clock := Clock(status.Now, before, time.Now())
	if clock.Result == OK && ahead > maxSkew {
		clock = catchingUp(ahead)
	}
	health, err := e.Client.Health(ctx)
	if err = cmp.Or(err, health.Err()); err != nil {
		return err
	}
	authority, err := e.Client.Authority(ctx)
	if err != nil {
		return err
	}
	if err := e.readTeams(ctx); err != nil {
		return err
	}
	here, err := e.checkProject(ctx)
	if err != nil {
		return err
	}
	var passkeys Check
	passkeys, e.gaps.Passkey = Passkeys(authority.Keys())
	e.checks = slices.Concat(
		[]Check{{"verifier", OK, "It answers at " + e.Client.Verifier() + ", and its signed record continues the one last seen.", ""}},
		Route(ctx, health, status.KeyOrigins), []Check{clock, passkeys, Recovery(authority)}, here)
	return nil
}

// checkProject says so if the hook stands aside beside a team file.
func (e *examination) checkProject(ctx context.Context) ([]Check, error) {
	marked, unmarked := project.AgreedOrMoved(e.Home, e.Dir, nil)
	if moved, ok := errors.AsType[*project.MovedError](unmarked); ok {
		return []Check{{"project", Problem, sentence(moved) + " The hook refuses every call here.", moved.Next()}}, nil
	}
	here, err := project.At(e.Dir)
	if err == nil && unmarked == nil && marked.Repository != "" && !exists(here.File()) {
		return []Check{{"project", OK, "The team of " + marked.Folder + " covers this repository, so installed hooks gate it.", ""}}, nil
	}
	if err != nil || !exists(here.File()) {
		return nil, err
	}
	if unmarked == nil && marked.Folder == here.Folder {
		return e.checkAgreement(ctx, here)
	}
	standing, err := e.Client.Project(ctx, here.Folder)
	if standing.Managed {
		return []Check{{"project", Problem, "A team was agreed for " + here.Folder + ", but this account has no marker for it.", "Run: assent agree"}}, err
	}
	return []Check{{"project", Warning, here.File() + " is not agreed, so the hook does not apply it.", "Run: assent agree"}}, err
}

// checkAgreement warns if the hook refuses everything in a marked project, or applies rules other than those in its file.
func (e *examination) checkAgreement(ctx context.Context, here project.Project) ([]Check, error) {
	team, err := e.Client.Team(ctx, here.Folder)
	if refusal, ok := errors.AsType[*approve.Refusal](err); ok {
		return []Check{{"project", Warning, sentence(refusal.Message) + " The hook refuses every call here.", refusal.Next}}, nil
	} else if err != nil {
		return nil, err
	}
	if refusal, ok := errors.AsType[*approve.Refusal](teamfile.Unchanged(here, team)); ok {
		return []Check{{"project", Warning, refusal.Message + ". The hook still applies the rules that were signed.", refusal.Next}}, nil
	}
	return []Check{{"project", OK, "A team is agreed for " + here.Folder + ", so installed hooks gate it.", ""}}, nil
}

func (e *examination) readTeams(ctx context.Context) error {
	folders, err := project.List(e.Home)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		team, err := e.Client.Team(ctx, folder)
		if refusal, ok := errors.AsType[*approve.Refusal](err); ok &&
			slices.Contains([]approve.Reason{approve.Revoked, approve.Stopped, approve.Unsigned, approve.Expired}, refusal.Reason) {
			continue
		} else if err != nil {
			return err
		}
		if e.seats.Agreed == 0 && !slices.Contains(folders, e.Dir) && !exists(filepath.Join(e.Dir, project.TeamFile)) {
			e.dirs = nil // no agent is gated here anyway
		}
		e.dirs = append(e.dirs, folder)
		e.noteSeats(team.Policy)
	}
	return e.readSeatsAtWork(ctx)
}

func (e *examination) readSeatsAtWork(ctx context.Context) error {
	seats, err := e.Client.SeatsAtWork(ctx)
	for _, seat := range seats {
		if !seat.Contained {
			e.seats.Loose = append(e.seats.Loose, seat.Team+"/"+seat.Seat)
		}
	}
	e.seats.Known = err == nil
	return err
}

func (e *examination) noteSeats(policy grants.Policy) {
	for _, name := range policy.SeatNames() {
		seat := policy.Seats[name]
		if e.seats.Agreed++; !seat.Contain {
			e.seats.Uncontained = append(e.seats.Uncontained, policy.Team+"/"+name)
		} else if seat.Network == nil {
			e.seats.Open = append(e.seats.Open, policy.Team+"/"+name)
		}
		for _, word := range seat.Launch {
			if program, known := hook.ParseProgram(strings.TrimSuffix(filepath.Base(word), "-agent")); known {
				e.needed = append(e.needed, program)
			}
		}
	}
}

func (e *examination) probeReach(ctx context.Context) {
	if e.gaps.Ledger != (Gap{}) {
		return
	}
	address := e.Client.Verifier()
	socket, local := strings.CutPrefix(address, "unix:")
	if local && owns(socket) {
		// Nothing else can change the finding, so sudo need not be tried.
		e.gaps.Ledger = SocketGap(socket, Gap{})
		return
	}
	e.gaps.Root = RootGap(ctx)
	if local {
		e.gaps.Ledger = SocketGap(socket, e.gaps.Root)
	} else if parsed, err := url.Parse(address); err == nil {
		e.gaps.Ledger = HostGap(ctx, e.Home, parsed.Hostname(), e.gaps.Root)
	} else {
		e.gaps.Ledger = Gap{sentence(err), separateVerifier}
	}
	trust := client.SystemTrustFile
	if !exists(trust) {
		trust = filepath.Join(e.Home, "trust.json")
	}
	e.gaps.Trust = FileGap("the trust file", trust, "Run: assent trust export | sudo install -D -m 644 /dev/stdin "+client.SystemTrustFile)
	self, _ := os.Executable()
	e.gaps.Checker = FileGap("the assent program", self, "Run: sudo install "+self+" /usr/local/bin/assent, and remove this copy.")
}

func (e *examination) probeSandbox(ctx context.Context) {
	switch support := contain.Rehearse(ctx); {
	case support.Problem != "":
		e.seats.Sandbox = Gap{sentence(support.Problem), support.Next}
	case support.Unguarded:
		e.seats.Sandbox = Gap{contain.UnguardedWhy, contain.UnguardedNext}
	case !support.AbstractSockets:
		e.seats.Sandbox = Gap{"This kernel cannot keep a seat from abstract sockets, which X11 and some desktop buses use.", "Use Linux 6.12 or later, with Landlock."}
	}
	e.seats.Loose = append(e.seats.Loose, LooseAgents()...)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
