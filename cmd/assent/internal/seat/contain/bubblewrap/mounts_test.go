package bubblewrap

import (
	"strings"
	"testing"

	"example.com/assent/cmd/assent/internal/seat/contain/pathrules"
)

func TestEveryAccessHasItsMount(t *testing.T) {
	plan := pathrules.Plan{Rules: []pathrules.Rule{
		{Access: pathrules.Devices, Path: "/dev"},
		{Access: pathrules.Scratch, Path: "/tmp"},
		{Access: pathrules.Link, Path: "/bin", Source: "/usr/bin"},
		{Access: pathrules.Processes, Path: "/proc"},
		{Access: pathrules.Writable, Path: "/shop", Source: "/shop"},
		{Access: pathrules.CopyOnWrite, Path: "/cache", Source: "/downloads"},
		{Access: pathrules.Hidden, Path: "/shop/.env"},
		{Access: pathrules.Hidden, Path: "/shop/keys", IsFolder: true},
		{Access: pathrules.Readable, Path: "/shop/keys/public", Source: "/copy"},
	}}
	want := "--dev /dev --tmpfs /tmp --symlink /usr/bin /bin --proc /proc --bind /shop /shop --overlay-src /downloads --tmp-overlay /cache " +
		"--ro-bind /dev/null /shop/.env --tmpfs /shop/keys --ro-bind /copy /shop/keys/public --remount-ro /shop/keys --remount-ro /"
	if got := strings.Join(mounts(plan), " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
