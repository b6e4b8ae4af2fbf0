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

// A Registry is the owner's private npm registry.
//
// A package's files are named by the registry's real address, in its answers and in lock files. npm can
// fetch those of one host from its default registry instead, so the handler becomes the default registry.
type Registry struct {
	// Secrets are the owner's tokens for it.
	Secrets []string
	// Others are further hosts that have a token. npm cannot be led to more than one.
	Others []string

	origin url.URL
	// paths has where on that host each "registry" or "@scope:registry" lies.
	paths map[string]string
	// tokens has the Authorization header for each path and what is below it.
	tokens map[string]string
	// usual is the default registry, if that is not this one.
	usual string
}

// FindRegistry returns the first registry that the owner has a token for, or nil.
func FindRegistry(owner npmrc.Settings) *Registry {
	registries := owner.Registries()
	r := &Registry{paths: map[string]string{}, tokens: map[string]string{}, usual: publicRegistry}
	// "registry" sorts after every scope, and so comes first.
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(registries))) {
		u := registries[key]
		switch tokens := tokensFor(owner, u); {
		case len(tokens) == 0 || key == "registry" && u.String() == publicRegistry:
			// A token for the public registry is mostly there to publish. It is lent only to scopes that name it.
			if key == "registry" {
				r.usual = u.String()
			}
		case r.origin.Host != "" && r.origin.Host != u.Host:
			r.Others = append(r.Others, u.Host)
		default:
			r.origin, r.paths[key] = url.URL{Scheme: u.Scheme, Host: u.Host}, u.Path
			maps.Copy(r.tokens, tokens)
		}
	}
	for _, header := range r.tokens {
		_, secret, _ := strings.Cut(header, " ")
		r.Secrets = append(r.Secrets, secret)
	}
	if len(r.paths) == 0 {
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
func (r *Registry) Lead(settings npmrc.Settings, address string) (variables []string) {
	settings["registry"], settings["replace-registry-host"] = address+"/", r.origin.Hostname()
	for _, key := range slices.Sorted(maps.Keys(r.paths)) {
		settings[key] = address + "/"
		variables = append(variables, "npm_config_"+key+"="+address+"/")
	}
	return variables
}

// Handler stands for the default registry and the private scopes.
func (r *Registry) Handler(pass Pass) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		path := request.URL.EscapedPath()
		base, private := r.baseOf(request.URL.Path)
		switch {
		case request.Method != http.MethodGet && request.Method != http.MethodHead && (private || !strings.HasPrefix(path, "/-/npm/v1/security/")):
			network.Refuse(w, approve.Denied.Refuse("To publish, run: assent exec -- npm publish", "the owner's npm token is added only to reading"))
		case !isPlain(request.URL):
			network.Refuse(w, approve.Denied.Refuse("Ask for a package by its name.", "this is no plain address in a registry"))
		case !private:
			http.Redirect(w, request, strings.TrimSuffix(r.usual, "/")+request.URL.RequestURI(), http.StatusTemporaryRedirect)
		case !r.readsPackages(request.URL.Path):
			network.Refuse(w, approve.Denied.Refuse("Ask the owner to make this call.", "the owner's npm token is added only to reading packages, not to %.200s", path))
		default:
			to := r.origin
			to.Path, to.RawPath, to.RawQuery = base+request.URL.Path, (&url.URL{Path: base}).EscapedPath()+path, request.URL.RawQuery
			request = withoutOverrides(request)
			request.Header.Del("Authorization")
			if token := r.tokenAt(to.Path); token != "" {
				request.Header.Set("Authorization", token)
			}
			pass(w, request, &to)
		}
	})
}

// baseOf returns what goes before a path on the private host. A package's file comes with its whole path there already.
func (r *Registry) baseOf(path string) (base string, private bool) {
	base, private = r.paths["registry"]
	for part := range strings.SplitSeq(path, "/") {
		if scoped, ok := r.paths[part+":registry"]; ok {
			base, private = scoped, true
			break
		}
	}
	if strings.HasPrefix(path, base) || strings.Contains(path, "/@") && !strings.HasPrefix(path, "/@") && !strings.HasPrefix(path, "/-/") {
		return "", private
	}
	return strings.TrimSuffix(base, "/"), private
}

// tokenAt picks as npm does: the token with the longest path above this one.
func (r *Registry) tokenAt(path string) (token string) {
	for _, above := range slices.Sorted(maps.Keys(r.tokens)) {
		if strings.HasPrefix(path, above) {
			token = r.tokens[above]
		}
	}
	return token
}
