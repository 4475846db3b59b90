package tournament

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/bot"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/playing"
	"github.com/arcade/arcade/cmd/internal/director"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/series"
)

const (
	// lastReadLimit bounds the reading of the standings after Ctrl-C.
	lastReadLimit = 3 * time.Second
	recordsPage   = 1000
)

// newDirector returns one that prints its progress.
func newDirector(env *command.Env, node *client.Client, organiser string, entrants []entrant) (*director.Director, error) {
	var printing sync.Mutex
	report := func(event bot.Event) {
		printing.Lock()
		defer printing.Unlock()
		if env.Flags.JSON {
			_ = env.PrintJSON(event)
		}
		env.Warn("%s", event.Message)
	}
	d := &director.Director{Players: map[string]*bot.Player{}, Finished: func(m row.Match, decided, planned int) {
		message := fmt.Sprintf("%d/%d  round %d, match %d, %s - %s: %s after %s",
			decided, planned, m.Round, m.ID, m.Host, m.Challenger, draw.Status(m), draw.Count(len(m.Moves), "move"))
		report(bot.Event{Time: time.Now(), Type: "finish", ID: m.ID, Match: &m, Message: message})
	}}
	var err error
	if d.Organiser, err = playing.NewPlayer(env, node, organiser, nil, report); err != nil {
		return nil, err
	}
	for _, e := range entrants {
		d.Players[e.name], err = playing.NewPlayer(env, node, e.name, e.command, func(event bot.Event) {
			if event.Type == "engine" {
				event.Message = e.name + ": " + event.Message
				report(event)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}

// playOut plays a tournament, and prints how it stands in the end.
func playOut(env *command.Env, node *client.Client, d *director.Director, t row.Tournament) error {
	for _, name := range t.Players {
		release, err := playing.ClaimTournament(env, node, name, t)
		if err != nil {
			return err
		}
		defer release()
	}
	d.ID = t.ID
	again := fmt.Sprintf("the same command with --resume %d goes on", t.ID)
	if !t.Final {
		message := fmt.Sprintf("%s\n%s\nIf it is interrupted, %s.", draw.TournamentTitle(t), draw.TournamentTerms(t), again)
		d.Organiser.Report(bot.Event{Time: time.Now(), Type: "ready", ID: t.ID, Message: message})
	}
	ctx, stopped := env.Ctx, d.Run(env.Ctx)
	if stopped != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), lastReadLimit)
		defer cancel()
		stopped = fmt.Errorf("%s; %s", command.Explain(stopped), again)
	}
	t, err := readPatiently(ctx, node, t.ID)
	if err == nil {
		err = cmp.Or(printTournament(env, t), printStrengths(ctx, env, node, t))
	}
	if err = cmp.Or(stopped, err); err == nil && t.Status == "cancelled" {
		return fmt.Errorf("tournament %d was cancelled", t.ID)
	}
	return err
}

// printStrengths adds what the authors of engines look for, and the standings do not hold.
func printStrengths(ctx context.Context, env *command.Env, node *client.Client, t row.Tournament) error {
	if env.Flags.JSON || t.Decided == 0 {
		return nil
	}
	field := series.Field{}
	for query := (client.RecordQuery{Tournament: t.ID, Paging: client.Paging{Limit: recordsPage}}); ; {
		page, err := bot.WhileBusy(ctx, func(ctx context.Context) (row.Page[row.Match], error) { return node.Records(ctx, query) })
		if err != nil {
			return err
		}
		for _, m := range page.Rows {
			field.Add(m)
		}
		if query.Before = page.NextKey; !page.More {
			break
		}
	}
	rows := []string{"PLAYER\tELO (95%)\tFAILURES"}
	for _, place := range t.Standings {
		rows = append(rows, place.Player+"\t"+field.Elo(place.Player)+"\t"+field.Failures(place.Player))
	}
	return env.Say("\n%s", draw.Table(rows...))
}
