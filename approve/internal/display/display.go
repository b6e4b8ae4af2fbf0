// Package display is the form of what an owner reads. Package shown writes the sentences, and the API has types with the same fields.
package display

// A Page is what the owner reads. The verifier writes it, and the statement names
// it by digest. Every string in it is plain text, and may be hostile.
type Page struct {
	Title  string  `json:"title"`
	Facts  []Fact  `json:"facts,omitempty"`
	Notes  []Note  `json:"notes,omitempty"`
	Blocks []Block `json:"blocks,omitempty"`
}

// A Fact answers who, where or for how long.
type Fact struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// A Note is one sentence. Its tone is "widen", "narrow", "warn" or "info".
type Note struct {
	Tone string `json:"tone"`
	Text string `json:"text"`
}

// A Block is a text in full. Its format is "text", "diff", "code" or "detail", which the page folds away.
type Block struct {
	Title  string `json:"title"`
	Format string `json:"format"`
	Text   string `json:"text"`
}
