package snapshot

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io/fs"
	"iter"
	"math"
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

// look describes what has that name, without reading it. What it may not look at exists, and counts as too large to read.
func (c *cursor) look(name string) (f file, exists bool) {
	settled := time.Now().Add(-longestTick).UnixNano()
	var stat unix.Stat_t
	dir, rest := c.at(name)
	if err := unix.Fstatat(dir, rest, &stat, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return file{name: name, size: math.MaxInt64}, !errors.Is(err, unix.ENOENT) && !errors.Is(err, unix.ENOTDIR) && !errors.Is(err, unix.ELOOP)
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
	in := cursor{top: dir}
	defer in.close()
	for _, name := range names {
		if f, exists := in.look(name); exists && !f.mode.IsDir() && isPlain(name) {
			files = append(files, f)
		}
	}
	return files
}

// A listing has files in git's order, each name once.
type listing []file

func sortFiles(files []file) listing {
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.name, b.name) })
	return slices.CompactFunc(files, func(a, b file) bool { return a.name == b.name })
}

func (l listing) search(name string) (int, bool) {
	return slices.BinarySearchFunc(l, name, func(f file, name string) int { return strings.Compare(f.name, name) })
}

func (l listing) hasFolder(name string) bool {
	i, _ := l.search(name + "/")
	return i < len(l) && strings.HasPrefix(l[i].name, name+"/")
}

func (l listing) find(name string) (entry, bool) {
	if i, found := l.search(name); found {
		return l[i].entry, true
	}
	return entry{}, false
}

func (l listing) has(name string) bool {
	_, found := l.find(name)
	return found
}

// pairs goes through the names of both listings in order. A side that lacks the name is nil.
func pairs(left, right listing) iter.Seq2[*file, *file] {
	return func(yield func(*file, *file) bool) {
		for len(left)+len(right) > 0 {
			var a, b *file
			takeLeft := len(right) == 0 || len(left) > 0 && left[0].name <= right[0].name
			if takeLeft {
				a, left = &left[0], left[1:]
			}
			if !takeLeft || len(right) > 0 && right[0].name == a.name {
				b, right = &right[0], right[1:]
			}
			if !yield(a, b) {
				return
			}
		}
	}
}

var errUnsuitable = errors.New("it is too large, or is no longer a file")

// content reads the file, or the target of the link, into buffer. It does without os.File, which doubles the system calls.
func (c *cursor) content(f *file, buffer []byte) ([]byte, error) {
	if f.mode == fs.ModeSymlink {
		target, err := os.Readlink(c.top + "/" + f.name)
		return append(buffer[:0], target...), err
	}
	if f.size > MaxFileSize {
		return nil, errUnsuitable
	}
	const flags = unix.O_RDONLY | unix.O_NOFOLLOW | unix.O_NONBLOCK | unix.O_CLOEXEC
	dir, rest := c.at(f.name)
	fd, err := unix.Openat(dir, rest, flags|keepAccessTime, 0)
	if errors.Is(err, unix.EPERM) { // it is someone else's file
		fd, err = unix.Openat(dir, rest, flags, 0)
	}
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	if f.stamp != (stamp{}) && isOpenForWriting(fd) {
		f.stamp = stamp{} // a write through a mapping need not change its times
	}
	for buffer = slices.Grow(buffer[:0], int(f.size)+1); len(buffer) <= MaxFileSize; buffer = slices.Grow(buffer, 1) {
		count, err := unix.Pread(fd, buffer[len(buffer):cap(buffer)], int64(len(buffer))) // which fails on a named pipe
		if count <= 0 {
			return buffer, err
		}
		if buffer = buffer[:len(buffer)+count]; int64(len(buffer)) == f.size { // there was room for more
			return buffer, nil
		}
	}
	return nil, errUnsuitable
}
