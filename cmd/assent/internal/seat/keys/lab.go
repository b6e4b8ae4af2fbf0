package keys

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/cmd/assent/internal/seat/network"
)

// webSocket stands for the method of a GET that opens one.
const webSocket = "WEBSOCKET"

// labAPI says how a lab's programs find their key and their server.
type labAPI struct {
	lab, program string
	keys         []string // variables
	base, usual  string   // a variable, and its default
	// inference fits the method and path of each request that gets a key.
	inference string
	// header takes a key, as does Authorization after "Bearer". A server may quote a key that it finds elsewhere.
	header string
}

func labAPIs() []labAPI {
	return []labAPI{
		{
			"anthropic", "claude", []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}, "ANTHROPIC_BASE_URL", "https://api.anthropic.com",
			`POST /v1/messages(/count_tokens)?`, "X-Api-Key",
		},
		{
			"openai", "codex", []string{"OPENAI_API_KEY", "CODEX_API_KEY"}, "OPENAI_BASE_URL", "https://api.openai.com/v1",
			`POST /(responses(/compact)?|chat/completions|completions|embeddings)|WEBSOCKET /responses`, "Api-Key",
		},
		{
			"google", "gemini", []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"}, "GOOGLE_GEMINI_BASE_URL", "https://generativelanguage.googleapis.com",
			`POST /v1(alpha|beta)?/models/\w[\w.-]*:(generateContent|streamGenerateContent|countTokens|embedContent|batchEmbedContents)`, "X-Goog-Api-Key",
		},
	}
}

// A Lab is one whose key the owner has.
type Lab struct {
	Name string
	// BaseVariable points the lab's programs at a server.
	BaseVariable string
	// Variables give the seat its placeholders, and Secrets are the keys that they stand for.
	Variables, Secrets []string

	base      *url.URL
	inference *regexp.Regexp
	header    string
	keyOf     map[string]string // by placeholder
}

// Labs finds, in the owner's environment alone, the key of a seat's lab. It also finds that
// of the agent program which the seat starts, if the seat would otherwise inherit it.
func Labs(lab, program string, getenv func(string) string, inherits func(string) bool) (labs []Lab, err error) {
	for _, api := range labAPIs() {
		if api.lab != lab && (api.program != program || !slices.ContainsFunc(api.keys, inherits)) {
			continue
		}
		found := Lab{Name: api.lab, BaseVariable: api.base, inference: regexp.MustCompile("^(" + api.inference + ")$"), header: api.header, keyOf: map[string]string{}}
		for i, name := range api.keys {
			if key := strings.TrimSpace(getenv(name)); key != "" {
				placeholder := Placeholder + strings.Repeat("-2", i)
				found.keyOf[placeholder], found.Secrets = key, append(found.Secrets, key)
				found.Variables = append(found.Variables, name+"="+placeholder)
			}
		}
		if len(found.Secrets) == 0 {
			continue
		}
		found.base, err = url.Parse(cmp.Or(strings.TrimSpace(getenv(api.base)), api.usual))
		if err != nil || found.base.Host == "" || found.base.Scheme != "https" && found.base.Scheme != "http" {
			return nil, fmt.Errorf("%s is not an http or https URL", api.base)
		}
		labs = append(labs, found)
	}
	return labs, nil
}

// Handler stands for the lab's base URL.
func (l Lab) Handler(pass Pass) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		method, path := r.Method, r.URL.EscapedPath()
		if method == http.MethodGet && strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
			method = webSocket
		}
		if !l.inference.MatchString(method + " " + path) {
			network.Refuse(w, approve.Denied.Refuse("Ask the owner to make this call.", "the owner's key for %s is added only to requests for a model's answer, not to %s %.200s", l.Name, r.Method, path))
			return
		}
		if r = withoutOverrides(r); method == webSocket {
			r.Header.Set("Upgrade", "websocket")
		}
		for name, scheme := range map[string]string{"Authorization": "Bearer ", l.header: ""} {
			if placeholder, ok := strings.CutPrefix(r.Header.Get(name), scheme); ok && l.keyOf[placeholder] != "" {
				r.Header.Set(name, scheme+l.keyOf[placeholder])
			}
		}
		to := *l.base
		to.Path, to.RawPath = strings.TrimSuffix(to.Path, "/")+path, ""
		to.RawQuery = strings.Trim(to.RawQuery+"&"+r.URL.RawQuery, "&")
		pass(w, r, &to)
	})
}
