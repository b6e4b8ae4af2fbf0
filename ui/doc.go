// Package ui is what people look at: the phone page, QR codes, and text made safe for a terminal.
//
// All of it draws words that an agent may have written. So nothing is cut short, nothing is
// interpreted, and a character that cannot be seen is spelled out.
//
// The page is static files, served by [Handler]. It hashes a statement itself, shows only the
// attachments that the statement names by digest, and asks the passkey to sign that hash.
package ui
