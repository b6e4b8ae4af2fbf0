// Package history reports what a commit adds to one that was signed before.
package history

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/gitcmd"
	"example.com/assent/grants/secrets"
)

const timeLimit = 30 * time.Second

// Report compares a commit with the first of the signed ones that the repository has.
// It returns nil if git cannot tell, or not in time.
func Report(ctx context.Context, git gitcmd.Git, commit string, signed []string) *api.CommitReport {
	// Neither the asker's word nor the verifier's may reach git as an option or a name.
	if strings.Trim(commit+strings.Join(signed, ""), "0123456789abcdef") != "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	var failed error
	ask := func(args ...string) string {
		out, err := git.Output(ctx, args...)
		failed = errors.Join(failed, err)
		return out
	}
	commits := func(span string) api.Listing {
		list := listing(ask("log", "--no-show-signature", "--encoding=UTF-8", "--abbrev=12", "--format=%h %s", "-n", strconv.Itoa(api.MaxListedLines), span, "--"))
		total, _ := strconv.Atoi(ask("rev-list", "--count", span, "--"))
		list.More = total - len(list.Lines)
		return list
	}
	report := &api.CommitReport{Shallow: ask("rev-parse", "--is-shallow-repository") == "true"}
	// One at a time, since a partial clone gives up at an object that it may not fetch.
	if known := slices.IndexFunc(signed, func(id string) bool {
		_, err := git.Output(ctx, "cat-file", "-e", id+"^{commit}")
		return err == nil
	}); known < 0 {
		report.Added = commits(commit)
	} else {
		report.Base = signed[known]
		report.Added, report.Dropped = commits(report.Base+".."+commit), commits(commit+".."+report.Base)
		report.Files = listing(inWords.Replace("\n" + ask("-c", "core.quotePath=false", "diff-tree", "-r", "--no-renames", "--ignore-submodules=none", "--name-status", report.Base, commit, "--")))
	}
	if failed != nil {
		return nil
	}
	return report
}

var inWords = strings.NewReplacer("\nA\t", "\nadded    ", "\nD\t", "\ndeleted  ", "\nM\t", "\nchanged  ", "\nT\t", "\nreplaced ")

func listing(text string) (list api.Listing) {
	const cut = "…"
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' }) {
		if len(list.Lines) == api.MaxListedLines {
			list.More++
			continue
		}
		if line = secrets.Redact(strings.ToValidUTF8(line, "\ufffd")); len(line) > api.MaxListedLine {
			line = strings.ToValidUTF8(line[:api.MaxListedLine-len(cut)], "") + cut
		}
		list.Lines = append(list.Lines, line)
	}
	return list
}
