// Package tailscale gives the verifier an HTTPS name on the owner's tailnet,
// by running the tailscale program.
package tailscale

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

const (
	// macApp is the program inside the macOS app, which is not on PATH.
	macApp       = "/Applications/Tailscale.app/Contents/MacOS/Tailscale"
	queryTimeout = 20 * time.Second
)

// ErrNotInstalled means that there is no tailscale program.
var ErrNotInstalled = errors.New("this computer has no Tailscale; get it from https://tailscale.com/download")

// A Node is this computer on a tailnet.
type Node struct {
	// Name is its full host name.
	Name string
	// HasPhone says that a phone or tablet has joined the tailnet.
	HasPhone bool
	program  string
}

// Find returns this computer's node, or an error that says what to do first.
func Find(ctx context.Context) (Node, error) {
	program, err := exec.LookPath("tailscale")
	if err != nil {
		if program, err = exec.LookPath(macApp); err != nil {
			return Node{}, ErrNotInstalled
		}
	}
	node := Node{program: program}
	var status struct {
		BackendState string
		Self         struct{ DNSName string }
		Peer         map[string]struct{ OS string }
	}
	if err := node.query(ctx, &status, "status", "--json"); err != nil {
		return Node{}, err
	}
	node.Name = strings.TrimSuffix(status.Self.DNSName, ".")
	for _, peer := range status.Peer {
		node.HasPhone = node.HasPhone || peer.OS == "iOS" || peer.OS == "android"
	}
	switch {
	case status.BackendState != "Running":
		return Node{}, fmt.Errorf("this computer is not connected to a tailnet (state %q); run `tailscale up`", status.BackendState)
	case !strings.Contains(node.Name, "."):
		return Node{}, errors.New("this computer has no name on its tailnet; turn on MagicDNS in Tailscale's admin console")
	}
	return node, nil
}

// Serve has Tailscale pass an HTTPS port of the node to backend, for good, and
// returns its origin. It never takes a port that serves something else. What
// tailscale prints goes to output: it may ask the owner to turn on HTTPS.
func (n Node) Serve(ctx context.Context, backend string, output io.Writer) (string, error) {
	var config serveConfig
	if err := n.query(ctx, &config, "serve", "status", "--json"); err != nil {
		return "", err
	}
	port, served := config.portFor(n.Name, backend)
	if port == "" {
		return "", errors.New("ports 443, 8443 and 10000 are all in use by Tailscale Serve; free one (see `tailscale serve status`)")
	}
	if !served {
		cmd := exec.CommandContext(ctx, n.program, "serve", "--bg", "--https="+port, backend)
		cmd.Stdout, cmd.Stderr = output, output
		if err := cmd.Run(); err != nil {
			return "", fmt.Errorf("`tailscale serve` failed (%w); if access was denied, run `sudo tailscale set --operator=$USER`", err)
		}
		// Where HTTPS is off for the tailnet, it may print a link and end as if all were well.
		if err := n.query(ctx, &config, "serve", "status", "--json"); err != nil {
			return "", err
		}
		if _, served = config.portFor(n.Name, backend); !served {
			return "", errors.New("`tailscale serve` ended without serving; turn on HTTPS for the tailnet, by the link above or in Tailscale's admin console, and try again")
		}
	}
	return strings.TrimSuffix("https://"+n.Name+":"+port, ":443"), nil
}

type serveConfig struct {
	TCP map[string]json.RawMessage
	Web map[string]struct {
		Handlers map[string]struct{ Proxy string }
	}
	// Foreground holds what is served only while a command runs in some terminal.
	Foreground map[string]serveConfig
}

func (c serveConfig) uses(port string) bool {
	_, used := c.TCP[port]
	for _, session := range c.Foreground {
		used = used || session.uses(port)
	}
	return used
}

// portFor prefers a port that serves backend and nothing else, since every page
// on an origin can use its passkeys. Failing that, it returns a free one.
func (c serveConfig) portFor(name, backend string) (port string, served bool) {
	for _, candidate := range []string{"443", "8443", "10000"} {
		handlers := c.Web[name+":"+candidate].Handlers
		if len(handlers) == 1 && handlers["/"].Proxy == backend {
			return candidate, true
		}
		if !c.uses(candidate) && port == "" {
			port = candidate
		}
	}
	return port, false
}

func (n Node) query(ctx context.Context, result any, args ...string) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, n.program, args...)
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err == nil && len(bytes.TrimSpace(output)) > 0 {
		err = json.Unmarshal(output, result)
	}
	if err != nil {
		return fmt.Errorf("`tailscale %s` failed (%w): %s", strings.Join(args, " "), err, bytes.TrimSpace(complaint.Bytes()))
	}
	return nil
}
