package match

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/matches"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/cmd/internal/transact"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

var offerKinds = []string{"draw", "takeback", "restart", "abort"}

// answering makes a command that answers an opponent's challenge, or what they offer
// in a running match. toOffer is given the kind that --offer names, or "".
func answering(env *command.Env, cmd *cobra.Command, toChallenge func(*client.Client, *transact.Signer, row.Challenge) error, toOffer func(signer *transact.Signer, m row.Match, kind string) (row.Receipt, error)) *cobra.Command {
	var p matches.Picker
	cmd.Flags().Uint64Var(&p.ID, "match", 0, "the challenge or match with this `ID`")
	typedKind := cmd.Flags().String("offer", "", "only the offer of this `KIND`: "+strings.Join(offerKinds, ", "))
	matches.AllowMatchAlone(cmd, &p)
	cmd.RunE = env.Online(func(node *client.Client, args []string) error {
		kind := arg.Word(*typedKind)
		if kind != "" && !slices.Contains(offerKinds, kind) {
			return arg.Usage("--offer is one of %s, not %q", strings.Join(offerKinds, ", "), *typedKind)
		}
		signer, err := signing.MySigner(env, keyring.Play)
		if err != nil {
			return err
		}
		me := signer.Account()
		challenges, noChallenge := findChallenges(env, node, p.ID, arg.Optional(args, 0), arg.Optional(args, 1), me, "")
		if noChallenge != nil && pb.CodeOf(noChallenge) != pb.Code_NO_CHALLENGE {
			return noChallenge
		}
		offers, err := findOffers(env, node, p.ID, args, me)
		if err != nil {
			return err
		}
		if kind != "" {
			wanted := func(m row.Match) bool {
				return slices.Contains(draw.Offers(m), row.Offer{Kind: kind, By: m.Opponent(me)})
			}
			offers = slices.DeleteFunc(offers, func(m row.Match) bool { return !wanted(m) })
			challenges, noChallenge = nil, pb.Code_NO_OFFER.Errorf(`no %s is offered to you there: see "arcade inbox"`, kind)
		}
		if err := checkOneMeant(me, challenges, offers); err != nil {
			return err
		}
		if len(challenges) > 0 {
			return toChallenge(node, signer, challenges[0])
		}
		if len(offers) == 0 {
			return noChallenge
		}
		m := offers[0]
		receipt, err := toOffer(signer, m, kind)
		if err != nil {
			return err
		}
		return matches.PrintOutcome(env, node, m, receipt)
	})
	return cmd
}

// offerTo returns the kind of the opponent's latest standing offer, or "".
func offerTo(me string, m row.Match) string {
	for _, offer := range slices.Backward(draw.Offers(m)) {
		if offer.By != me {
			return offer.Kind
		}
	}
	return ""
}

// findOffers returns the matches in which something is offered: the one with an ID, or
// else those with the opponent in args.
func findOffers(env *command.Env, node *client.Client, id uint64, args []string, me string) (found []row.Match, err error) {
	if id != 0 {
		var m row.Match
		m, err = matches.ByID(env, node, id, args)
		found = []row.Match{m}
	} else {
		found, _, err = matches.OfPair(env, node, "", args)
	}
	if pb.CodeOf(err) == pb.Code_NO_GAME {
		return nil, nil
	}
	return slices.DeleteFunc(found, func(m row.Match) bool { return m.Ended || offerTo(me, m) == "" }), err
}

// findChallenges returns the challenge with an ID. Without one, it returns a sender's
// challenges in a game, oldest first, to the first receiver that has any.
func findChallenges(env *command.Env, node *client.Client, id uint64, typedGame, sender string, receivers ...string) ([]row.Challenge, error) {
	if id != 0 {
		challenge, err := node.Challenge(env.Ctx, id)
		if err != nil {
			return nil, err
		}
		return []row.Challenge{challenge}, nil
	}
	g, err := arg.BoardGame(env.Games, typedGame)
	if err != nil {
		return nil, err
	}
	for _, receiver := range receivers {
		sent, err := node.Challenges(env.Ctx, client.ChallengeQuery{To: receiver, From: sender})
		if err != nil {
			return nil, err
		}
		if found := slices.DeleteFunc(sent.Rows, func(c row.Challenge) bool { return c.Game != g.Name }); len(found) > 0 {
			return found, nil
		}
	}
	return nil, pb.Code_NO_CHALLENGE.Errorf(`no challenge or offer of %s to %s stands in %s: see "arcade inbox"`, sender, cmp.Or(receivers[0], "anyone"), g.Name)
}

// checkOneMeant refuses to guess, since a wrong guess may start a rated match and its
// clock. Challenges on the same terms count as one.
func checkOneMeant(me string, challenges []row.Challenge, offers []row.Match) error {
	kinds := slices.CompactFunc(slices.Clone(challenges), func(a, b row.Challenge) bool {
		return a.Mode == b.Mode && a.Starter == b.Starter && reflect.DeepEqual(a.Terms, b.Terms)
	})
	if len(kinds)+len(offers) < 2 {
		return nil
	}
	var lines []string
	for _, c := range challenges {
		lines = append(lines, fmt.Sprintf("  --match %d\ta challenge: %s, %s, starter: %s", c.ID, c.Mode, draw.Terms(c.Terms), c.Starter))
	}
	for _, m := range offers {
		lines = append(lines, fmt.Sprintf("  --match %d\t%s offer after %s", m.ID, strings.Replace("a "+offerTo(me, m), "a a", "an a", 1), draw.Count(len(m.Moves), "move")))
	}
	return matches.AddOneOf("fit", lines)
}

func acceptCommand(env *command.Env) *cobra.Command {
	return answering(env, &cobra.Command{
		Use:     "accept GAME OPPONENT",
		Short:   "Accept a challenge, or an offer in your match",
		Example: "  arcade accept gomoku alice\n  arcade accept --match 12",
	}, func(node *client.Client, signer *transact.Signer, challenge row.Challenge) error {
		if err := confirmOpening(env, challenge, signer.Account()); err != nil {
			return err
		}
		receipt, err := signer.Send(env.Ctx, &pb.Action_Accept{Accept: &pb.Answer{Id: challenge.ID}})
		if err != nil {
			return err
		}
		return matches.PrintOutcome(env, node, row.Match{ID: challenge.ID}, receipt)
	}, func(signer *transact.Signer, m row.Match, kind string) (row.Receipt, error) {
		me := signer.Account()
		return signer.Send(env.Ctx, agreement(cmp.Or(kind, offerTo(me, m)), m.Act(me)))
	})
}

func agreement(kind string, act *pb.Act) pb.ActionKind {
	switch kind {
	case "takeback":
		return &pb.Action_Undo{Undo: act}
	case "abort":
		return &pb.Action_Abort{Abort: act}
	case "restart":
		return &pb.Action_Restart{Restart: act}
	}
	return &pb.Action_Draw{Draw: act}
}

func declineCommand(env *command.Env) *cobra.Command {
	return answering(env, &cobra.Command{
		Use:     "decline GAME OPPONENT",
		Short:   "Turn down a challenge, or an offer in your match",
		Example: "  arcade decline gomoku alice\n  arcade decline --match 12 --offer draw",
	}, func(_ *client.Client, signer *transact.Signer, challenge row.Challenge) error {
		receipt, err := signer.Send(env.Ctx, &pb.Action_Decline{Decline: &pb.Answer{Id: challenge.ID}})
		if err != nil {
			return err
		}
		return env.Print(receipt, "Declined challenge %d of %s (%s).", challenge.ID, challenge.From, draw.Terms(challenge.Terms))
	}, func(signer *transact.Signer, m row.Match, kind string) (row.Receipt, error) {
		return signer.Decline(env.Ctx, m, kind)
	})
}

func withdrawCommand(env *command.Env) *cobra.Command {
	var id uint64
	cmd := &cobra.Command{
		Use:     "withdraw [GAME] [OPPONENT]",
		Short:   "Take back a challenge that you sent",
		Example: "  arcade withdraw gomoku bob\n  arcade withdraw --match 12",
		RunE: env.Online(func(node *client.Client, args []string) error {
			if id == 0 && len(args) == 0 {
				return arg.Usage("name the GAME, or give --match")
			}
			me, err := signing.Me(env)
			if err != nil {
				return err
			}
			challenges, err := findChallenges(env, node, id, arg.Optional(args, 0), me, arg.Optional(args, 1))
			if err := cmp.Or(err, checkOneMeant(me, challenges, nil)); err != nil {
				return err
			}
			challenge := challenges[0]
			receipt, err := signing.Send(env, keyring.Play, &pb.Action_Withdraw{Withdraw: &pb.Answer{Id: challenge.ID}})
			if err != nil {
				return err
			}
			return env.Print(receipt, "Withdrew challenge %d.", challenge.ID)
		}),
	}
	cmd.Flags().Uint64Var(&id, "match", 0, "the challenge with this `ID`")
	return cmd
}
