package api

// RelayStatus is the state of a verifier whose page is on a static host.
type RelayStatus struct {
	// Page is the page's address, and URL the relay's.
	Page string `json:"page"`
	URL  string `json:"url"`
	// Start opens the start page for this verifier. It is told only over the verifier's socket.
	Start     string `json:"start,omitempty"`
	Connected bool   `json:"connected"`
	// Allowed and Used count today's messages from the verifier's network address.
	Allowed int `json:"allowed"`
	Used    int `json:"used"`
	// Problem and Next are set while the relay is down or at a limit.
	Problem string `json:"problem,omitempty"`
	Next    string `json:"next,omitempty"`
}
