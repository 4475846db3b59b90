package arg

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/notation"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/cmd/internal/series"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// TermsFlags are the flags that state a challenge's terms.
type TermsFlags struct {
	Mode, Opening, First string
	// Rows holds for Opening, and for a file of openings that the command takes.
	Rows             notation.Rows
	Rated, Takebacks bool
	clock, expires   string
	drawAfter        uint32
}

// AddTo gives a command the flags.
func (f *TermsFlags) AddTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Mode, "mode", "", `the mode, as "arcade games" lists them`)
	flags.StringVar(&f.clock, "clock", "", "5m+3s for a total and an increment, 30s/move, or both as 2m+0s,5s/move (default none; 3d/move if rated)")
	flags.BoolVar(&f.Rated, "rated", false, "count the result for the ratings")
	flags.BoolVar(&f.Takebacks, "takebacks", false, "allow takebacks that the other player grants (default unless rated)")
	flags.StringVar(&f.Opening, "opening", "", "`MOVES` that are on the board from the start")
	f.Rows.AddTo(cmd, "an opening")
	flags.Uint32Var(&f.drawAfter, "draw-after", 0, "the game is drawn after `N` moves")
	flags.StringVar(&f.First, "first", "me", "who has the first side: me, opponent or random")
	flags.StringVar(&f.expires, "expires", "", "how long the challenge stands (default 1d; 15m with a clock of an hour or less)")
}

// Invite returns the challenge that the flags describe. An empty opponent is anyone.
func (f *TermsFlags) Invite(cmd *cobra.Command, g game.Game, opponent string) (*pb.Invite, error) {
	terms, err := row.ParseClock(f.clock)
	if err != nil {
		return nil, Usage("%w", err)
	}
	terms.Rated, terms.Takebacks = f.Rated, f.Takebacks || !f.Rated && !cmd.Flags().Changed("takebacks")
	terms.DrawAfter = f.drawAfter
	terms.Opening = strings.Join(strings.Fields(strings.ReplaceAll(f.Opening, ",", " ")), " ")
	// Accept every spelling that a file of openings may use. The chain refuses anything else.
	if mode, err := g.Board(Word(f.Mode)); err == nil {
		terms.Opening = f.Rows.Turn(mode, terms.Opening)
		if read, _ := series.ReadOpenings(mode, f.Rows.Turn(mode, f.Opening)); len(read) == 1 {
			terms.Opening = read[0]
		}
	}
	starter := slices.Index([]string{"me", "opponent", "random"}, Word(f.First))
	if starter < 0 {
		return nil, Usage("--first is me, opponent or random, not %q", f.First)
	}
	var lifetime time.Duration
	if f.expires != "" {
		if lifetime, err = row.ParseDuration(f.expires); err != nil || lifetime == 0 {
			return nil, Usage("--expires takes a length of time such as 10m or 3d, not %q", f.expires)
		}
	} else if terms.ShortClock() {
		lifetime = play.ShortLifetime
	}
	return &pb.Invite{Game: g.Name, Mode: Word(f.Mode), To: opponent, Terms: terms, Starter: pb.Starter(starter), Lifetime: lifetime.Microseconds()}, nil
}
