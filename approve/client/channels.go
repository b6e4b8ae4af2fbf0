package client

import (
	"context"
	"net/http"

	"example.com/assent/approve/api"
)

// Channels lists the ways in which the owner is told, and how delivery is going.
func (c *Client) Channels(ctx context.Context) ([]api.Channel, error) {
	var list api.Channels
	err := c.call(ctx, http.MethodGet, "/v1/channels", nil, &list)
	return list.Channels, err
}

// AddChannel asks an owner to send notifications somewhere.
func (c *Client) AddChannel(ctx context.Context, in api.AddChannel) (api.Request, error) {
	var request api.Request
	err := c.call(ctx, http.MethodPost, "/v1/channels", in, &request)
	return request, err
}

// RemoveChannel asks an owner to end a channel.
func (c *Client) RemoveChannel(ctx context.Context, in api.NamedChannel) (api.Request, error) {
	var request api.Request
	err := c.call(ctx, http.MethodPost, "/v1/channels/remove", in, &request)
	return request, err
}

// TestChannels sends a message on the named channel, or on all, and returns them as they then are.
func (c *Client) TestChannels(ctx context.Context, name string) ([]api.Channel, error) {
	var list api.Channels
	err := c.call(ctx, http.MethodPost, "/v1/channels/test", api.NamedChannel{Name: name}, &list)
	return list.Channels, err
}
