package client

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
)

// Sync brings the trust file and the remembered head up to date. It refuses a
// ledger that went back or forked.
func (c *Client) Sync(ctx context.Context) error {
	conn, token, err := c.admitted(ctx)
	if err != nil {
		return err
	}
	known, err := c.memory.knownHead()
	if err != nil {
		return err
	}
	return c.sync(ctx, conn, token, known)
}

func (c *Client) sync(ctx context.Context, conn *connection, token string, known knownHead) error {
	trusted, err := c.memory.trusted()
	if err != nil {
		return err
	}
	if trusted.Len() == 0 && c.memory.home != "" {
		return approve.Unverifiable.Refuse("Put back a copy from `assent trust export`, or run `assent connect`.", "the trust file in %s is missing", c.memory.home)
	}
	authority, head, err := fetchProved(ctx, conn, token, trusted, known)
	if err != nil {
		return err
	}
	return c.memory.remember(authority, head, authority != trusted)
}

// fetchProved returns the verifier's authority and head, if they continue what is known.
func fetchProved(ctx context.Context, conn *connection, token string, trusted *approve.Authority, known knownHead) (*approve.Authority, approve.Head, error) {
	var answer api.Sync
	path := fmt.Sprintf("/v1/sync?size=%d&steps=%d", known.Size, trusted.Len())
	if _, err := conn.send(ctx, http.MethodGet, path, "Bearer "+token, nil, &answer); err != nil {
		return nil, approve.Head{}, err
	}
	authority, err := extend(trusted, answer)
	if err != nil {
		return nil, approve.Head{}, err
	}
	head, err := authority.OpenHead(answer.Head)
	switch {
	case err != nil:
	case head.Epoch != authority.Epoch():
		err = approve.RolledBack.Refuse("An owner must open the page and sign the restore.",
			"the verifier was restored from a backup, and no grant holds until an owner accepts that")
	case known.Size > 0 && head.Epoch <= known.Epoch:
		// Only a later epoch, which an owner has signed under the trusted chain, needs no proof.
		err = head.Extends(known.Head, answer.Proof)
	}
	return authority, head, err
}

func extend(authority *approve.Authority, answer api.Sync) (*approve.Authority, error) {
	// The head is not checked yet: this only chooses the right words for a refusal.
	if ledger := authority.Ledger(); !ledger.IsZero() && !strings.Contains(string(answer.Head), ledger.String()) {
		return nil, approve.Unverifiable.Refuse("Check ASSENT_VERIFIER and ASSENT_HOME. "+SystemTrustFile+", if it exists, says which signed record counts.",
			"this machine trusts signed record %s, and the verifier holds another signed record", ledger.Short())
	}
	for _, step := range answer.Steps {
		next, err := authority.Extend(step)
		if err != nil {
			return nil, approve.Unverifiable.Refuse("Do not rely on this verifier. `assent audit verify` checks its records.",
				"the verifier's history of people and keys does not continue the trusted one: %v", err)
		}
		authority = next
	}
	if authority.Len() == 0 || authority.Last() != answer.LastStep {
		return nil, approve.RolledBack.Refuse("Put the current database back, or restore a backup with `assent restore --trust` and this machine's trust file.",
			"the verifier lacks changes to people, keys or machines that this machine has seen")
	}
	return authority, nil
}

// Authority returns who may sign now, as proved from the trust file.
func (c *Client) Authority(ctx context.Context) (*approve.Authority, error) {
	if err := c.Sync(ctx); err != nil {
		return nil, err
	}
	return c.memory.trusted()
}

// Trusted returns who may sign as far as the trust file knows. It does not call the verifier.
func (c *Client) Trusted() (*approve.Authority, error) {
	authority, err := c.memory.trusted()
	if err == nil && authority.Len() == 0 {
		return nil, approve.Unsigned.Refuse("Run `assent init`, or `assent connect`.", "this machine trusts no signed record yet")
	}
	return authority, err
}

// trustedAuthority returns the authority with which to check the answer to the last call.
func (c *Client) trustedAuthority(ctx context.Context) (*approve.Authority, error) {
	authority, err := c.memory.trusted()
	if err != nil || authority.Len() > 0 {
		return authority, err
	}
	return c.Authority(ctx)
}
