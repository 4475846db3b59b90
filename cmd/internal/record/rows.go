package record

import (
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/x/game"
)

// FromRunRow returns the record of a run, or of an imported game, that a chain keeps.
func FromRunRow(run row.Run, chainID string) (Record, error) {
	r := Record{Game: run.Game, Mode: run.Mode, Rules: run.Rules, ID: run.ID, ChainID: chainID}
	if run.Seed == "" {
		r.Moves, r.Winner = run.Moves, run.Winner
		return r, nil
	}
	seed, err := game.ParseSeed(run.Seed)
	r.Run = &Run{Seed: seed, Inputs: run.Inputs, Score: run.Score, Ticks: run.Ticks, Player: run.Player, Ticket: run.Ticket, Bot: run.Bot}
	if paced := run.Paced; paced != nil {
		r.Run.Paced, r.Run.Inputs, r.Run.Chance = true, paced.Inputs, paced.Chance
		r.Occasion = Occasion{Tournament: paced.Tournament, Date: paced.StartedAt}
	}
	return r, err
}

// FromMatch returns the record of a match as it stands.
func FromMatch(m row.Match, chainID string) Record {
	r := Record{
		Game: m.GameName, Mode: m.Mode, Rules: m.Rules, ID: m.ID, ChainID: chainID,
		Moves: m.Moves, Host: m.Host, Challenger: m.Challenger, Winner: m.Winner, Reason: m.Reason,
	}
	if m.Tournament != 0 {
		r.Occasion = Occasion{Tournament: m.Tournament, Round: m.Round, Date: m.StartedAt}
	}
	return r
}
