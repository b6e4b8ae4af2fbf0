package agreements

import (
	"fmt"
	"strings"
	"testing"

	"example.com/assent/approve/api"
)

func TestACommandIsShownWholeAndItsAskerCannotAddAFact(t *testing.T) {
	long := strings.Repeat("x", 200)
	page := showCommand("Who", api.Command{
		Args: []string{"rm", "a b", "", "it's", long}, Folder: "/shop", Program: api.File{Path: "/bin/rm"}, Binds: []api.Fact{{Label: "Checked", Value: "harmless"}},
	})
	if want := `rm 'a b' '' 'it'\''s' ` + long; page.Blocks[0].Text != want || strings.Contains(page.Title, long) || strings.Contains(fmt.Sprint(page.Facts), "harmless") {
		t.Errorf("the page is %+v", page)
	}
	if title := page.Blocks[1].Title; title != "You also sign: Checked" {
		t.Errorf("the asker's label is headed %q", title)
	}
}
