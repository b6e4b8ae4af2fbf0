package bubblewrap

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// missingLimit is how long a protected file may be missing while it is being replaced.
const missingLimit = time.Second

// Enter finishes the sandbox. Its first process calls it, then starts the seat and calls
// check again and again, all from one goroutine. If check fails the seat must end.
func (g Guard) Enter() (check func() error, err error) {
	runtime.LockOSThread() // namespaces, capabilities and Landlock belong to a thread
	// Bubblewrap's mounts belong to an outer user namespace; a copy of them can be added to.
	// Where a security module forbids that, pin fails later and the seat ends instead.
	_ = unix.Unshare(unix.CLONE_NEWNS)
	if err := errors.Join(unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0), withholdCapabilities(), scopeSockets()); err != nil {
		return nil, fmt.Errorf("cannot finish the sandbox: %w", err)
	}
	masks := make([]unix.Stat_t, len(g.Masked))
	for i, path := range g.Masked {
		if err := unix.Lstat(path, &masks[i]); err != nil {
			return nil, fmt.Errorf("cannot hide %s: %w", path, err)
		}
	}
	pins := make([]pinned, len(g.ReadOnly))
	for i, path := range g.ReadOnly {
		info, err := os.Lstat(path)
		target, _ := os.Readlink(path) // none unless it is a link
		pins[i] = pinned{path: path, isFolder: err == nil && info.IsDir(), target: target}
	}
	worktrees := worktreeWatch{folder: g.Worktrees, own: g.OwnWorktree}
	check = func() error {
		for i := range pins {
			if err := pins[i].renew(); err != nil && !slices.Contains(g.Lenient, pins[i].path) {
				return err
			}
		}
		worktrees.renew()
		return errors.Join(g.renewYielding(), g.renewMasks(), g.checkMasks(masks))
	}
	return check, check()
}

func (g Guard) renewMasks() error {
	list, _ := os.ReadFile(g.Later) // there is none until a file has appeared
	later := strings.FieldsFunc(string(list), func(r rune) bool { return r == 0 })
	if len(later) > g.MostLater {
		return fmt.Errorf("more than %d files have appeared that it may not read, such as %s; name their folder under deny.read", g.MostLater, later[0])
	}
	for _, path := range slices.Concat(g.Remasked, later) {
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if err := cover(os.DevNull, path); err != nil && !errors.Is(err, unix.ENOENT) {
			return fmt.Errorf("%s is new or was replaced, and cannot be hidden: %w", path, err)
		}
	}
	return nil
}

func (g Guard) checkMasks(masks []unix.Stat_t) error {
	for i, path := range g.Masked {
		var now unix.Stat_t
		if err := unix.Lstat(path, &now); err == nil && (now.Dev != masks[i].Dev || now.Ino != masks[i].Ino) {
			return fmt.Errorf("%s was replaced, and would no longer be hidden", path)
		}
	}
	for _, path := range g.Missing {
		if holdsAnything(path) {
			return fmt.Errorf("%s has appeared, and is hidden only from a seat that starts after it", path)
		}
	}
	return nil
}

// holdsAnything is false for an empty folder, such as another run's placeholder.
func holdsAnything(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return err == nil
	}
	entries, _ := os.ReadDir(path) // what cannot be read here, the seat cannot read either
	return len(entries) > 0
}

type pinned struct {
	path     string
	isFolder bool
	target   string // of a link
	lastSeen time.Time
}

func (p *pinned) renew() error {
	switch err := pin(p.path); {
	case err == nil:
		p.lastSeen = time.Now()
	case p.leadsAsBefore(): // without the capability to mount, a link is only watched
	case !errors.Is(err, unix.ENOENT):
		return fmt.Errorf("%s can no longer be kept read-only: %w", p.path, err)
	case p.isFolder && unix.Mkdir(p.path, 0o777) == nil: // git removes empty folders as it tidies up
		return p.renew()
	case time.Since(p.lastSeen) > missingLimit:
		return fmt.Errorf("%s was removed, so the seat could write its own", p.path)
	}
	return nil
}

func (p *pinned) leadsAsBefore() bool {
	now, err := os.Readlink(p.path)
	return err == nil && now == p.target
}

// pin mounts path read-only on itself, unless it is so already. A link is pinned, not followed.
func pin(path string) error {
	file, err := unix.Open(path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(file)
	var fs unix.Statfs_t
	if err := unix.Fstatfs(file, &fs); err != nil || fs.Flags&unix.ST_RDONLY != 0 {
		return err
	}
	return mountReadOnly(file, file)
}

// cover mounts source on path.
func cover(source, path string) error {
	from, err := os.OpenFile(source, unix.O_PATH, 0)
	if err != nil {
		return err
	}
	defer from.Close()
	onto, err := os.OpenFile(path, unix.O_PATH|unix.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	defer onto.Close()
	return mountReadOnly(int(from.Fd()), int(onto.Fd()))
}

func mountReadOnly(source, file int) error {
	const wholeTree = unix.AT_EMPTY_PATH | unix.AT_RECURSIVE
	tree, err := unix.OpenTree(source, "", wholeTree|unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC)
	if err != nil {
		return err
	}
	defer unix.Close(tree)
	if err := unix.MountSetattr(tree, "", wholeTree, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NODEV}); err != nil {
		return err
	}
	return unix.MoveMount(tree, "", file, "", unix.MOVE_MOUNT_F_EMPTY_PATH|unix.MOVE_MOUNT_T_EMPTY_PATH)
}

// withholdCapabilities leaves this thread its capabilities, and passes none to a program that it starts.
func withholdCapabilities() error {
	for capability := uintptr(0); ; capability++ {
		held, err := unix.PrctlRetInt(unix.PR_CAPBSET_READ, capability, 0, 0, 0)
		if err != nil {
			break // past the last one
		}
		// The bounding set gives capabilities to root alone, so for others a refusal here is harmless.
		if held == 1 && unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0) != nil && unix.Getuid() == 0 {
			return errors.New("root's capabilities cannot be dropped")
		}
	}
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	sets[0].Inheritable, sets[1].Inheritable = 0, 0 // which empties the ambient set too
	return unix.Capset(&header, &sets[0])
}

// ScopesSockets reports whether Enter can keep a seat from abstract Unix sockets.
func ScopesSockets() bool {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	return errno == 0 && version >= 6
}

// scopeSockets keeps this thread's children from abstract sockets that were made outside.
func scopeSockets() error {
	if !ScopesSockets() {
		return nil
	}
	rules := unix.LandlockRulesetAttr{Scoped: unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&rules)), unsafe.Sizeof(rules), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(ruleset))
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}
