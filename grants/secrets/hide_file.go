package secrets

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// IsSecretFile reports whether a file of this name is there to hold secrets.
func IsSecretFile(name string) bool {
	return holdsOnlySecrets(name) || matchesAny(name, ".envrc", ".npmrc", ".pypirc", ".yarnrc.yml", "*.tfvars", "*.tfstate", "kubeconfig")
}

func holdsOnlySecrets(name string) bool {
	return !matchesAny(name, "*.example", "*.sample", "*.template", "*.dist", "*.pub") && matchesAny(name,
		".env", ".env.*", "*.env", ".dev.vars", "*.pem", "*.key", "id_rsa", "id_ecdsa", "id_ed25519", ".netrc", ".pgpass", ".htpasswd", ".git-credentials",
		"credentials", "*credentials.json", "credentials.toml", "auth.json", "oauth_creds.json", ".secrets", "secrets", "secrets.json", "secrets.y*ml", "secrets.toml")
}

func matchesAny(name string, patterns ...string) bool {
	base := strings.ToLower(path.Base(name))
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, base)
		return matched
	})
}

// File hides the secrets in text for the named file. In a file such as .env that is
// every value but a switch, a small number and one that runs a command.
func (h *Hider) File(name, text string) string {
	if !holdsOnlySecrets(name) {
		return h.Text(text)
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, "\r\n")
		key := settingName().FindString(content)
		rest := content[len(key):]
		if strings.Trim(rest, "=") == "" && strings.Contains(key, "=") && key != strings.ToUpper(key) {
			key, rest = "", content // the padded end of some base64
		}
		switch bare := strings.Trim(rest, "\"', \t{}[]"); {
		case bare == "", isSwitch(bare) && !isSecretName(strings.Trim(key, "\"=: \t")):
			out.WriteString(line)
		case strings.Contains(rest, "$("), strings.Contains(rest, "`"):
			out.WriteString(h.Text(line))
		default:
			out.WriteString(key + h.mark(rest) + line[len(content):])
		}
	}
	return out.String()
}

// isSwitch knows values such as true and 8080.
func isSwitch(value string) bool {
	return isKeyword(value) || len(value) <= 5 && strings.Trim(value, digits) == ""
}

var settingName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[ \t#]*(?:export[ \t]+)?"?[\w.-]+"?[ \t]*(?:=|:(?:[ \t]|$))[ \t]*`)
})

// Data hides the secrets in decoded JSON, which it changes in place.
func (h *Hider) Data(data any) any { return h.field("", data) }

func (h *Hider) field(name string, data any) any {
	switch data := data.(type) {
	case map[string]any:
		// A pair such as {"name": "API_KEY", "value": …} names its secret apart.
		label, _ := data["name"].(string)
		if key, ok := data["key"].(string); ok {
			label = key
		}
		for _, key := range slices.Sorted(maps.Keys(data)) {
			inner, as := data[key], key
			if key == "value" && isSecretName(label) {
				as = label
			}
			delete(data, key)
			data[h.replace(key, shapedValues(key))] = h.field(as, inner)
		}
	case []any:
		for i := range data {
			data[i] = h.field(name, data[i])
		}
	case string:
		lower := strings.ToLower(name)
		switch mayHaveBlanks := strings.Contains(lower, "pass") || lower == "authorization" || lower == "cookie"; {
		case isSecretName(name) && data != "" && !isKeyword(data) && (mayHaveBlanks || !strings.ContainsAny(data, " \t\n")):
			return h.mark(data)
		case lower == "command", lower == "cmd", lower == "script":
			return h.Command(data)
		}
		return h.Text(data)
	case json.Number:
		if isSecretName(name) {
			return h.mark(data.String())
		}
	}
	return data
}
