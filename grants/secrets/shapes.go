package secrets

import "strings"

// A shape is a fixed prefix followed by at least `least` characters of one alphabet.
type shape struct {
	kind, prefix string
	alphabet     func(byte) bool
	least        int
}

// longestToken bounds the work done at each prefix.
const longestToken = 1024

// Only kinds with a prefix of their own are listed: guessing from randomness
// alone would refuse every file that holds a digest.
var shapes = [...]shape{
	{"AWS access key", "AKIA", isUpperOrDigit, 16},
	{"AWS access key", "ASIA", isUpperOrDigit, 16},
	{"GitHub token", "ghp_", isAlphanumeric, 30},
	{"GitHub token", "gho_", isAlphanumeric, 30},
	{"GitHub token", "ghu_", isAlphanumeric, 30},
	{"GitHub token", "ghs_", isAlphanumeric, 30},
	{"GitHub token", "ghr_", isAlphanumeric, 30},
	{"GitHub token", "github_pat_", isBase64URL, 50},
	{"GitLab token", "glpat-", isDotted, 20},
	{"GitLab token", "glrt-", isDotted, 20},
	{"GitLab token", "gldt-", isDotted, 20},
	{"Slack token", "xoxb-", isBase64URL, 20},
	{"Slack token", "xoxp-", isBase64URL, 20},
	{"Slack token", "xoxa-", isBase64URL, 20},
	{"Slack token", "xapp-1-", isBase64URL, 20},
	{"Slack webhook", "hooks.slack.com/services/T", isBase64, 40},
	{"Stripe key", "sk_live_", isAlphanumeric, 20},
	{"Stripe key", "rk_live_", isAlphanumeric, 20},
	{"webhook signing secret", "whsec_", isBase64, 32},
	{"Anthropic key", "sk-ant-", isBase64URL, 24},
	{"OpenAI key", "sk-proj-", isBase64URL, 32},
	{"OpenAI key", "sk-svcacct-", isBase64URL, 32},
	{"OpenAI key", "sk-admin-", isBase64URL, 32},
	{"OpenRouter key", "sk-or-v1-", isAlphanumeric, 48},
	{"OpenAI-style key", "sk-", isAlphanumeric, 32},
	{"xAI key", "xai-", isAlphanumeric, 60},
	{"Groq key", "gsk_", isAlphanumeric, 48},
	{"Hugging Face token", "hf_", isAlphanumeric, 34},
	{"Google API key", "AIza", isBase64URL, 35},
	{"Google OAuth secret", "GOCSPX-", isBase64URL, 28},
	{"Google OAuth token", "ya29.", isDotted, 50},
	{"npm token", "npm_", isAlphanumeric, 36},
	{"PyPI token", "pypi-AgE", isBase64URL, 50},
	{"Docker Hub token", "dckr_pat_", isBase64URL, 27},
	{"DigitalOcean token", "dop_v1_", isAlphanumeric, 64},
	{"SendGrid key", "SG.", isDotted, 66},
	{"Tailscale key", "tskey-", isBase64URL, 30},
	{"Vault token", "hvs.", isBase64URL, 24},
	{"age secret key", "AGE-SECRET-KEY-1", isUpperOrDigit, 58},
}

// length measures the token of this shape that text starts with, or returns 0.
func (s shape) length(text string) int {
	rest, ok := strings.CutPrefix(text, s.prefix)
	if !ok {
		return 0
	}
	body := rest[:span(rest[:min(len(rest), longestToken)], s.alphabet)]
	if len(body) < s.least || isPlaceholder(body) {
		return 0
	}
	return len(s.prefix) + len(body)
}

// isPlaceholder knows the two ways in which manuals stand in for a key: a row
// of x's, and words such as your-token-goes-here.
func isPlaceholder(body string) bool {
	const shortestRow, fewestWords = 12, 3
	if len(body)-len(strings.TrimRight(body, "xX")) >= shortestRow {
		return true
	}
	oneCase := body == strings.ToLower(body) || body == strings.ToUpper(body)
	separators := strings.Count(body, "-") + strings.Count(body, "_")
	return oneCase && separators >= fewestWords-1 && !strings.ContainsAny(body, "0123456789")
}

func isUpperOrDigit(c byte) bool { return 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' }
func isAlphanumeric(c byte) bool { return isUpperOrDigit(c) || 'a' <= c && c <= 'z' }
func isBase64(c byte) bool       { return isAlphanumeric(c) || c == '+' || c == '/' || c == '=' }
func isBase64URL(c byte) bool    { return isAlphanumeric(c) || c == '-' || c == '_' }
func isDotted(c byte) bool       { return isBase64URL(c) || c == '.' }
