package shell

import "strings"

const bareCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@%"

// Quote writes a word so that a shell, or a person, reads it as one.
func Quote(word string) string {
	if word != "" && strings.Trim(word, bareCharacters) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
