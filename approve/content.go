package approve

import "example.com/assent/grants"

// The kinds of statement that can be checked without a verifier.
const (
	KindFile   = "file"
	KindTeam   = "team"
	KindCommit = "commit"
	KindExec   = "exec"
)

// A File is one file's exact bytes at one path.
type File struct {
	Path   string `json:"path"`
	Size   int64  `json:"size"`
	SHA256 Digest `json:"sha256"`
	// Text names the attachment with the file's text. A binary or large file has none.
	Text Digest `json:"text,omitzero"`
}

// FileContent is the content of a file agreement: one file for each subject.
// It never confers policy.
type FileContent struct {
	Files []File `json:"files"`
}

// TeamContent is the content of a team agreement.
type TeamContent struct {
	// Files holds the team file first, then the files that its seats start from.
	Files  []File        `json:"files"`
	Policy grants.Policy `json:"policy"`
	// Proposal names the proposal that this agreement confirms, where a second granting seat had to.
	Proposal ID `json:"proposal,omitzero"`
}

// CommitContent is the content of an agreement to one commit for one audience.
type CommitContent struct {
	Commit   string `json:"commit"`
	Audience string `json:"audience"`
}

// ExecContent is the content of a grant to run one command once.
type ExecContent struct {
	// Command names the attachment with the arguments, folder, program and files.
	Command Digest `json:"command"`
	// Nonce is the asker's own, so that a verifier cannot replay an older yes.
	Nonce Bytes `json:"nonce"`
}

// Files returns the files of a file agreement or a team agreement.
func (s Statement) Files() ([]File, error) {
	switch s.Kind {
	case KindFile:
		var content FileContent
		err := s.ReadContent(&content)
		return content.Files, err
	case KindTeam:
		var content TeamContent
		err := s.ReadContent(&content)
		return content.Files, err
	}
	return nil, Unsigned.Refuse("Agree to the file with `assent agree`.", "an entry of kind %q is no agreement to a file", s.Kind)
}

// scopes returns the scopes whose signing rules cover the statement, as far as
// the statement itself tells.
func (s Statement) scopes() ([]string, error) {
	switch s.Kind {
	case KindCommit:
		var content CommitContent
		err := s.ReadContent(&content)
		return []string{ScopeAudience + content.Audience}, err
	case KindTeam:
		var content TeamContent
		err := s.ReadContent(&content)
		return []string{ScopeTeam + content.Policy.Team}, err
	}
	return nil, nil
}
