package record

import (
	"cmp"
	"fmt"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// FromRunRow returns the record of a run, or of an imported game, that a chain keeps.
func FromRunRow(run row.Run, chainID string) (Record, error) {
	r := Record{Game: run.Game, Mode: run.Mode, Rules: run.Rules, ID: run.ID, ChainID: chainID}
	if run.Seed == "" {
		return r.withImport(run), nil
	}
	seed, err := game.ParseSeed(run.Seed)
	r.Run = &Run{Seed: seed, Inputs: run.Inputs, Score: run.Score, Ticks: run.Ticks, Player: run.Player, Ticket: run.Ticket, Bot: run.Bot}
	if paced := run.Paced; paced != nil {
		r.Run.Paced, r.Run.Inputs, r.Run.Chance = true, paced.Inputs, paced.Chance
		r.Occasion = Occasion{Tournament: paced.Tournament, Date: paced.StartedAt}
	}
	return r, err
}

func (r Record) withImport(run row.Run) Record {
	r.Moves, r.Host, r.Challenger = run.Moves, run.First, run.Second
	if run.Stated != "" {
		r.Reason = ReasonStated
	}
	// A Winner is read as a name first, and these names may be any words.
	result := cmp.Or(run.Stated, run.Winner)
	for _, r.Winner = range []string{result, map[string]string{"first": r.Host, "second": r.Challenger}[result]} {
		if r.statedOutcome().String() == result {
			return r
		}
	}
	r.Winner, r.Reason = "", ""
	return r
}

// Caption returns what a chain keeps of a checked board game beside its moves, or nil.
func (r Record) Caption(b *game.Board) *pb.Caption {
	shorten := func(name string) string { return fmt.Sprintf("%.*s", rulebook.MaxCaptionName, printable(name)) }
	caption := &pb.Caption{First: shorten(r.Host), Second: shorten(r.Challenger)}
	if b.Outcome == game.Open {
		caption.Outcome = uint32(r.statedOutcome())
	}
	if caption.Size() == 0 {
		return nil
	}
	return caption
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
