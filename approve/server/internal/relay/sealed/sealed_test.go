package sealed

import (
	"bytes"
	"crypto/ecdh"
	"crypto/hpke"
	"encoding/hex"
	"testing"
)

func TestTheExampleOfRFC9458(t *testing.T) {
	unhex := func(text string) []byte {
		data, err := hex.DecodeString(text)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	key, err := hpke.DHKEM(ecdh.X25519()).NewPrivateKey(unhex("3c168975674b2fa8e465970b79c8dcf09f1c741626480bd4c6162fc5b6a98e1a"))
	if err != nil {
		t.Fatal(err)
	}
	request := unhex("010020000100014b28f881333e7c164ffc499ad9796f877f4e1051ee6d31bad19dec96c208b472" +
		"6374e469135906992e1268c594d2a10c695d858c40a026e7965e7d86b83dd440b2c0185204b4d63525")
	response := unhex("c789e7151fcba46158ca84b04464910d86f9013e404feea014e7be4a441f234f857fbd")

	call, err := Open(key, "message/bhttp", request)
	if err != nil || !bytes.Equal(call.Text, unhex("00034745540568747470730b6578616d706c652e636f6d012f")) {
		t.Fatalf("opened %x, %v", call.Text, err)
	}
	if got, err := call.answer(response[:keySize], unhex("0140c8")); !bytes.Equal(got, response) {
		t.Errorf("answered %x, %v; want %x", got, err, response)
	}
	first, _ := call.Answer(nil)
	if second, _ := call.Answer(nil); bytes.Equal(first, second) {
		t.Error("two answers share a key")
	}

	if _, err := Open(key, "text/plain", request); err == nil {
		t.Error("a call of another media type was opened")
	}
	for i := range request {
		altered := bytes.Clone(request)
		altered[i] ^= 0x80
		for _, bad := range [][]byte{altered, request[:i]} {
			if _, err := Open(key, "message/bhttp", bad); err == nil {
				t.Errorf("opened %x", bad)
			}
		}
	}
}
