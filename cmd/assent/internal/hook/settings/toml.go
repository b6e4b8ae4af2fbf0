package settings

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Codex's managed settings are TOML. Our part is one block of text, so that the
// rest of the file is never rewritten.
const (
	blockStart = "# Start of Assent's hook. `assent hook uninstall codex --managed` removes it.\n"
	blockEnd   = "# End of Assent's hook.\n"
)

// codexConfig is what we read of Codex's TOML files.
type codexConfig struct {
	ManagedOnly bool           `toml:"allow_managed_hooks_only"`
	Features    map[string]any `toml:"features"`
	Hooks       struct {
		PreToolUse []struct {
			Matcher string    `toml:"matcher"`
			Hooks   []handler `toml:"hooks"`
		}
		State map[string]struct {
			TrustedHash string `toml:"trusted_hash"`
			Enabled     *bool  `toml:"enabled"`
		} `toml:"state"`
	} `toml:"hooks"`
}

func parseTOML(text string) (codexConfig, error) {
	var config codexConfig
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, byteOrderMark)), &config); err != nil {
		return config, fmt.Errorf("it is not TOML that Codex reads: %w", err)
	}
	return config, nil
}

func (f File) editTOML(data []byte, want []entry) ([]byte, error) {
	before, rest, present := strings.Cut(string(data), blockStart)
	_, after, closed := strings.Cut(rest, blockEnd)
	if present && !closed {
		return nil, errors.New("the line that ends Assent's block is missing")
	}
	config, err := parseTOML(before + after)
	if err != nil {
		return nil, err
	}
	if len(want) == 0 {
		return []byte(before + after), nil
	}
	if before != "" && !strings.HasSuffix(before, "\n") {
		before += "\n"
	}
	block := blockStart
	if config.Features == nil {
		// Pinned here, the feature survives a user's own "hooks = false".
		block += "[features]\nhooks = true\n"
	}
	for _, e := range want {
		fields, err := toml.Marshal(e.handler)
		if err != nil {
			return nil, err
		}
		block += fmt.Sprintf("[[hooks.%s]]\n[[hooks.%[1]s.hooks]]\n%s", e.event, fields)
	}
	text := before + block + blockEnd + after
	if _, err := parseTOML(text); err != nil {
		return nil, fmt.Errorf("with the hook added, %w", err)
	}
	return []byte(text), nil
}
