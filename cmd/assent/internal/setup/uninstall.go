package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/hook"
	"example.com/assent/cmd/assent/internal/hook/settings"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/cmd/assent/internal/setup/selfinstall"
	"example.com/assent/cmd/assent/internal/setup/service"
)

// A Thing is a file or folder that an uninstall removed or kept.
type Thing struct {
	What string `json:"what"`
	Path string `json:"path"`
}

// Uninstalled says what became of each part.
type Uninstalled struct {
	Removed []Thing `json:"removed"`
	Kept    []Thing `json:"kept"`
}

// Uninstall removes the hooks, the service and the program, in that order. It stops at a
// hook that stays, since without the verifier or the program that hook would refuse every call.
func Uninstall(ctx context.Context) (Uninstalled, error) {
	u := Uninstalled{Removed: []Thing{}, Kept: []Thing{}}
	background, err := Background()
	if err != nil {
		return u, err
	}
	folders, err := project.List(background.Home)
	if err != nil {
		return u, err
	}
	here, err := CheckoutHere()
	if err != nil {
		return u, err
	}
	if err := u.removeHooks(append(slices.Clone(folders), here)); err != nil {
		return u, fmt.Errorf("the verifier and the program are kept, since a hook that stays needs them: %w", err)
	}
	if err := u.removeService(ctx, background); err != nil {
		return u, err
	}
	u.removeProgram(background.Program)
	if _, err := os.Stat(background.Home); err == nil {
		u.Kept = append(u.Kept, Thing{"the signed record, the verifier's keys and the copies for undo", background.Home})
	}
	if unit := service.SystemUnit(nil); unit.Installed() {
		u.Kept = append(u.Kept, Thing{"the system's verifier, which other accounts may use", unit.Path})
	}
	for _, folder := range folders {
		u.Kept = append(u.Kept, Thing{"the team file of the project", folder})
	}
	return u, nil
}

func (u *Uninstalled) removeHooks(folders []string) (err error) {
	for _, program := range hook.Programs() {
		var files []settings.File
		for _, folder := range folders {
			files = append(files, settings.Files(program, folder)...)
		}
		slices.SortFunc(files, func(a, b settings.File) int { return strings.Compare(a.Path, b.Path) })
		for _, file := range slices.Compact(files) {
			err = errors.Join(err, u.removeHook(file))
		}
	}
	return err
}

func (u *Uninstalled) removeHook(file settings.File) error {
	// A file that never had the hook is not ours to find fault with.
	text, _ := os.ReadFile(file.Path)
	if companion, _ := file.Companion(); !strings.Contains(string(text), " hook "+string(file.Program)) && !companion.HasHook() {
		return nil
	}
	changed, err := file.Uninstall()
	switch {
	case err != nil && file.Scope == settings.Managed:
		return fmt.Errorf("%w; first run: sudo assent hook uninstall %s --managed", err, file.Program)
	case err == nil && changed:
		u.Removed = append(u.Removed, Thing{"the hook for " + file.Program.Title(), file.Path})
	}
	return err
}

func (u *Uninstalled) removeService(ctx context.Context, background service.Background) error {
	unit, err := service.UserUnit(background.Program, background.Home)
	if err != nil {
		return err
	}
	removed, err := unit.Uninstall(ctx)
	if err != nil {
		return err
	}
	if removed {
		u.Removed = append(u.Removed, Thing{"the verifier's service", unit.Path})
	}
	_, err = service.Stop(ctx, background.Home)
	return err
}

func (u *Uninstalled) removeProgram(program string) {
	paths := []string{program}
	if link, err := lastingPath(); err == nil && link != program {
		paths = append(paths, link)
	} else if selfinstall.Temporary(program) {
		return
	}
	for _, path := range paths {
		if err := os.Remove(path); err != nil {
			u.Kept = append(u.Kept, Thing{fmt.Sprintf("the program, which could not be removed (%v)", errors.Unwrap(err)), path})
			return
		}
		u.Removed = append(u.Removed, Thing{"the program", path})
	}
}
