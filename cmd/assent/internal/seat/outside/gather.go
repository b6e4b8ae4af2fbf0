package outside

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/assent/cmd/assent/internal/gitcmd"
)

// Gather runs inside the sandbox, in the seat's current folder, and collects what the command is to send.
// A package is packed here, so its scripts run with the seat's rights and no more.
func Gather(ctx context.Context, command []string, progress io.Writer) (Request, error) {
	request := Request{Command: command, Files: map[string][]byte{}}
	if filepath.Base(command[0]) == "git" {
		request.GitDir, _ = gitcmd.Git{}.Output(ctx, "rev-parse", "--absolute-git-dir") // without one, the supervisor refuses
		return request, nil
	}
	if publishesToNpm(command) {
		source, options, err := parsePublish(command[2:])
		if err == nil {
			request.Package, err = pack(ctx, source, options["ignore-scripts"] != "", progress)
		}
		return request, err
	}
	room := int64(MaxBytes)
	for _, name := range namedFiles(command[1:]) {
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		content, err := readAtMost(name, room)
		if err != nil {
			return request, err
		}
		request.Files[name], room = content, room-int64(len(content))
	}
	return request, nil
}

func pack(ctx context.Context, source string, ignoreScripts bool, progress io.Writer) ([]byte, error) {
	source, err := filepath.Abs(source)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(source); err != nil || !info.IsDir() {
		return readAtMost(source, MaxBytes)
	}
	dir, err := os.MkdirTemp("", "assent-pack-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	// npm publish runs prepublishOnly, where projects build and test; npm pack does not.
	steps := [][]string{{"run", "prepublishOnly", "--if-present"}, {"pack", "--pack-destination", dir}}
	if ignoreScripts {
		steps = [][]string{append(steps[1], "--ignore-scripts")}
	}
	for _, args := range steps {
		cmd := exec.CommandContext(ctx, "npm", append(args, "--no-update-notifier")...)
		cmd.Dir, cmd.Stdout, cmd.Stderr = source, progress, progress
		if err := cmd.Run(); err != nil {
			return nil, fmt.Errorf("npm %s failed, so nothing was published: %w", args[0], err)
		}
	}
	packed, err := os.ReadDir(dir)
	if err != nil || len(packed) != 1 || !strings.HasSuffix(packed[0].Name(), ".tgz") {
		return nil, errors.New("npm pack did not make exactly one package")
	}
	return readAtMost(filepath.Join(dir, packed[0].Name()), MaxBytes)
}

func readAtMost(path string, limit int64) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		return nil, fmt.Errorf("%s takes the command's files past %d MiB", path, MaxBytes>>20)
	}
	return os.ReadFile(path)
}
