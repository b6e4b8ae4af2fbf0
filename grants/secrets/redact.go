package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const mask = "[redacted]"

// Redact hides the secrets in a command line or URL: the kinds that [Find]
// knows, passwords in URLs, and the values of headers, flags, variables and
// query parameters whose names suggest a secret.
//
// It is for logs and messages. Whoever writes the text decides what gets
// hidden, so never ask a person to approve redacted text as if it were whole.
func Redact(text string) string {
	text = redactKnownKinds(text)
	if !mayHoldNamedSecret(text) {
		return text
	}
	for _, rule := range rules() {
		text = rule.ReplaceAllStringFunc(text, func(found string) string {
			groups := rule.FindStringSubmatch(found)
			if isScheme(found[len(groups[1]):]) || namesNoSecret(groups[1]) {
				return found
			}
			return groups[1] + mask + strings.Join(groups[2:], "")
		})
	}
	return text
}

// isScheme tells the "Bearer" of "Authorization: Bearer $TOKEN" from a secret.
func isScheme(value string) bool {
	return slices.Contains(strings.Split(schemes, "|"), strings.ToLower(value))
}

// namesNoSecret tells TOKEN_FILE= from TOKEN_PROD=.
func namesNoSecret(assignment string) bool {
	return slices.ContainsFunc([]string{"_FILE=", "_DIR=", "_PATH=", "_NAME=", "_COUNT="}, func(end string) bool { return strings.HasSuffix(assignment, end) })
}

func redactKnownKinds(text string) string {
	var out strings.Builder
	for done := 0; ; {
		m, found := next(text, done)
		if !found {
			return out.String() + text[done:]
		}
		out.WriteString(text[done:m.start] + mask)
		done = m.end
	}
}

// mayHoldNamedSecret spares most commands the cost of compiling the rules.
func mayHoldNamedSecret(text string) bool {
	lower := strings.ToLower(text)
	hints := []string{"pass", "pwd", "secret", "token", "key", "credential", "auth", "cookie", "sig", "@", "curl", "assent", "mysql", "mariadb", "redis-cli", "login"}
	return slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(lower, hint) })
}

// schemes come before the secret in an Authorization header.
const schemes = "bearer|basic|token|link|apikey|digest|bot|key"

// Each rule keeps its groups and hides what follows the first.
var rules = sync.OnceValue(func() []*regexp.Regexp {
	const (
		name = `(?:password|passwd|passphrase|(?:\b|_)pass|_pwd|secret|token|credentials?|(?:api|access|secret|private)[_-]?key)`
		// Variables in capitals go by more names, such as SECRET_KEY_BASE and STRIPE_KEY.
		variable = `(?-i:(?:_KEY|(?:PASSWORD|SECRET|TOKEN)_[A-Z0-9_]+))`
		// A substitution is not a secret, and a reader of the log needs to see it.
		quoted = `"[^"$` + "`" + `\n](?:[^"$` + "`" + `\n]|\$\w)*"`
		// A quote before a blank, or before an operator and then a blank, is the closing one of
		// "NAME=", and the commands after it must show.
		unbroken = `'[^'\s]+'|"[^"$` + "`" + `\s]+"`
		double   = `"[^"$` + "`" + `\s;&|)](?:[^"$` + "`" + `\n]|\$\w)*"`
		single   = `'[^'\s;&|)][^'\n]*'`
		bare     = `(?:\\[^"\n]|[^\s\\'"$` + "`" + `;&|<>()-])[^\s'"` + "`" + `;&|<>()]*`
		value    = `(?:` + unbroken + `|` + single + `|` + double + `|` + bare + `)`
		word     = `[^\s'"$` + "`" + `;&|<>()]+`
		gap      = `(?:[ \t]|\\\n)+`
		// A quote in the middle of a word may be the closing one of a longer text, so it ends the match.
		argument = `(?:(?:--[\w-]+=)?(?:'[^']*'|"(?:[^"$\\` + "`" + `]|\\.|\$\w)*")|` + word + `)`
		// With no blank after the colon, NAME-key: is more often a path or host.
		header = `(?:(?:authorization|cookie|api-?key|-` + name + `):[ \t]*|-key:[ \t]+|(?:['"\s]x-|(?:-H|--header)[ =]['"]?)[\w-]*key:)`
	)
	var compiled []*regexp.Regexp
	for _, pattern := range []string{
		// A sealed answer or a private entry must not be readable in the log.
		`((?:^|[;&|(\n])[ \t]*(?:\w+=(?:` + word + `)?[ \t]+)*(?:[\w./-]*/)?assent[ \t]+(?:--[\w-]+[ \t]+)*(?:decide[ \t]+answer|memory[ \t]+(?:propose|correct))` + gap + `)` + argument + `(?:` + gap + argument + `)*`,
		`(://[^\s/:@]*:)[^\s/$][^\s/]*(@)`,
		// Within quotes or on its own line, a header of two words has a scheme, whether or not it is a known one.
		`((?:['"][\w-]*|\n[\w-]*)authorization:[ \t]*[a-z][\w-]*[ \t]+)` + word,
		`(` + header + `(?:(?:` + schemes + `)[ \t]+)?)` + word + `(?:[ \t]*; ?[\w-]+=` + word + `)*`,
		`([?&#](?:key|auth|sig|[\w-]*signature)=)` + word,
		`((?:` + name + `|` + variable + `)=)` + value,
		`((?:^|\s)(?:--?[\w-]*` + name + `|\w+_secret_access_key)` + gap + `)(?:'[^'\n]+'|` + quoted + `|` + bare + `)`,
		`(` + name + `"[ \t]*:[ \t]*)` + quoted,
		`(` + name + `\\"[ \t]*:[ \t]*\\")[^"$\\` + "`" + `\n]+`,
		`(\bcurl\b(?:[^\n;&|]|\\\n)*?\s(?:-u|--user)[ =]?['"]?[^\s:'"]*:)` + word,
	} {
		compiled = append(compiled, regexp.MustCompile("(?i)"+pattern))
	}
	return compiled
})
