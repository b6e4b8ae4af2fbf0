package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/golang-jwt/jwt/v5"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/disk"
)

// The client's files in the state folder.
const (
	tokenFile   = "token"
	configFile  = "config.json"
	trustFile   = "trust.json"
	headFile    = "head"
	joiningFile = "joining.json"
)

type settings struct {
	Version int `json:"version"`
	// Verifier is empty for the socket in the state folder, so that the folder can move.
	Verifier string `json:"verifier,omitempty"`
}

// readHome loads the token, and returns the verifier's address if one is stored.
func (c *Client) readHome() (address string, err error) {
	home := c.config.Home
	if home == "" {
		return "", nil
	}
	var stored settings
	if c.config.Token != "" {
		// A contained seat cannot read the state folder. It then keeps what it learns in memory.
		if _, err := os.Stat(filepath.Join(home, trustFile)); err != nil {
			return "", nil //nolint:nilerr // the folder is optional here
		}
	} else {
		token, err := readIfThere(filepath.Join(home, tokenFile))
		if err != nil {
			return "", err
		}
		_, err = os.Stat(filepath.Join(home, joiningFile))
		c.token, c.joining = strings.TrimSpace(string(token)), err == nil
	}
	c.memory.home = home
	_, err = readJSON(filepath.Join(home, configFile), &stored)
	return stored.Verifier, err
}

func readIfThere(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func readJSON(path string, into any) (found bool, err error) {
	data, err := readIfThere(path)
	if err != nil || data == nil {
		return false, err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return false, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return true, nil
}

func writeJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return disk.Replace(path, append(data, '\n'))
}

// tokenNames returns the machine that a token speaks for, and the token's id.
// Only the verifier can check a token; its holder just reads it.
func tokenNames(token string) (machine, id string, err error) {
	var claims jwt.RegisteredClaims
	if _, _, err := jwt.NewParser().ParseUnverified(token, &claims); err != nil {
		return "", "", approve.Unverifiable.Refuse("Run `assent connect` and have an owner sign.", "the token is damaged: %v", err)
	}
	return claims.Subject, claims.ID, nil
}

// machine returns the id of this machine.
func (c *Client) machine() (string, error) {
	_, token := c.credentials()
	machine, _, err := tokenNames(token)
	return machine, err
}
