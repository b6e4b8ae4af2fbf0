package wayout

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seat/keys"
	"example.com/assent/cmd/assent/internal/seat/launch"
	"example.com/assent/cmd/assent/internal/seat/network"
)

// Codex takes its server from this setting, and not from a variable.
const codexBase = "openai_base_url"

// addLabs gives the seat a placeholder and a base URL for each key that stays outside, and returns those keys.
func addLabs(spec *contain.Spec, proxy *network.Proxy, ports *network.Ports) (secrets []string, err error) {
	program, _ := contain.ProgramIn(spec.Launch)
	codexHome := cmp.Or(spec.Getenv("CODEX_HOME"), filepath.Join(spec.Getenv("HOME"), ".codex"))
	getenv := spec.Getenv
	if spec.CodexSettings = map[string]any{}; program == "codex" {
		settings, err := codexSettings(*spec, filepath.Join(codexHome, "config.toml"))
		if err != nil {
			return nil, err
		}
		spec.CodexSettings = withoutCallsAtStart(settings)
		base, _ := settings[codexBase].(string)
		getenv = func(name string) string {
			if name == "OPENAI_BASE_URL" && base != "" {
				return base
			}
			return spec.Getenv(name)
		}
	}
	labs, err := keys.Labs(spec.Lab, program, getenv, spec.Inherits)
	for _, lab := range labs {
		address := ports.Handle(lab.Handler(proxy.PassWithKey))
		spec.Variables = append(append(spec.Variables, lab.Variables...), lab.BaseVariable+"="+address)
		secrets = append(secrets, lab.Secrets...)
		if lab.Name == "anthropic" {
			// With a base URL of its own, Claude Code would still call the lab's for updates and statistics.
			spec.Variables = append(spec.Variables, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
		}
		// A Codex that is signed in has a server of its own to go to.
		if _, absent := os.Stat(filepath.Join(codexHome, "auth.json")); lab.Name == "openai" && (absent != nil || spec.Getenv("CODEX_API_KEY") != "") {
			spec.CodexSettings[codexBase] = address
		}
	}
	return secrets, err
}

// withoutCallsAtStart switches off what has Codex call GitHub as it starts, which would be a question each time.
func withoutCallsAtStart(owners map[string]any) map[string]any {
	features := map[string]any{"plugins": false}
	chosen, _ := owners["features"].(map[string]any)
	maps.Copy(features, chosen)
	return map[string]any{"features": features, "check_for_update_on_startup": false}
}

func codexSettings(spec contain.Spec, config string) (settings map[string]any, err error) {
	text, err := launch.OwnersFile(spec, config)
	if err == nil {
		err = toml.Unmarshal(text, &settings)
	}
	if err != nil {
		return nil, fmt.Errorf("the server that Codex is set to use is unknown: %w", err)
	}
	return settings, nil
}
