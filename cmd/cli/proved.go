package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/app/trust"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

// keyTries is how often an account is read if its active key changes meanwhile.
const keyTries = 3

// verified is the field that --verify adds to an answer.
type verified struct {
	trust.AsOf
	// Trusted is where the root came from.
	Trusted string `json:"trusted"`
}

func (v verified) String() string {
	return fmt.Sprintf("as of height %d, %s, trusting %s", v.Height, v.Time.Format(time.DateTime+" MST"), v.Trusted)
}

// provable gives a command --verify, with which it runs prove in place of its own RunE.
func (c *call) provable(command *cobra.Command, prove func(node *client.Client, args []string) error) *cobra.Command {
	command.Flags().BoolVar(&c.trust.verify, "verify", false, "prove the answer against the validators' signatures, and print only what is proved")
	c.addRootFlags(command)
	plain := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if c.trust.verify || c.trust.named() {
			return c.online(prove)(command, args)
		}
		return plain(command, args)
	}
	return command
}

// prove reads rows of one state, and keeps its header as the oldest to accept.
func (c *call) prove(node *client.Client, paths ...string) ([]any, verified, error) {
	root, err := c.root()
	if err != nil {
		return nil, verified{}, err
	}
	reader, err := c.pins().Reader(root.Root)
	if err != nil {
		return nil, verified{}, err
	}
	reader.Node = node
	rows, asOf, err := reader.Read(c.ctx, paths...)
	if err != nil {
		return nil, verified{}, explainStale(err)
	}
	if err := c.pins().SawHeader(root.Root, reader.Root); err != nil {
		return nil, verified{}, fmt.Errorf("the home cannot keep the height that it has seen: %w", err)
	}
	return rows, verified{asOf, root.source}, nil
}

func explainStale(err error) error {
	if errors.Is(err, trust.ErrStale) {
		return fmt.Errorf(`%w. Try again, or ask another node. If the chain was restored from a backup, or a node lied about the height of a transaction, run "arcade trust --forget"`, err)
	}
	return err
}

func (c *call) proveInfo(node *client.Client, _ []string) error {
	rows, proof, err := c.prove(node, "params")
	if err != nil {
		return err
	}
	params, ok := rows[0].(*pb.Params)
	if !ok {
		return errors.New("the chain that the validators signed has no parameters, and is no Arcade chain")
	}
	info := paramsRow(params)
	info["height"], info["app_hash"], info["time"], info["verified"] = proof.Height, proof.AppHash, proof.Time, proof
	return c.printJSON(info)
}

func paramsRow(p *pb.Params) map[string]any {
	return map[string]any{"chain_id": p.ChainId, "protocol": p.Protocol, "sign_up": strings.ToLower(p.SignUp.String()), "games": p.Games, "limits": p.Limits}
}

// proveAccount takes from the node only the hint of which keys to prove.
func (c *call) proveAccount(node *client.Client, args []string) error {
	name := word(args[0])
	for range keyTries {
		hint, _ := node.Account(c.ctx, name) // The proof says whether there is one.
		paths := []string{"account/" + name}
		for _, key := range hint.Keys {
			if public, err := pb.ParsePublicKey(key.PublicKey); err == nil {
				paths = append(paths, fmt.Sprintf("key/%s/%x", name, []byte(public)))
			}
		}
		slices.Sort(paths)
		rows, proof, err := c.prove(node, slices.Compact(paths)...)
		if err != nil {
			return err
		}
		account, exists := rows[0].(*pb.Account)
		if !exists {
			return pb.Code_UNKNOWN_ACCOUNT.Errorf("there is no account %q: proved %s", name, proof)
		}
		if keys := those[*pb.Key](rows); slices.ContainsFunc(keys, (*pb.Key).GetActive) {
			return c.printJSON(struct {
				row.Account
				Verified verified `json:"verified"`
			}{row.AccountOf(account, keys...), proof})
		}
	}
	return fmt.Errorf("%w: the node does not show the active key of %s", trust.ErrUnproved, name)
}

// those returns the rows of one type.
func those[T any](rows []any) (found []T) {
	for _, stored := range rows {
		if typed, ok := stored.(T); ok {
			found = append(found, typed)
		}
	}
	return found
}

func (c *call) rowCommand() *cobra.Command {
	type answer struct {
		Path     string    `json:"path"`
		Row      any       `json:"row"`
		Verified *verified `json:"verified,omitempty"`
	}
	return c.provable(&cobra.Command{
		Use:   "row PATH",
		Short: "Print one stored row, or null if there is none",
		Long: `Print one stored row, or null if there is none. PATH is one of:

  params          account/NAME     key/NAME/PUBKEY           best/PLAYER/GAME/MODE
  run/ID          challenge/ID     ticket/PLAYER/GAME/MODE   botbest/PLAYER/GAME/MODE
  proposal/ID     validator/NAME   rating/PLAYER/GAME/MODE   match/GAME/HOST/CHALLENGER/ID

The ID of a plain game is 0.`,
		Example: "  arcade get row rating/alice/gomoku/renju --verify\n  arcade get row match/tictactoe/alice/bob/0",
		RunE: c.online(func(node *client.Client, args []string) error {
			path, key, err := rowPath(args[0])
			if err != nil {
				return err
			}
			served, err := node.Row(c.ctx, path)
			var stored any
			if err == nil && len(served.Value) > 0 {
				stored, err = machine.DecodeRow(key, served.Value)
			}
			if err != nil {
				return err
			}
			return c.printJSON(answer{path, readableRow(stored), nil})
		}),
	}, func(node *client.Client, args []string) error {
		path, _, err := rowPath(args[0])
		if err != nil {
			return err
		}
		rows, proof, err := c.prove(node, path)
		if err != nil {
			return err
		}
		return c.printJSON(answer{path, readableRow(rows[0]), &proof})
	})
}

func rowPath(typed string) (path, key string, err error) {
	path = strings.Trim(word(typed), "/")
	if key, err = machine.RowKey(path); err != nil {
		return "", "", usage("%s", err)
	}
	return path, key, nil
}

// readableRow leaves out the fields that a node computes from other rows: an empty
// field of the same name hides each.
func readableRow(stored any) any {
	switch s := stored.(type) {
	case *pb.Params:
		return paramsRow(s)
	case *pb.Account:
		return row.AccountOf(s)
	case *pb.Key:
		return row.AccountOf(new(pb.Account), s).Keys[0]
	case *pb.Match:
		return row.MatchOf(s)
	case *pb.Challenge:
		return row.ChallengeOf(s)
	case *pb.Ticket:
		return row.TicketOf(s)
	case *pb.Run:
		return row.RunOf(s)
	case *pb.Validator:
		return row.ValidatorOf(s)
	case *pb.Best:
		return struct {
			row.Score
			Rank     int `json:"rank,omitempty"`
			Attempts int `json:"attempts,omitempty"`
		}{Score: row.ScoreOf(s)}
	case *pb.Rating:
		return struct {
			row.Rating
			Rank int `json:"rank,omitempty"`
		}{Rating: row.RatingOf(s)}
	case *pb.Proposal:
		return struct {
			row.Proposal
			Awaited int `json:"awaited,omitempty"`
		}{Proposal: row.ProposalOf(s)}
	}
	return stored
}
