// Package npmrc reads the owner's npm settings, and writes those that a seat may have. It does no I/O.
package npmrc

import (
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// harmless are the settings, beside registries, that hold no secret and start no program.
const harmless = `audit audit-level before engine-strict fetch-retries fetch-timeout fund ignore-scripts install-strategy legacy-peer-deps
	loglevel min-release-age minimum-release-age node-linker package-lock prefer-offline progress replace-registry-host
	save-exact save-prefix strict-peer-deps strict-ssl update-notifier`

// Settings are the lines of one file.
type Settings map[string]string

// Parse reads a file, and fills in each ${NAME} from getenv.
func Parse(file []byte, getenv func(string) string) Settings {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(file)) // what cannot be decoded is replaced
	variable, settings := regexp.MustCompile(`\$\{[^${}]+\}`), Settings{}
	fill := func(text string) string {
		return variable.ReplaceAllStringFunc(text, func(name string) string {
			return os.Expand(name, func(name string) string { return getenv(strings.TrimSuffix(name, "?")) })
		})
	}
	for line := range strings.Lines(text) {
		key, value, isSetting := strings.Cut(line, "=")
		if key, value = strings.TrimSpace(key), strings.TrimSpace(value); !isSetting || strings.IndexAny(key, "#;") == 0 {
			continue
		}
		if quote := strings.IndexAny(value, `"'`); quote == 0 {
			value, _, _ = strings.Cut(value[1:], value[:1])
		} else if comment := strings.IndexAny(value, "#;"); comment >= 0 {
			value = strings.TrimSpace(value[:comment])
		}
		settings[fill(strings.Trim(key, `"'`))] = fill(value)
	}
	return settings
}

// Registries returns the addresses under "registry" and each "@scope:registry". Their paths end in a slash.
func (s Settings) Registries() map[string]*url.URL {
	registries := map[string]*url.URL{}
	for key, value := range s {
		if key != "registry" && (!strings.HasPrefix(key, "@") || !strings.HasSuffix(key, ":registry")) {
			continue
		}
		if u, err := url.Parse(value); err == nil && u.Host != "" && (u.Scheme == "https" || u.Scheme == "http") {
			registries[key] = &url.URL{Scheme: u.Scheme, Host: u.Host, Path: strings.TrimSuffix(u.Path, "/") + "/"}
		}
	}
	return registries
}

// ForSeat keeps the registries, without any login in their addresses, and the settings that are known to be harmless.
func (s Settings) ForSeat() Settings {
	kept := Settings{}
	for key := range strings.FieldsSeq(harmless) {
		if value, set := s[key]; set {
			kept[key] = value
		}
	}
	for key, registry := range s.Registries() {
		kept[key] = registry.String()
	}
	return kept
}

// File writes the settings out.
func (s Settings) File() []byte {
	var text []byte
	for _, key := range slices.Sorted(maps.Keys(s)) {
		text = append(text, key+"="+s[key]+"\n"...)
	}
	return text
}
