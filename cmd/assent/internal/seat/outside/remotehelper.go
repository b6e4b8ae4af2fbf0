package outside

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// A RemoteHelper is what git starts inside the sandbox to reach one of the owner's remotes; see
// gitremote-helpers(7). Git itself reads the command line and moves the references.
type RemoteHelper struct {
	Socket, Remote string
	Stdout, Stderr io.Writer
}

// Serve answers git's commands until they end.
func (h RemoteHelper) Serve(ctx context.Context, commands io.Reader) (err error) {
	var wants []string
	lines := bufio.NewScanner(commands)
	for err == nil && lines.Scan() {
		switch verb, rest, _ := strings.Cut(lines.Text(), " "); {
		case verb == "capabilities":
			_, err = io.WriteString(h.Stdout, "fetch\npush\noption\nobject-format\n\n")
		case verb == "option":
			err = h.option(rest)
		case verb == "list" && rest == "":
			err = h.list(ctx)
		case verb == "fetch":
			object, _, _ := strings.Cut(rest, " ")
			wants = append(wants, object)
		case verb != "":
			return errors.New("a push from the sandbox takes a signature. Run it as: assent exec -- git push REMOTE BRANCH")
		case wants == nil:
			return nil
		default:
			err, wants = h.fetch(ctx, wants), nil
		}
	}
	return errors.Join(err, lines.Err())
}

func (h RemoteHelper) option(setting string) error {
	answer := "unsupported\n"
	switch name, _, _ := strings.Cut(setting, " "); {
	case name == "object-format":
		answer = "ok\n"
	case name == "depth" || strings.HasPrefix(name, "deepen"):
		return errors.New("the depth of the history cannot be changed from the sandbox; fetch without that option, or ask the owner")
	}
	_, err := io.WriteString(h.Stdout, answer)
	return err
}

func (h RemoteHelper) ask(ctx context.Context, wants []string, out io.Writer) error {
	call := Call{Command: []string{"git", "fetch", h.Remote}, Fetch: &Fetch{Remote: h.Remote, Wants: wants}}
	outcome, err := Ask(ctx, h.Socket, call, out, h.Stderr)
	if err == nil && outcome.Code != 0 {
		err = fmt.Errorf("nothing was fetched from %s", h.Remote)
	}
	return err
}

func (h RemoteHelper) list(ctx context.Context) error {
	var listed, answer strings.Builder
	if err := h.ask(ctx, nil, &listed); err != nil {
		return err
	}
	format, symbolic := "sha1", ""
	for line := range strings.Lines(listed.String()) {
		value, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if target, isSymbolic := strings.CutPrefix(value, "ref: "); isSymbolic {
			value, symbolic = "@"+target, name
		} else if name == symbolic {
			continue
		} else if len(value) == 64 {
			format = "sha256"
		}
		answer.WriteString(value + " " + name + "\n")
	}
	_, err := fmt.Fprintf(h.Stdout, ":object-format %s\n%s\n", format, answer.String())
	return err
}

func (h RemoteHelper) fetch(ctx context.Context, wants []string) error {
	pack, err := os.CreateTemp("", "assent-fetch-")
	if err != nil {
		return err
	}
	defer pack.Close()
	if err := errors.Join(os.Remove(pack.Name()), h.ask(ctx, wants, pack)); err != nil {
		return err
	}
	size, err := pack.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	if size > 0 {
		store := exec.CommandContext(ctx, "git", "index-pack", "--stdin")
		store.Stdin, store.Stderr = io.NewSectionReader(pack, 0, size), h.Stderr
		if err := store.Run(); err != nil {
			return fmt.Errorf("what was fetched could not be stored: %w", err)
		}
	}
	_, err = io.WriteString(h.Stdout, "\n")
	return err
}
