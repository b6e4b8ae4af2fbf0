package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// state is what is known of the shell at one point. Its maps are never changed
// in place, so a state can be copied freely.
type state struct {
	dirs  []string // every folder it might be in; nil if unknown
	back  []string // where "cd -" leads
	stack [][]string
	vars  map[string]string
	funcs map[string]*syntax.FuncDecl // nil for one that may or may not be defined
	args  []Word                      // $1 and on; nil if unknown
	after []*Command                  // the git checkouts that have succeeded
	// opaque is set once variables can change behind the analysis's back.
	opaque bool
	ended  bool // after exit
}

// outcome is the state after a command succeeded and after it failed.
type outcome struct{ ok, failed state }

func either(s state) outcome { return outcome{s, s} }

func (o outcome) any() state { return merge(o.ok, o.failed) }

func (s state) with(name string, value Word) state {
	if _, known := s.vars[name]; !known && len(s.vars) >= maxNames {
		return s
	}
	s.vars = maps.Clone(s.vars)
	if value.Unknown || s.opaque || len(value.Text) > maxValue {
		delete(s.vars, name)
		return s
	}
	if s.vars == nil {
		s.vars = map[string]string{}
	}
	s.vars[name] = value.Text
	return s
}

func (s state) without(name string) state {
	if _, known := s.vars[name]; !known {
		return s
	}
	return s.with(name, Word{Unknown: true})
}

func (s state) withFunc(name string, decl *syntax.FuncDecl) state {
	funcs := map[string]*syntax.FuncDecl{}
	maps.Copy(funcs, s.funcs)
	funcs[name] = decl
	s.funcs = funcs
	return s
}

// dir is the current folder, or empty if that is not certain.
func (s state) dir() string {
	if len(s.dirs) != 1 {
		return ""
	}
	return s.dirs[0]
}

// merge keeps what holds whichever of two ways was taken.
func merge(a, b state) state {
	if a.ended {
		return b
	}
	if b.ended {
		return a
	}
	a.dirs, a.back = union(a.dirs, b.dirs), union(a.back, b.back)
	if !slices.Equal(a.after, b.after) {
		a.after = nil
	}
	a.opaque = a.opaque || b.opaque
	if !slices.EqualFunc(a.stack, b.stack, slices.Equal) {
		a.stack = nil
	}
	if b.args == nil || !slices.Equal(a.args, b.args) {
		a.args = nil
	}
	if !maps.Equal(a.vars, b.vars) {
		a.vars = maps.Clone(a.vars)
		maps.DeleteFunc(a.vars, func(name, value string) bool {
			other, ok := b.vars[name]
			return !ok || other != value
		})
	}
	if !maps.Equal(a.funcs, b.funcs) {
		a.funcs = mergeFuncs(a.funcs, b.funcs)
	}
	return a
}

func mergeFuncs(a, b map[string]*syntax.FuncDecl) map[string]*syntax.FuncDecl {
	both := map[string]*syntax.FuncDecl{}
	for _, funcs := range [...]map[string]*syntax.FuncDecl{a, b} {
		for name, decl := range funcs {
			if both[name] = decl; a[name] != b[name] {
				both[name] = nil
			}
		}
	}
	return both
}

// weight is what it costs to copy or compare the state, counted in words.
func (s state) weight() int {
	return (len(s.vars) + len(s.funcs) + len(s.args) + len(s.stack)) / 4
}

func union(a, b []string) []string {
	if slices.Equal(a, b) {
		return a
	}
	both := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
	if a == nil || b == nil || len(both) > maxDirs {
		return nil
	}
	return both
}

func (s state) same(other state) bool {
	return slices.Equal(s.dirs, other.dirs) && maps.Equal(s.vars, other.vars) &&
		maps.Equal(s.funcs, other.funcs) && slices.Equal(s.args, other.args) &&
		slices.Equal(s.back, other.back) && len(s.stack) == len(other.stack)
}
