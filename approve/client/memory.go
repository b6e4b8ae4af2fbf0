package client

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"example.com/assent/approve"
	"example.com/assent/approve/api"
	"example.com/assent/approve/internal/disk"
)

// SystemTrustFile, if root owns it, says which ledger this machine believes,
// whatever flags, variables and the state folder say.
const SystemTrustFile = "/etc/assent/trust.json"

// memory is what the client knows of the ledger: the trust file and the latest head.
type memory struct {
	home string // empty for a client that keeps nothing on disk

	mu        sync.Mutex
	authority *approve.Authority // nil until it is needed
	trustSize int64              // of the trust file that authority came from
	head      knownHead          // of a client without a home
}

type knownHead struct {
	approve.Head
	// text is the head as api.HeadHeader has it, or empty if the next answer needs a proof.
	text string
	// unwatched is set when there is nothing that an answer could be held against.
	unwatched bool
}

func (m *memory) knownHead() (knownHead, error) {
	system, err := readSystemTrust()
	if err != nil {
		return knownHead{}, err
	}
	known, err := m.storedHead()
	if system != nil && !strings.HasPrefix(known.text, system.Ledger.String()) {
		return knownHead{}, err
	}
	known.unwatched = m.home == "" && known.text == ""
	return known, err
}

func (m *memory) storedHead() (knownHead, error) {
	if m.home == "" {
		m.mu.Lock()
		defer m.mu.Unlock()
		return m.head, nil
	}
	path := filepath.Join(m.home, headFile)
	data, err := readIfThere(path)
	// The file is written without fsync, so a power cut can leave it empty.
	if err != nil || len(data) == 0 {
		return knownHead{}, err
	}
	known, ok := parseHead(strings.TrimSpace(string(data)))
	if !ok {
		return knownHead{}, approve.Unverifiable.Refuse("If you know that the signed record is sound, delete that file.", "%s is damaged: it holds no checkpoint of a signed record", path)
	}
	return known, nil
}

// parseHead accepts only what remember writes. A size below 1 would pass for a
// machine that has seen nothing, and needs no proof.
func parseHead(text string) (known knownHead, ok bool) {
	var ledger approve.ID
	var named, root string
	if _, err := fmt.Sscan(text, &named, &known.Epoch, &known.Size, &root); err != nil {
		return knownHead{}, false
	}
	if ledger.UnmarshalText([]byte(named)) != nil || known.Root.UnmarshalText([]byte(root)) != nil {
		return knownHead{}, false
	}
	known.text = text
	return known, known.Epoch >= 0 && known.Size > 0 && text == api.FormatHead(ledger, known.Head)
}

// trusted returns the verified authority. It is empty only for a client that has
// neither a home nor a system trust file, or that is about to join.
func (m *memory) trusted() (*approve.Authority, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	// Another process may have stored newer steps, with the head that covers them.
	var size int64
	if info, err := os.Stat(filepath.Join(m.home, trustFile)); err == nil && m.home != "" {
		size = info.Size()
	}
	if m.authority != nil && size == m.trustSize {
		return m.authority, nil
	}
	authority := new(approve.Authority)
	system, err := readSystemTrust()
	if err == nil && system != nil {
		authority, err = system.Verify()
	}
	if err != nil {
		return nil, err
	}
	if m.home != "" {
		own, err := readTrust(filepath.Join(m.home, trustFile))
		switch {
		case err != nil:
			return nil, err
		case own != nil && system != nil:
			authority, err = underSystemTrust(authority, *own)
		case own != nil:
			authority, err = own.Verify()
		}
		if err != nil {
			return nil, err
		}
	}
	m.authority, m.trustSize = authority, size
	return authority, nil
}

// remember stores what a sync has proved, unless another process knows more already.
func (m *memory) remember(authority *approve.Authority, head approve.Head, grew bool) error {
	text := api.FormatHead(authority.Ledger(), head)
	m.mu.Lock()
	if m.authority == nil || m.authority.Len() < authority.Len() {
		m.authority = authority
	}
	if m.head.before(head) {
		m.head = knownHead{Head: head, text: text}
	}
	m.mu.Unlock()
	if m.home == "" {
		return nil
	}
	lock, err := disk.Lock(m.home, true)
	if err != nil {
		return err
	}
	defer lock.Close()
	if grew {
		if err := m.storeTrust(authority); err != nil {
			return err
		}
	}
	if stored, err := m.storedHead(); err != nil || !stored.before(head) {
		return err
	}
	return disk.ReplaceLight(filepath.Join(m.home, headFile), []byte(text+"\n"))
}

func (k knownHead) before(head approve.Head) bool {
	return k.Epoch < head.Epoch || k.Epoch == head.Epoch && k.Size < head.Size
}

func (m *memory) storeTrust(authority *approve.Authority) error {
	path := filepath.Join(m.home, trustFile)
	if stored, err := readTrust(path); err != nil || stored != nil && len(stored.Authority) >= authority.Len() {
		return err
	}
	return writeJSON(path, authority.Trust())
}

func readTrust(path string) (*approve.Trust, error) {
	data, err := readIfThere(path)
	if err == nil && data == nil {
		return nil, nil
	}
	var trust approve.Trust
	if err == nil {
		trust, err = approve.ParseTrust(data)
	}
	if err != nil {
		return nil, approve.Unverifiable.Refuse("Put back a copy from `assent trust export`.", "%s cannot be used: %v", path, err)
	}
	return &trust, nil
}

// readSystemTrust refuses a file that others could have written, rather than
// going on without it: someone meant it to bind.
func readSystemTrust() (*approve.Trust, error) {
	trust, err := readTrust(SystemTrustFile)
	if trust == nil {
		return nil, err
	}
	for _, path := range []string{SystemTrustFile, filepath.Dir(SystemTrustFile)} {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if owner := info.Sys().(*syscall.Stat_t).Uid; owner != 0 && !ownedFromOutside(owner) || info.Mode().Perm()&0o022 != 0 {
			return nil, approve.Unverifiable.Refuse("Have root own it, and take away write access for group and others.", "%s can be changed by someone other than root", path)
		}
	}
	return trust, nil
}

// ownedFromOutside reports whether a file has the owner of the system's own
// files. In a seat's user namespace root appears under another number.
func ownedFromOutside(owner uint32) bool {
	info, err := os.Stat("/usr")
	return err == nil && info.Sys().(*syscall.Stat_t).Uid == owner
}

// Pinned holds a trust file that a caller named against [SystemTrustFile], if there
// is one. It refuses another ledger, and returns whichever of the two is newer.
func Pinned(trust approve.Trust) (approve.Trust, error) {
	system, err := readSystemTrust()
	if err != nil || system == nil {
		return trust, err
	}
	authority, err := system.Verify()
	if err == nil {
		authority, err = underSystemTrust(authority, trust)
	}
	if err != nil {
		return approve.Trust{}, err
	}
	return authority.Trust(), nil
}

func underSystemTrust(system *approve.Authority, other approve.Trust) (*approve.Authority, error) {
	if other.Ledger != system.Ledger() {
		return nil, approve.Unverifiable.Refuse("Use that signed record's verifier; only root can change the file.",
			"%s binds this machine to signed record %s, not %s", SystemTrustFile, system.Ledger().Short(), other.Ledger.Short())
	}
	return system.Merge(other.Authority)
}
