// Package wayout fits a sandbox with what leads out of it: the owner's registry settings and,
// if its network is closed, the proxy and the handlers that keep the owner's keys outside.
package wayout

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strconv"

	"example.com/assent/cmd/assent/internal/files"
	"example.com/assent/cmd/assent/internal/seat/contain"
	"example.com/assent/cmd/assent/internal/seat/keys"
	"example.com/assent/cmd/assent/internal/seat/launch"
	"example.com/assent/cmd/assent/internal/seat/network"
	"example.com/assent/cmd/assent/internal/seat/npmrc"
	"example.com/assent/grants"
)

// Warn says what is weaker than the owner would expect.
type Warn func(layout string, args ...any)

// Open gives a seat whose network is open the owner's npm settings, without their tokens.
func Open(spec *contain.Spec, warn Warn) {
	spec.Npmrc = npmSettings(*spec, warn).ForSeat().File()
}

// Close closes a seat's network, and returns the ports to serve while it runs. verifier is that one's address.
func Close(spec *contain.Spec, list grants.Network, door network.Door, verifier string, warn Warn) (*network.Ports, error) {
	proxy := &network.Proxy{Door: door, List: list}
	ports := network.Plan(proxy, reachVerifier(proxy, verifier)...)
	spec.Closed, spec.Variables = true, ports.Variables
	secrets, err := addLabs(spec, proxy, ports)
	if err != nil {
		return nil, err
	}
	owner := npmSettings(*spec, warn)
	settings := owner.ForSeat()
	if registries := keys.FindRegistries(owner); registries != nil {
		var lock []byte
		if len(registries.Hosts) > 1 {
			_, lock, _ = files.Content(filepath.Join(spec.Folder, "package-lock.json")) // there need be none
		}
		variables, only := registries.Lead(settings, ports.Handle(registries.Handler(proxy.PassWithKey)), lock)
		spec.Variables, secrets = append(spec.Variables, variables...), append(secrets, registries.Secrets...)
		if only != "" {
			warn("package-lock.json has a package from git or from a plain address. So of your private registries, npm can download only from %s.", only)
		}
	}
	spec.Npmrc, spec.Environ = settings.File(), keys.Mask(spec.Environ, secrets)
	return ports, nil
}

// reachVerifier lets the seat's checks through to a verifier that is not behind a socket. It returns its port if that is at localhost.
func reachVerifier(proxy *network.Proxy, verifier string) (local []uint16) {
	u, err := url.Parse(verifier)
	if err != nil || u.Host == "" {
		return nil
	}
	proxy.Verifier = network.HostAndPort(u)
	if port, err := strconv.ParseUint(u.Port(), 10, 16); err == nil && (u.Hostname() == "localhost" || u.Hostname() == "127.0.0.1") {
		proxy.Verifier = "localhost:" + u.Port()
		return []uint16{uint16(port)}
	}
	return nil
}

func npmSettings(spec contain.Spec, warn Warn) npmrc.Settings {
	setting := func(name, upper string) string { return cmp.Or(spec.Getenv(name), spec.Getenv(upper)) }
	text, err := launch.OwnersFile(spec, cmp.Or(setting("npm_config_userconfig", "NPM_CONFIG_USERCONFIG"), filepath.Join(spec.Getenv("HOME"), ".npmrc")))
	if err != nil {
		warn("Your npm settings are not passed on: %v.", err)
	}
	settings := npmrc.Parse(text, spec.Getenv)
	if registry := setting("npm_config_registry", "NPM_CONFIG_REGISTRY"); registry != "" {
		settings["registry"] = registry
	}
	return settings
}
