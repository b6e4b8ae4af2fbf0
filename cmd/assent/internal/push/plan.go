package push

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/cmd/assent/internal/lazy"
	"example.com/assent/grants"
	"example.com/assent/grants/secrets"
)

const (
	// plainOptions change neither what is sent, nor where, nor what runs.
	plainOptions = "-u --set-upstream -q --quiet -v --verbose -n --dry-run --progress --no-progress --porcelain --atomic " +
		"--verify --no-follow-tags --thin --no-thin -4 -6 --ipv4 --ipv6"
	maxRefspecs = 20

	notKnown = "where it goes is not known"
	changed  = "another command in the line could change where it goes"
)

// A plan is what one push would do.
type plan struct {
	grants.Push
	git      gitcmd.Git
	settings settings
	options  []string
	current  string // the branch that is checked out by then; empty if none is

	remote           string
	urls, branches   []string
	shown            []string // what changes on the remote, in words
	updates          []update // what goes there
	missing          []string // sources that do not exist
	usesUnsureBranch bool
	unfit            string
}

func (p *plan) unfitIf(condition bool, why string) {
	if condition && p.unfit == "" {
		p.unfit = why
	}
}

func (p *plan) has(options string) bool {
	return slices.ContainsFunc(p.options, func(option string) bool { return among(option, options) })
}

// workOut returns false if there is no repository.
func (p *plan) workOut(ctx context.Context) bool {
	_, notRepository := p.git.Output(ctx, "rev-parse", "--git-dir")
	var err error
	if p.settings, err = readSettings(ctx, p.git, p.Settings); cmp.Or(notRepository, err) != nil {
		return false
	}
	line := parse(p.Args)
	operands := line.Refspecs
	p.remote = line.Remote
	for _, option := range line.Options {
		name, _, _ := strings.Cut(option, "=")
		p.options = append(p.options, name)
	}
	p.findBranch(ctx)
	p.findRemote(ctx)
	p.weighOptions()
	switch mode, configured := p.settings.last("push.default"), p.settings.all("remote."+p.remote+".push"); {
	case p.has("--all --branches --mirror") || p.settings.on("remote."+p.remote+".mirror") ||
		len(operands)+len(configured) == 0 && mode == "matching" && !p.has("--tags"):
		p.every("every branch", "refs/heads/*")
	case len(operands) > 0:
		p.addAll(ctx, operands, true)
	case p.has("--tags"):
	case len(configured) > 0:
		p.addAll(ctx, configured, false)
	case p.followsUpstream():
		p.add(ctx, "HEAD:"+p.upstream(p.current), false)
	default:
		p.add(ctx, "HEAD", false)
	}
	if p.has("--tags --mirror") {
		p.every("every tag", "refs/tags/*")
	}
	p.unfitIf(p.Unsure || p.usesUnsureBranch, changed)
	return true
}

func (p *plan) weighOptions() {
	p.unfitIf(p.has("-f --force --force-with-lease"), "it forces")
	p.unfitIf(p.has("-d --delete --prune"), "it deletes")
	p.unfitIf(p.has("--tags --follow-tags") || p.settings.on("push.followtags") && !p.has("--no-follow-tags"), "it may send tags")
	for _, option := range p.options {
		p.unfitIf(!among(option, plainOptions), "it has the option "+option[:min(len(option), 40)])
	}
	for _, setting := range p.Settings {
		p.unfitIf(!routing().MatchString(setting), "it changes a setting of git's that may do more than choose where it goes")
	}
	for _, name := range []string{"remote." + p.remote + ".receivepack", "remote." + p.remote + ".vcs", "push.pushoption", "push.recursesubmodules"} {
		p.unfitIf(p.settings.on(name), "git's setting "+name+" has it do more than push")
	}
	p.unfitIf(p.settings.on("submodule.recurse") && p.settings.last("push.recursesubmodules") == "", "git's setting submodule.recurse has it push submodules too")
}

// fullName is the reference that a name stands for; empty if none, or several.
func (p *plan) fullName(ctx context.Context, name string) string {
	full, _ := p.git.Output(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", name)
	return full
}

func (p *plan) findBranch(ctx context.Context) {
	p.current = currentBranch(ctx, p.git)
	if p.Branch != "" {
		p.current = p.Branch
		// Otherwise the name is a file's, a commit's or a remote branch's.
		p.BranchUnsure = p.BranchUnsure || p.From == "" && p.fullName(ctx, p.Branch) != "refs/heads/"+p.Branch
	}
	if p.Branch != "" || p.BranchUnsure {
		p.Unsure = p.Unsure || slices.ContainsFunc(p.settings, func(s [2]string) bool { return strings.HasPrefix(s[0], "includeif.onbranch:") })
	}
}

func (p *plan) findRemote(ctx context.Context) {
	if p.remote == "" {
		p.remote = p.settings.remoteOf(p.current)
		// A new branch may take its remote from where it starts.
		inherits := p.From != "" && (p.From != "HEAD" || among(p.settings.last("branch.autosetupmerge"), "always inherit"))
		p.usesUnsureBranch = p.BranchUnsure || inherits
	}
	for _, address := range p.settings.pushURLs(p.remote) {
		if before, _, isURL := strings.Cut(address, ":"); !isURL || strings.Contains(before, "/") {
			address = p.folder(ctx, address)
		}
		address = WithoutLogin(address)
		p.unfitIf(strings.Contains(address, "::"), "its address names a program to run")
		p.unfitIf(secrets.Redact(address) != address, "its address holds a secret")
		p.urls = append(p.urls, address)
	}
}

// folder gives a remote on this machine the one name that it has from everywhere.
func (p *plan) folder(ctx context.Context, address string) string {
	full := address
	if !filepath.IsAbs(address) {
		top, _ := p.git.Output(ctx, "rev-parse", "--show-toplevel") // none in a bare repository
		full = cmp.Or(top, p.Dir) + "/" + address
	}
	real, err := filepath.EvalSymlinks(full)
	if p.unfitIf(err != nil || address == "", notKnown); err != nil {
		return address
	}
	return real
}

func (p *plan) followsUpstream() bool {
	return among(p.settings.last("push.default"), "upstream tracking")
}

// upstream is the branch's own name if it has none.
func (p *plan) upstream(branch string) string {
	p.usesUnsureBranch = p.usesUnsureBranch || p.BranchUnsure || branch == p.Branch && p.From != ""
	merges := p.settings.all("branch." + branch + ".merge")
	p.unfitIf(len(merges) > 1, notKnown)
	return cmp.Or(p.settings.last("branch."+branch+".merge"), "refs/heads/"+branch)
}

func (p *plan) every(what, pattern string) {
	p.unfitIf(true, "it sends "+what)
	p.shown, p.updates = append(p.shown, what), append(p.updates, update{every: pattern})
}

func (p *plan) addAll(ctx context.Context, refspecs []string, typed bool) {
	for _, refspec := range refspecs[:min(len(refspecs), maxRefspecs)] {
		p.add(ctx, refspec, typed)
	}
	if len(refspecs) > maxRefspecs {
		p.unfitIf(true, "it names too many branches")
		p.shown = append(p.shown, "and more")
	}
}

// add follows one refspec. Git's settings may complete one that was typed.
func (p *plan) add(ctx context.Context, refspec string, typed bool) {
	r := ParseRefspec(refspec)
	p.unfitIf(r.Forced, "it forces")
	source, target, hasTarget := r.Source, r.Target, r.HasTarget
	switch {
	case hasTarget && source+target == "":
		p.every("every branch", "refs/heads/*")
		return
	case strings.Contains(refspec, "*"):
		p.every("all that matches "+refspec, "refs/"+strings.TrimPrefix(source, "refs/"))
		return
	case source == "" || p.has("-d --delete"):
		p.unfitIf(true, "it deletes")
		p.shown = append(p.shown, strings.TrimPrefix(cmp.Or(target, source), "refs/heads/")+" (deleted)")
		return
	}
	ref, commit := p.findSource(ctx, source)
	isHead := source == "HEAD" || source == "@"
	if !hasTarget {
		p.usesUnsureBranch = p.usesUnsureBranch || p.BranchUnsure && (isHead || strings.Contains(source, "@"))
		if target = cmp.Or(ref, source); typed && !isHead {
			target = p.mapped(target)
		}
	}
	if !strings.HasPrefix(target, "refs/") {
		// Git looks such a name up on the remote, where it may be a tag's.
		isTag := strings.HasPrefix(ref, "refs/tags/") || p.fullName(ctx, "refs/tags/"+target) != ""
		p.unfitIf(isTag, "it may send tags")
		p.unfitIf(!strings.HasPrefix(ref, "refs/heads/") || ambiguous().MatchString(target), notKnown)
		target = "refs/heads/" + target
	}
	branch, isBranch := strings.CutPrefix(target, "refs/heads/")
	p.unfitIf(strings.HasPrefix(target, "refs/tags/"), "it may send tags")
	p.unfitIf(!isBranch || branch == "" || !hasTarget && !isHead && !strings.HasSuffix("/"+ref, "/"+source), notKnown)
	p.shown, p.branches = append(p.shown, branch), append(p.branches, branch)
	if commit != "" {
		p.updates = append(p.updates, update{branch: branch, commit: commit, forced: r.Forced || p.has("-f --force --force-with-lease")})
	}
}

var ambiguous = lazy.Regexp(`^(HEAD$|heads/|tags/|remotes/)`)

// findSource returns a source's reference, if it is one, and what it sends, if it exists.
func (p *plan) findSource(ctx context.Context, source string) (ref, commit string) {
	revision := source
	if isHead := source == "HEAD" || source == "@"; p.current != "" && (isHead || p.From != "" && strings.TrimPrefix(source, "refs/heads/") == p.Branch) {
		ref, revision = "refs/heads/"+p.current, cmp.Or(p.From, p.Branch, "HEAD")
	} else if !isHead {
		ref = p.fullName(ctx, source)
	}
	commit, err := p.git.Output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision)
	if err != nil {
		p.missing = append(p.missing, revision)
	}
	return ref, commit
}

// mapped is where git sends a reference that is named without a target.
func (p *plan) mapped(ref string) string {
	for _, configured := range p.settings.all("remote." + p.remote + ".push") {
		configured, forced := strings.CutPrefix(configured, "+")
		source, target, hasTarget := strings.Cut(configured, ":")
		start, end, isPattern := strings.Cut(source, "*")
		middle, starts := strings.CutPrefix(ref, start)
		middle, ends := strings.CutSuffix(middle, end)
		p.unfitIf(strings.HasPrefix(source, "^"), notKnown)
		if hasTarget && (source == ref || isPattern && starts && ends) {
			p.unfitIf(forced, "it forces")
			return strings.Replace(target, "*", middle, 1)
		}
	}
	if branch, isBranch := strings.CutPrefix(ref, "refs/heads/"); isBranch && p.followsUpstream() {
		return p.upstream(branch)
	}
	return ref
}
