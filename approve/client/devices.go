package client

import (
	"context"
	"net/http"

	"example.com/assent/approve/api"
)

// Devices lists people, passkeys, machines and signing rules.
func (c *Client) Devices(ctx context.Context) (api.Devices, error) {
	var devices api.Devices
	err := c.call(ctx, http.MethodGet, "/v1/devices", nil, &devices)
	return devices, err
}

// Alter asks for a change to people, passkeys, machines or signing rules.
func (c *Client) Alter(ctx context.Context, in api.Alter) (api.Request, error) {
	var request api.Request
	err := c.call(ctx, http.MethodPost, "/v1/authority", in, &request)
	return request, err
}
