package safeguard

import (
	"crypto/elliptic"
	"math/big"
	"slices"
	"testing"

	"github.com/go-webauthn/webauthn/protocol/webauthncbor"

	"example.com/assent/approve"
	"example.com/assent/webauthn/webauthntest"
)

func TestAKeyIsKnownInAnyEncoding(t *testing.T) {
	padded := func(label int) func(map[int]any) {
		return func(cose map[int]any) { cose[label] = append([]byte{0}, cose[label].([]byte)...) }
	}
	for name, c := range map[string]struct {
		options []webauthntest.Option
		alter   func(map[int]any)
	}{
		"unchanged":         {nil, func(map[int]any) {}},
		"a further label":   {nil, func(cose map[int]any) { cose[2] = []byte("id") }},
		"a padded modulus":  {[]webauthntest.Option{webauthntest.RS256()}, padded(-1)},
		"a padded exponent": {[]webauthntest.Option{webauthntest.RS256()}, padded(-2)},
		"the other sign":    {[]webauthntest.Option{webauthntest.EdDSA()}, func(cose map[int]any) { cose[-2].([]byte)[31] ^= 0x80 }},
		"the other y": {nil, func(cose map[int]any) {
			y := new(big.Int).SetBytes(cose[-3].([]byte))
			cose[-3] = y.Sub(elliptic.P256().Params().P, y).FillBytes(make([]byte, 32))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, c.options...)
			twin, other := w.ada.twin("Bo"), newPhone("Bo", c.options...)
			var cose map[int]any
			want(t, webauthncbor.Unmarshal(twin.PublicKey, &cose), "")
			c.alter(cose)
			twin.PublicKey, _ = webauthncbor.Marshal(cose)
			want(t, w.guard().CheckNewKeys(approve.Change{Key: &twin.Key}), "added before")
			want(t, w.guard().CheckNewKeys(approve.Change{Key: &other.Key}), "")
		})
	}
}

func TestAPaperKeyIsNoOtherKey(t *testing.T) {
	w := newWorld(t, webauthntest.EdDSA())
	var cose map[int]any
	want(t, webauthncbor.Unmarshal(w.ada.PublicKey, &cose), "")
	for _, key := range []approve.Bytes{w.paper("Ada", w.ada).public, w.verifier.public, cose[-2].([]byte)} {
		want(t, w.guard().CheckNewKeys(approve.Change{PaperKey: key}), "added before")
	}
	want(t, w.guard().CheckNewKeys(approve.Change{PaperKey: newPlainKey(approve.ProofPaper).public}), "")
}

func TestAStoredTwinOnlyHelpsToReplaceItself(t *testing.T) {
	w := newWorld(t)
	twin, tablet := w.invite(w.ada.twin("Bo"), approve.Approver), w.add(newPhone("Ada"), w.ada)
	g, mend := w.guard(), Act{approve.KindKeyAdd, approve.Change{Key: &approve.Key{Person: "Bo"}}}
	want(t, g.CheckSigner(w.ada.id(), aGrant, nil), "")
	want(t, g.CheckSigner(twin.id(), aGrant, nil), "a passkey of Ada")
	want(t, g.CheckSigner(twin.id(), mend, []string{tablet.id()}), "")
	want(t, g.CheckSigner(twin.id(), mend, []string{w.ada.id()}), "signed already")
	want(t, g.CheckSigner(w.ada.id(), mend, []string{twin.id()}), "signed already")
	gathered := []approve.Proof{{CredentialID: twin.ID}, {CredentialID: w.ada.ID}}
	if kept := g.Counting(aGrant, gathered); len(kept) != 1 || !slices.Equal(kept[0].CredentialID, w.ada.ID) {
		t.Errorf("these proofs count: %v", kept)
	}
	rule := approve.SigningRule{Name: "release", Need: 2, People: []string{"Ada", "Bo"}, AskerCounts: true}
	want(t, g.CheckLocks(Act{approve.KindRuleSet, approve.Change{Rule: &rule}}, true), "only Ada could sign")
}

func TestAStoredTwinFallsWithAStolenKey(t *testing.T) {
	w := newWorld(t)
	twin, tablet := w.add(w.ada.twin("Ada"), w.ada), w.add(newPhone("Ada"), w.ada)
	report := Act{approve.KindKeyStolen, approve.Change{Target: w.ada.id(), Since: w.now}}
	want(t, w.guard().CheckSigner(twin.id(), report, nil), "stolen or lost")
	w.record(report.Kind, report.Change, tablet)
	want(t, w.guard().CheckSigner(twin.id(), aGrant, nil), "stolen or lost")
	want(t, w.guard().CheckSigner(tablet.id(), aGrant, nil), "")
}
