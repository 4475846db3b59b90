package tournament

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/keyring"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// repeatWindow is how long after a tournament's creation the same command is taken for a repeat.
const repeatWindow = 10 * time.Minute

func createCommand(env *command.Env) *cobra.Command {
	var f termsFlags
	cmd := &cobra.Command{
		Use:   "create GAME",
		Short: "Create a tournament that the chain pairs, times and scores",
		Long: "Create a tournament that the chain pairs, times and scores. Its terms never change. Players enter with\n" +
			"their own signature, and if you enter yourself, you have no powers over it after the start.",
		Example: `  arcade tournament create gomoku --name "Friday blitz" --clock 3m+2s --starts "friday 18:00"
  arcade tournament create gomoku --name Open --format swiss --rounds 7 --only bots --clock 2m+0s,5s/move --openings book.txt
  arcade tournament create snake --name "Snake week" --starts now --ends 7d --attempts 5 --count 3`,
	}
	f.addTo(cmd)
	cmd.RunE = env.Online(func(node *client.Client, args []string) error {
		g, err := env.Games.Find(args[0])
		if err != nil {
			return err
		}
		terms, err := f.terms(env, cmd, g)
		if err != nil {
			return err
		}
		signer, err := signing.MySigner(env, keyring.Play)
		if err != nil {
			return err
		}
		if twin, found := findTwin(env, node, signer.Account(), terms); found {
			return env.Print(outcome{Tournament: twin}, "You created this a moment ago, so there is no second one. For that, choose another name.\n\n%s", introduce(env, node, twin))
		}
		receipt, err := signer.Send(env.Ctx, &pb.Action_Organise{Organise: terms})
		if err != nil {
			return err
		}
		t, err := node.Tournament(env.Ctx, receipt.IDs[0])
		if err != nil {
			t.ID = receipt.IDs[0]
			return env.Print(map[string]any{"id": t.ID, "hash": receipt.Hash, "height": receipt.Height}, "Created tournament %d, which cannot be read now: %s", t.ID, err)
		}
		return env.Print(outcome{t, receipt.Hash, receipt.Height, true}, "%s", introduce(env, node, t))
	})
	return cmd
}

// introduce repeats the terms as the chain has filled them in, and says what to do next.
func introduce(env *command.Env, node *client.Client, t row.Tournament) string {
	next := []string{"Players join with\t" + playLine(t), fmt.Sprintf("or on the page at\t%s/#/tournament/%d", node.URL(), t.ID)}
	if t.Status == "open" && t.StartsAt.IsZero() {
		next = append(next, fmt.Sprintf("You start it with\tarcade tournament start %d", t.ID))
	}
	next = append(next, fmt.Sprintf("Follow it with\tarcade tournament show %d --watch", t.ID))
	return draw.Paragraphs(draw.Wrap(draw.TournamentTitle(t)+"\n"+draw.TournamentTerms(t)+" "+draw.TournamentStatus(t), env.Width()), draw.Table(next...))
}

// findTwin returns the open tournament that the same command has just created, perhaps without hearing of it.
// One that anybody has entered is in use, so whoever asks again wants another.
func findTwin(env *command.Env, node *client.Client, organiser string, asked *pb.TournamentTerms) (row.Tournament, bool) {
	own, _ := node.Tournaments(env.Ctx, client.TournamentQuery{Organiser: organiser, Live: true}) // If this fails, creating says why.
	for _, summary := range own.Rows {
		if summary.Name != asked.Name || summary.Status != "open" || time.Since(summary.CreatedAt) > repeatWindow {
			continue
		}
		if t, err := node.Tournament(env.Ctx, summary.ID); err == nil && len(t.Standings) == 0 && sameTerms(t, asked) {
			return t, true
		}
	}
	return row.Tournament{}, false
}

func sameTerms(t row.Tournament, terms *pb.TournamentTerms) bool {
	asked := row.TournamentOf(&pb.Tournament{Terms: terms})
	// A time from now has moved on with the clock.
	sameTime := func(then, now time.Time) bool {
		return !now.Before(then) && now.Sub(then) <= time.Since(t.CreatedAt)+2*time.Second
	}
	if t.Game != asked.Game || t.Mode != asked.Mode || t.Format != asked.Format || t.Only != asked.Only ||
		!slices.Equal(t.Players, asked.Players) || !sameTime(t.StartsAt, asked.StartsAt) {
		return false
	}
	if c, want := t.Contest, asked.Contest; c != nil {
		return sameTime(c.EndsAt, want.EndsAt) && c.Attempts == want.Attempts && c.Count == want.Count &&
			c.PausesMS == want.PausesMS && c.LengthMS == cmp.Or(want.LengthMS, c.LengthMS)
	}
	p, want := t.Pairings, asked.Pairings
	return draw.Terms(p.Terms) == draw.Terms(want.Terms) && p.Rounds == want.Rounds && p.Games == want.Games && p.Concurrency == want.Concurrency &&
		slices.Equal(p.Openings, want.Openings) && p.FirstMoveMS == cmp.Or(want.FirstMoveMS, p.FirstMoveMS)
}
