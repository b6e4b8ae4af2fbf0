package shell

import (
	"net/url"
	"strings"
)

const (
	loopbackNames = "localhost 127.0.0.1 0.0.0.0 ::1"

	curlFlags       = "sSfiIvLkNgG4"
	curlLongFlags   = "--silent --show-error --fail --fail-with-body --include --head --verbose --location --insecure --no-buffer --compressed --retry-connrefused"
	curlLettersWith = "XHdowmbcDFuA"
	curlLongWith    = "--request --header --data --data-raw --data-binary --data-urlencode --json --form --output --write-out " +
		"--max-time --connect-timeout --retry --retry-delay --cookie --cookie-jar --user"
)

// isLocalCurl reports whether the rule is "curl localhost *", which cannot be matched
// word for word: curl takes addresses anywhere, and any number of them.
func (r *Rule) isLocalCurl() bool {
	return r.open && len(r.tokens) == 2 && r.tokens[0].isOnly("curl") && r.tokens[1].isOnly("localhost")
}

func (t token) isOnly(text string) bool {
	return len(t) == 1 && len(t[0]) == 1 && t[0][0] == text
}

// curlStaysLocal reports whether every address is on this machine, and every option
// is known not to name another.
func curlStaysLocal(args []Word) bool {
	found := false
	for i := 0; i < len(args); i++ {
		text := args[i].Text
		letters := strings.TrimLeft(strings.TrimPrefix(text, "-"), curlFlags)
		switch {
		case !isOption(args[i]):
			if found = true; !isLoopback(args[i]) {
				return false
			}
		case args[i].Unknown:
			return false
		case letters == "", among(text, curlLongFlags):
		case among(text, curlLongWith), len(letters) == 1 && strings.Contains(curlLettersWith, letters):
			if i++; i == len(args) || args[i].Splits {
				return false
			}
		case !strings.Contains(curlLettersWith, letters[:1]):
			return false
		}
	}
	return found
}

func isLoopback(word Word) bool {
	text := word.Text
	if word.Unknown {
		text = word.Prefix
	}
	if scheme, rest, ok := strings.Cut(text, "://"); ok && among(scheme, "http https") {
		text = rest
	}
	host, _, ended := strings.Cut(text, "/")
	address, err := url.Parse("http://" + host)
	return err == nil && address.Host == host && (!word.Unknown || ended && !word.Splits) && among(address.Hostname(), loopbackNames)
}

// bareAddresses returns the operands that curl or wget would fetch although they have no scheme.
func bareAddresses(args []Word) (urls []string) {
	for _, operand := range operands(args, curlLongWith+" -X -H -d -o -w -b -c -D -F -u -A -P -T") {
		if host, _, _ := strings.Cut(operand.Text, "/"); strings.Contains(host, ".") && !strings.Contains(operand.Text, "://") {
			urls = append(urls, "https://"+operand.Text)
		}
	}
	return urls
}
