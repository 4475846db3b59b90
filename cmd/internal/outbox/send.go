package outbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/cmd/internal/transact"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// Sender hands one account's runs to a chain.
type Sender struct {
	Box    Box
	Node   *client.Client
	Signer *transact.Signer
}

// Sent is a run or a record as the chain has judged it.
type Sent struct {
	row.Run
	// Best is the player's row on the leaderboard of Total, if they have one.
	Best  *row.Score `json:"best,omitempty"`
	Total int        `json:"-"`
}

// Verdict says whether the run counts, or why not.
func (s Sent) Verdict() string {
	field := ""
	if s.Bot {
		field = ` in "arcade top --bots"`
	}
	if s.TooSoon {
		field += ", since it arrived sooner than a person could have played it"
	}
	switch {
	case s.Ranked && s.Best != nil && s.Best.ID == s.ID && s.Score == 0:
		return fmt.Sprintf("no points yet: rank %d of %d%s", s.Best.Rank, s.Total, field)
	case s.Ranked && s.Best != nil && s.Best.ID == s.ID:
		return fmt.Sprintf("a new best: rank %d of %d%s", s.Best.Rank, s.Total, field)
	case s.Ranked && s.Best != nil:
		return fmt.Sprintf("ranked; your best of %d holds rank %d of %d%s", s.Best.Score, s.Best.Rank, s.Total, field)
	case s.Ranked:
		return "ranked"
	case s.Standing == "late":
		return "unranked: it arrived too late"
	case s.Standing == "offline":
		return "unranked: it was played without a ticket"
	case s.Standing == "superseded":
		return "unranked: its ticket was used or replaced"
	}
	return "unranked: " + s.Standing
}

// longestAllowance is the most that any ranked run may take beyond its own length.
const longestAllowance = 2 * time.Hour

// InUseElsewhere reports whether another device may be playing on the player's ticket,
// and when it drew that. If the node cannot tell, drawing a ticket will say why.
func (s Sender) InUseElsewhere(ctx context.Context, g game.Game, mode *game.RunMode) (since time.Time, inUse bool) {
	ticket, err := s.Node.Ticket(ctx, s.Signer.Account(), g.Name, mode.Name)
	if err != nil || ticket.Used || time.Since(ticket.StartedAt) > longestAllowance+time.Duration(mode.MaxTicks)*mode.Tick {
		return since, false
	}
	own, _ := os.ReadFile(s.Box.ticketPath(ticket.Player, g, mode) + seedMark)
	return ticket.StartedAt, string(own) != ticket.Seed
}

// Draw gets a ticket, and returns the record that a run on it starts from. A new
// ticket voids the one before, so an unsent run on that one is sent first.
func (s Sender) Draw(ctx context.Context, g game.Game, mode *game.RunMode) (record.Record, error) {
	player := s.Signer.Account()
	chainID, err := s.Node.ChainID(ctx)
	if err != nil {
		return record.Record{}, err
	}
	unsent, _ := s.Box.Unsent() // A folder that cannot be read is reported when the run is saved.
	for _, e := range unsent {
		if e.Run == nil || e.Held || e.Run.Ticket == 0 || e.Run.Player != player || e.ChainID != chainID || e.Game != g.Name || e.Mode != mode.Name {
			continue
		}
		if _, err := e.Check(s.Box.Games); err != nil {
			continue
		}
		if _, err := s.Send(ctx, e.Record); err != nil && pb.CodeOf(err) != pb.Code_FOREIGN_RUN {
			return record.Record{}, err
		}
	}
	if _, err := s.Signer.Send(ctx, &pb.Action_Start{Start: &pb.Start{Game: g.Name, Mode: mode.Name}}); err != nil {
		return record.Record{}, err
	}
	ticket, err := s.Node.Ticket(ctx, player, g.Name, mode.Name)
	if err != nil {
		return record.Record{}, err
	}
	seed, err := game.ParseSeed(ticket.Seed)
	if err != nil {
		return record.Record{}, fmt.Errorf("ticket %d was replaced by another program of %s before it had a seed: try again", ticket.ID, player)
	}
	// Without this file the player is only asked once more than is needed.
	_ = os.WriteFile(s.Box.ticketPath(player, g, mode)+seedMark, []byte(ticket.Seed), 0o600)
	return record.Record{
		Game: g.Name, Mode: mode.Name, Rules: ticket.Rules, ChainID: chainID,
		Run: &record.Run{Seed: seed, Player: player, Ticket: ticket.ID},
	}, nil
}

// importAction leaves out the caption on a chain that is too old to keep one.
func (s Sender) importAction(ctx context.Context, r record.Record, result record.Result) (pb.ActionKind, error) {
	action := &pb.Action_Import{Import: &pb.Import{Game: r.Game, Mode: result.Mode, Rules: r.Rules, Moves: result.Board.Log}}
	caption := r.Caption(result.Board)
	if caption == nil {
		return action, nil
	}
	info, err := s.Node.Info(ctx)
	if err == nil && info.Protocol >= 2 {
		action.Import.Caption = caption
	}
	return action, err
}

// Send checks a run or the record of a board game, and returns once the chain has
// judged it. Sending it again gives the same ID.
func (s Sender) Send(ctx context.Context, r record.Record) (Sent, error) {
	result, err := r.Check(s.Box.Games)
	if err != nil {
		return Sent{}, err
	}
	if r.Run != nil && r.Run.Paced {
		return Sent{}, errors.New("it is an attempt in a contest, which went to the chain as it was played and counts nowhere else")
	}
	var action pb.ActionKind
	if r.Run == nil {
		if action, err = s.importAction(ctx, r, result); err != nil {
			return Sent{}, err
		}
	} else {
		action = &pb.Action_Submit{Submit: &pb.Submit{
			Game: r.Game, Mode: result.Mode, Rules: r.Rules, Seed: r.Run.Seed[:], Inputs: r.Run.Inputs,
			Score: r.Run.Score, Work: result.RunMode.Work(result.Log), Bot: r.Run.Bot,
		}}
	}
	receipt, err := s.Signer.Send(ctx, action)
	if err != nil {
		return Sent{}, err
	}
	if len(receipt.IDs) == 0 {
		return Sent{}, fmt.Errorf("%s accepted the run, but gave it no ID", s.Node.URL())
	}
	var sent Sent
	if sent.Run, err = s.Node.Run(ctx, receipt.IDs[0]); err != nil {
		return Sent{}, err
	}
	if r.Run != nil {
		chainID, _ := s.Node.ChainID(ctx) // Signing has pinned it.
		if kept, err := record.FromRunRow(sent.Run, chainID); err == nil {
			s.Box.MarkSent(kept)
		}
	}
	sent.Inputs = nil
	if sent.Ranked {
		// The run is in, whether or not its place can be told.
		scores, _ := s.Node.Scores(ctx, client.RankQuery{Game: sent.Game, Mode: sent.Mode, Player: sent.Player, Bots: sent.Bot, Limit: 1})
		sent.Best, sent.Total = scores.Own, scores.Total
	}
	return sent, nil
}
