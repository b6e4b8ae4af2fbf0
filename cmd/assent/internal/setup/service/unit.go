package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"example.com/assent/cmd/assent/internal/atomicfile"
)

const firstLoadPause, lastLoadPause = 250 * time.Millisecond, 8 * time.Second

// A Unit is the verifier's entry in the system's service manager.
type Unit struct {
	// Path is where the manager reads Text from.
	Path, Text string

	// homeLine is the part of Text that names the state folder.
	homeLine string
	// mode is private where Text may hold a proxy's password.
	mode os.FileMode
	// probe succeeds if the manager is running.
	probe []string
	// enable runs once the file is written; unload, if any, and start run at each start.
	enable        [][]string
	unload, start []string
	// disable undoes enable.
	disable []string
	// logs tells a person where the verifier's output goes.
	logs string
}

// UserUnit runs `program serve` under the present account.
func UserUnit(program, home string) (Unit, error) {
	if runtime.GOOS == "darwin" {
		userHome, err := os.UserHomeDir()
		return launchAgent(userHome, os.Getuid(), program, home), err
	}
	config, err := os.UserConfigDir()
	return systemdUserUnit(config, program, home), err
}

// Installed reports whether the manager has a unit for this state folder.
func (u Unit) Installed() bool {
	text, err := os.ReadFile(u.Path)
	return err == nil && strings.Contains(string(text), u.homeLine)
}

// CheckManager says why the service manager cannot be used, if it cannot.
func (u Unit) CheckManager(ctx context.Context) error {
	if err := run(ctx, u.probe...); err != nil {
		return fmt.Errorf("no service manager answers here: %w\nUse `assent service start`, or have your own manager run `assent serve`", err)
	}
	return nil
}

// Install writes the unit and enables it, without starting it. If the manager
// does not take a new unit, the file is removed again.
func (u Unit) Install(ctx context.Context) error {
	if err := u.CheckManager(ctx); err != nil {
		return err
	}
	_, err := os.Stat(u.Path)
	isNew := err != nil
	if !isNew && !u.Installed() {
		return fmt.Errorf("%s runs a verifier with another ASSENT_HOME; remove that file first", u.Path)
	}
	if err := os.MkdirAll(filepath.Dir(u.Path), 0o755); err != nil {
		return err
	}
	if err := atomicfile.Write(u.Path, []byte(u.Text), u.mode); err != nil {
		return err
	}
	for _, command := range u.enable {
		if err := run(ctx, command...); err != nil {
			if isNew {
				err = errors.Join(err, os.Remove(u.Path))
			}
			return err
		}
	}
	return nil
}

// Uninstall takes the unit from the manager and removes its file. It reports whether there was one.
func (u Unit) Uninstall(ctx context.Context) (bool, error) {
	if !u.Installed() {
		return false, nil
	}
	// Without a manager nothing has loaded the unit, and only the file is left.
	if u.CheckManager(ctx) == nil {
		if u.unload != nil {
			_ = run(ctx, u.unload...) // It fails when nothing was loaded.
		}
		if err := run(ctx, u.disable...); err != nil {
			return false, err
		}
	}
	return true, os.Remove(u.Path)
}

// Start has the manager start the verifier, and waits until ready says that it answers.
func (u Unit) Start(ctx context.Context, ready func() bool) error {
	if err := u.load(ctx); err != nil {
		return err
	}
	if err := waitUntil(ctx, ready); err != nil {
		return fmt.Errorf("the verifier did not start: %w; see %s", err, u.logs)
	}
	return nil
}

func (u Unit) load(ctx context.Context) error {
	if u.unload == nil {
		return run(ctx, u.start...)
	}
	_ = run(ctx, u.unload...) // It fails when nothing was loaded.
	// launchd goes on unloading after it has answered, and until then refuses to load.
	for pause := firstLoadPause; ; pause *= 2 {
		err := run(ctx, u.start...)
		if err == nil || pause > lastLoadPause || ctx.Err() != nil {
			return err
		}
		time.Sleep(pause)
	}
}

// Linger has systemd run this account's units from boot, not only from login.
func Linger(ctx context.Context) error {
	return run(ctx, "loginctl", "--no-ask-password", "enable-linger")
}

func run(ctx context.Context, command ...string) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("`%s` failed (%w): %s", strings.Join(command, " "), err, strings.TrimSpace(string(output)))
	}
	return nil
}
