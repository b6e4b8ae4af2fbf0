// Package approve defines what people sign, and checks it without a verifier.
//
// Trust starts at a [Trust] file, which names a ledger and holds the chain of
// statements that say who may sign for it. [Trust.Verify] turns that chain into
// an [Authority]. A [Receipt] shows that one statement was signed under that
// authority and recorded in the ledger:
//
//	signed, err := receipt.VerifyCommit(trust, sha, "production")
//
// Success means "was signed". It never means "is in force": only the verifier
// knows what was revoked since.
//
// A passkey signs a statement's id, SHA-256("assent-statement-v1\n" + bytes),
// as its WebAuthn challenge. The bytes are kept as they were signed and are
// read strictly, so that two programs cannot read them differently.
// docs/formats.md has enough to write another checker.
//
// The package does no I/O and needs no cgo.
package approve
