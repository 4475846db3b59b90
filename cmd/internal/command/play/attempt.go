package play

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/cmd/internal/term"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// playContest lets a program play one attempt, or a person as many as they like.
func playContest(env *command.Env, s term.Session, f playFlags, t row.Tournament) (none term.Summary, err error) {
	if t.Final {
		return none, pb.Code_WRONG_STAGE.Errorf(`tournament %d has come to its end, and no attempt can start: "arcade tournament show %[1]d" has its standings`, t.ID)
	}
	g, err := env.Games.Version(t.Game, t.Rules)
	if err != nil {
		return none, err
	}
	mode, err := g.Run(t.Mode)
	if err != nil {
		return none, err
	}
	switch s.Lines = s.Lines || f.byProgram(); {
	case f.byProgram() && t.Only == "people":
		return none, pb.Code_NOT_ELIGIBLE.Errorf("tournament %d is for people, and a program would play this attempt", t.ID)
	case s.Lines && !f.byProgram() && mode.Tick != 0:
		return none, term.ErrNoTerminal
	}
	if err := signIn(env, &s, f, false); err != nil {
		return none, err
	}
	if !f.byProgram() {
		return s.Tournament(env.Ctx, t.ID)
	}
	// Before the attempt is spent, so that an engine that cannot start costs none.
	player, err := startProgram(env, f, g, mode.Paced(mode.MaxTicks, nil), s.Player.Name())
	if err != nil {
		return none, err
	}
	defer player.close()
	if place, _ := play.PlaceOf(t, s.Player.Name()); place.Playing == 0 {
		if _, err := play.Join(env.Ctx, s.Player.Node, s.Player.Signer, t.ID); err != nil {
			return none, err
		}
	}
	return playAttemptBy(env, s.Player, t, player)
}

func playAttemptBy(env *command.Env, p play.Player, t row.Tournament, player *program) (summary term.Summary, err error) {
	attempt, err := p.Attempt(env.Ctx, t.ID, 0, true)
	if err != nil {
		return summary, err
	}
	defer attempt.Close()
	id := attempt.State.ID
	if !env.Flags.JSON {
		env.Warn(`Playing attempt %d: "arcade watch %[1]d" shows it.`, id)
	}
	ctx, stop := context.WithCancel(env.Ctx)
	defer stop()
	go warnOfTrouble(ctx, env, attempt.Tracker)
	failure := attempt.PlayBy(env.Ctx, player.play(fmt.Sprintf("attempt-%d", id), attempt.Mode, attempt.Played))
	if env.Ctx.Err() != nil {
		return summary, fmt.Errorf("attempt %d is not over, and its time runs: the same command goes on with it", id)
	}
	result, err := attempt.Result(env.Ctx)
	if err == nil {
		summary.Attempts = append(summary.Attempts, result)
	}
	return summary, errors.Join(failure, err)
}

// warnOfTrouble says once for each outage why an attempt does not move, until ctx ends.
func warnOfTrouble(ctx context.Context, env *command.Env, tracker *play.Tracker) {
	for lost := false; ctx.Err() == nil; {
		state, changed := tracker.State()
		if state.Trouble != nil && !lost {
			env.Warn("Trying again: %s", state.Trouble)
		}
		lost = state.Trouble != nil
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

func printAttempt(env *command.Env, r *play.AttemptResult) error {
	return env.Print(r, "%s", strings.TrimSpace(fmt.Sprintf("Attempt %d: %s %s, score %d; %s. %s", r.ID, r.Game, r.Mode, r.Score, r.Verdict(), r.Note)))
}

// attemptChange is a line of watching an attempt. Its score is that of the ticks so far.
type attemptChange struct {
	ID         uint64 `json:"id"`
	Tournament uint64 `json:"tournament"`
	Player     string `json:"player"`
	Game       string `json:"game"`
	Mode       string `json:"mode"`
	Status     string `json:"status"`
	Ending     string `json:"ending,omitempty"`
	Ended      bool   `json:"ended"`
	Ticks      uint32 `json:"ticks"`
	Score      uint64 `json:"score"`
	Change     string `json:"change"`
}

// watchAttempt shows an attempt, or without a screen prints a line for each leg.
func watchAttempt(env *command.Env, node *client.Client, id uint64) error {
	s := newSession(env)
	onScreen := !s.Lines && !env.Flags.JSON
	if s.Player.Node = node; onScreen {
		if err := s.WatchAttempt(env.Ctx, id); err != nil || env.Ctx.Err() != nil {
			return err
		}
	}
	tracker, err := play.TrackAttempt(env.Ctx, node, id)
	if err != nil {
		return err
	}
	state, changed := tracker.State()
	_, mode, played, err := state.Record(env.Games, &state.Chance)
	if err != nil {
		return err
	}
	go tracker.Follow(env.Ctx, false)
	go warnOfTrouble(env.Ctx, env, tracker)
	for printed := (attemptChange{}); ; state, changed = tracker.State() {
		if line := describeAttempt(state, mode, played); line != printed && state.Status != "scoring" {
			if err := env.Print(line, "%s", line.Change); err != nil {
				return err
			}
			printed = line
		}
		if state.Ended() || onScreen {
			return nil
		}
		select {
		case <-changed:
		case <-env.Ctx.Done():
			return nil
		}
	}
}

func describeAttempt(s play.AttemptState, mode *game.RunMode, played *game.Recorder) attemptChange {
	_ = played.Follow(s.Log()) // An input that the game refuses ends the run, for the chain as it does here.
	line := attemptChange{s.ID, s.Tournament, s.Player, s.Game, s.Mode, s.Status, s.Ending, s.Ended(), played.Log().Ticks, played.Run().Score(), ""}
	verb := "has"
	if s.Ended() {
		verb, line.Ticks, line.Score = "ended with", s.Ticks, s.Score
	}
	line.Change = strings.TrimSpace(fmt.Sprintf("%s %s, attempt %d: %s %s %d after %s. %s",
		s.Game, s.Mode, s.ID, s.Player, verb, line.Score, draw.Count(int(line.Ticks), "tick"), play.EndingNote(s.Ending, mode.Tick == 0)))
	return line
}
