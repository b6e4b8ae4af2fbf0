package outside

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/assent/cmd/assent/internal/gitcmd"
)

const (
	maxWants      = 100_000
	fetchPatience = 30 * time.Minute
)

// A Fetch is what a seat's git wants of a remote. It has a name and objects, and never an address.
type Fetch struct {
	Remote string
	// Wants names the objects to bring. With none, the remote's references are listed.
	Wants []string
}

// IsFetch reports whether a command is a plain git fetch or git pull.
func IsFetch(command []string) bool {
	return len(command) > 1 && command[0] == "git" && (command[1] == "fetch" || command[1] == "pull")
}

// Download asks the remote at address with the owner's settings and credentials, in a new repository.
// It writes the references as ls-remote does, or a pack of what the seat's repository lacks.
// What git complains of is passed on without the credentials that an address may hold.
func Download(ctx context.Context, seat Seat, address string, wants []string, out, complaints io.Writer) error {
	var said complaint
	err := download(ctx, seat, address, wants, out, &said)
	_, _ = io.WriteString(complaints, said.String()) // the outcome is told apart from it
	return errorWithoutCredentials(err)
}

func download(ctx context.Context, seat Seat, address string, wants []string, out io.Writer, complaints *complaint) error {
	if err := checkWants(wants); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(seat.Scratch, "fetch-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	ctx, cancel := context.WithTimeout(ctx, fetchPatience)
	defer cancel()
	if err := borrowingRepository(ctx, seat.Repository, dir); err != nil {
		return err
	}
	clean := gitcmd.Git{Dir: dir, Env: []string{"GIT_DIR=" + dir, transports}}
	if complaints.address, err = clean.Output(ctx, "ls-remote", "--get-url", "--", address); err != nil {
		return err
	}
	if address, err = fetchAddress(seat, address, complaints.address); err != nil {
		return err
	}
	if len(wants) == 0 {
		list := detach(clean.Command(ctx, "ls-remote", "--symref", "--", address))
		list.Stdout, list.Stderr = out, complaints
		return list.Run()
	}
	fetch := detach(clean.Command(ctx, "-c", "fetch.unpackLimit=1", "fetch", "--quiet", "--no-tags", "--recurse-submodules=no", "--stdin", "--", address))
	fetch.Stdin, fetch.Stderr = strings.NewReader(strings.Join(wants, "\n")+"\n"), complaints
	if err := fetch.Run(); err != nil {
		return err
	}
	return sendPack(dir, out)
}

func checkWants(wants []string) error {
	if len(wants) > maxWants {
		return fmt.Errorf("a fetch takes at most %d references", maxWants)
	}
	for _, want := range wants {
		if _, err := hex.DecodeString(want); err != nil || len(want) != 40 && len(want) != 64 {
			return fmt.Errorf("%.80q is not the full name of a git object", want)
		}
	}
	return nil
}

// borrowingRepository makes dir a repository that has the objects of another, and none of its settings.
func borrowingRepository(ctx context.Context, from *gitcmd.Repository, dir string) error {
	objects := filepath.Join(from.Common, "objects")
	if err := refuseBorrowed(objects); err != nil {
		return err
	}
	if err := emptyRepository(ctx, from, dir); err != nil {
		return err
	}
	if shallow := filepath.Join(from.Common, "shallow"); isRegular(shallow) {
		commits, err := readAtMost(shallow, MaxBytes)
		if err == nil {
			err = checkWants(strings.Fields(string(commits)))
		}
		if err != nil {
			return fmt.Errorf("%s is not a list of commits", shallow)
		}
		if err := os.WriteFile(filepath.Join(dir, "shallow"), commits, 0o600); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, "objects/info/alternates"), []byte(objects+"\n"), 0o600)
}

func emptyRepository(ctx context.Context, like *gitcmd.Repository, dir string) error {
	format, err := like.Git().Output(ctx, "rev-parse", "--show-object-format")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	_, err = gitcmd.Own(dir).Output(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+format)
	return err
}

// fetchAddress refuses a path that a seat could lead elsewhere, also after the owner's rewriting rules.
func fetchAddress(seat Seat, address, rewritten string) (string, error) {
	path, isLocal := seat.Repository.LocalPath(rewritten)
	if !isLocal {
		return address, nil
	}
	if leadsToSeat(seat, path) {
		return "", fmt.Errorf("a seat can write %s, so it is not read from outside", path)
	}
	return path, nil
}

func sendPack(repository string, out io.Writer) error {
	folder := filepath.Join(repository, "objects/pack")
	entries, err := os.ReadDir(folder)
	for _, entry := range entries { // one fetch makes one pack, or none if nothing was missing
		if filepath.Ext(entry.Name()) != ".pack" {
			continue
		}
		pack, err := os.Open(filepath.Join(folder, entry.Name()))
		if err != nil {
			return err
		}
		_, err = io.Copy(out, pack)
		return errors.Join(err, pack.Close())
	}
	return err
}
