package bot

import (
	"context"
	"sync"

	"github.com/arcade/arcade/app/row"
)

// mover sends a match's moves, and does not wait for them. A receipt comes a block after
// its move, and with those of other matches, so the opponent's answer may be there first.
type mover struct {
	// sent is the move on the current position, if one is on its way.
	sent *sentMove
	// unsettled, if set, is closed once the clock has been pressed for the move before.
	unsettled <-chan struct{}
	sending   sync.WaitGroup
}

type sentMove struct {
	// ply is how many moves came before it.
	ply int
	// failed receives if the move did not go through, with an error if the player must stop.
	failed chan error
	done   chan struct{}
}

func (v *mover) send(ctx context.Context, p *Player, m row.Match, move string) {
	sent, action := &sentMove{len(m.Moves), make(chan error, 1), make(chan struct{})}, m.Move(p.Name(), move)
	v.sent = sent
	v.sending.Go(func() {
		defer close(sent.done)
		if _, acted, err := p.try(ctx, func(ctx context.Context) (row.Receipt, error) { return p.Signer.SendMove(ctx, action) }); !acted {
			sent.failed <- err
		}
	})
}

// failure is nil while no move is on its way.
func (v *mover) failure() <-chan error {
	if v.sent == nil {
		return nil
	}
	return v.sent.failed
}

func (v *mover) forget() { v.sent = nil }
