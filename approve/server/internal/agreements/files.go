package agreements

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/agreed"
	"example.com/assent/approve/internal/callers"
	"example.com/assent/approve/internal/display"
	"example.com/assent/approve/internal/ledger"
	"example.com/assent/approve/internal/problem"
	"example.com/assent/approve/internal/requests"
	"example.com/assent/approve/internal/shown"
	"example.com/assent/approve/reported"
)

func checkSomeFiles(files []api.File) error {
	if len(files) == 0 {
		return problem.Invalid("Name at least one file.", "no file was given")
	}
	return checkFiles(files)
}

// Verify returns a receipt for each file, if every one is agreed and in force.
func (h *Handlers) Verify(_ context.Context, caller callers.Caller, in api.Verify) (api.Verified, error) {
	if err := checkSomeFiles(in.Files); err != nil {
		return api.Verified{}, err
	}
	files := make([]approve.File, len(in.Files))
	for i, f := range in.Files {
		files[i] = approve.File{Path: f.Path, SHA256: f.SHA256}
	}
	receipts, err := h.ProveFiles(caller, files)
	return api.Verified{Receipts: receipts}, err
}

// Agree asks for one signature over those of the files that are not in force already.
func (h *Handlers) Agree(_ context.Context, caller callers.Caller, in api.Agree) (api.Request, error) {
	if err := checkSomeFiles(in.Files); err != nil {
		return api.Request{}, err
	}
	var wanted []api.File
	var standings []agreed.Standing
	var inForce approve.ID
	who, err := ledger.Read(h.Ledger, func(v *ledger.View) (string, error) {
		for _, f := range in.Files {
			if err := agreed.CheckPath(v, caller, f.Path); err != nil {
				return "", err
			}
			if standing := agreed.File(v, caller.Machine, approve.File{Path: f.Path, SHA256: f.SHA256}); standing.Err != nil {
				wanted, standings = append(wanted, f), append(standings, standing)
			} else {
				inForce = standing.Grant.ID
			}
		}
		return shown.Asker(v.Authority(), caller.Asker()), v.Usable()
	})
	if err != nil {
		return api.Request{}, err
	}
	if len(wanted) == 0 {
		return api.Request{State: api.Signed, Kind: approve.KindFile, Title: "Already in force", Statement: inForce}, nil
	}
	// A long diff is computed outside the lock. The bases catch an agreement that is signed meanwhile.
	d, err := h.fileDraft(who, wanted, standings)
	if err != nil {
		return api.Request{}, err
	}
	question := sha256.New()
	for _, f := range wanted {
		fmt.Fprintf(question, "%q %s %t\n", f.Path, f.SHA256, f.Text != nil)
	}
	return h.open(requests.Ask{Asking: requests.Asking(in.Asking), Asker: caller.Asker(), Choices: requests.Only(d), Question: fmt.Sprintf("file %s %x", caller.Run, question.Sum(nil))})
}

func (h *Handlers) fileDraft(who string, files []api.File, standings []agreed.Standing) (ledger.Draft, error) {
	d := ledger.Draft{Kind: approve.KindFile}
	var content approve.FileContent
	var paths []string
	for i, f := range files {
		standing := standings[i]
		file, text := signedFile(f)
		content.Files, paths = append(content.Files, file), append(paths, f.Path)
		d.Subjects, d.Attachments = append(d.Subjects, standing.Subject), append(d.Attachments, text...)
		if err := h.showFile(&d.Shown, f, standing.Agreed); err != nil {
			return ledger.Draft{}, err
		}
		if !standing.Ended {
			continue
		}
		how := "taken back"
		if refusal, ok := errors.AsType[*approve.Refusal](standing.Err); ok && refusal.Reason == approve.Stopped {
			how = "stopped"
		}
		d.Shown.Notes = append(d.Shown.Notes, shown.Warning("The last agreement to %s was %s. Signing puts the whole file in force again.", path.Base(f.Path), how))
		// A difference from a text that the owner took back would hide why they did.
		if d.Shown.Blocks[len(d.Shown.Blocks)-1].Format == "diff" {
			d.Shown.Blocks = append(d.Shown.Blocks, display.Block{Title: f.Path + ", in full", Format: "code", Text: *f.Text})
		}
	}
	d.Content, d.Shown.Title = content, "Agree to "+shown.FileNames(paths)
	d.Shown.Facts = shown.Facts(who, shown.CommonFolder(paths), "Until it changes or is revoked")
	return d, nil
}

// showFile compares a file with the text that was agreed before, if there is one.
func (h *Handlers) showFile(page *display.Page, f api.File, before *approve.File) error {
	if before == nil || before.Text.IsZero() || f.Text == nil || before.SHA256 == f.SHA256 {
		shown.AddFile(page, reported.File(f), nil)
		return nil
	}
	old, err := h.Ledger.Attachment(before.Text)
	shown.AddFile(page, reported.File(f), new(string(old.Data)))
	return err
}
