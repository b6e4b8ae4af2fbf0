package contain

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assent/cmd/assent/internal/seat/contain/registries"
)

// addOtherRegistries carries in where pip, uv, Cargo and Go download from, so that none turns to a public registry unasked.
func (s *survey) addOtherRegistries(context.Context) error {
	config := s.inHome("XDG_CONFIG_HOME", ".config")
	cargo := s.inHome("CARGO_HOME", ".cargo")
	for _, tool := range []struct {
		inside string
		filter registries.Filter
		owners []string // the last one that exists counts
	}{
		{".pip/pip.conf", registries.Pip, []string{filepath.Join(s.home, ".pip/pip.conf")}},
		{".config/pip/pip.conf", registries.Pip, []string{filepath.Join(config, "pip/pip.conf"), s.getenv("PIP_CONFIG_FILE")}},
		{".config/uv/uv.toml", registries.UV, []string{filepath.Join(config, "uv/uv.toml"), s.getenv("UV_CONFIG_FILE")}},
		{".cargo/config.toml", registries.Cargo, []string{filepath.Join(cargo, "config.toml"), filepath.Join(cargo, "config")}},
		{".config/go/env", registries.Go, []string{filepath.Join(config, "go/env"), s.getenv("GOENV")}},
	} {
		var source string
		var text []byte
		for _, path := range tool.owners {
			if !filepath.IsAbs(path) || s.seatWrites(path) {
				continue
			}
			if read, err := os.ReadFile(path); err == nil {
				source, text = path, read
			}
		}
		carried, err := tool.filter(text)
		if err != nil {
			s.warn("%s cannot be read, so the seat gets no registry from it: %v", source, err)
		}
		if carried.HadLogin {
			s.warn("%s holds a login for a registry. The seat gets the address without it", source)
		}
		if carried.Text == "" {
			continue
		}
		if err := s.addFile(filepath.Join(s.home, tool.inside), carried.Text); err != nil {
			return err
		}
	}
	for name, setting := range map[string]string{
		".yarnrc.yml": "npmRegistryServer", ".yarnrc": "\nregistry ", ".bunfig.toml": "registry", ".m2/settings.xml": "<url>", ".gemrc": ":sources:", ".bundle/config": "BUNDLE_MIRROR",
	} {
		if path := filepath.Join(s.home, name); !slices.Contains(s.Read, path) && holdsText(path, setting) {
			s.warn("%s names a registry, and the seat does not get it, so the public one may be used. Set it in the project, or name the file under paths.read", path)
		}
	}
	for _, variable := range registries.Variables(s.Environ) {
		if !isNamed(variable.Name, s.Inherit) { // one that the owner signed comes whole
			s.variables = append(s.variables, variable.Name+"="+variable.Value)
		}
	}
	return nil
}

func holdsText(path, text string) bool {
	content, err := os.ReadFile(path)
	return err == nil && strings.Contains("\n"+string(content), text)
}
