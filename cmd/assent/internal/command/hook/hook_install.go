package hook

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"example.com/assent/cmd/assent/internal/cli"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/hook/settings"
	"example.com/assent/cmd/assent/internal/projects"
	"example.com/assent/cmd/assent/internal/setup"
)

// scopeFlags choose among a program's settings files.
type scopeFlags struct{ project, managed bool }

func (f *scopeFlags) addTo(command *cobra.Command) {
	command.Flags().BoolVar(&f.project, "project", false, "use this project's settings, not the user's")
	command.Flags().BoolVar(&f.managed, "managed", false, "use the machine's managed settings, which need root")
	command.MarkFlagsMutuallyExclusive("project", "managed")
}

func (f *scopeFlags) file(name string) (settings.File, error) {
	program, err := programNamed(name)
	switch {
	case err != nil:
		return settings.File{}, err
	case f.managed:
		return settings.ManagedFile(program), nil
	case f.project:
		dir, err := setup.CheckoutHere()
		if err == nil && projects.IsHomeOrRoot(dir) {
			err = exit.Usagef("Run it in the project's folder, or leave --project out.", "%s is no project, and its settings are the user's", dir)
		}
		return settings.ProjectFile(program, dir), err
	}
	return settings.UserFile(program)
}

func hookInstallCommand(a *cli.App) *cobra.Command {
	var scope scopeFlags
	var seat string
	command := &cobra.Command{
		Use:   "install PROGRAM",
		Short: "Put the hook into claude, codex, gemini or cursor",
		Long: `Adds the hook to the program's settings, set to refuse when it fails, and keeps
everything else in the file. Outside agreed projects the hook stands aside.`,
		Example: `  assent hook install claude
  assent hook install codex --project --seat reviewer
  sudo assent hook install claude --managed`,
		Args: oneProgram, ValidArgs: programNames(),
		RunE: func(_ *cobra.Command, args []string) error {
			file, err := scope.file(args[0])
			if err != nil {
				return err
			}
			return installHook(a, file, seat)
		},
	}
	scope.addTo(command)
	command.Flags().StringVar(&seat, "seat", "", "the seat to use in place of the project's default for this program")
	return command
}

func hookUninstallCommand(a *cli.App) *cobra.Command {
	var scope scopeFlags
	command := &cobra.Command{
		Use:     "uninstall PROGRAM",
		Short:   "Take the hook out of a program's settings",
		Example: "  assent hook uninstall claude",
		Args:    oneProgram, ValidArgs: programNames(),
		RunE: func(_ *cobra.Command, args []string) error {
			file, err := scope.file(args[0])
			if err != nil {
				return err
			}
			return uninstallHook(a, file)
		},
	}
	scope.addTo(command)
	return command
}

func installHook(a *cli.App, file settings.File, seat string) error {
	command, err := setup.HookCommand(file.Scope, seat)
	if err != nil {
		return err
	}
	changed, err := file.Install(command)
	if err != nil {
		return settingsError(file, err)
	}
	layout := "Installed the hook for %s in %s."
	if !changed {
		layout = "The hook for %s is in %s already."
	}
	dir, err := setup.CheckoutHere()
	if err != nil {
		return err
	}
	installed, problems := settings.Inspect(file.Program, dir)
	result := cli.Object{"status": "installed", "program": file.Program, "path": file.Path, "changed": changed}
	if len(problems) > 0 {
		result["problems"] = problems
	}
	a.Done(result, layout, file.Program.Title(), file.Path)
	if a.JSON {
		return nil
	}
	for _, problem := range problems {
		label := "One more step:"
		if problem.Elsewhere {
			label = "Note:"
		}
		a.Say("%s %s. %s", cli.Paint(cli.Yellow, label), problem.What, problem.Next)
	}
	if len(installed) > 1 && len(problems) == 0 {
		a.Say("The hook is in %d places. It runs once, so no call is counted or asked twice.", len(installed))
	}
	if changed {
		adviseAfterInstall(a, file, command)
	}
	return nil
}

func adviseAfterInstall(a *cli.App, file settings.File, command settings.Command) {
	if companion, ok := file.Companion(); ok && companion.HasHook() {
		a.Say("A copy in %s serves where %s skips that file.", companion.Path, file.Program.Title())
	}
	a.Say("It gates new sessions in agreed projects, and stands aside elsewhere.")
	if file.Program == hook.Claude {
		a.Say("Shell lines inside skills and commands would skip the hook, so they are off wherever this file applies.")
	}
	if file.Scope != settings.Managed {
		a.Say("An agent can edit this file. For one that it cannot: sudo %s hook install %s --managed", command.Binary, file.Program)
	}
}

func uninstallHook(a *cli.App, file settings.File) error {
	changed, err := file.Uninstall()
	if err != nil {
		return settingsError(file, err)
	}
	layout := "Removed the hook for %s from %s."
	if !changed {
		layout = "There is no hook for %s in %s."
	}
	a.Done(cli.Object{"status": "uninstalled", "program": file.Program, "path": file.Path, "changed": changed}, layout, file.Program.Title(), file.Path)
	dir, err := setup.CheckoutHere()
	left, _ := settings.Inspect(file.Program, dir)
	for _, other := range left {
		a.Say("It is still in %s. To remove that: assent hook uninstall %s%s", other.Path, other.Program, other.Flag())
	}
	return err
}

func settingsError(file settings.File, err error) error {
	if _, invalid := errors.AsType[*settings.InvalidError](err); invalid {
		return exit.Usagef("Mend the file, and run this again.", "%v", err)
	}
	if errors.Is(err, fs.ErrPermission) && file.Scope == settings.Managed {
		return fmt.Errorf("%w; run this with sudo", err)
	}
	return err
}

// OfferHooks offers the hook for each agent program here that lacks it.
func OfferHooks(a *cli.App, dir string, confirm func(question string) bool) error {
	for _, program := range setup.ProgramsFound() {
		if installed, _ := settings.Inspect(program, dir); len(installed) > 0 {
			continue
		}
		file, err := settings.UserFile(program)
		if err != nil {
			return err
		}
		if !confirm(fmt.Sprintf("Gate %s in agreed projects? This adds a hook to %s.", program.Title(), file.Path)) {
			a.Say("%s is not gated until you run: assent hook install %s", program.Title(), program)
		} else if err := installHook(a, file, ""); err != nil {
			a.Say("%s is not gated: %v", program.Title(), err)
		}
	}
	return nil
}
