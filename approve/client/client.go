// Package client talks to a verifier, and believes as little of it as it can.
//
// It keeps the trust file and the latest head. Whenever the ledger has moved it
// demands proof that nothing was taken out, and it checks the signatures behind
// every agreement itself. That nothing was revoked or spent since is the
// verifier's word.
//
// A "no" is an [approve.Refusal], which errors.As finds. No error is a yes.
package client

import (
	"cmp"
	"context"
	"net/http"
	"path/filepath"
	"sync"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// Config says where a client finds its verifier and its credential.
type Config struct {
	// Home is the machine's state folder. A seat may have none.
	Home string
	// Verifier is "unix:" and a path, or an https URL. The default is the one that
	// Home names, and else the socket in Home.
	Verifier string
	// Token is a seat's or a pipeline's. The default is the machine's, from Home.
	Token string
}

// A Client is safe for concurrent use.
type Client struct {
	config Config

	mu             sync.Mutex
	conn           *connection
	token          string
	joining        bool // an admission may have been signed since the last call
	memory         memory
	completingJoin sync.Mutex
}

// SocketPath returns where the verifier of a state folder listens.
func SocketPath(home string) string { return filepath.Join(home, "socket", "verifier.sock") }

// New reads the client's files. It does not call the verifier.
func New(config Config) (*Client, error) {
	c := &Client{config: config, token: config.Token}
	address, err := c.readHome()
	if err != nil {
		return nil, err
	}
	if c.conn, err = dial(cmp.Or(config.Verifier, address, "unix:"+SocketPath(config.Home))); err != nil {
		return nil, err
	}
	return c, nil
}

// Verifier returns the verifier's address.
func (c *Client) Verifier() string {
	conn, _ := c.credentials()
	return conn.Address
}

// HasToken reports whether the client has a token, valid or not.
func (c *Client) HasToken() bool {
	_, token := c.credentials()
	return token != ""
}

func (c *Client) credentials() (*connection, string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.conn, c.token
}

// Health asks the verifier how it is. It needs no credential, and proves nothing.
func (c *Client) Health(ctx context.Context) (api.Health, error) {
	conn, _ := c.credentials()
	return conn.Health(ctx)
}

// call makes one call with the client's token. If the ledger has moved, the
// answer only counts once the move is proved.
func (c *Client) call(ctx context.Context, method, path string, in, out any) error {
	conn, token, err := c.admitted(ctx)
	if err != nil {
		return err
	}
	// Read first: a head that another process stores meanwhile may be newer than the answer.
	known, err := c.memory.knownHead()
	if err != nil {
		return err
	}
	head, err := conn.send(ctx, method, path, "Bearer "+token, in, out)
	proved := head != "" && head == known.text
	if !proved && (head != "" || err == nil) && !known.unwatched {
		return cmp.Or(c.sync(ctx, conn, token, known), err)
	}
	return err
}

// takeBack is call for doing less, which no doubt about the ledger may prevent.
func (c *Client) takeBack(ctx context.Context, path string, in any) (api.TakenBack, error) {
	var taken api.TakenBack
	conn, token, err := c.admitted(ctx)
	if err != nil {
		return taken, err
	}
	if _, err = conn.send(ctx, http.MethodPost, path, "Bearer "+token, in, &taken); err != nil {
		return taken, err
	}
	// Remembering the new head is what makes a later rollback show. If that fails the
	// revocation stands all the same, and the next call says what is wrong.
	_ = c.Sync(ctx)
	return taken, nil
}

// admitted returns the connection and token, or says why there is no token.
func (c *Client) admitted(ctx context.Context) (*connection, string, error) {
	if err := c.completeJoin(ctx); err != nil {
		return nil, "", err
	}
	conn, token := c.credentials()
	if token != "" {
		return conn, token, nil
	}
	health, err := conn.Health(ctx)
	switch {
	case err != nil:
		return nil, "", err
	case health.Ledger.IsZero():
		return nil, "", approve.Unsigned.Refuse("Run `assent init`, or `assent pair`.", "no owner has paired with the verifier yet")
	}
	return nil, "", approve.Unsigned.Refuse("Run `assent connect` and have an owner sign.", "this machine has not been admitted to the verifier")
}
