// Package effects says what a program's subcommands do. The knowledge is data: tables
// that are written out into a signed policy, and read from there. docs/presets.md has their format.
package effects

// Effect is what a command does.
type Effect string

// The effects that pass.
const (
	Looks   Effect = "looks"
	Builds  Effect = "builds" // also tests, and runs the project's own code
	Changes Effect = "changes"
)

// The effects that depend on something else.
const (
	// Unknown stops the search for a row that knows the command.
	Unknown Effect = "unknown"
	// Discards may lose work. The facts about the files settle it.
	Discards Effect = "discards"
	// Task runs a task or script of the project, whose text settles it. Later rows apply as well.
	Task Effect = "task"
	// Fetches reads the addresses that it is given.
	Fetches Effect = "fetches"
	// Wraps applies only where the shell analysis has found the commands that this one runs.
	Wraps Effect = "wraps"
	// Runs runs the command in its next operand, and Hands does so if a table knows that program.
	Runs  Effect = "runs"
	Hands Effect = "hands"
)

// Passes reports whether the effect needs no question.
func (e Effect) Passes() bool { return e == Looks || e == Builds || e == Changes || e == Wraps }

// Consequence finishes a sentence about a command that needs a yes. It is empty for any other effect.
func (e Effect) Consequence() string {
	switch e {
	case "loses":
		return "can delete data that cannot be brought back"
	case "forgets":
		return "can delete work that only git's own records hold"
	case "pushes":
		return "sends commits to another repository"
	case "publishes":
		return "publishes or withdraws something that others can download"
	case "deploys":
		return "can change what runs or is stored on other machines"
	case "posts":
		return "can change something that others see on the code host"
	case "sends":
		return "can send data to another machine"
	case "remote":
		return "works on another machine, as you"
	case "database":
		return "can change or delete what a database holds"
	case "installs":
		return "changes the programs installed for this whole machine or account"
	case "system":
		return "changes this machine's settings or services"
	case "admin":
		return "runs with another user's rights, usually the administrator's"
	case "account":
		return "changes which account or credentials a program uses"
	case "secret":
		return "can show passwords or keys to the agent"
	case "kills":
		return "can stop programs that the agent did not start"
	case "agents":
		return "starts another agent, or changes what agents are told or allowed"
	case "steers":
		return "changes which code or which servers a program uses"
	case "seems":
		return "may, going by its words, send something out or delete data"
	case "code":
		return "runs code that seems to delete files, change a database or send data out"
	}
	return ""
}

func (e Effect) valid() bool {
	switch e {
	case Unknown, Discards, Task, Fetches, Runs, Hands:
		return true
	default:
		return e.Passes() || e.Consequence() != ""
	}
}
