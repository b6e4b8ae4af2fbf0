package approve

import (
	"bytes"
	"strings"
	"testing"

	"example.com/assent/approve/internal/strict"
)

const sampleStatement = `{"kind":"commit","version":1,"subjects":[{"type":"commit","name":"x"}],"seen":{"epoch":0,"size":0},"asker":{},` +
	`"deadline":"2026-01-02T03:04:05Z","nonce":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA","content":{"commit":"1.5e3 null","audience":"production"}}`

func readCommit(data []byte) (Statement, error) {
	s, err := ParseStatement(data)
	if err != nil {
		return s, err
	}
	return s, s.ReadContent(new(CommitContent))
}

func TestStatementsHaveOneReading(t *testing.T) {
	if _, err := readCommit([]byte(sampleStatement)); err != nil {
		t.Fatal(err)
	}
	for name, edit := range map[string][2]string{
		"repeated key":            {`"version":1`, `"version":1,"version":1`},
		"repeated by an escape":   {`"version":1`, `"version":1,"\u0076ersion":1`},
		"repeated in the content": {`"audience":"production"`, `"audience":"staging","audience":"production"`},
		"unknown key":             {`"asker":{}`, `"asker":{},"extra":1`},
		"unknown in the content":  {`"audience"`, `"extra":1,"audience"`},
		"wrong case":              {`"asker"`, `"Asker"`},
		"invalid UTF-8":           {`production`, "produc\xfftion"},
		"lone surrogate":          {`production`, `\ud800`},
		"fraction":                {`"size":0`, `"size":0.0`},
		"exponent":                {`"size":0`, `"size":0e0`},
		"null":                    {`"asker":{}`, `"asker":null`},
		"trailing data":           {`"production"}}`, `"production"}}{}`},
		"byte-order mark":         {`{"kind"`, "\xef\xbb\xbf" + `{"kind"`},
		"short nonce":             {`"nonce":"AAAA`, `"nonce":"`},
		"padded bytes":            {`AAA",`, `AAA=",`},
		"line break in bytes":     {`"nonce":"AAAA`, `"nonce":"AA\nAA`},
		"upper-case digest":       {`"size":0`, `"size":0,"root":"` + strings.Repeat("AB", 32) + `"`},
		"repeated subject":        {`{"type":"commit","name":"x"}`, `{"type":"commit","name":"x"},{"type":"commit","name":"x"}`},
		"no subject":              {`{"type":"commit","name":"x"}`, ``},
		"unknown version":         {`"version":1`, `"version":2`},
		"deep nesting":            {`"audience":"production"`, `"audience":` + strings.Repeat("[", 40) + strings.Repeat("]", 40)},
		"too large":               {`production`, strings.Repeat("x", maxStatementSize)},
	} {
		edited := strings.Replace(sampleStatement, edit[0], edit[1], 1)
		if _, err := readCommit([]byte(edited)); edited == sampleStatement || err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

// The values come from sha256sum, so that the format cannot drift with the code.
func TestDigestsArePinned(t *testing.T) {
	for got, want := range map[Digest]string{
		StatementID([]byte("{}")): "820f044e03839fa4a634765b4547b4c7b75c84c35b634284eb9aea66049b9be2",
		Attachment{Salt: bytes.Repeat([]byte("s"), 32), Data: []byte("text")}.Digest(): "3ba39b72fde71bbb682dbc98345bb238d6187b2ac0efe58bf369d2a5140c0bc4",
	} {
		if got.String() != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if moved := (Attachment{Salt: bytes.Repeat([]byte("s"), 31), Data: []byte("stext")}); !moved.Digest().IsZero() {
		t.Error("an attachment with a short salt has a name")
	}
}

func FuzzParseStatement(f *testing.F) {
	f.Add([]byte(sampleStatement))
	f.Add([]byte(`{"kind":"\"","content":{"a":[1.5,null]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := ParseStatement(data)
		if err != nil {
			return
		}
		written, err := strict.Marshal(first)
		if err != nil {
			t.Fatal(err)
		}
		second, err := ParseStatement(written)
		if err != nil || second.Kind != first.Kind || second.Seen != first.Seen || second.Asker != first.Asker || !second.Deadline.Equal(first.Deadline) {
			t.Fatalf("%s was read differently after writing it again: %v", data, err)
		}
	})
}
