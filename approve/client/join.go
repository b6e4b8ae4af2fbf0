package client

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/disk"
)

// joining is an admission that waits for its signature. Its file is the only
// thing that lets a client take a ledger on trust.
type joining struct {
	Verifier string     `json:"verifier,omitempty"`
	Token    string     `json:"token"`
	Ledger   approve.ID `json:"ledger,omitzero"`
}

// Pair opens a request with which a person makes a passkey. On a verifier
// without an owner, signing it also admits this machine.
func (c *Client) Pair(ctx context.Context, in api.Pair) (api.Request, error) {
	if err := c.completeJoin(ctx); err != nil {
		return api.Request{}, err
	}
	var admission api.Admission
	conn, token := c.credentials()
	if token != "" {
		err := c.call(ctx, http.MethodPost, "/v1/pairings", in, &admission)
		return admission.Request, err
	}
	if _, err := conn.send(ctx, http.MethodPost, "/v1/pairings", "", in, &admission); err != nil {
		return api.Request{}, err
	}
	return admission.Request, c.awaitAdmission(conn, admission)
}

// Connect asks an owner to admit this machine to the client's verifier. If a
// ledger is given, or the machine trusts one already, the verifier must hold that one.
func (c *Client) Connect(ctx context.Context, in api.Connect, ledger approve.ID) (api.Admission, error) {
	conn, token := c.credentials()
	health, err := conn.Health(ctx)
	if err != nil {
		return api.Admission{}, err
	}
	if !ledger.IsZero() && health.Ledger != ledger {
		return api.Admission{}, approve.Unverifiable.Refuse("Check the address and the signed record's id.", "the verifier holds signed record %s, not %s", health.Ledger.Short(), ledger.Short())
	}
	if err := c.checkPinned(health.Ledger); err != nil {
		return api.Admission{}, err
	}
	if in.Machine == "" && token != "" {
		// Keeping its id keeps the machine's agreements. A damaged token just means a new id.
		in.Machine, _, _ = tokenNames(token)
	}
	var admission api.Admission
	if _, err := conn.send(ctx, http.MethodPost, "/v1/machines", "", in, &admission); err != nil {
		return api.Admission{}, err
	}
	admission.Ledger = health.Ledger
	// The address may be a new one, which must not see the old token before it has proved itself.
	c.mu.Lock()
	c.token = ""
	c.mu.Unlock()
	return admission, c.awaitAdmission(conn, admission)
}

func (c *Client) checkPinned(ledger approve.ID) error {
	trusted, err := c.memory.trusted()
	if err == nil && trusted.Len() > 0 && trusted.Ledger() != ledger {
		return approve.Unverifiable.Refuse("To use another signed record, use another ASSENT_HOME. "+SystemTrustFile+", if it exists, binds them all.",
			"this machine trusts signed record %s, and that verifier does not hold it", trusted.Ledger().Short())
	}
	return err
}

// awaitAdmission keeps a token until its admission is signed, which may be after this process has ended.
func (c *Client) awaitAdmission(conn *connection, admission api.Admission) error {
	if err := c.checkPinned(admission.Ledger); err != nil {
		return err
	}
	home := c.config.Home
	if home == "" || c.config.Token != "" {
		return approve.Denied.Refuse("Run it outside the seat.", "only a machine with a state folder can be admitted")
	}
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	pending := joining{Token: admission.Token, Ledger: admission.Ledger}
	if conn.Address != "unix:"+SocketPath(home) {
		pending.Verifier = conn.Address
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.joining = true
	return writeJSON(filepath.Join(home, joiningFile), pending)
}

// completeJoin takes up an admission if it has been signed. Until then the machine
// goes on as it was.
func (c *Client) completeJoin(ctx context.Context) error {
	c.completingJoin.Lock()
	defer c.completingJoin.Unlock()
	c.mu.Lock()
	waiting := c.joining
	c.mu.Unlock()
	if !waiting {
		return nil
	}
	home := c.config.Home
	var pending joining
	found, err := readJSON(filepath.Join(home, joiningFile), &pending)
	if err != nil {
		return err
	}
	if found {
		if admitted, err := c.storeIfAdmitted(ctx, pending); err != nil || !admitted {
			return err
		}
	}
	// Whichever process took it up, the files now say who this machine is.
	fresh, err := New(Config{Home: home})
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.conn, c.token, c.joining = fresh.conn, fresh.token, false
	return nil
}

func (c *Client) storeIfAdmitted(ctx context.Context, pending joining) (admitted bool, err error) {
	home, address := c.config.Home, pending.Verifier
	if address == "" {
		address = "unix:" + SocketPath(home)
	}
	conn, err := dial(address)
	if err != nil {
		return false, err
	}
	trusted, err := c.memory.trusted()
	if err != nil {
		return false, err
	}
	known, err := c.memory.knownHead()
	if err != nil {
		return false, err
	}
	authority, head, err := fetchProved(ctx, conn, pending.Token, trusted, known)
	if problem, ok := errors.AsType[*api.Error](err); ok && problem.Status == http.StatusUnauthorized {
		return false, nil
	} else if _, token := c.credentials(); err != nil && token != "" {
		return false, nil // the old token's own call will say what is wrong
	} else if err != nil {
		return false, err
	}
	if err := checkAdmitted(authority, pending); err != nil {
		return false, err
	}
	if err := c.memory.remember(authority, head, true); err != nil {
		return false, err
	}
	if err := writeJSON(filepath.Join(home, configFile), settings{Version: 1, Verifier: pending.Verifier}); err != nil {
		return false, err
	}
	if err := disk.Replace(filepath.Join(home, tokenFile), []byte(pending.Token+"\n")); err != nil {
		return false, err
	}
	if err := os.Remove(filepath.Join(home, joiningFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	return true, nil
}

func checkAdmitted(authority *approve.Authority, pending joining) error {
	id, _, err := tokenNames(pending.Token)
	if err != nil {
		return err
	}
	if _, admitted := authority.Machine(id); !admitted || !pending.Ledger.IsZero() && authority.Ledger() != pending.Ledger {
		return approve.Unverifiable.Refuse("Do not rely on this verifier.", "no owner of the expected signed record has admitted this machine")
	}
	return nil
}
