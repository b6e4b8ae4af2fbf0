package answer

import (
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/display"
)

// Shown gives what the owner reads as the API sends it, or nil for nil.
func Shown(page *display.Page) *api.Shown {
	if page == nil {
		return nil
	}
	sent := &api.Shown{Title: page.Title}
	for _, fact := range page.Facts {
		sent.Facts = append(sent.Facts, api.Fact(fact))
	}
	for _, note := range page.Notes {
		sent.Notes = append(sent.Notes, api.Note(note))
	}
	for _, block := range page.Blocks {
		sent.Blocks = append(sent.Blocks, api.Block(block))
	}
	return sent
}
