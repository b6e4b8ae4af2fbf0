package secrets

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// HiddenPrefix starts what a [Hider] puts in a secret's place.
const HiddenPrefix = "[hidden-secret-"

// A Hider takes secrets out of texts that a person is to approve. Unlike [Redact] it
// hides single values only, never an operator or the words around them. Each value
// keeps its number from text to text, so a diff still shows that one has changed.
type Hider struct {
	numbers map[string]int
}

// Count is the number of different secrets hidden so far.
func (h *Hider) Count() int { return len(h.numbers) }

// Known hides the secrets found so far wherever they stand, but for those so short that they could be any word.
func (h *Hider) Known(text string) string {
	const shortest = 4
	var values []value
	for secret := range h.numbers {
		for at := 0; len(secret) >= shortest; at += len(secret) {
			skipped := strings.Index(text[at:], secret)
			if skipped < 0 {
				break
			}
			at += skipped
			values = append(values, value{at, at, at + len(secret)})
		}
	}
	return h.replace(text, values)
}

// Text hides the secrets in prose, code or settings.
func (h *Hider) Text(text string) string { return h.replace(text, findValues(text)) }

func (h *Hider) mark(value string) string {
	if h.numbers == nil {
		h.numbers = map[string]int{}
	}
	if h.numbers[value] == 0 {
		h.numbers[value] = len(h.numbers) + 1
	}
	return fmt.Sprintf("%s%d]", HiddenPrefix, h.numbers[value])
}

// A value is the secret at text[start:end]. What gives it away starts at named,
// which equals start for a key that is known by its shape.
type value struct{ named, start, end int }

func (h *Hider) replace(text string, values []value) string {
	slices.SortFunc(values, func(a, b value) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	done := 0
	for _, v := range values {
		if v.end > done {
			start := max(v.start, done)
			out.WriteString(text[done:start] + h.mark(text[start:v.end]))
			done = v.end
		}
	}
	return out.String() + text[done:]
}

func findValues(text string) []value {
	values, at := shapedValues(text), 0
	for line := range strings.Lines(text) {
		if mayHoldNamedSecret(line) {
			for _, v := range namedValues(line) {
				values = append(values, value{at + v.named, at + v.start, at + v.end})
			}
		}
		at += len(line)
	}
	return values
}

func shapedValues(text string) (values []value) {
	for at := 0; ; {
		m, found := next(text, at)
		if !found {
			return values
		}
		if at = m.end; text[m.start] != '-' {
			if !isHost(text, m) {
				values = append(values, value{m.start, m.start, m.end})
			}
			continue
		}
		// A key's footer may be missing or far off, so only its rows of base64 are hidden.
		const dashes, shortestRow = "-----", 16
		_, body, _ := strings.Cut(text[m.start+len(dashes):], dashes)
		for at = len(text) - len(body); ; {
			row, _ := skipLineBreaks(text[at:])
			if strings.HasPrefix(row, "-") && !strings.HasPrefix(row, dashes) {
				row = row[1:] // a removed line of a patch
			}
			length := span(row, isBase64)
			after, _ := skipLineBreaks(row[length:])
			if length == 0 || length < shortestRow && !strings.HasPrefix(strings.TrimLeft(after, "+"), dashes) {
				break
			}
			start := len(text) - len(row)
			values, at = append(values, value{start, start, start + length}), start+length
		}
	}
}

// isHost reports whether something shaped like a key names a host or a file, which says where things go.
func isHost(text string, m match) bool {
	const longestEnding = 24
	found := text[m.start:m.end]
	ending := found[strings.LastIndexByte(found, '.')+1:]
	return len(ending) <= longestEnding && ending != "" && ending != found && (strings.Trim(ending, lowerCase) == "" || strings.Trim(ending, digits) == "") ||
		strings.HasSuffix(text[:m.start], "://") && strings.HasPrefix(text[m.end:], ".")
}

const (
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
	digits    = "0123456789"
)

func namedValues(line string) (values []value) {
	for _, rule := range valueRules() {
		for _, at := range rule.FindAllStringSubmatchIndex(line, -1) {
			s := setting{before: line[:at[2]], name: line[at[2]:at[3]], lead: line[at[3]:at[4]], value: line[at[4]:at[5]], rest: line[at[5]:]}
			// In user:password@host, the host says where things go.
			if host := strings.LastIndexByte(s.value, '@'); host > 0 && s.name != "" && strings.ContainsAny(s.value[host:], ".:/") {
				s.value, s.rest = s.value[:host], line[at[4]+host:]
			}
			if s.isSecret() {
				values = append(values, value{at[0], at[4], at[4] + len(s.value)})
			}
		}
	}
	return values
}

// A setting is a line in five parts, around a name and its value.
type setting struct{ before, name, lead, value, rest string }

// isSecret tells a secret from a path, a keyword, prose, or code that only fetches one.
func (s setting) isSecret() bool {
	const longestWord = 20
	name, quote := strings.ToLower(s.name), s.lead[max(0, len(s.lead)-1):]
	switch {
	case isScheme(s.value), isKeyword(s.value), strings.HasPrefix(s.value, HiddenPrefix), strings.Contains(s.value, ".."), strings.Contains(s.value, "://"),
		strings.ContainsAny(s.value[:1], "-.~$"), s.value[0] == '/' && len(s.value) < 2*longestWord:
		return false
	case name == "":
		return true
	case !isSecretName(s.name), strings.ContainsAny(s.value, " \t") && !strings.Contains(name, "pass"):
		return false
	case name == "-secret", name == "--secret", strings.HasSuffix(name, "_key") && !isSecretName(name):
		// These as often say which secret, or which key of a table.
		return looksRandom(s.value)
	case quote == `"`, quote == "'":
		// An odd number of quotes before it makes this one the end of a text, and the value what follows.
		return strings.Count(s.before[max(0, len(s.before)-maxLookBack):]+s.lead, quote)%2 == 1 || !strings.ContainsAny(s.value, " \t,+&")
	case strings.HasPrefix(s.rest, "("), strings.HasPrefix(s.rest, "["):
		return false
	case s.lead == ":":
		// As in a refspec, an image's tag or a remote path.
		return name == "authorization" || strings.HasPrefix(name, "x-") && !strings.HasSuffix(s.before, "/") && looksRandom(s.value)
	case strings.ContainsAny(s.value, digits), len(s.value) > longestWord && !strings.Contains(s.value, ".") && !isSecretName(s.value):
		return true
	}
	isCode := isSecretName(s.value) || strings.Contains(s.value, ".") || strings.Contains(s.lead, "= ") || strings.HasPrefix(s.rest, ")")
	startsLine := len(s.before) < maxLookBack && strings.Trim(s.before, " \t-\"'") == ""
	isProse := strings.TrimSpace(s.lead) == ":" && !strings.Contains(name, "-") && (!startsLine || strings.TrimSpace(s.rest) != "")
	return !isCode && !isProse
}

// maxLookBack keeps the work on a very long line linear.
const maxLookBack = 4096

func isKeyword(word string) bool {
	return slices.Contains(strings.Fields("true false yes no on off null nil none undefined string str bytes int bool any read write inherit required"), strings.ToLower(word))
}

// isSecretName reports whether a variable, flag, header or field of this name holds a secret.
func isSecretName(name string) bool { return secretName().MatchString(name) }

var secretName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i:password|passwd|passphrase|(?:^|[_.-])pass|_pwd|secret|token|credentials?|authorization|cookie|` +
		`(?:api|access|secret|private|signing|encryption|license|master)[_-]?key)$|_KEY$|_auth$|(?:PASSWORD|SECRET|TOKEN|SECRET_KEY)_(?:BASE|PROD\w*|STAG\w*|DEV|TEST|LIVE|\d+)$`)
})

// Each rule has two groups: a name that must suggest a secret, unless it is empty, and the value.
var valueRules = sync.OnceValue(func() (compiled []*regexp.Regexp) {
	const (
		name   = `([\w.-]*(?:pass|pwd|secret|token|credential|auth|cookie|key)[\w-]*)`
		gives  = `\\?["']?\]?[ \t]*(?::=|=>|=|:)[ \t]*`
		bare   = `([^\s\\'"$;&|<>(){}\[\]*?,=` + "`" + `][^\s\\'"$;&|<>(){}\[\]*?,` + "`" + `]*)`
		quoted = `((?:[^\n\\'"$;|<>()` + "`" + `]|\$[^\s\\'"({A-Z_` + "`" + `])+)`
	)
	for _, pattern := range []string{
		name + gives + `\\?["']` + quoted + `\\?["']`,
		name + gives + `\\?["']?(?:` + schemes + `)[ \t]+` + bare,
		name + gives + bare,
		`(?:^|\s)-` + name + `[ \t]+["']?` + bare,
		`()\b(?:password|identified by)[ \t]+'` + quoted + `'`,
		`()\b(?:bearer[ \t]+|\w+_secret_access_key[ \t]+)([\w+/=.-]{16,})`,
		`()://[^\s/:@]*:([^\s/\\'"$;&|<>()#?` + "`" + `]+)@`,
		`()[?&](?:key|auth|sig|[\w-]*signature)=` + bare,
		`()\bcurl\b[^;&|]*?\s(?:-u|--user)[ =]?['"]?[^\s:'"]*:` + bare,
		`()\b(?:mysql\w*|mariadb[\w-]*)[ \t](?:[^;&|\n]*?[ \t])?(?-i:-p)['"]?` + bare,
		`()\b(?:sshpass[ \t]+-p|redis-cli\b[^;&|\n]*?[ \t]-a[ \t]|(?:docker|podman|az)[ \t]+login\b[^;&|\n]*?[ \t]-p[ \t])[ \t]*['"]?` + bare,
		`()\bgh[ \t]+secret[ \t]+set\b[^;&|\n]*?[ \t](?:-b|--body)[ =]['"]?` + bare,
		`()\becho[ \t]+(?:-n[ \t]+)?['"]?` + bare + `['"]?[ \t]*\|[^;&|\n]*(?:--password-stdin|--with-token|gh[ \t]+secret[ \t]+set)\b`,
		`()\bhttps?://([\w-]{20,})@`,
	} {
		compiled = append(compiled, regexp.MustCompile("(?i)"+pattern))
	}
	return compiled
})
