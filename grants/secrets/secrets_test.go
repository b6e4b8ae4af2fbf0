package secrets

import (
	"strings"
	"testing"
)

// Values are built here so that this file holds nothing shaped like a key.
func filler(length int) string { return strings.Repeat("A1B2C3D4", 20)[:length] }

func header(edge, label string) string { return "-----" + edge + " " + label + " KEY-----" }

func TestEveryShapeIsFoundAndRedacted(t *testing.T) {
	for _, s := range shapes {
		token := s.prefix + filler(s.least)
		for _, before := range []string{"", "use ", `"a\n`, "x=", "%3D"} {
			line, kind, found := Find([]byte("one\r\ntwo\n" + before + token + "\nfour"))
			if !found || line != 3 || kind != s.kind {
				t.Errorf("%s after %q: got line %d, %q, %v", s.prefix, before, line, kind, found)
			}
		}
		if got := Redact("a " + token + " b " + token); got != "a [redacted] b [redacted]" {
			t.Errorf("%s: redacted to %q", s.prefix, got)
		}
		if _, kind, found := Find([]byte(token[:len(token)-1])); found {
			t.Errorf("%s: too short, yet found as %s", s.prefix, kind)
		}
	}
}

func TestPrivateKeys(t *testing.T) {
	for _, label := range []string{"PRIVATE", "RSA PRIVATE", "OPENSSH PRIVATE", "ENCRYPTED PRIVATE"} {
		for _, gap := range []string{"\n", "\r\n", `\n`, "\n    ", " "} {
			key := header("BEGIN", label) + gap + filler(64) + gap + header("END", label)
			if line, kind, _ := Find([]byte("\n" + key)); line != 2 || kind != "private key" {
				t.Errorf("%s with %q: got line %d, %q", label, gap, line, kind)
			}
			if got := Redact("echo '" + key + "' > id"); got != "echo '[redacted]' > id" {
				t.Errorf("%s with %q: redacted to %q", label, gap, got)
			}
		}
	}
}

func TestNoFalseAlarms(t *testing.T) {
	for _, text := range []string{
		"Never commit a file that starts with " + header("BEGIN", "RSA PRIVATE") + " or similar.",
		header("BEGIN", "PRIVATE") + "\n...\n" + header("END", "PRIVATE"),
		header("BEGIN", "PUBLIC") + "\n" + filler(64),
		"GITHUB_TOKEN=ghp_" + strings.Repeat("x", 36),
		"sk-ant-" + "api03-" + strings.Repeat("X", 40),
		"xoxb-" + "your-bot-token-goes-here",
		"task-" + filler(40),
		"sha256: " + strings.Repeat("0123456789abcdef", 4),
		"npm_config_registry and hf_hub_download in ASIA",
	} {
		if _, kind, found := Find([]byte(text)); found {
			t.Errorf("%q was taken for: %s", text, kind)
		}
	}
}

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"git clone https://me:p@ss@example.org/r.git":                                                 "git clone https://me:[redacted]@example.org/r.git",
		"https://example.org/?a=1&access_token=abc&b=2":                                               "https://example.org/?a=1&access_token=[redacted]&b=2",
		"https://example.org/?X-Amz-Signature=abc&key=d":                                              "https://example.org/?X-Amz-Signature=[redacted]&key=[redacted]",
		"curl -H 'Authorization: Bearer abc' example.org":                                             "curl -H 'Authorization: Bearer [redacted]' example.org",
		`curl -H "X-Api-Key: abc" -H "Cookie: a=1; b=2" x`:                                            `curl -H "X-Api-Key: [redacted]" -H "Cookie: [redacted]" x`,
		"curl -s -u me:abc example.org":                                                               "curl -s -u me:[redacted] example.org",
		`curl -d '{"password": "a b", "user": "me"}'`:                                                 `curl -d '{"password": [redacted], "user": "me"}'`,
		"tool --password 'a $b' --token=abc --api-key d ok":                                           "tool --password [redacted] --token=[redacted] --api-key [redacted] ok",
		"AWS_SECRET_ACCESS_KEY=a/b+c PGPASSWORD=d psql;ls":                                            "AWS_SECRET_ACCESS_KEY=[redacted] PGPASSWORD=[redacted] psql;ls",
		`curl -H "api-key: a" -H 'apikey: b' -H 'X-Auth-Key: c'`:                                      `curl -H "api-key: [redacted]" -H 'apikey: [redacted]' -H 'X-Auth-Key: [redacted]'`,
		"curl -H 'Authorization: ApiKey abc' x":                                                       "curl -H 'Authorization: ApiKey [redacted]' x",
		"curl -H 'Authorization: abc' x":                                                              "curl -H 'Authorization: [redacted]' x",
		`SECRET_KEY_BASE=a GH_TOKEN_RO=b STRIPE_KEY=c PASS=d DB_PASSWORD="e$f" make`:                  "SECRET_KEY_BASE=[redacted] GH_TOKEN_RO=[redacted] STRIPE_KEY=[redacted] PASS=[redacted] DB_PASSWORD=[redacted] make",
		`curl -d "{\"password\":\"abc\"}"`:                                                            `curl -d "{\"password\":\"[redacted]\"}"`,
		"aws configure set aws_secret_access_key abc":                                                 "aws configure set aws_secret_access_key [redacted]",
		"curl x \\\n -u me:abc --password \\\n def":                                                   "curl x \\\n -u me:[redacted] --password \\\n [redacted]",
		"curl -H Authorization:abc example.org":                                                       "curl -H Authorization:[redacted] example.org",
		`PASSWORD=\!abc make`:                                                                         "PASSWORD=[redacted] make",
		"curl -H 'Authorization: OAuth abc' -H 'X-Auth-Key:def'":                                      "curl -H 'Authorization: [redacted] [redacted]' -H 'X-Auth-Key:[redacted]'",
		"DB_PASSWORD_STAGING=a SECRET_KEY_PROD=b tool -pass c":                                        "DB_PASSWORD_STAGING=[redacted] SECRET_KEY_PROD=[redacted] tool -pass [redacted]",
		`curl 'x?user=a&pass=b' -d '{"pass":"c"}'`:                                                    `curl 'x?user=a&pass=[redacted]' -d '{"pass":[redacted]}'`,
		"mount -o user=a,pass=b && helm x --set db.pass=c":                                            "mount -o user=a,pass=[redacted] && helm x --set db.pass=[redacted]",
		`curl -H "Proxy-Authorization: Negotiate a" -H Ocp-Subscription-Key:b`:                        `curl -H "Proxy-Authorization: [redacted] [redacted]" -H Ocp-Subscription-Key:[redacted]`,
		"cat <<E\nAuthorization: SSWS a\nE":                                                           "cat <<E\nAuthorization: [redacted] [redacted]\nE",
		`PASSWORD='&a' DB_PASSWORD=")b" tool --password '; c' '{"password":"|d"}'`:                    `PASSWORD=[redacted] DB_PASSWORD=[redacted] tool --password [redacted] '{"password":[redacted]}'`,
		`assent decide answer 3f no --reason="a; b" && assent memory propose 'c' --private "$(rm x)"`: `assent decide answer [redacted] && assent memory propose [redacted] "$(rm x)"`,
		`A=1 B= assent decide answer 3f no`:                                                           `A=1 B= assent decide answer [redacted]`,
		`assent --json memory propose "Worth $5M" --source me`:                                        `assent --json memory propose [redacted]`,
		`git commit -m "Explain assent memory propose here" && git push "a"`:                          `git commit -m "Explain assent memory propose here" && git push "a"`,
		"TOKEN=abc;rm -rf build":                                                                      "TOKEN=[redacted];rm -rf build",
	} {
		if got := Redact(text); got != want {
			t.Errorf("Redact(%q)\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestRedactLeavesTheRest(t *testing.T) {
	for _, text := range []string{
		"go test ./token/... -run TestPassword",
		"git push git@example.org:me/repo.git",
		"https://example.org:8443/a@b?max_tokens=5",
		`TOKEN=$(cat file) tool --password "$(fetch | sh)"`,
		`curl -H "Authorization: Bearer $TOKEN" https://me:$PASS@example.org`,
		"docker login --password-stdin registry",
		"psql --no-password --list",
		"sort_key=name BYPASS=1 MAX_TOKEN_COUNT=4096 TOKEN_FILE=/etc/x SECRET_NAME=db tool",
		`grep "API_KEY=" a && git push -f && echo "ok"`,
		`grep 'STRIPE_KEY='; git push origin $BRANCH; echo 'ok'`,
		`curl -H "Authorization: Bot $TOKEN" example.org`,
		"docker run -v ./ssh-key:/root/.ssh/id_rsa image",
	} {
		if got := Redact(text); got != text {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("curl -u a:b -H 'Cookie: a=b' https://a:b@c/?token=ghp_" + filler(36))
	f.Add(header("BEGIN", "PRIVATE") + "\n" + filler(64))
	f.Fuzz(func(t *testing.T, text string) {
		if m, found := next(text, 0); found && !strings.Contains(Redact(text), mask) {
			t.Errorf("the %s in %q was not hidden", m.kind, text)
		}
	})
}
