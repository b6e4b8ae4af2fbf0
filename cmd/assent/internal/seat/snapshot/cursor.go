package snapshot

import (
	"strings"

	"golang.org/x/sys/unix"
)

// A cursor reaches the files below top. It keeps the last one's folder open, so that the system does not walk each whole path.
type cursor struct {
	top    string
	folder string // with a final slash; empty if none is open
	fd     int
}

// at returns what names a file in a call such as openat.
func (c *cursor) at(name string) (fd int, rest string) {
	cut := strings.LastIndexByte(name, '/') + 1
	if name[:cut] != c.folder {
		c.close()
	}
	if c.folder == "" && cut > 0 {
		if fd, err := unix.Open(c.top+"/"+name[:cut], unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0); err == nil {
			c.folder, c.fd = name[:cut], fd
		}
	}
	if c.folder == "" {
		return unix.AT_FDCWD, c.top + "/" + name
	}
	return c.fd, name[cut:]
}

func (c *cursor) close() {
	if c.folder != "" {
		unix.Close(c.fd)
	}
	c.folder = ""
}
