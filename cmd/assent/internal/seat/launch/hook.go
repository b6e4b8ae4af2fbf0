package launch

import (
	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/hook/settings"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

// HookProblems finds what would keep the hook from the seat's agent program, if its launch command names one.
func HookProblems(spec contain.Spec, env []string, contained bool) []settings.Problem {
	name, named := contain.ProgramIn(spec.Launch)
	if !named {
		return nil
	}
	program := hook.Program(name)
	problems := settings.AtLaunch(program, spec.Folder, spec.Launch, env)
	if hooks, _ := settings.Inspect(program, spec.Folder); contained && program != hook.Gemini && len(hooks) == 1 && hooks[0].Scope == settings.Project &&
		!pathrules.WithinAny([]string{spec.Checkout, spec.Folder}, hooks[0].Path) {
		problems = append(problems, settings.Problem{What: "the hook is only in " + hooks[0].Path + ", which the sandbox does not show", Next: "Run: assent hook install " + name})
	}
	return problems
}
