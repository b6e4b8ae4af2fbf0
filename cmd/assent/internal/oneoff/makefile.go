package oneoff

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/lazy"
)

var (
	// plainMake matches the arguments that leave make in its folder, with its usual file.
	plainMake = lazy.Regexp(`^([^-]|-[Bkns]*(j\d*)?$|--(silent|quiet|keep-going|always-make|dry-run|jobs(=\d+)?)$)`)
	// mayBeRemade matches a Makefile that make may rebuild, or read twice, by its name.
	mayBeRemade = lazy.Regexp(`(?m)^ *[-s]?include\s|^[^#\t\n:]*(GNUm|[Mm])akefile\b[^\n]*:`)
)

// holdMakefile has make read the signed text of the folder's Makefile. It returns that file's path if so.
func (s *start) holdMakefile(signed api.Command) string {
	if name := filepath.Base(s.args[0]); name != "make" && name != "gmake" || signed.Program.Text != nil ||
		slices.ContainsFunc(s.args[1:], func(arg string) bool { return !plainMake().MatchString(arg) }) {
		return ""
	}
	for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
		at := slices.IndexFunc(signed.Files, func(f api.File) bool { return f.Path == filepath.Join(signed.Folder, name) })
		if at < 0 {
			continue
		}
		text, fits := signedText(signed.Files[at])
		if !fits || text == "" || mayBeRemade().MatchString(text) {
			return ""
		}
		if s.makefile = text; strings.Contains(text, "MAKEFILE_LIST") {
			s.makefile = "MAKEFILE_LIST := " + name + "\n" + strings.TrimPrefix(text, "\ufeff")
		}
		return signed.Files[at].Path
	}
	return ""
}

// nameless returns a path, for the next program of this process, to text in a file that no folder lists.
func nameless(text string) (string, error) {
	file, err := os.CreateTemp("", "assent-")
	if err != nil {
		return "", err
	}
	defer file.Close()
	if err := os.Remove(file.Name()); err != nil {
		return "", err
	}
	if _, err := file.WriteAt([]byte(text), 0); err != nil {
		return "", err
	}
	inherited, err := syscall.Dup(int(file.Fd())) // unlike the first, it stays open in the next program
	return fmt.Sprintf("/dev/fd/%d", inherited), err
}
