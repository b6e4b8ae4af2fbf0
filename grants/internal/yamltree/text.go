package yamltree

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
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

func decode(file []byte) (string, bool) {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(file, []byte{0xff, 0xfe}):
		order = binary.LittleEndian
	case bytes.HasPrefix(file, []byte{0xfe, 0xff}):
		order = binary.BigEndian
	default:
		return string(file), true
	}
	units := make([]uint16, len(file)/2)
	for i := range units {
		units[i] = order.Uint16(file[2*i:])
	}
	text := string(utf16.Decode(units))
	return text, len(file)%2 == 0 && !strings.ContainsRune(text, utf8.RuneError)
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
