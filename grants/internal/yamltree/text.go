package yamltree

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text turns a file as an editor saved it into UTF-8 with plain line ends and no
// byte order mark.
func Text(file []byte) (string, *Error) {
	if len(file) > MaxBytes {
		return "", errorAt(1, "Shorten it; an anchor lets seats share a list.", "the file is larger than %d KiB", MaxBytes>>10)
	}
	text, ok := decode(file)
	if !ok {
		return "", errorAt(1, "Save it as UTF-8.", "the file is not valid UTF-16")
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	text = strings.TrimLeft(text, "\ufeff")
	for i, line := range strings.Split(text, "\n") {
		if err := checkLine(i+1, line); err != nil {
			return "", err
		}
	}
	return text, nil
}

// decode follows a byte order mark. Other bytes pass as they are, so that checkLine can say where they are wrong.
func decode(file []byte) (text string, ok bool) {
	decoded, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), file)
	// The decoder writes U+FFFD for what it cannot read.
	return string(decoded), err == nil && (bytes.HasSuffix(file, decoded) || !bytes.ContainsRune(decoded, utf8.RuneError))
}

func checkLine(number int, line string) *Error {
	if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
		return errorAt(number, "Save the file as UTF-8.", "this line is not UTF-8 text")
	}
	for _, r := range line {
		// Some YAML readers and editors take these for line ends, and others do not.
		if r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) {
			return errorAt(number, "Remove it.", "this line has the control character %U", r)
		}
	}
	for _, mark := range []string{"<<<<<<< ", ">>>>>>> "} {
		if strings.HasPrefix(line, mark) {
			return errorAt(number, "Finish the merge first.", "this line marks a merge conflict")
		}
	}
	return nil
}

// checkScalar refuses text that looks like one thing and matches another: a deny
// rule pasted with a no-break space or curly quotes would otherwise deny nothing.
func checkScalar(line int, text string) *Error {
	for _, r := range text {
		if r != '\n' && r != '\t' && !unicode.IsPrint(r) {
			return errorAt(line, "Type the line again with plain spaces.", "%q has the invisible character %U", text, r)
		}
	}
	if first, _ := utf8.DecodeRuneInString(text); strings.ContainsRune("“”„‘’«", first) {
		return errorAt(line, `Use straight quotes: "...".`, "%s starts with a curly quote, which YAML takes as part of the text", strings.ReplaceAll(text, "\n", " "))
	}
	return nil
}

// withoutBlankTails empties lines of only white space, where the YAML library
// would take a tab for indentation.
func withoutBlankTails(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.Join(lines, "\n") + "\n"
}
