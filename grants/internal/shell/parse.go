package shell

import (
	"errors"
	"runtime"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// shallowReader stops the parser, which has no limit of its own, before deeply
// nested text exhausts the stack. The parser reads a little at a time.
type shallowReader struct{ *strings.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	const maxFrames = 5000
	var frame [1]uintptr
	if r.Len() > 0 && int64(r.Len()) < r.Size() && runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, errors.New("it is too deeply nested")
	}
	return r.Reader.Read(p)
}

// parse reads as bash what the parser, which knows only part of zsh, cannot read as zsh.
func parse(text string, zsh bool) (*syntax.File, error) {
	pool := &parsers
	if zsh {
		pool = &zshParsers
	}
	parser := pool.Get().(*syntax.Parser)
	file, err := parser.Parse(shallowReader{strings.NewReader(text)}, "")
	if pool.Put(parser); err != nil && zsh {
		return parse(text, false)
	}
	return file, err
}
