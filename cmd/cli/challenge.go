package cli

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/cmd/internal/play"
	pb "github.com/arcade/arcade/proto/arcade/v1"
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

func (f *termsFlags) invite(command *cobra.Command, game, opponent string) (*pb.Invite, error) {
	terms, err := row.ParseClock(f.clock)
	if err != nil {
		return nil, usageError{err}
	}
	terms.Rated, terms.Takebacks = f.rated, f.takebacks || !f.rated && !command.Flags().Changed("takebacks")
	terms.Opening = strings.Join(strings.Fields(strings.ReplaceAll(word(f.opening), ",", " ")), " ")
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
	return &pb.Invite{Game: game, Mode: word(f.mode), To: opponent, Terms: terms, Starter: pb.Starter(starter), Lifetime: lifetime.Microseconds()}, nil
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
		invite, err := terms.invite(command, g.Name, optional(args, 1))
		if err != nil {
			return err
		}
		receipt, err := c.send(keyring.Play, &pb.Action_Challenge{Challenge: invite})
		if err != nil {
			return err
		}
		me, _ := c.me()
		return c.print(idReceipt(receipt), "Sent challenge %d to %s, who can take it with:\n  arcade accept %s %s",
			receipt.IDs[0], cmp.Or(invite.To, "anyone"), g.Name, me)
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

// answering makes a command that answers the oldest of an opponent's challenges,
// or else what they offer in a running match.
func (c *call) answering(command *cobra.Command, toChallenge func(*client.Client, *client.Signer, row.Challenge) error, toOffer func(kind string, act *pb.Act) pb.ActionKind) *cobra.Command {
	p := picker{prefer: func(me string, m row.Match) bool { return offerTo(me, m) != "" }}
	command.Flags().Uint64Var(&p.id, "match", 0, "the challenge or match with this `ID`")
	allowMatchAlone(command, &p)
	command.RunE = c.online(func(node *client.Client, args []string) error {
		signer, err := c.mySigner(keyring.Play)
		if err != nil {
			return err
		}
		me := signer.Account()
		challenge, noChallenge := c.findChallenge(node, p.id, optional(args, 0), optional(args, 1), me, "")
		if noChallenge == nil {
			return toChallenge(node, signer, challenge)
		}
		if pb.CodeOf(noChallenge) != pb.Code_NO_CHALLENGE {
			return noChallenge
		}
		m, err := c.pick(node, p, args)
		if err != nil || offerTo(me, m) == "" {
			return noChallenge
		}
		receipt, err := signer.Send(c.ctx, toOffer(offerTo(me, m), m.Act(me)))
		if err != nil {
			return err
		}
		return c.printOutcome(node, m, receipt)
	})
	return command
}

// offerTo returns the kind of the opponent's latest standing offer, or "".
func offerTo(me string, m row.Match) string {
	for _, offer := range slices.Backward(m.Offers) {
		if offer.By != me {
			return offer.Kind
		}
	}
	return ""
}

// findChallenge returns the challenge with an ID, or else a sender's oldest in a
// game to the first of the receivers that has one.
func (c *call) findChallenge(node *client.Client, id uint64, typedGame, sender string, receivers ...string) (row.Challenge, error) {
	if id != 0 {
		return node.Challenge(c.ctx, id)
	}
	g, err := c.boardGame(typedGame)
	if err != nil {
		return row.Challenge{}, err
	}
	for _, receiver := range receivers {
		sent, err := node.Challenges(c.ctx, client.ChallengeQuery{To: receiver, From: sender})
		if err != nil {
			return row.Challenge{}, err
		}
		if i := slices.IndexFunc(sent.Rows, func(c row.Challenge) bool { return c.Game == g.Name }); i >= 0 {
			return sent.Rows[i], nil
		}
	}
	return row.Challenge{}, pb.Code_NO_CHALLENGE.Errorf(`no challenge or offer of %s to %s stands in %s: see "arcade inbox"`, sender, cmp.Or(receivers[0], "anyone"), g.Name)
}

func (c *call) acceptCommand() *cobra.Command {
	return c.answering(&cobra.Command{
		Use:     "accept GAME OPPONENT",
		Short:   "Accept a challenge, or else an offer in your match",
		Example: "  arcade accept gomoku alice\n  arcade accept --match 12",
	}, func(node *client.Client, signer *client.Signer, challenge row.Challenge) error {
		receipt, err := signer.Send(c.ctx, &pb.Action_Accept{Accept: &pb.Answer{Id: challenge.ID}})
		if err != nil {
			return err
		}
		return c.printOutcome(node, row.Match{ID: challenge.ID}, receipt)
	}, func(kind string, act *pb.Act) pb.ActionKind {
		switch kind {
		case "takeback":
			return &pb.Action_Undo{Undo: act}
		case "restart":
			return &pb.Action_Restart{Restart: act}
		}
		return &pb.Action_Draw{Draw: act}
	})
}

func (c *call) declineCommand() *cobra.Command {
	return c.answering(&cobra.Command{
		Use:     "decline GAME OPPONENT",
		Short:   "Turn down a challenge, or else an offer in your match",
		Example: "  arcade decline gomoku alice",
	}, func(_ *client.Client, signer *client.Signer, challenge row.Challenge) error {
		receipt, err := signer.Send(c.ctx, &pb.Action_Decline{Decline: &pb.Answer{Id: challenge.ID}})
		if err != nil {
			return err
		}
		return c.print(receipt, "Declined challenge %d of %s (%s).", challenge.ID, challenge.From, draw.Terms(challenge.Terms))
	}, func(_ string, act *pb.Act) pb.ActionKind { return &pb.Action_DeclineOffer{DeclineOffer: act} })
}

func (c *call) withdrawCommand() *cobra.Command {
	var id uint64
	command := &cobra.Command{
		Use:     "withdraw [GAME] [OPPONENT]",
		Short:   "Take back a challenge that you sent",
		Example: "  arcade withdraw gomoku bob\n  arcade withdraw --match 12",
		RunE: c.online(func(node *client.Client, args []string) error {
			if id == 0 && len(args) == 0 {
				return usage("name the GAME, or give --match")
			}
			me, err := c.me()
			if err != nil {
				return err
			}
			challenge, err := c.findChallenge(node, id, optional(args, 0), me, optional(args, 1))
			if err != nil {
				return err
			}
			receipt, err := c.send(keyring.Play, &pb.Action_Withdraw{Withdraw: &pb.Answer{Id: challenge.ID}})
			if err != nil {
				return err
			}
			return c.print(receipt, "Withdrew challenge %d.", challenge.ID)
		}),
	}
	command.Flags().Uint64Var(&id, "match", 0, "the challenge with this `ID`")
	return command
}
