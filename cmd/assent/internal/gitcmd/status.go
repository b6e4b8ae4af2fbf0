package gitcmd

import (
	"context"
	"fmt"
	"strings"
)

// Unfiltered returns g with every filter that the settings define switched off. Git runs a filter
// to compare a file whose time has changed; without it, such a file counts as edited.
func (g Git) Unfiltered(ctx context.Context) (Git, error) {
	names, err := g.List(ctx, "config", "-z", "--list", "--name-only")
	var env []string
	for _, name := range names {
		if strings.HasPrefix(name, "filter.") { // an empty command is none, and an empty switch is off
			env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", len(env)/2, name), fmt.Sprintf("GIT_CONFIG_VALUE_%d=", len(env)/2))
		}
	}
	if env == nil {
		return g, err
	}
	return g.With(append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", len(env)/2), "GIT_CONFIG_PARAMETERS=")...), err
}

// Status lists two letters, a space and a path from the repository's top for each file that differs.
// It writes nothing, and does not look into nested repositories, which have filters of their own.
func (g Git) Status(ctx context.Context, args ...string) ([]string, error) {
	return g.With("GIT_OPTIONAL_LOCKS=0").List(ctx, append([]string{"status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=dirty"}, args...)...)
}
