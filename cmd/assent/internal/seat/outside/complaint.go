package outside

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"example.com/assent/grants/secrets"
)

const maxComplaint = 64 << 10

// A complaint gathers what git says outside, since a secret may be split between two writes.
type complaint struct {
	// address is the remote's, whose login a server may quote by itself.
	address string
	// keepsPaths is for a push that went well, after which a server tells where to open a pull request.
	keepsPaths bool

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
	text = withoutLoginOf(c.address, text)
	if c.keepsPaths {
		return secrets.Redact(regexp.MustCompile(`(\w://)[^\s/]*@`).ReplaceAllString(text, "$1"))
	}
	return withoutCredentials(text)
}

func withoutLoginOf(address, text string) string {
	const shortest = 8 // anything shorter would be found in ordinary words
	if u, err := url.Parse(address); err == nil && strings.HasPrefix(u.Scheme, "http") {
		password, _ := u.User.Password()
		// Without a real password, the name is the token.
		if len(password) < shortest || password == "x-oauth-basic" {
			password = u.User.Username()
		}
		if len(password) >= shortest {
			return strings.ReplaceAll(text, password, "…")
		}
	}
	return text
}

func errorWithoutCredentials(err error) error {
	if err != nil && withoutCredentials(err.Error()) != err.Error() {
		return errors.New(withoutCredentials(err.Error()))
	}
	return err
}

var addresses = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\w://)(?:\S*@)?([\w.:\[\]-]*)(?:\S*[^\s'":.,)])?`)
})

// withoutCredentials keeps only the host of each address: the owner's rewriting rules may put a
// token of any shape in the user's name, the path or the query.
func withoutCredentials(text string) string {
	return secrets.Redact(addresses().ReplaceAllString(text, "${1}${2}/…"))
}
