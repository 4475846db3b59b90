package cli

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/cmd/internal/series"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// termsFlags are the flags that state a challenge's terms.
type termsFlags struct {
	mode, clock, opening, first, expires string
	rated, takebacks                     bool
}

func (f *termsFlags) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.mode, "mode", "", `the mode, as "arcade games" lists them`)
	flags.StringVar(&f.clock, "clock", "", "5m+3s for a total and an increment, or 30s/move (default none; 3d/move if rated)")
	flags.BoolVar(&f.rated, "rated", false, "count the result for the ratings")
	flags.BoolVar(&f.takebacks, "takebacks", false, "allow takebacks that the other player grants (default unless rated)")
	flags.StringVar(&f.opening, "opening", "", "`MOVES` that are on the board from the start")
	flags.StringVar(&f.first, "first", "me", "who has the first side: me, opponent or random")
	flags.StringVar(&f.expires, "expires", "", "how long the challenge stands (default 1d; 15m with a clock of an hour or less)")
}

func (f *termsFlags) invite(command *cobra.Command, g game.Game, opponent string) (*pb.Invite, error) {
	terms, err := row.ParseClock(f.clock)
	if err != nil {
		return nil, usageError{err}
	}
	terms.Rated, terms.Takebacks = f.rated, f.takebacks || !f.rated && !command.Flags().Changed("takebacks")
	terms.Opening = strings.Join(strings.Fields(strings.ReplaceAll(word(f.opening), ",", " ")), " ")
	// Any spelling of a file of openings will do. What is none is left for the chain to refuse.
	if mode, err := g.Board(word(f.mode)); err == nil {
		if read, _ := series.ReadOpenings(mode, f.opening); len(read) == 1 {
			terms.Opening = read[0]
		}
	}
	starter := slices.Index([]string{"me", "opponent", "random"}, word(f.first))
	if starter < 0 {
		return nil, usage("--first is me, opponent or random, not %q", f.first)
	}
	var lifetime time.Duration
	if f.expires != "" {
		if lifetime, err = row.ParseDuration(f.expires); err != nil || lifetime == 0 {
			return nil, usage("--expires takes a length of time such as 10m or 3d, not %q", f.expires)
		}
	} else if terms.ShortClock() {
		lifetime = play.ShortLifetime
	}
	return &pb.Invite{Game: g.Name, Mode: word(f.mode), To: opponent, Terms: terms, Starter: pb.Starter(starter), Lifetime: lifetime.Microseconds()}, nil
}

func (c *call) challengeCommand() *cobra.Command {
	var terms termsFlags
	command := &cobra.Command{
		Use:   "challenge GAME [OPPONENT]",
		Short: "Offer a match whose result stands, to one account or to anyone",
		Example: `  arcade challenge gomoku bob --rated --clock 5m+3s
  arcade challenge tictactoe --clock 1d/move --first random`,
	}
	command.RunE = func(_ *cobra.Command, args []string) error {
		g, err := c.boardGame(args[0])
		if err != nil {
			return err
		}
		invite, err := terms.invite(command, g, optional(args, 1))
		if err != nil {
			return err
		}
		receipt, err := c.send(keyring.Play, &pb.Action_Challenge{Challenge: invite})
		if err != nil {
			return err
		}
		return c.print(idReceipt(receipt), "Sent challenge %d to %s, who can take it with:\n  arcade accept --match %[1]d",
			receipt.IDs[0], cmp.Or(invite.To, "anyone"))
	}
	terms.addFlags(command)
	return command
}

// idReceipt is the JSON of a transaction that made one thing.
func idReceipt(receipt row.Receipt) any {
	return struct {
		row.Receipt
		ID uint64 `json:"id"`
	}{receipt, receipt.IDs[0]}
}
