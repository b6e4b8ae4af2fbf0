package gate

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"example.com/assent/approve/reported"
	"example.com/assent/cmd/assent/internal/exit"
	"example.com/assent/cmd/assent/internal/gate"
	"example.com/assent/grants"
)

// maxContent bounds what --content reads. Far less is shown, but a yes binds it all.
const maxContent = 64 << 20

// payloadFlags give check and explain what a hook takes from a tool call.
type payloadFlags struct{ arguments, content string }

func (f *payloadFlags) addPayloadFlags(command *cobra.Command) {
	command.Flags().StringVar(&f.arguments, "arguments", "", "the call's arguments as `JSON`, which the owner reads and a one-time yes binds")
	command.Flags().StringVar(&f.content, "content", "", "for a write, the `FILE` that holds the new text, or - for standard input")
}

func (f *payloadFlags) payload(action grants.Action) (gate.Payload, error) {
	call := reported.Call{Arguments: f.arguments}
	if f.content != "" {
		if action.Kind != grants.KindWrite {
			return nil, exit.Usagef("Give a tool's input with --arguments.", "--content is for a write, not for %s", action.Kind)
		}
		text, err := readContent(f.content)
		if err != nil {
			return nil, exit.Usagef("Name a file with the new text, or give - and pipe it in.", "--content cannot be read: %v", err)
		}
		if len(text) > maxContent {
			return nil, exit.Usagef("Leave --content out; a yes then covers any text.", "--content takes at most %d MiB", maxContent>>20)
		}
		call.Changes = []reported.Change{{Target: action.Target, Text: new(string(text))}}
	}
	return func() reported.Call { return call }, nil
}

func readContent(name string) (text []byte, err error) {
	file := os.Stdin
	if name != "-" {
		if file, err = os.Open(name); err != nil {
			return nil, err
		}
		defer file.Close()
	}
	return io.ReadAll(io.LimitReader(file, maxContent+1))
}
