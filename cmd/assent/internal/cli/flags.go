package cli

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/assent/approve/api"
	"example.com/assent/cmd/assent/internal/exit"
)

func (c Cost) OrZero() int64 {
	if c.Millionths == nil {
		return 0
	}
	return *c.Millionths
}

// A Cost is a flag for an amount of money, kept in millionths.
type Cost struct{ Millionths *int64 }

func (c *Cost) Type() string { return "amount" }

func (c *Cost) String() string { return "" }

func (c *Cost) Set(text string) error {
	amount, err := strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
	if err != nil || math.IsNaN(amount) || amount < 0 || amount > api.MaxCost/1e6 {
		return errors.New("give an amount from 0 to 1000000000, such as 0.25")
	}
	c.Millionths = new(int64(math.Round(amount * 1e6)))
	return nil
}

// ParentOf makes a command that only holds others. Cobra would answer an unknown
// subcommand with help and exit code 0, which here means yes.
func ParentOf(use, short string, children ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			command.SetOut(command.ErrOrStderr())
			return errors.Join(command.Help(), exit.Usagef("Choose one of the commands above.", "`%s` needs a command", command.CommandPath()))
		},
	}
	parent.AddCommand(children...)
	return parent
}
