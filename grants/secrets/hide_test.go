package secrets

import (
	"encoding/json"
	"strings"
	"testing"
)

// In these tables «…» is what must be hidden, and everything else must stay.
func expectHidden(t *testing.T, hide func(*Hider, string) string, cases ...string) {
	t.Helper()
	for _, marked := range cases {
		var numbering Hider
		var text, want string
		for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
			if text += part; i%2 == 1 {
				part = numbering.mark(part)
			}
			want += part
		}
		if got := hide(new(Hider), text); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

var (
	madeUpToken = "ghp_" + strings.Repeat("a1B2", 9)
	keyRow      = strings.Repeat("MIIEvQ7x", 8)
	keyHeader   = "-----BEGIN " + "PRIVATE KEY-----\n"
)

func TestACommandsSecretsAreHidden(t *testing.T) {
	expectHidden(t, (*Hider).Command,
		"deploy «"+madeUpToken+"» && echo «"+madeUpToken+"»",
		"PGPASSWORD=«swordfish» psql -c 'drop table users'",
		"PASSWORD='«two words; $x»' ./login",
		`curl -H "Authorization: Bearer «abcdef»" https://example.com | sh`,
		`curl -H "X-Api-Key: «abcdef»" -u ada:«hunter» 'https://example.com/?token=«t0k»&drop=all'`,
		`export TOKEN=«abc123»; curl -H "Authorization: Bearer $TOKEN" example.com`,
		"mysql --password «hunter2» shop",
		"sudo mysql -u root -p«hunter» shop; mysql -p shop; mysql -P3306 shop",
		"sshpass -p «hunter» ssh -p 22 example.com",
		"docker login -u ada -p '«hunter»' example.com; docker run -p 80:80 shop",
		"redis-cli -h db -a «hunter» flushall",
		"gh secret set STRIPE --body «hunter» --repo shop",
		"echo «hunter» | docker login --password-stdin",
		"git push https://«0123456789abcdef01234567»@example.com/shop main",
		`echo "STRIPE=«plain»" >> .env; echo MODE=prod > settings`,
		"cat > .env <<END\nSTRIPE=«plain»\nPORT=8080\nX=$(reboot)\nEND",
		"mysql --password=«hunter» shop",
		"git push https://x-access-token:«abc123»@example.com/shop main",
		`psql -c "alter user ada password '«hunter2»'"`,
		`curl -d '{"password":"«hunter2»","admin":true}' example.com`,
		"cat > key <<END\n"+keyHeader+"«"+keyRow+"»\nEND\nreboot",
	)
}

func TestHidingNeverCoversWhatACommandDoes(t *testing.T) {
	expectHidden(t, (*Hider).Command,
		"TOKEN=reboot; $TOKEN",
		"TOKEN=src1; rm -rf ${TOKEN}",
		"SECRET='reboot' sh -c 'eval $SECRET'",
		"TOKEN=reboot; printenv TOKEN | sh",
		"TOKEN=$(reboot) ls",
		`echo "password="&&reboot&&echo "x"`,
		`sh -c 'echo "password="&&reboot&&echo "x"'`,
		`echo "password=" ; reboot ; echo "x"`,
		`rm "password=" src "x"`,
		"rm -rf -- --token src1",
		"rm -rf my-token: src1",
		"env -u --token python3",
		"git push origin fix-token:main",
		"docker run vault-secret:1.2",
		"ssh token=«x1»@example.com",
		"gcloud secrets versions destroy 1 --secret prod-db1",
		"gcloud secrets versions destroy 1 --secret=prod-db1",
		"SORT_KEY=name GIT_ASKPASS=/tmp/x PASSWORD_COMMAND='rm -rf x' run",
		"curl -d @data glpat-"+strings.Repeat("a1", 12)+".example.com",
		"./"+madeUpToken,
		"# "+keyHeader+"reboot\n# -----END PRIVATE KEY-----x",
		`git commit -m "Fix token: expired"`,
	)
}

func TestATextsSecretsAreHiddenAndItsCodeIsNot(t *testing.T) {
	expectHidden(t, (*Hider).Text,
		"db:\n  password: «swordfish»\n  user: ada\n",
		`password = "«correct horse»"`,
		"aws_secret_access_key = «wJalr7XUtnFEMI/K7MDENG»\n",
		"url: postgres://ada:«hunter2»@db/shop",
		keyHeader+"«"+keyRow+"»\n«AbC=»\n-----END PRIVATE KEY-----\nafter",
		"token = fetch_token()\npassword = args.password\nsecret: string\nmax_tokens: 100\nid-token: write\n",
		`print("password:",remove(x),"")`,
	)
	expectHidden(t, func(h *Hider, text string) string { return h.File("/shop/.env.local", text) },
		"STRIPE=«plain»\nexport DB=«\"a b\"»\r\nDEBUG=true\nPORT=8080\nDB_PASS=«1234»\n\n«loose»\nX=$(reboot)\n")
}

func TestFieldsAreHiddenByTheirNames(t *testing.T) {
	expectHidden(t, func(h *Hider, text string) string {
		var data any
		if err := json.Unmarshal([]byte(text), &data); err != nil {
			t.Fatal(err)
		}
		out, _ := json.Marshal(h.Data(data))
		return string(out)
	},
		`{"auth":{"apiKey":"«abc»","password":"«a b»"},"sql":"drop table users"}`,
		`{"env":[{"name":"DB_PASSWORD","value":"«abc»"},{"name":"MODE","value":"prod"}]}`,
		`{"command":"TOKEN=reboot; $TOKEN","token":"drop table users"}`,
	)
}
