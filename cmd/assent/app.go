package main

import (
	"cmp"
	"os"

	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/home"
)

// What `assent run` gives a seat in place of a state folder.
const (
	seatTokenVariable = "ASSENT_SEAT_TOKEN"
	verifierVariable  = "ASSENT_VERIFIER"
)

// pipelineTokenVariable holds a CI runner's token.
const pipelineTokenVariable = "ASSENT_TOKEN"

// app is what every command shares.
type app struct {
	stdout, stderr *os.File
	json           bool
	// started is set once flags and arguments have been accepted.
	started bool
}

// client returns the client of this machine or, inside a run, of its seat.
func (a *app) client() (*client.Client, error) {
	config := client.Config{Token: cmp.Or(os.Getenv(seatTokenVariable), os.Getenv(pipelineTokenVariable)), Verifier: os.Getenv(verifierVariable)}
	var err error
	if config.Home, err = home.Dir(); err != nil && config.Token == "" {
		return nil, err
	}
	return client.New(config)
}
