package approve

import (
	"testing"
	"time"

	"example.com/assent/approve/internal/strict"
)

func TestAnEditedReceiptIsRefused(t *testing.T) {
	c := newChain(t)
	c.must(c.take(KindRuleSet, Change{Rule: twoOfTwo("release", "audience:production")}, c.ada))
	c.must(checkRelease(c.release(c.ada, c.bo), c.Trust()))
	for name, edit := range map[string]func(*Receipt){
		"an earlier time":        func(r *Receipt) { r.Time = r.Time.Add(-time.Millisecond) },
		"part of a millisecond":  func(r *Receipt) { r.Time = r.Time.Add(time.Microsecond) },
		"another position":       func(r *Receipt) { r.Position = 0 },
		"a proof left out":       func(r *Receipt) { r.Proofs = r.Proofs[:1] },
		"no inclusion proof":     func(r *Receipt) { r.Inclusion = nil },
		"another ledger's head":  func(r *Receipt) { r.Head = newChain(t).release().Head },
		"another ledger's chain": func(r *Receipt) { r.Authority = newChain(t).Trust().Authority },
	} {
		receipt := c.release(c.ada, c.bo)
		if edit(&receipt); checkRelease(receipt, c.Trust()) == nil {
			t.Errorf("a receipt with %s passed", name)
		}
	}
}

func TestAReceiptCannotHideWhatTheTrustFileKnows(t *testing.T) {
	c := newChain(t)
	before, fork := c.Trust(), *c
	c.must(c.take(KindRuleSet, Change{Rule: twoOfTwo("release", "audience:production")}, c.ada))

	short := c.release(c.ada, c.adasTablet)
	wantRefusal(t, checkRelease(short, before), Unsigned, "2 of the people")
	short.Authority = before.Authority
	wantRefusal(t, checkRelease(short, c.Trust()), Unsigned, "2 of the people")

	c.must(fork.take(KindKeyRetire, Change{Target: c.bo.id()}, c.ada))
	wantRefusal(t, checkRelease(fork.release(c.ada), c.Trust()), RolledBack, "forked")

	signed := c.release(c.ada, c.bo)
	c.must(c.take(KindKeyStolen, Change{Target: c.bo.id(), Since: signed.Time}, c.ada))
	if checkRelease(signed, c.Trust()) == nil {
		t.Error("a receipt with a stolen key's signature passed")
	}
}

func TestAReceiptCannotBringItsOwnVerifier(t *testing.T) {
	c := newChain(t)
	early, honest := c.now, c.release(c.ada)
	c.must(c.take(KindRuleSet, Change{Rule: twoOfTwo("release", "audience:production")}, c.ada))
	trust := c.Trust()

	// One owner names a key of her own as the verifier's, and dates a release before the rule.
	c.verifier = seededKey(3)
	c.must(c.take(KindVerifierReplace, Change{VerifierKey: publicOf(c.verifier)}, c.ada))
	c.now = early
	wantRefusal(t, checkRelease(c.release(c.ada), trust), Unverifiable, "trust file does not name")

	honest.Authority = c.Trust().Authority
	c.must(checkRelease(honest, trust))
	c.must(checkRelease(honest, c.Trust()))
}

func TestTheVerifiersWordIsNoReceipt(t *testing.T) {
	c := newChain(t)
	r := c.release()
	told := Entry{Time: r.Time, Statement: r.Statement, Proofs: []Proof{SignProof(ProofTold, c.verifier, StatementID(r.Statement))}}
	wantRefusal(t, checkRelease(c.receiptOf(told), c.Trust()), Unsigned, "verifier's word")
	wantRefusal(t, checkRelease(r, c.Trust()), Unsigned, "an owner's passkey")
}

func (c *chain) marshal(document any) []byte {
	data, err := strict.Marshal(document)
	c.must(err)
	return data
}

func FuzzParseTrust(f *testing.F) {
	c := newChain(f)
	f.Add(c.marshal(c.Trust()))
	f.Add([]byte("\xef\xbb\xbf" + `{"version":1,"authority":[{"statement":"e30"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		trust, err := ParseTrust(data)
		if err != nil {
			return
		}
		if authority, err := trust.Verify(); err == nil && authority.Ledger() != StatementID(trust.Authority[0].Statement) {
			t.Errorf("%s names a ledger that its chain does not start", data)
		}
	})
}

func FuzzParseReceipt(f *testing.F) {
	c := newChain(f)
	signed := c.release(c.ada)
	f.Add(c.marshal(signed))
	f.Add(c.marshal(c.release()))
	f.Add([]byte(`{"version":1,"position":-1,"inclusion":[]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		receipt, err := ParseReceipt(data)
		if err != nil || checkRelease(receipt, c.Trust()) != nil {
			return
		}
		if StatementID(receipt.Statement) != StatementID(signed.Statement) || !receipt.Time.Equal(signed.Time) || len(receipt.Proofs) != 1 {
			t.Errorf("%s passed, and is not what was recorded", data)
		}
	})
}

func FuzzOpenHead(f *testing.F) {
	ledger, key, want := ID{1}, seededKey(1), Head{Epoch: 1, Size: 7, Root: Digest{2}}
	for _, named := range []ID{ledger, {9}} {
		signed, err := want.Sign(named, key)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(signed))
	}
	f.Add("assent-head-v1\n\n— assent AAAA\n")
	f.Fuzz(func(t *testing.T, text string) {
		signedText := want.text(ledger)
		if head, err := SignedHead(text).open(ledger, publicOf(key)); err == nil && (head != want || text[:len(signedText)] != signedText) {
			t.Errorf("%q opened as %v", text, head)
		}
	})
}
