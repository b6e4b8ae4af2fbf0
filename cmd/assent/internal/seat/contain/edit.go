package contain

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"example.com/assent/cmd/assent/internal/seat/contain/bubblewrap"
	"example.com/assent/grants"
)

// EditCommand is the argument on which Assent must call [HoldForEdit].
const EditCommand = "seat-edit"

const (
	// editLimit leaves time for an agent program's own question at the desk.
	editLimit = 2 * time.Minute
	// editRest is how long a changed file must stay as it is for the edit to count as made.
	editRest = 300 * time.Millisecond
)

// Yields reports whether path is a signed file that [OpenForEdit] makes writable. It is false outside a sandbox.
func Yields(path string) bool { return slices.Contains(yieldingFiles(), resolve(path)) }

// YieldingIn returns those of these files whose names a command line holds.
func YieldingIn(line string) []string {
	return slices.DeleteFunc(yieldingFiles(), func(path string) bool { return !strings.Contains(line, filepath.Base(path)) })
}

// Obstacles says which of the files this process's sandbox masks or keeps read-only, whatever is signed.
func Obstacles(files []string) map[string]string {
	if !exists(turnFile) {
		return nil
	}
	obstacles := map[string]string{}
	for _, file := range files {
		nearest := file
		for !exists(nearest) && nearest != filepath.Dir(nearest) {
			nearest = filepath.Dir(nearest)
		}
		if Yields(file) || !bubblewrap.IsReadOnly(nearest) {
			continue
		}
		obstacles[file] = grants.SandboxProtects
		if info, err := os.Stat(file); err == nil && info.Mode()&fs.ModeCharDevice != 0 {
			obstacles[file] = grants.SandboxMasks
		}
	}
	return obstacles
}

// OpenForEdit lets the signed files be written until these have changed. Another process waits for that, so the caller can end.
func OpenForEdit(files []string) error {
	holder := exec.Command(Executable, append([]string{EditCommand}, files...)...)
	holder.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	said, err := holder.StdoutPipe()
	if err == nil {
		err = holder.Start()
	}
	if err == nil {
		_, err = bufio.NewReader(said).ReadString('\n')
		err = errors.Join(err, said.Close(), holder.Process.Release())
	}
	if err != nil {
		return fmt.Errorf("%s could not be made writable: %w", files[0], err)
	}
	return nil
}

// HoldForEdit writes a line to ready once the files can be written, and returns when each has been.
func HoldForEdit(files []string, ready io.Writer) error {
	return bubblewrap.TakeTurn(turnFile, yieldingFiles(), func() error {
		first := stamps(files)
		if _, err := fmt.Fprintln(ready); err != nil {
			return err
		}
		for start, last := time.Now(), first; time.Since(start) < editLimit; {
			time.Sleep(editRest)
			now := stamps(files)
			if slices.Equal(now, last) && !slices.ContainsFunc(now, func(stamp string) bool { return slices.Contains(first, stamp) }) {
				break
			}
			last = now
		}
		return nil
	})
}

func stamps(files []string) []string {
	stamps := slices.Clone(files)
	for i, file := range files {
		if info, err := os.Stat(file); err == nil {
			stamps[i] += fmt.Sprint(" ", info.Size(), " ", info.ModTime().UnixNano())
		}
	}
	return stamps
}
