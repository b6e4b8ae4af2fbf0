package snapshot

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A file is a name in a folder or in a snapshot.
type file struct {
	name string
	entry
	size  int64
	stamp stamp
}

// A stamp differs once a file has been changed, since no program can set the time of the last change.
// It is zero while a second change could still fall in the same tick of the disk's clock.
type stamp [16]byte

// longestTick is that of FAT.
const longestTick = 2 * time.Second

// look describes what has that name in dir, without reading it.
func look(dir, name string) (f file, exists bool) {
	settled := time.Now().Add(-longestTick).UnixNano()
	var stat unix.Stat_t
	if unix.Lstat(dir+"/"+name, &stat) != nil {
		return f, false
	}
	f = file{name: name, size: stat.Size}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		f.mode = fs.FileMode(stat.Mode).Perm()
	case unix.S_IFLNK:
		f.mode = fs.ModeSymlink
	case unix.S_IFDIR:
		f.mode = fs.ModeDir
	default:
		return f, false
	}
	if max(stat.Ctim.Nano(), stat.Mtim.Nano()) < settled {
		facts := make([]byte, 0, 256)
		for _, fact := range []int64{int64(stat.Ino), stat.Size, stat.Ctim.Nano(), stat.Mtim.Nano()} {
			facts = binary.BigEndian.AppendUint64(facts, uint64(fact))
		}
		sum := sha256.Sum256(append(facts, name...))
		f.stamp = stamp(sum[:])
	}
	return f, true
}

// lookAll describes those of the names that are files or links in dir.
func lookAll(dir string, names []string) (files []file) {
	for _, name := range names {
		if f, exists := look(dir, name); exists && !f.mode.IsDir() && isPlain(name) {
			files = append(files, f)
		}
	}
	return files
}

// sortFiles puts files in git's order, each name once.
func sortFiles(files []file) []file {
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.name, b.name) })
	return slices.CompactFunc(files, func(a, b file) bool { return a.name == b.name })
}

func hasFile(sorted []file, name string) bool {
	_, found := slices.BinarySearchFunc(sorted, name, func(f file, name string) int { return strings.Compare(f.name, name) })
	return found
}

var errUnsuitable = errors.New("it is too large, or is no longer a file")

// content reads the file, or the target of the link, into buffer. It does without os.File, which doubles the system calls.
func (f file) content(dir string, buffer []byte) ([]byte, error) {
	full := dir + "/" + f.name
	if f.mode == fs.ModeSymlink {
		target, err := os.Readlink(full)
		return append(buffer[:0], target...), err
	}
	if f.size > MaxFileSize {
		return nil, errUnsuitable
	}
	fd, err := unix.Open(full, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	for buffer = slices.Grow(buffer[:0], int(f.size)+1); len(buffer) <= MaxFileSize; buffer = slices.Grow(buffer, 1) {
		count, err := unix.Pread(fd, buffer[len(buffer):cap(buffer)], int64(len(buffer))) // which fails on a named pipe
		if count <= 0 {
			return buffer, err
		}
		buffer = buffer[:len(buffer)+count]
	}
	return nil, errUnsuitable
}
