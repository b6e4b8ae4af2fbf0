package seattest

// AtEachRestore returns a script for [BeforeGit] that runs script just before an undo fetches each file from its snapshot.
func AtEachRestore(script string) string {
	return `case "$*" in *"cat-file --batch") while read -r id; do ` + script + `
	echo "$id" | PATH=${PATH#*:} git "$@"; done; exit;; esac`
}
