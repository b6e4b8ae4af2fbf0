package requests

import (
	"encoding/json"
	"time"

	"example.com/assent/approve"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/store"
)

// A sealer turns requests into rows that only this verifier can have written, and back.
type sealer struct{ ledger *ledger.Ledger }

func (s sealer) save(tx store.RequestsTx, r *Request) error {
	body, err := json.Marshal(r)
	if err != nil {
		return err
	}
	var closed time.Time
	if r.State != Pending {
		closed = s.ledger.Now()
		if err := tx.Release(r.ID); err != nil {
			return err
		}
	}
	return tx.PutRequest(store.Sealed{ID: r.ID, Body: body, MAC: s.ledger.Secret().MAC("request", []byte(r.ID), body)}, closed)
}

func (s sealer) decode(row store.Sealed) (*Request, error) {
	r := new(Request)
	if !s.ledger.Secret().Made(row.MAC, "request", []byte(row.ID), row.Body) || json.Unmarshal(row.Body, r) != nil {
		return nil, approve.Unverifiable.Refuse("Ask again.", "the record of request %q was edited", row.ID)
	}
	return s.withSecret(r), nil
}

func (s sealer) withSecret(r *Request) *Request {
	if r.Secret = r.Seed; r.Keyed {
		r.Secret = approve.Bytes(s.ledger.Secret().MAC("link", []byte(r.Seed))[:16]).String()
	}
	return r
}
