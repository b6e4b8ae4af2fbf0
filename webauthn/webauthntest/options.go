package webauthntest

import "github.com/go-webauthn/webauthn/protocol"

// An Option changes how a passkey behaves: for good when given to [New], for
// one signature when given to [Passkey.Sign].
type Option func(*behaviour)

type behaviour struct {
	origin, rpID    string
	flags           protocol.AuthenticatorFlags
	counter         uint32
	crossOrigin     bool
	extraClientData bool
	highS           bool
	idBytes         int
	newSigner       func() signer
}

func (b behaviour) with(options []Option) behaviour {
	for _, apply := range options {
		apply(&b)
	}
	return b
}

// EdDSA makes an Ed25519 key. It is for [New] only.
func EdDSA() Option { return func(b *behaviour) { b.newSigner = newEdDSA } }

// RS256 makes a 2048-bit RSA key. It is for [New] only.
func RS256() Option { return func(b *behaviour) { b.newSigner = newRS256 } }

// IDLength sets the credential ID's length in bytes. It is for [New] only.
func IDLength(bytes int) Option { return func(b *behaviour) { b.idBytes = bytes } }

// Origin signs on another origin, under the same relying party ID.
func Origin(origin string) Option { return func(b *behaviour) { b.origin = origin } }

// RPID signs for another relying party ID.
func RPID(rpID string) Option { return func(b *behaviour) { b.rpID = rpID } }

// CrossOrigin signs in a frame inside another origin's page.
func CrossOrigin() Option { return func(b *behaviour) { b.crossOrigin = true } }

// NoUserVerification signs without a fingerprint, face or PIN.
func NoUserVerification() Option { return func(b *behaviour) { b.flags &^= protocol.FlagUserVerified } }

// NoUserPresence signs without a touch.
func NoUserPresence() Option { return func(b *behaviour) { b.flags &^= protocol.FlagUserPresent } }

// Counter sets the signature counter, which is otherwise 0.
func Counter(count uint32) Option { return func(b *behaviour) { b.counter = count } }

// Synced sets or clears both backup flags.
func Synced(synced bool) Option {
	const backup = protocol.FlagBackupEligible | protocol.FlagBackupState
	return func(b *behaviour) {
		b.flags &^= backup
		if synced {
			b.flags |= backup
		}
	}
}

// ExtraClientData adds an unknown key to the client data, as Chromium does at random.
func ExtraClientData() Option { return func(b *behaviour) { b.extraClientData = true } }

// UnrequestedExtension adds an extension output that nobody asked for.
func UnrequestedExtension() Option {
	return func(b *behaviour) { b.flags |= protocol.FlagHasExtensions }
}

// HighS gives the larger of the two valid forms of an ES256 signature, not the smaller.
func HighS() Option { return func(b *behaviour) { b.highS = true } }
