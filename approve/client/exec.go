package client

import (
	"bytes"
	"context"
	"net/http"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/strict"
)

// Exec asks to run a command once. Its nonce must be fresh, and never be used
// again after [Client.Spend].
func (c *Client) Exec(ctx context.Context, in api.Exec) (api.Request, error) {
	var request api.Request
	err := c.call(ctx, http.MethodPost, "/v1/commands", in, &request)
	return request, err
}

// Spend uses up the grant that was asked for with this nonce. It succeeds once,
// and only if people signed exactly this command.
func (c *Client) Spend(ctx context.Context, nonce approve.Bytes, command api.Command) (approve.Recorded, error) {
	var spent api.Spent
	if err := c.call(ctx, http.MethodPost, "/v1/commands/spend", api.Spend{Nonce: nonce}, &spent); err != nil {
		return approve.Recorded{}, err
	}
	recorded, err := c.checkSigned(ctx, spent.Receipt, approve.KindExec)
	if err != nil {
		return approve.Recorded{}, err
	}
	var content approve.ExecContent
	if err := recorded.Statement.ReadContent(&content); err != nil {
		return approve.Recorded{}, err
	}
	wanted, err := strict.Marshal(command.Bound())
	if err != nil {
		return approve.Recorded{}, err
	}
	if !bytes.Equal(content.Nonce, nonce) || content.Command.IsZero() || spent.Command.Digest() != content.Command || !bytes.Equal(spent.Command.Data, wanted) {
		return approve.Recorded{}, unverifiedAnswer("its receipt is for another command, or an earlier one")
	}
	return recorded, nil
}
