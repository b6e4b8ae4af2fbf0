package keys

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/lazy"
)

const packageName = `(@[^/]+/[^/]+|[^/@-][^/]*)`

var (
	// aboutPackages fits, below a registry, a package's description, its tags, a search, and npm's two checks of a connection.
	aboutPackages = lazy.Regexp(`^/(` + packageName + `(/(v?\d[^/]*|latest))?|-/package/` + packageName + `/dist-tags|-/(v1/search|npm/v1/keys|ping|whoami))$`)
	// packageFile fits anywhere on the registry's host. The second form is GitHub's.
	packageFile = lazy.Regexp(`\.tgz$|^/download/@[^/]+/[^/]+/\d[^/]*/[0-9a-f]+$`)
	// login fits where Artifactory answers a GET with the caller's credentials, whatever the last part is.
	login = lazy.Regexp(`(?i)(^|/[^@/][^/]*)/auth/[^/]*$`)
)

// isPlain reports whether every server would read the address alike.
func isPlain(u *url.URL) bool {
	query, err := url.ParseQuery(u.RawQuery)
	return err == nil && !query.Has("_method") && strings.HasPrefix(u.Path, "/") &&
		!strings.ContainsAny(u.Path, `\%;?#`) && !strings.Contains(u.Path, "//") && !strings.Contains(u.Path, "/..") && !strings.Contains(u.Path, "/./")
}

// readsPackages reports whether installing could ask for the path. A token often opens more of its host, and even itself.
func (r registry) readsPackages(path string) bool {
	below, inRegistry := strings.CutPrefix(path, r.Path)
	return (aboutPackages().MatchString(path) || packageFile().MatchString(path) || inRegistry && aboutPackages().MatchString("/"+below)) && !login().MatchString(path)
}

// lockedHosts returns the hosts from which a lock file takes its packages.
func lockedHosts(lock []byte) (hosts []string) {
	for _, match := range regexp.MustCompile(`"resolved":\s*"([\w+]+://[^/"]+)`).FindAllSubmatch(lock, -1) {
		if u, err := url.Parse(string(match[1])); err == nil && !slices.Contains(hosts, u.Hostname()) {
			hosts = append(hosts, u.Hostname())
		}
	}
	return hosts
}
