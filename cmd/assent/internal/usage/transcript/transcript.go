// Package transcript reads the tokens used from the records that Claude Code,
// Codex and Gemini CLI keep of their sessions.
package transcript

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"example.com/assent/approve/reported"
)

// A line can hold a whole image, but one that tells of tokens is far shorter than this.
const maxLine = 16 << 20

// A Turn is one answer of a model.
type Turn struct {
	Time   time.Time
	Model  string
	Tokens reported.Tokens
}

// A Cursor is how far a file has been read, and what it has said so far.
type Cursor struct {
	Offset       int64
	Session, Dir string
	// Model and Origin are what Codex says once for many turns: the model, and the session that this one was forked from.
	Model, Origin string
	// Total is Codex's running total.
	Total reported.Tokens
}

// A format reads one program's lines.
type format struct {
	// marks are in every line worth decoding.
	marks []string
	read  func(c *Cursor, line []byte, found func(id string, turn Turn))
}

func formatOf(program string) format {
	switch program {
	case "claude":
		return format{[]string{`"usage"`}, readClaude}
	case "codex":
		return format{[]string{`"token_count"`, `"turn_context"`, `"session_meta"`}, readCodex}
	case "gemini":
		return format{[]string{`"tokens"`, `"sessionId"`}, readGemini}
	}
	return format{}
}

// Read goes on from the cursor until the file ends or more returns false. A turn can be
// found several times under one id, and the last is right. Malformed lines are passed over.
func (c *Cursor) Read(program, name string, more func() bool, found func(id string, turn Turn)) error {
	// A named pipe would otherwise block for ever.
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return errors.Join(err, fmt.Errorf("%s is not a file", name))
	}
	f, whole := formatOf(program), filepath.Ext(name) == ".json"
	if f.read == nil || info.Size() == c.Offset {
		return nil
	}
	if whole || info.Size() < c.Offset {
		*c = Cursor{}
	}
	rest := io.NewSectionReader(file, c.Offset, info.Size()-c.Offset)
	if whole { // Gemini CLI used to write one document, anew each time
		text, err := io.ReadAll(io.LimitReader(rest, 4*maxLine))
		f.read(c, text, found)
		c.Offset = info.Size()
		return err
	}
	return c.readLines(bufio.NewReaderSize(rest, 64<<10), f, more, found)
}

func (c *Cursor) readLines(r *bufio.Reader, f format, more func() bool, found func(string, Turn)) error {
	var line []byte
	for size := 0; more(); {
		part, err := r.ReadSlice('\n')
		if size += len(part); size <= maxLine {
			line = append(line, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if errors.Is(err, io.EOF) && !json.Valid(line) {
			return nil // the program is still writing it
		} else if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		for _, mark := range f.marks {
			if bytes.Contains(line, []byte(mark)) {
				f.read(c, bytes.TrimPrefix(line, []byte("\ufeff")), found)
				break
			}
		}
		c.Offset, line, size = c.Offset+int64(size), line[:0], 0
	}
	return nil
}
