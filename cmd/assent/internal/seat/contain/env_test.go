package contain

import (
	"slices"
	"testing"
)

func TestEnvironment(t *testing.T) {
	owner := []string{"TERM=xterm", "GH_TOKEN=x", "APP_A=1", "APPLE=2", "KEY=3", "KEY2=4", "HOME=/a", "ASSENT_HOME=/s"}
	got := environment(owner, []string{"APP_*", "KEY", "HOME", "ASSENT_*"}, []string{"HOME=/b"})
	if want := []string{"TERM=xterm", "APP_A=1", "KEY=3", "HOME=/b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
