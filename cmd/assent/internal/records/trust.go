package records

import (
	"example.com/assent/approve"
	"example.com/assent/approve/client"
	"example.com/assent/cmd/assent/internal/caller"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/input"
)

// bundleTrust returns the named trust file or this machine's. The system's, if
// there is one, binds either.
func bundleTrust(name string) (approve.Trust, error) {
	var named approve.Trust
	c, err := client.New(client.Config{})
	if name == "" {
		c, err = caller.Client()
	} else if err == nil {
		named, err = input.Document(name, approve.ParseTrust)
	}
	if err != nil {
		return named, err
	}
	known, _, err := c.Known()
	switch {
	case err != nil || known.Len() == 0 && name != "":
		return named, err
	case known.Len() == 0:
		return named, exit.Usagef("Give it with --trust. `assent trust export` prints it where the bundle came from.", "this machine has no trust file")
	}
	if known, err = known.Merge(named.Authority); err != nil {
		return named, err
	}
	return known.Trust(), nil
}

// NewestTrust returns the named trust file, else this machine's, else none.
func NewestTrust(name string) (approve.Trust, error) {
	if name != "" {
		return input.Document(name, approve.ParseTrust)
	}
	c, err := caller.Client()
	if err != nil {
		return approve.Trust{}, err
	}
	if authority, err := c.Trusted(); err == nil {
		return authority.Trust(), nil
	}
	return approve.Trust{}, nil
}
