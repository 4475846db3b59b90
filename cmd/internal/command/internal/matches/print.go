package matches

import (
	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/draw"
)

// reread returns a match as it stands now, or false if it was closed.
func reread(env *command.Env, node *client.Client, m row.Match) (row.Match, bool, error) {
	if m.ID != 0 {
		now, err := node.Match(env.Ctx, m.ID)
		return now, err == nil, err
	}
	found, err := node.Between(env.Ctx, m.GameName, m.Host, m.Challenger)
	for _, now := range found {
		if now.ID == 0 && now.Host == m.Host {
			return now, true, nil
		}
	}
	return m, false, err
}

// Print draws a match, or prints it as value.
func Print(env *command.Env, m row.Match, value any) error {
	if env.Flags.JSON {
		return env.PrintJSON(value)
	}
	board, err := m.Replay(env.Games)
	if err != nil {
		return err
	}
	return env.Say("%s", draw.Match(m, board.View()))
}

// PrintOutcome shows a match after a transaction on it was committed.
func PrintOutcome(env *command.Env, node *client.Client, m row.Match, receipt row.Receipt) error {
	now, exists, err := reread(env, node, m)
	if err != nil {
		return env.Print(receipt, "Committed in block %d, but the board cannot be read: %s", receipt.Height, err)
	}
	if !exists {
		return env.Print(receipt, "Closed the game of %s between %s and %s.", m.GameName, m.Host, m.Challenger)
	}
	return Print(env, now, struct {
		row.Match
		Hash   string `json:"hash"`
		Height int64  `json:"height"`
	}{now, receipt.Hash, receipt.Height})
}
