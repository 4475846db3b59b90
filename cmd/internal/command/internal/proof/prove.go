// Package proof holds a node's answers against the signatures of trusted validators.
package proof

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/cmd/internal/command"
)

// Run is what a command does under --verify.
type Run func(env *command.Env, prover *Prover, node *client.Client, args []string) error

// Provable gives a command --verify, with which it runs proved in place of its own RunE.
func Provable(env *command.Env, cmd *cobra.Command, proved Run) *cobra.Command {
	verify := cmd.Flags().Bool("verify", false, "prove the answer against the validators' signatures, and print only what is proved")
	prover, plain := FromFlags(env, cmd), cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*verify && !prover.RootNamed() {
			return plain(cmd, args)
		}
		node, err := env.Client()
		if err != nil {
			return err
		}
		return proved(env, prover, node, args)
	}
	return cmd
}

// Verified is the field that --verify adds to an answer.
type Verified struct {
	trust.AsOf
	// Trusted is where the root came from.
	Trusted string `json:"trusted"`
}

func (v Verified) String() string {
	return fmt.Sprintf("as of height %d, %s, trusting %s", v.Height, v.Time.Format(time.DateTime+" MST"), v.Trusted)
}

// Prove reads rows of one state. The home then accepts no older state.
func (p *Prover) Prove(node *client.Client, paths ...string) ([]any, Verified, error) {
	root, err := p.Root()
	if err != nil {
		return nil, Verified{}, err
	}
	reader, err := p.env.Pins().Reader(root.Root)
	if err != nil {
		return nil, Verified{}, err
	}
	reader.Node = node
	rows, asOf, err := reader.Read(p.env.Ctx, paths...)
	if err != nil {
		return nil, Verified{}, ExplainStale(err)
	}
	if err := p.env.Pins().SawHeader(root.Root, reader.Root); err != nil {
		return nil, Verified{}, fmt.Errorf("the home cannot keep the height that it has seen: %w", err)
	}
	return rows, Verified{asOf, root.Source}, nil
}

// ExplainStale adds the ways out to the error of a node that is behind what the home has seen.
func ExplainStale(err error) error {
	if errors.Is(err, trust.ErrStale) {
		return fmt.Errorf(`%w. Try again, or ask another node. If the chain was restored from a backup, or a node lied about the height of a transaction, run "arcade trust --forget"`, err)
	}
	return err
}

// RowsOf returns the rows of one type.
func RowsOf[T any](rows []any) (found []T) {
	for _, stored := range rows {
		if typed, ok := stored.(T); ok {
			found = append(found, typed)
		}
	}
	return found
}

// MatchPath returns the path of a match's row.
func MatchPath(game, host, challenger string, id uint64) string {
	return fmt.Sprintf("match/%s/%s/%s/%d", game, host, challenger, id)
}
