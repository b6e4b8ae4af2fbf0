package push

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/cmd/assent/internal/lazy"
)

// settings are git's, in the order that it reads them. Git gives section and key in lower case.
type settings [][2]string

// routing matches the settings that may be given with -c: those that are followed here, and harmless ones.
var routing = lazy.Regexp(`(?i)^(push\.(default|autosetupremote|followtags)|remote\.(pushdefault|.+\.(url|pushurl|push|mirror))|` +
	`branch\..+\.(remote|pushremote|merge)|url\..+\.(push)?insteadof|(user|color|advice)\.[^=]+)(=|$)`)

func readSettings(ctx context.Context, git gitcmd.Git, given []string) (all settings, err error) {
	var args []string
	for _, setting := range given {
		if routing().MatchString(setting) {
			args = append(args, "-c", setting)
		}
	}
	entries, err := git.List(ctx, append(args, "config", "--list", "-z")...)
	for _, entry := range entries {
		name, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		all = append(all, [2]string{name, value})
	}
	return all, err
}

func (s settings) all(name string) (values []string) {
	for _, setting := range s {
		if setting[0] == name {
			values = append(values, setting[1])
		}
	}
	return values
}

func (s settings) last(name string) string {
	if values := s.all(name); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func (s settings) on(name string) bool {
	value := strings.ToLower(s.last(name))
	return value != "" && !among(value, "false no off 0 check")
}

// remoteOf is where a branch goes if the push names no remote.
func (s settings) remoteOf(branch string) string {
	return cmp.Or(s.last("branch."+branch+".pushremote"), s.last("remote.pushdefault"), s.last("branch."+branch+".remote"), s.soleRemote())
}

func (s settings) soleRemote() string {
	var names []string
	for _, setting := range s {
		if rest, ok := strings.CutPrefix(setting[0], "remote."); ok && strings.Contains(rest, ".") {
			names = append(names, rest[:strings.LastIndexByte(rest, '.')])
		}
	}
	if slices.Sort(names); len(slices.Compact(names)) == 1 {
		return names[0]
	}
	return "origin"
}

// rewrite applies the longest insteadof or pushinsteadof that fits.
func (s settings) rewrite(address, key string) (rewritten string, found bool) {
	longest := -1
	rewritten = address
	for _, setting := range s {
		base, isURL := strings.CutPrefix(setting[0], "url.")
		base, isKey := strings.CutSuffix(base, "."+key)
		if rest, fits := strings.CutPrefix(address, setting[1]); isURL && isKey && fits && len(setting[1]) > longest {
			rewritten, longest = base+rest, len(setting[1])
		}
	}
	return rewritten, longest >= 0
}

// pushURLs chooses as git does. A name that is no remote is itself the address.
func (s settings) pushURLs(remote string) (urls []string) {
	addresses := s.all("remote." + remote + ".pushurl")
	if len(addresses) == 0 {
		if addresses = s.all("remote." + remote + ".url"); len(addresses) == 0 {
			addresses = []string{remote}
		}
		for _, address := range addresses {
			if rewritten, found := s.rewrite(address, "pushinsteadof"); found {
				urls = append(urls, rewritten)
			}
		}
	}
	if len(urls) > 0 {
		return urls
	}
	for _, address := range addresses {
		rewritten, _ := s.rewrite(address, "insteadof")
		urls = append(urls, rewritten)
	}
	return urls
}

// WithoutLogin leaves the name and password out of a web address.
func WithoutLogin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User == nil || !strings.HasPrefix(parsed.Scheme, "http") {
		return address
	}
	parsed.User = nil // a token may stand in place of the name
	return parsed.String()
}
