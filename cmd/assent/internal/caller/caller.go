// Package caller says who is calling the verifier: this machine, a seat or a pipeline.
package caller

import (
	"cmp"
	"context"
	"os"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/home"
	"example.com/assent/cmd/assent/internal/project"
)

// What `assent run` gives a seat in place of a state folder.
const (
	SeatTokenVariable = "ASSENT_SEAT_TOKEN"
	VerifierVariable  = "ASSENT_VERIFIER"
)

// pipelineTokenVariable holds a CI runner's token.
const pipelineTokenVariable = "ASSENT_TOKEN"

// Client returns the client of this machine or, inside a run, of its seat.
func Client() (*client.Client, error) {
	config := client.Config{Token: cmp.Or(os.Getenv(SeatTokenVariable), os.Getenv(pipelineTokenVariable)), Verifier: os.Getenv(VerifierVariable)}
	var err error
	if config.Home, err = home.Dir(); err != nil && config.Token == "" {
		return nil, err
	}
	return client.New(config)
}

// Machine returns the client for a command that only a machine can carry
// out. Inside a seat it first checks that the seat may give that team command.
// Only an uncontained seat can read the machine's token, with or without this
// check, which therefore holds against a mistake.
func Machine(ctx context.Context, p project.Project, command string) (*client.Client, error) {
	c, err := Client()
	if err != nil || os.Getenv(SeatTokenVariable) == "" {
		return c, err
	}
	if err := c.May(ctx, api.TeamCommand{Project: p.Folder, Command: command}); err != nil {
		return nil, err
	}
	state, err := home.Dir()
	if _, unseen := os.Stat(state); err != nil || unseen != nil {
		return nil, approve.Denied.Refuse("Ask the owner to do it.", "%s needs this machine's state folder, which a contained seat cannot reach", command)
	}
	return client.New(client.Config{Home: state})
}

// IsLocal reports whether c calls the verifier that keeps its records in this state folder.
func IsLocal(c *client.Client, state string) bool {
	return c.Verifier() == "unix:"+client.SocketPath(state)
}
