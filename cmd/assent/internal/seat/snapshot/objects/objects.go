// Package objects reads and writes the git objects of a snapshot store, and leaves room on the disk for the verifier.
package objects

import (
	"bufio"
	"context"
	"crypto/sha1" //nolint:gosec // git's names for objects
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/assent/cmd/assent/internal/gitcmd"
)

// An ID is the bytes of git's name for an object.
type ID string

func (id ID) String() string { return hex.EncodeToString([]byte(id)) }

// ParseID gives what is no name an id that no object has.
func ParseID(text string) ID {
	id, _ := hex.DecodeString(text)
	return ID(id)
}

// A Kind of object has a word, and a number in packs.
type Kind struct {
	word   string
	number byte
}

// The kinds that a snapshot has.
var Tree, Blob = Kind{"tree", 2}, Kind{"blob", 3}

func (k Kind) header(size int) []byte { return []byte(k.word + " " + strconv.Itoa(size) + "\x00") }

// A DB is the objects of one store. It is not safe for concurrent use.
type DB struct {
	git  gitcmd.Git
	hash hash.Hash
	// dir is the store, and folder the one whose files it saves.
	dir, folder string
}

// Open takes the store's repository, which must exist.
func Open(git gitcmd.Git, dir, folder string) (*DB, error) {
	settings, err := os.ReadFile(filepath.Join(git.Dir, "config")) // which only git has written
	if strings.Contains(string(settings), "objectformat = sha256") {
		return &DB{git, sha256.New(), dir, folder}, err
	}
	return &DB{git, sha1.New(), dir, folder}, err //nolint:gosec // as above
}

// IDSize is the length of an id.
func (db *DB) IDSize() int { return db.hash.Size() }

func (db *DB) sum(parts ...[]byte) []byte {
	db.hash.Reset()
	for _, part := range parts {
		db.hash.Write(part)
	}
	return db.hash.Sum(nil)
}

// Name returns the id that this content has or would get.
func (db *DB) Name(k Kind, content []byte) ID {
	return ID(db.sum(k.header(len(content)), content))
}

// mostQuestions is where listing the store becomes cheaper than asking, since git searches the disk again at each miss.
const mostQuestions = 2500

// Missing returns those of ids that the store lacks.
func (db *DB) Missing(ctx context.Context, ids []ID) (map[ID]bool, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	missing := make(map[ID]bool, len(ids))
	for _, id := range ids {
		missing[id] = true
	}
	args, questions := []string{"cat-file", "--buffer", "--batch-check=%(objectname)"}, ""
	if len(missing) > mostQuestions {
		args = append(args, "--batch-all-objects")
	} else {
		questions = lines(ids)
	}
	answers, err := db.git.Feed(ctx, questions, args...)
	for answer := range strings.SplitSeq(answers, "\n") {
		if !strings.Contains(answer, " ") {
			delete(missing, ParseID(answer))
		}
	}
	return missing, err
}

func lines(ids []ID) string {
	var text []byte
	for _, id := range ids {
		text = append(hex.AppendEncode(text, []byte(id)), '\n')
	}
	return string(text)
}

// A Reader gets any number of files' contents from one git.
type Reader struct {
	db        *DB
	questions io.WriteCloser
	answers   *bufio.Reader
	close     func()
}

// NewReader starts git.
func (db *DB) NewReader(ctx context.Context) (*Reader, error) {
	ctx, cancel := context.WithCancel(ctx)
	command := db.git.Command(ctx, "cat-file", "--batch")
	questions, err := command.StdinPipe()
	var answers io.Reader
	if err == nil {
		answers, err = command.StdoutPipe()
	}
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		cancel()
		return nil, err
	}
	return &Reader{db, questions, bufio.NewReader(answers), func() {
		questions.Close()
		cancel()
		_ = command.Wait() // each read has told of its own failure
	}}, nil
}

// Close ends git.
func (r *Reader) Close() { r.close() }

// Read returns a file's content.
func (r *Reader) Read(id ID) ([]byte, error) {
	if _, err := fmt.Fprintln(r.questions, id); err != nil {
		return nil, fmt.Errorf("git has ended: %w", err)
	}
	header, err := r.answers.ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("git has ended: %w", err)
	}
	size, err := strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(header), id.String()+" blob "))
	if err != nil {
		return nil, fmt.Errorf("git says %q", strings.TrimSpace(header))
	}
	content := make([]byte, size+1)                                                                    // a newline follows
	if _, err = io.ReadFull(r.answers, content); err == nil && r.db.Name(Blob, content[:size]) != id { // git does not check
		return nil, errors.New("it is damaged")
	}
	return content[:size], err
}
