package eras

import "encoding/json"

// Header carries the eras to a client, so that it can tell when a receipt was really signed.
const Header = "Assent-Eras"

// maxTold keeps the header short. Receipts from earlier eras are then shown by their stamps.
const maxTold = 16

// Text returns the value of [Header].
func (all Eras) Text() string {
	text, _ := json.Marshal(all[max(0, len(all)-maxTold):]) // these times came from JSON
	return string(text)
}

// Parse reads [Header]. It returns none if the text is empty or malformed.
func Parse(text string) (all Eras) {
	if text == "" || json.Unmarshal([]byte(text), &all) != nil {
		return nil
	}
	return all
}
