// Package registries takes from a package manager's settings where it downloads from, and leaves
// out everything else, logins included. It does no I/O.
package registries

import (
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"example.com/assent/cmd/assent/internal/lazy"
)

// Carried is a settings file for a seat.
type Carried struct {
	Text     string
	HadLogin bool
}

// A Filter reads one program's settings file.
type Filter func(file []byte) (Carried, error)

var (
	login = lazy.Regexp(`://[^/\s]*@`)
	query = lazy.Regexp(`(://[^\s?,|]*)\?[^\s,|]*`)

	variableName = lazy.Regexp(`^(GO(PROXY|NOPROXY|PRIVATE|SUMDB|NOSUMDB|INSECURE)|PIP_(INDEX_URL|EXTRA_INDEX_URL|TRUSTED_HOST|NO_INDEX)|` +
		`UV_(INDEX|DEFAULT_INDEX|INDEX_URL|EXTRA_INDEX_URL|INDEX_STRATEGY)|CARGO_REGISTRY_DEFAULT|CARGO_REGISTRIES_\w+_(INDEX|PROTOCOL))$`)
)

func (c *Carried) withoutLogin(value string) string {
	bare := query().ReplaceAllString(login().ReplaceAllString(value, "://"), "$1")
	c.HadLogin = c.HadLogin || bare != value
	return bare
}

func text(file []byte) string {
	return strings.ReplaceAll(strings.TrimPrefix(string(file), "\ufeff"), "\r\n", "\n")
}

func among(name, names string) bool { return slices.Contains(strings.Fields(names), name) }

// A Variable is one of the environment.
type Variable struct{ Name, Value string }

// Variables picks those that name a registry.
func Variables(environ []string) (picked []Variable) {
	for _, variable := range environ {
		if name, value, _ := strings.Cut(variable, "="); variableName().MatchString(name) {
			picked = append(picked, Variable{name, new(Carried).withoutLogin(value)})
		}
	}
	return picked
}

// Go reads the file that `go env -w` writes.
func Go(file []byte) (c Carried, _ error) {
	for line := range strings.SplitSeq(text(file), "\n") {
		if name, _, _ := strings.Cut(line, "="); variableName().MatchString(name) {
			c.Text += c.withoutLogin(line) + "\n"
		}
	}
	return c, nil
}

// Pip reads pip.conf, in which a value goes on over lines that are indented further.
func Pip(file []byte) (c Carried, _ error) {
	section, keep, keyIndent := "", false, -1
	for line := range strings.SplitSeq(text(file), "\n") {
		bare := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		switch {
		case bare == "" || bare[0] == '#' || bare[0] == ';':
		case keyIndent >= 0 && indent > keyIndent:
			if keep {
				c.Text += "\t" + c.withoutLogin(bare) + "\n"
			}
		case bare[0] == '[':
			name, _, _ := strings.Cut(bare, "]")
			section, keyIndent = name+"]\n", -1
		default:
			key, _, _ := strings.Cut(strings.ReplaceAll(bare, ":", "="), "=")
			key = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(key)), "_", "-")
			if keep, keyIndent = among(key, "index-url extra-index-url trusted-host no-index find-links"), indent; keep {
				c.Text, section = c.Text+section+c.withoutLogin(bare)+"\n", ""
			}
		}
	}
	return c, nil
}

// Cargo reads config.toml.
func Cargo(file []byte) (Carried, error) {
	return filterTOML(file, "registries registry source", "index protocol default registry replace-with git branch tag rev directory local-registry")
}

// UV reads uv.toml.
func UV(file []byte) (Carried, error) {
	const addresses = "index-url extra-index-url index-strategy no-index"
	return filterTOML(file, addresses+" index pip", addresses+" name url default explicit format")
}

// filterTOML keeps the named top keys, and within them the named leaves.
func filterTOML(file []byte, tops, leaves string) (c Carried, err error) {
	var all map[string]any
	if toml.Unmarshal([]byte(text(file)), &all) != nil {
		return c, errors.New("it is not valid TOML") // the library's words could quote a token
	}
	kept := map[string]any{}
	for key, value := range all {
		if !among(key, tops) {
			continue
		}
		if value = c.keep(key, value, leaves); value != nil {
			kept[key] = value
		}
	}
	if len(kept) == 0 {
		return c, nil
	}
	written, err := toml.Marshal(kept)
	c.Text = string(written)
	return c, err
}

// keep returns nil for a value of which nothing is kept.
func (c *Carried) keep(key string, value any, leaves string) any {
	switch value := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for name, inner := range value {
			if inner = c.keep(name, inner, leaves); inner != nil {
				kept[name] = inner
			}
		}
		if len(kept) > 0 {
			return kept
		}
	case []any:
		var kept []any
		for _, inner := range value {
			if inner = c.keep(key, inner, leaves); inner != nil {
				kept = append(kept, inner)
			}
		}
		if kept != nil {
			return kept
		}
	case string:
		if among(key, leaves) {
			return c.withoutLogin(value)
		}
		c.HadLogin = c.HadLogin || key == "token"
	case bool:
		if among(key, leaves) {
			return value
		}
	}
	return nil
}
