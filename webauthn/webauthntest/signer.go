package webauthntest

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/asn1"
	"math/big"

	"github.com/go-webauthn/webauthn/protocol/webauthncose"
)

// Labels of a COSE key. The negative ones depend on the key's type.
const (
	labelType, labelAlgorithm   = 1, 3
	labelCurve, labelX, labelY  = -1, -2, -3
	labelModulus, labelExponent = -1, -2
)

type signer struct {
	cose map[int]any
	sign func(message []byte, highS bool) []byte
}

func newES256() signer {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	point := must(key.PublicKey.Bytes())
	return signer{
		cose: map[int]any{
			labelType: webauthncose.EllipticKey, labelAlgorithm: webauthncose.AlgES256,
			labelCurve: webauthncose.P256, labelX: point[1:33], labelY: point[33:],
		},
		sign: func(message []byte, highS bool) []byte {
			digest := sha256.Sum256(message)
			var signature struct{ R, S *big.Int }
			must(asn1.Unmarshal(must(ecdsa.SignASN1(rand.Reader, key, digest[:])), &signature))
			mirrored := new(big.Int).Sub(key.Params().N, signature.S)
			if isHigh := signature.S.Cmp(mirrored) > 0; isHigh != highS {
				signature.S = mirrored
			}
			return must(asn1.Marshal(signature))
		},
	}
}

func newEdDSA() signer {
	seed := make([]byte, ed25519.SeedSize)
	must(rand.Read(seed))
	key := ed25519.NewKeyFromSeed(seed)
	return signer{
		cose: map[int]any{
			labelType: webauthncose.OctetKey, labelAlgorithm: webauthncose.AlgEdDSA,
			labelCurve: webauthncose.Ed25519, labelX: key.Public(),
		},
		sign: func(message []byte, _ bool) []byte { return ed25519.Sign(key, message) },
	}
}

func newRS256() signer {
	key := must(rsa.GenerateKey(rand.Reader, 2048))
	return signer{
		cose: map[int]any{
			labelType: webauthncose.RSAKey, labelAlgorithm: webauthncose.AlgRS256,
			labelModulus: key.N.Bytes(), labelExponent: big.NewInt(int64(key.E)).Bytes(),
		},
		sign: func(message []byte, _ bool) []byte {
			digest := sha256.Sum256(message)
			return must(rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:]))
		},
	}
}
