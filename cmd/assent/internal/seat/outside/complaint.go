package outside

import (
	"regexp"
	"strings"
	"sync"

	"example.com/assent/grants/secrets"
)

const maxComplaint = 64 << 10

// A complaint gathers what git says outside, since a secret may be split between two writes.
type complaint struct {
	text []byte
	cut  bool
}

func (c *complaint) Write(more []byte) (int, error) {
	room := min(len(more), maxComplaint-len(c.text))
	c.text, c.cut = append(c.text, more[:room]...), c.cut || room < len(more)
	return len(more), nil
}

// String returns what a seat may read of it.
func (c *complaint) String() string {
	text := string(c.text)
	if c.cut { // half an address would not be recognised
		text = text[:strings.LastIndexByte(text, '\n')+1] + "The rest of git's message is left out.\n"
	}
	return withoutCredentials(text)
}

var addresses = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\w://)(?:\S*@)?([\w.:\[\]-]*)(?:\S*[^\s'":.,)])?`)
})

// withoutCredentials keeps only the host of each address: the owner's rewriting rules may put a
// token of any shape in the user's name, the path or the query.
func withoutCredentials(text string) string {
	return secrets.Redact(addresses().ReplaceAllString(text, "${1}${2}/…"))
}
