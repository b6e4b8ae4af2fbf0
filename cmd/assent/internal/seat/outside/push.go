package outside

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/cmd/assent/internal/push"
)

const (
	maxUpdates     = 200
	maxCommits     = 100 // listed for one reference
	remotePatience = 30 * time.Second
	transports     = "GIT_ALLOW_PROTOCOL=file:git:http:https:ssh"
)

// A cleanPush is prepared in a new repository, which has the owner's settings and none of the seat's.
type cleanPush struct {
	pushArgs
	repo, clean gitcmd.Git
	address     string
	updates     []update
	onRemote    map[string]string // nil if the remote was not asked
}

func (j *Job) preparePush(ctx context.Context, seat Seat, request Request) (err error) {
	if len(request.Command) < 2 || request.Command[1] != "push" {
		return errors.New("of git's commands only `git push`, with nothing before `push`, runs by signature")
	}
	if seat.Repository == nil {
		return errors.New("the seat's folder was not in a git repository when the seat started")
	}
	if request.GitDir != seat.Repository.GitDir {
		return fmt.Errorf("the current folder is not in the seat's own checkout, %s, and no other repository can be pushed", seat.Repository.Top)
	}
	p := cleanPush{repo: seat.Repository.Git()}
	line, err := push.Read(ctx, p.repo, request.Command[2:])
	if err != nil {
		return err
	}
	if p.pushArgs, err = admitPush(line); err != nil {
		return err
	}
	if err := p.complete(ctx, p.repo); err != nil {
		return err
	}
	if len(p.refspecs) == 0 || len(p.refspecs) > maxUpdates {
		return fmt.Errorf("a push takes 1 to %d branches and tags, not %d", maxUpdates, len(p.refspecs))
	}
	for _, refspec := range p.refspecs {
		u, err := p.resolve(ctx, p.repo, refspec)
		if err != nil {
			return err
		}
		p.updates = append(p.updates, u)
	}
	if err := p.copyObjects(ctx, seat.Repository, j.dir); err != nil {
		return err
	}
	configured, err := p.findRemote(ctx, seat)
	if err != nil {
		return err
	}
	if configured { // an address that the seat chose is not contacted before the signature
		p.askRemote(ctx)
	}
	for i, u := range p.updates {
		if p.updates[i].ref, err = u.refAmong(p.onRemote); err != nil {
			return err
		}
	}
	j.push = &p
	return j.describePush(ctx, &p, configured)
}

// Redirected reports whether the owner's git settings no longer send a push to the address that was described.
func (j *Job) Redirected(ctx context.Context) bool {
	if j.push == nil {
		return false
	}
	address, err := j.push.pushAddress(ctx)
	return err != nil || address != j.push.address
}

// copyObjects fetches what is pushed into the clean repository, which checks every object against its name.
func (p *cleanPush) copyObjects(ctx context.Context, from *gitcmd.Repository, dir string) error {
	// A fetch straight from the seat's repository would obey its settings.
	source, clean := gitcmd.Own(filepath.Join(dir, "source")), gitcmd.Own(filepath.Join(dir, "clean"))
	if err := errors.Join(borrowingRepository(ctx, from, source.Dir), emptyRepository(ctx, from, clean.Dir)); err != nil {
		return err
	}
	var refs strings.Builder
	for i, u := range p.updates {
		if u.object != "" {
			fmt.Fprintf(&refs, "create refs/leaving/%d %s\n", i, u.object)
		}
	}
	p.clean = gitcmd.Git{Dir: clean.Dir, Env: []string{"GIT_DIR=" + clean.Dir, transports}}
	if _, err := source.Feed(ctx, refs.String(), "update-ref", "--stdin"); err != nil || refs.Len() == 0 {
		return err
	}
	_, err := clean.With(transports).Output(ctx, "fetch", "--quiet", "--no-tags", "--update-shallow", source.Dir, "refs/leaving/*:refs/leaving/*")
	return err
}

// refuseBorrowed keeps a seat from pushing, by way of a link, commits that it cannot read itself.
func refuseBorrowed(objects string) error {
	return filepath.WalkDir(objects, func(path string, entry os.DirEntry, err error) error {
		if err == nil && (!entry.IsDir() && !entry.Type().IsRegular() || path == filepath.Join(objects, "info/alternates")) {
			return fmt.Errorf("%s borrows objects from elsewhere, so this repository cannot be pushed or fetched into from outside", path)
		}
		if errors.Is(err, os.ErrNotExist) {
			return nil
		}
		return err
	})
}

func isRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

// findRemote settles the address, after the owner's own rewriting rules, as the clean repository's one remote.
func (p *cleanPush) findRemote(ctx context.Context, seat Seat) (configured bool, err error) {
	address := p.remote
	for _, key := range []string{"url", "pushurl"} {
		if all, err := p.repo.List(ctx, "config", "-z", "--get-all", "remote."+p.remote+"."+key); err == nil && len(all) > 0 {
			if address, configured = all[0], true; len(all) > 1 {
				return false, fmt.Errorf("the remote %q has several addresses; push to one of them by its address", p.remote)
			}
		}
	}
	if !configured && !strings.ContainsAny(address, ":/") {
		return false, fmt.Errorf("there is no remote %q", p.remote)
	}
	if p.address, err = p.setRemote(ctx, address); err != nil {
		return false, err
	}
	path, isLocal := seat.Repository.LocalPath(p.address)
	if !isLocal {
		return configured, nil
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return false, fmt.Errorf("the remote %q does not exist", p.address)
	}
	if seat.writes(path) || seat.writes(filepath.Join(path, ".git")) {
		return false, fmt.Errorf("a seat can write %s, hooks included; push there from inside", path)
	}
	p.address, err = p.setRemote(ctx, path)
	return configured, err
}

func (p *cleanPush) setRemote(ctx context.Context, address string) (string, error) {
	if _, err := p.clean.Output(ctx, "config", "--", "remote.assent-outside.url", address); err != nil {
		return "", err
	}
	all, err := p.pushAddress(ctx)
	if err == nil && strings.Contains(all, "\n") {
		err = fmt.Errorf("%q is not one address", address)
	}
	return all, err
}

func (p *cleanPush) pushAddress(ctx context.Context) (string, error) {
	return p.clean.Output(ctx, "remote", "get-url", "--push", "--all", "assent-outside")
}

// askRemote learns what the remote has. The seat's own record of that could hide commits from the owner.
func (p *cleanPush) askRemote(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, remotePatience)
	defer cancel()
	out, err := detach(p.clean.Command(ctx, "ls-remote", "--heads", "--tags", "--", p.address)).Output()
	if err != nil {
		return
	}
	p.onRemote = map[string]string{}
	for line := range strings.Lines(string(out)) {
		object, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		p.onRemote[ref] = object
	}
}

func (j *Job) describePush(ctx context.Context, p *cleanPush, configured bool) error {
	args := slices.Concat([]string{"push", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"}, p.passed)
	var refspecs []string
	j.fact("Remote", "%s", push.WithoutLogin(p.address))
	j.Tracking = map[string]string{}
	for _, u := range p.updates {
		tracking := "refs/remotes/" + p.remote + "/" + strings.TrimPrefix(u.ref, "refs/heads/")
		if configured && strings.HasPrefix(u.ref, "refs/heads/") && !slices.Contains(p.passed, "-n") && !slices.Contains(p.passed, "--dry-run") {
			j.Tracking[tracking] = u.object
		}
		refspec, how := u.object+":"+u.ref, ""
		switch {
		case u.force:
			refspec, how = "+"+refspec, ", by force, whatever is there"
		case p.lease:
			expected, _ := p.repo.Output(ctx, "rev-parse", "--verify", "--quiet", tracking) // none: it must not exist
			args, how = append(args, "--force-with-lease="+u.ref+":"+expected), ", by force, in place of "+cmp.Or(expected, "nothing")
		}
		refspecs = append(refspecs, refspec)
		if u.object == "" {
			j.fact("Deletes", "%s", u.ref)
			continue
		}
		j.fact("Sets", "%s to %s%s", u.ref, u.object, how)
		if err := j.listCommits(ctx, p, u); err != nil {
			return err
		}
	}
	args = slices.Concat(args, []string{"assent-outside"}, refspecs)
	j.command = func(ctx context.Context) *exec.Cmd { return p.clean.Command(ctx, args...) }
	return nil
}

func (j *Job) listCommits(ctx context.Context, p *cleanPush, u update) error {
	// What a branch gains, or for a new one, what the remote has nowhere.
	revisions := u.object + "\n"
	for ref, object := range p.onRemote {
		if _, exists := p.onRemote[u.ref]; ref == u.ref || !exists {
			revisions += "^" + object + "\n"
		}
	}
	git := gitcmd.Own(p.clean.Dir)
	count, err := git.Feed(ctx, revisions, "rev-list", "--count", "--ignore-missing", "--stdin")
	if err != nil || count == "0" {
		return err
	}
	log, err := git.Feed(ctx, revisions, "log", "--ignore-missing", "--stdin", "--format=%h %s", fmt.Sprintf("--max-count=%d", maxCommits))
	title := fmt.Sprintf("Commits for %s: %s", u.ref, count)
	if p.onRemote == nil {
		title += ", some of which the remote may have"
	}
	if strings.Count(log, "\n")+1 >= maxCommits {
		title += fmt.Sprintf(" (the newest %d)", maxCommits)
	}
	j.Texts = append(j.Texts, Fact{title, strings.ToValidUTF8(log, "\ufffd")})
	return err
}
