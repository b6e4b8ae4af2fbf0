package keys

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/seat/network"
	"example.com/assent/cmd/assent/internal/seat/npmrc"
)

const publicRegistry = "https://registry.npmjs.org/"

// Registries are the owner's npm registries, of which at least one is private.
//
// A package's files are named by the registry's real address, in its answers and in lock files. npm can fetch those
// of one host, or of all, from its default registry instead. So the handler becomes the default registry,
// and tells by a package's scope where it lies.
type Registries struct {
	// Secrets are the owner's tokens for them.
	Secrets []string
	// Hosts are the names of the private ones' hosts, the default registry's first.
	Hosts []string

	// named has the registry for "registry" and for each "@scope:registry".
	named map[string]registry
}

type registry struct {
	*url.URL
	// tokens has the Authorization header for each path and what is below it. It is empty for a public registry.
	tokens map[string]string
}

// FindRegistries returns nil if the owner has a token for none.
func FindRegistries(owner npmrc.Settings) *Registries {
	addresses := npmrc.Settings{"registry": publicRegistry}.Registries()
	maps.Copy(addresses, owner.Registries())
	r := &Registries{named: map[string]registry{}}
	// "registry" sorts after every scope, and so comes first.
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(addresses))) {
		found := registry{URL: addresses[key]}
		// A token for the public registry is mostly there to publish. It is lent only to scopes that name it.
		if key != "registry" || found.String() != publicRegistry {
			found.tokens = tokensFor(owner, found.URL)
		}
		r.named[key] = found
		for _, header := range found.tokens {
			_, secret, _ := strings.Cut(header, " ")
			r.Secrets = append(r.Secrets, secret)
		}
		if len(found.tokens) > 0 && !slices.Contains(r.Hosts, found.Hostname()) {
			r.Hosts = append(r.Hosts, found.Hostname())
		}
	}
	if len(r.Hosts) == 0 {
		return nil
	}
	return r
}

// tokensFor returns, by path, the owner's Authorization headers for a registry's host, if one of them covers the registry.
func tokensFor(owner npmrc.Settings, registry *url.URL) map[string]string {
	tokens, covered := map[string]string{}, false
	for key, value := range owner {
		at := strings.LastIndex(key, ":")
		path, onHost := strings.CutPrefix(strings.TrimSuffix(key[:max(at, 0)], "/")+"/", "//"+registry.Host+"/")
		if path = "/" + path; !onHost || value == "" {
			continue
		}
		switch key[at+1:] {
		case "_authToken":
			tokens[path] = "Bearer " + value
		case "_auth":
			tokens[path] = cmp.Or(tokens[path], "Basic "+value)
		case "_password":
			password, _ := base64.StdEncoding.DecodeString(value) // a wrong one is for the registry to refuse
			tokens[path] = cmp.Or(tokens[path], "Basic "+base64.StdEncoding.EncodeToString([]byte(owner[key[:at]+":username"]+":"+string(password))))
		default:
			continue
		}
		covered = covered || strings.HasPrefix(registry.Path, path)
	}
	if !covered {
		return nil
	}
	return tokens
}

// Lead points a seat's settings at the handler's address. It returns variables that do the same, since those beat a project's settings.
// lock is the project's lock file. If npm cannot be led to every host's files, only names the one to which it is.
func (r *Registries) Lead(settings npmrc.Settings, address string, lock []byte) (variables []string, only string) {
	replaced := r.Hosts[0]
	if len(r.Hosts) > 1 {
		// Told to replace every host, npm also replaces that of a dependency from git or from a plain address.
		used := lockedHosts(lock)
		if replaced = "always"; slices.ContainsFunc(used, r.isStrange) {
			only = r.Hosts[max(0, slices.IndexFunc(r.Hosts, func(host string) bool { return slices.Contains(used, host) }))]
			replaced = only
		}
	}
	settings["registry"], settings["replace-registry-host"] = address+"/", replaced
	for _, key := range slices.Sorted(maps.Keys(r.named)) {
		if len(r.named[key].tokens) > 0 {
			settings[key] = address + "/"
			variables = append(variables, "npm_config_"+key+"="+address+"/")
		}
	}
	return variables, only
}

// isStrange reports whether a host is none of a registry's.
func (r *Registries) isStrange(host string) bool {
	for _, known := range r.named {
		if known.Hostname() == host {
			return false
		}
	}
	return host != "registry.npmjs.org"
}

// Handler stands for the default registry and the private scopes.
func (r *Registries) Handler(pass Pass) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		path, found := request.URL.EscapedPath(), r.of(request.URL.Path)
		private, to := len(found.tokens) > 0, found.locate(request.URL)
		switch {
		case request.Method != http.MethodGet && request.Method != http.MethodHead && (private || !strings.HasPrefix(path, "/-/npm/v1/security/")):
			network.Refuse(w, approve.Denied.Refuse("To publish, run: assent exec -- npm publish", "the owner's npm token is added only to reading"))
		case !isPlain(request.URL):
			network.Refuse(w, approve.Denied.Refuse("Ask for a package by its name.", "this is no plain address in a registry"))
		case !private:
			http.Redirect(w, request, to.String(), http.StatusTemporaryRedirect)
		case !found.readsPackages(request.URL.Path):
			network.Refuse(w, approve.Denied.Refuse("Ask the owner to make this call.", "the owner's npm token is added only to reading packages, not to %.200s", path))
		default:
			request = withoutOverrides(request)
			request.Header.Del("Authorization")
			if token := found.tokenAt(to.Path); token != "" {
				request.Header.Set("Authorization", token)
			}
			pass(w, request, to)
		}
	})
}

// of returns the registry of the first scope in a path that has one, or else the default one.
func (r *Registries) of(path string) registry {
	for part := range strings.SplitSeq(path, "/") {
		if scoped, ok := r.named[part+":registry"]; ok {
			return scoped
		}
	}
	return r.named["registry"]
}

// locate returns a request's address in the registry. A package's file comes with its whole path there already.
func (r registry) locate(asked *url.URL) *url.URL {
	base, path := strings.TrimSuffix(r.Path, "/"), asked.Path
	if strings.HasPrefix(path, r.Path) || strings.Contains(path, "/@") && !strings.HasPrefix(path, "/@") && !strings.HasPrefix(path, "/-/") {
		base = ""
	}
	return &url.URL{Scheme: r.Scheme, Host: r.Host, Path: base + path, RawPath: (&url.URL{Path: base}).EscapedPath() + asked.EscapedPath(), RawQuery: asked.RawQuery}
}

// tokenAt picks as npm does: the token with the longest path above this one.
func (r registry) tokenAt(path string) (token string) {
	for _, above := range slices.Sorted(maps.Keys(r.tokens)) {
		if strings.HasPrefix(path, above) {
			token = r.tokens[above]
		}
	}
	return token
}
