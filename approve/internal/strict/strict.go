// Package strict reads and writes JSON that has only one reading.
package strict

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const maxDepth = 32

// Marshal writes v with sorted map keys, so that equal values give equal bytes.
func Marshal(v any) ([]byte, error) {
	return json.Marshal(v, json.Deterministic(true))
}

// Unmarshal refuses repeated, unknown and wrong-case keys, invalid UTF-8,
// fractions, nulls, deep nesting and trailing data.
func Unmarshal(data []byte, v any) error {
	if err := checkTokens(data); err != nil {
		return err
	}
	return json.Unmarshal(data, v, json.RejectUnknownMembers(true))
}

// UnmarshalFile is Unmarshal for a file, which an editor may have given a
// byte-order mark.
func UnmarshalFile(data []byte, v any) error {
	return Unmarshal(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")), v)
}

// checkTokens covers what the decoder lets through, also inside raw values. It
// only looks between strings; whether the text is JSON is left to the decoder.
func checkTokens(data []byte) error {
	depth := 0
	for i := 0; i < len(data); i++ {
		switch c := data[i]; c {
		case '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if depth++; depth > maxDepth {
				return fmt.Errorf("nested more than %d deep", maxDepth)
			}
		case '}', ']':
			depth--
		case 'n':
			if bytes.HasPrefix(data[i:], []byte("null")) {
				return errors.New("null is not allowed: leave the field out")
			}
		case '.', 'e', 'E':
			if i > 0 && '0' <= data[i-1] && data[i-1] <= '9' {
				return errors.New("numbers must be whole, with no fraction or exponent")
			}
		}
	}
	return nil
}

// Raw is a JSON value kept as it was written.
type Raw = jsontext.Value
