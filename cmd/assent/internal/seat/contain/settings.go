package contain

import (
	"context"
	"maps"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

// addRegistries gives the seat its copy of the owner's npm settings.
func (s *survey) addRegistries(context.Context) error {
	if len(s.Npmrc) == 0 {
		return nil
	}
	source := filepath.Join(s.RunFolder, "npmrc")
	s.need(pathrules.Substitute, pathrules.Readable, source, filepath.Join(s.home, ".npmrc"))
	return os.WriteFile(source, s.Npmrc, 0o600)
}

// overrideCodex returns Codex's settings with those of the spec in their place.
func (st *site) overrideCodex(config string) (string, error) {
	if len(st.CodexSettings) == 0 {
		return config, nil
	}
	settings := map[string]any{}
	text, err := os.ReadFile(config)
	if err == nil {
		err = toml.Unmarshal(text, &settings)
	}
	if maps.Copy(settings, st.CodexSettings); err == nil {
		text, err = toml.Marshal(settings)
	}
	if err != nil {
		return "", err
	}
	changed := filepath.Join(st.RunFolder, "codex-overridden.toml")
	return changed, os.WriteFile(changed, text, 0o600)
}
