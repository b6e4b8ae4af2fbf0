package doctor

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

const separateVerifier = "Run the verifier on another machine, or under its own account, and join it with `assent connect URL`."

// RootGap looks for the usual ways to become root without a password.
func RootGap(ctx context.Context) Gap {
	const next = "Run agents under an account that cannot become root."
	switch {
	case os.Geteuid() == 0:
		return Gap{"This account is root, so nothing on this machine is out of its reach.", next}
	case unix.Access("/var/run/docker.sock", unix.W_OK) == nil:
		return Gap{"This account can use Docker, which is as good as being root.", next}
	case exec.CommandContext(ctx, "sudo", "-n", "true").Run() == nil:
		return Gap{"This account can use sudo without a password.", next}
	}
	return Gap{}
}

// Changeable returns the first part of path through which this account could
// change the file, or "" if there is none. Links are judged at both ends.
func Changeable(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	for _, part := range []string{resolved, path} {
		for ; ; part = filepath.Dir(part) {
			if owns(part) || writable(part) {
				return part
			}
			if part == filepath.Dir(part) {
				break
			}
		}
	}
	return ""
}

// owns is true when unsure. An owner can give itself any access.
func owns(path string) bool {
	info, err := os.Lstat(path)
	if err != nil {
		return true
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return !ok || int(stat.Uid) == os.Geteuid()
}

// writable is false for a sticky folder, in which one cannot replace another's file.
func writable(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Mode()&os.ModeSticky == 0 && unix.Access(path, unix.W_OK) == nil
}

// FileGap finds a way to change a file that must stay as it is.
func FileGap(what, path, next string) Gap {
	if part := Changeable(path); part != "" {
		return Gap{"This account can change " + what + ", by way of " + part + ".", next}
	}
	return Gap{}
}

// SocketGap judges a verifier that is reached by a Unix socket. The verifier's
// folder is beside the socket's.
func SocketGap(socket string, root Gap) Gap {
	state := filepath.Join(filepath.Dir(filepath.Dir(socket)), "verifier")
	switch {
	case owns(socket):
		return Gap{"The verifier runs under this account, so any program that you start can change it and its signed record.", separateVerifier}
	case Changeable(filepath.Dir(socket)) != "":
		return Gap{"This account can put another verifier in the place of " + socket + ".", separateVerifier}
	case unix.Access(state, unix.R_OK) == nil || unix.Access(state, unix.W_OK) == nil:
		return Gap{"This account can open the verifier's folder, " + state + ".", "As its owner, run: chmod 700 " + state}
	}
	return root
}

// HostGap judges a verifier that is reached over the network. A name that leads
// to a proxy may still end on this machine, so a verifier that this account runs
// counts against it too.
func HostGap(ctx context.Context, home, host string, root Gap) Gap {
	if own := filepath.Join(home, "verifier"); exists(filepath.Join(own, "ledger.db")) || exists(filepath.Join(own, "database")) {
		return Gap{"This account holds a signed record, in " + own + ", which may be the one at " + host + ".", "If that signed record is no longer used, delete the folder."}
	}
	if own := runningVerifier(); own != "" {
		return Gap{"This account runs a verifier (" + own + "), which may be the one at " + host + ".", separateVerifier}
	}
	if runningAnywhere() {
		return root
	}
	if addresses, err := net.DefaultResolver.LookupIP(ctx, "ip", host); err != nil || slices.ContainsFunc(addresses, isOwnAddress) {
		return Gap{"The verifier may be on this machine, and its account is unknown.", separateVerifier}
	}
	return Gap{}
}

func isOwnAddress(ip net.IP) bool {
	own, err := net.InterfaceAddrs()
	return err != nil || ip.IsLoopback() || slices.ContainsFunc(own, func(a net.Addr) bool {
		network, ok := a.(*net.IPNet)
		return ok && network.IP.Equal(ip)
	})
}
