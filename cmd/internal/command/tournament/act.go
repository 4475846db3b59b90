package tournament

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/cmd/internal/play"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// request is one action on a tournament.
type request struct {
	action pb.ActionKind
	// done is what the action does, such as "Paused".
	done string
	// already says that the tournament is as the action would leave it, or returns "".
	already func(t row.Tournament, me string) string
	// next, if set, says what follows.
	next func(t row.Tournament, me string) string
}

// outcome is the JSON of a command that acts on a tournament. It has no receipt if nothing was left to do.
type outcome struct {
	row.Tournament
	Hash    string `json:"hash,omitempty"`
	Height  int64  `json:"height,omitempty"`
	Changed bool   `json:"changed"`
}

// acting makes a command send a request. Repeating it is no error, so a script whose answer was lost can just go again.
func acting(env *command.Env, cmd *cobra.Command, ask func(id uint64, args []string) (request, error)) *cobra.Command {
	cmd.RunE = env.Online(func(node *client.Client, args []string) error {
		id, err := arg.ID(args[0])
		if err != nil {
			return err
		}
		r, err := ask(id, args)
		if err != nil {
			return err
		}
		signer, err := signing.MySigner(env, keyring.Play)
		if err != nil {
			return err
		}
		receipt, refusal := signer.Send(env.Ctx, r.action)
		t, err := node.Tournament(env.Ctx, id)
		text := fmt.Sprintf("%s tournament %d.", r.done, id)
		switch {
		case refusal != nil && (err != nil || r.already(t, signer.Account()) == ""):
			return refusal
		case refusal != nil:
			receipt, text = row.Receipt{}, r.already(t, signer.Account())
		case err != nil:
			return env.Print(receipt, "%s It cannot be read now: %s", text, err)
		}
		text = draw.Wrap(text+" "+draw.TournamentStatus(t), env.Width())
		if r.next != nil {
			text += "\n" + r.next(t, signer.Account())
		}
		return env.Print(outcome{t, receipt.Hash, receipt.Height, refusal == nil}, "%s", text)
	})
	return cmd
}

func joinCommand(env *command.Env) *cobra.Command {
	return acting(env, &cobra.Command{
		Use:     "join ID",
		Short:   "Enter a tournament",
		Long:    "Enter a tournament. Its games begin without asking, and their clocks run, so be there at the start.",
		Example: "  arcade tournament join 7",
	}, func(id uint64, _ []string) (request, error) {
		return request{&pb.Action_Join{Join: &pb.Entry{Tournament: id}}, "Joined", func(t row.Tournament, me string) string {
			place, entered := play.PlaceOf(t, me)
			return sayIf(entered && place.Withdrawn == "" && !t.Final, "%s is in tournament %d already.", me, id)
		}, func(t row.Tournament, _ string) string { return "To play in it:\n  " + playLine(t) }}, nil
	})
}

// playLine is the command that plays in a tournament.
func playLine(t row.Tournament) string {
	if t.Only == "bots" && t.Pairings != nil {
		return fmt.Sprintf("arcade bot %s --tournament %d", t.Game, t.ID)
	}
	return draw.PlayCommand(t.Game, t.ID)
}

func leaveCommand(env *command.Env) *cobra.Command {
	return acting(env, &cobra.Command{
		Use:     "leave ID",
		Short:   "Leave a tournament; after its start, for good",
		Long:    "Leave a tournament. After its start that is for good: your results stay, and a game in play goes on.",
		Example: "  arcade tournament leave 7",
	}, func(id uint64, _ []string) (request, error) {
		return request{&pb.Action_Leave{Leave: &pb.Entry{Tournament: id}}, "Left", func(t row.Tournament, me string) string {
			place, entered := play.PlaceOf(t, me)
			return sayIf(place.Withdrawn != "" || !entered && t.Status == "open", "%s is not in tournament %d.", me, id)
		}, func(t row.Tournament, me string) string {
			place, _ := play.PlaceOf(t, me)
			return sayIf(place.Playing != 0 && t.Pairings != nil, "Your match goes on: play it out, or \"arcade resign --match %d\".", place.Playing)
		}}, nil
	})
}

func sayIf(holds bool, format string, args ...any) string {
	if !holds {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

// directing makes the command for a power that leads to one of some statuses.
func directing(env *command.Env, power pb.Power, done, short string, statuses ...string) *cobra.Command {
	name := strings.ToLower(strings.TrimPrefix(power.String(), "POWER_"))
	return acting(env, &cobra.Command{Use: name + " ID", Short: short, Example: "  arcade tournament " + name + " 7"}, func(id uint64, _ []string) (request, error) {
		return request{action: &pb.Action_Direct{Direct: &pb.Direct{Tournament: id, Power: power}}, done: done, already: func(t row.Tournament, me string) string {
			used := slices.ContainsFunc(t.Interventions, func(i row.Intervention) bool { return i.Action == name })
			return sayIf(me == t.Organiser && used && slices.Contains(statuses, t.Status), "Tournament %d was %s already.", id, strings.ToLower(done))
		}}, nil
	})
}

func startCommand(env *command.Env) *cobra.Command {
	return directing(env, pb.Power_POWER_START, "Started", "Start your tournament now", "running")
}

func pauseCommand(env *command.Env) *cobra.Command {
	return directing(env, pb.Power_POWER_PAUSE, "Paused", "Let no new game of your tournament begin; those in play go on", "paused")
}

func resumeCommand(env *command.Env) *cobra.Command {
	return directing(env, pb.Power_POWER_RESUME, "Resumed", "Let your paused tournament go on", "running")
}

func cancelCommand(env *command.Env) *cobra.Command {
	return directing(env, pb.Power_POWER_CANCEL, "Cancelled", "End your tournament for good, with no winner; its results stay", "cancelled")
}

func removeCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "remove ID PLAYER",
		Short:   "Put a player out of your tournament for good, with a public reason",
		Example: `  arcade tournament remove 7 bob --reason "used an engine"`,
	}
	reason := cmd.Flags().String("reason", "", "why, as `TEXT` that stays with the standings")
	return acting(env, cmd, func(id uint64, args []string) (request, error) {
		removal := &pb.Direct{Tournament: id, Power: pb.Power_POWER_REMOVE, Player: arg.Word(args[1]), Reason: strings.TrimSpace(*reason)}
		if removal.Reason == "" {
			return request{}, arg.Usage("a removal is public, and needs a --reason")
		}
		return request{action: &pb.Action_Direct{Direct: removal}, done: "Removed " + removal.Player + " from", already: func(t row.Tournament, me string) string {
			place, _ := play.PlaceOf(t, removal.Player)
			return sayIf(me == t.Organiser && place.Withdrawn == "removed", "%s was removed from tournament %d already.", removal.Player, id)
		}}, nil
	})
}
