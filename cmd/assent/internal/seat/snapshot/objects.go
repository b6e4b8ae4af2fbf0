package snapshot

import (
	"bufio"
	"context"
	"crypto/sha1" //nolint:gosec // git's names for objects
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"strconv"
	"strings"

	"example.com/assent/cmd/assent/internal/gitcmd"
)

// An objectID is the bytes of git's name for an object.
type objectID string

func (id objectID) String() string { return hex.EncodeToString([]byte(id)) }

// parseID gives what is no name an id that no object has.
func parseID(text string) objectID {
	id, _ := hex.DecodeString(text)
	return objectID(id)
}

// A kind of object has a word, and a number in packs.
type kind struct {
	word   string
	number byte
}

var tree, blob = kind{"tree", 2}, kind{"blob", 3}

func (k kind) header(size int) []byte { return []byte(k.word + " " + strconv.Itoa(size) + "\x00") }

// objects names and finds the objects of a store.
type objects struct {
	git  gitcmd.Git
	hash hash.Hash
}

func openObjects(ctx context.Context, git gitcmd.Git) (objects, error) {
	format, err := git.Output(ctx, "rev-parse", "--show-object-format")
	if format == "sha256" {
		return objects{git, sha256.New()}, err
	}
	return objects{git, sha1.New()}, err //nolint:gosec // as above
}

func (o objects) sum(parts ...[]byte) []byte {
	o.hash.Reset()
	for _, part := range parts {
		o.hash.Write(part)
	}
	return o.hash.Sum(nil)
}

func (o objects) name(k kind, content []byte) objectID {
	return objectID(o.sum(k.header(len(content)), content))
}

// mostQuestions is where listing the store becomes cheaper than asking, since git searches the disk again at each miss.
const mostQuestions = 2500

// missing returns those of ids that the store lacks.
func (o objects) missing(ctx context.Context, ids []objectID) (map[objectID]bool, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	missing := make(map[objectID]bool, len(ids))
	for _, id := range ids {
		missing[id] = true
	}
	args, questions := []string{"cat-file", "--buffer", "--batch-check=%(objectname)"}, ""
	if len(missing) > mostQuestions {
		args = append(args, "--batch-all-objects")
	} else {
		questions = lines(ids)
	}
	answers, err := o.git.Feed(ctx, questions, args...)
	for answer := range strings.SplitSeq(answers, "\n") {
		if !strings.Contains(answer, " ") {
			delete(missing, parseID(answer))
		}
	}
	return missing, err
}

func lines(ids []objectID) string {
	var text []byte
	for _, id := range ids {
		text = append(hex.AppendEncode(text, []byte(id)), '\n')
	}
	return string(text)
}

// A blobReader gets any number of files' contents from one git.
type blobReader struct {
	questions io.WriteCloser
	answers   *bufio.Reader
	close     func()
}

func (o objects) newReader(ctx context.Context) (*blobReader, error) {
	ctx, cancel := context.WithCancel(ctx)
	command := o.git.Command(ctx, "cat-file", "--batch")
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
	return &blobReader{questions, bufio.NewReader(answers), func() {
		questions.Close()
		cancel()
		_ = command.Wait() // each read has told of its own failure
	}}, nil
}

func (r *blobReader) read(id objectID) ([]byte, error) {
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
	content := make([]byte, size+1) // a newline follows
	_, err = io.ReadFull(r.answers, content)
	return content[:size], err
}
