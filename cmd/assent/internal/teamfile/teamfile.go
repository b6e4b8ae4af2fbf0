// Package teamfile reads a project's team file and the files that its seats start
// from, and compares them with an agreement.
package teamfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/project"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

// Source returns a file's bytes, or enough of them to show that it is too large.
func Source(name string) ([]byte, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for ever.
	opened, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, api.Invalid("Check the name and its permissions; `assent init` writes a team file.", "%s cannot be read: %v", Short(name), onPath.Err)
	}
	defer opened.Close()
	if info, err := opened.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, api.Invalid("Name a file.", "%s is not a regular file", Short(name))
	}
	return io.ReadAll(io.LimitReader(opened, grants.MaxFileBytes+1))
}

// Located puts the file's name before the line of a *grants.FileError.
func Located(name string, err error) error {
	if invalid, ok := errors.AsType[*grants.FileError](err); ok {
		return api.Invalid(invalid.Next, "%s:%d: %s", Short(name), invalid.Line, invalid.Message)
	}
	return err
}

// Short spells a path as someone in the current folder would.
func Short(name string) string {
	if here, err := project.Resolve("."); err == nil {
		if rel, err := filepath.Rel(here, name); err == nil && len(rel) < len(name) && !leadsAside(rel) {
			return rel
		}
	}
	return name
}

// leadsAside reports whether a relative path climbs out and then enters another folder, which is hard to follow.
func leadsAside(rel string) bool {
	return !filepath.IsLocal(rel) && filepath.Base(filepath.Dir(rel)) != ".." && rel != ".."
}

// Parse reads the team file of a checkout.
func Parse(p project.Project) ([]byte, grants.Policy, error) {
	source, err := Source(p.File())
	if err != nil {
		return nil, grants.Policy{}, err
	}
	// An error may quote the file, so secrets are looked for first.
	if text, err := grants.FileText(source); err == nil {
		if line, kind, found := secrets.Find([]byte(text)); found {
			return nil, grants.Policy{}, approve.Denied.Refuse("Take the secret out of the file, and replace it if it is real; env passes a variable by name.",
				"line %d of %s holds what looks like a secret (%s)", line, Short(p.File()), kind)
		}
	}
	policy, err := grants.Parse(source)
	return source, policy, Located(p.File(), err)
}

// Offer reads all that a team's agreement covers. Files read in a worktree are
// named as the project's own.
func Offer(p project.Project) (api.AgreeTeam, grants.Policy, error) {
	source, policy, err := Parse(p)
	if err != nil {
		return api.AgreeTeam{}, policy, err
	}
	if _, err := files.Path(filepath.Join(p.Folder, grants.FileName)); err != nil {
		return api.AgreeTeam{}, policy, err
	}
	offer := api.AgreeTeam{Project: p.Folder, File: source}
	for _, name := range policy.FromFiles() {
		file, err := files.Read(filepath.Join(p.Checkout, name))
		if unread, ok := errors.AsType[*api.Error](err); ok {
			err = api.Invalid("Create it, or take it out of from in "+Short(p.File())+".", "%s", unread.Message)
		}
		if err != nil {
			return api.AgreeTeam{}, policy, err
		}
		file.Path = filepath.Join(p.Folder, name)
		offer.From = append(offer.From, file)
	}
	return offer, policy, nil
}

// Paths returns where the files of an agreement lie in a checkout, the team file first.
func Paths(p project.Project, policy grants.Policy) []string {
	paths := []string{p.File()}
	for _, name := range policy.FromFiles() {
		paths = append(paths, filepath.Join(p.Checkout, name))
	}
	return paths
}

// Unchanged refuses unless the checkout holds exactly the agreed files. It parses nothing.
func Unchanged(p project.Project, team approve.AgreedTeam) error {
	next := "Put it back as it was, or ask the owner: assent agree"
	for i, name := range Paths(p, team.Policy) {
		if file, err := files.Digest(name); err != nil {
			return approve.Changed.Refuse(next, "%s was agreed with the team %s, and is missing or cannot be read", Short(name), team.Policy.Team)
		} else if file.SHA256 != team.Files[i].SHA256 {
			return approve.Changed.Refuse(next, "%s has changed since the team %s was agreed", Short(name), team.Policy.Team)
		}
	}
	return nil
}
