package cli

import (
	"crypto/rand"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/cmd/internal/outbox"
	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/x/game"
)

type playFlags struct {
	mode, seed, out        string
	offline, bot, noSubmit bool
}

func (c *call) playCommand() *cobra.Command {
	var f playFlags
	command := &cobra.Command{
		Use:     "play GAME",
		Short:   "Play a run",
		Example: "  arcade play snake --bot",
		RunE: func(_ *cobra.Command, args []string) error {
			g, err := c.games.Find(args[0])
			if err != nil {
				return err
			}
			if !f.bot {
				return usage("give --bot")
			}
			return c.playBot(g, f)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.mode, "mode", "", `the mode, as "arcade games" lists them`)
	flags.BoolVar(&f.offline, "offline", false, "play with no node and no key, unranked")
	flags.StringVar(&f.seed, "seed", "", "play on this seed, in `HEX`, unranked")
	flags.BoolVar(&f.bot, "bot", false, "let the game's bot play a run, with no screen")
	flags.StringVar(&f.out, "out", "", "also write the run to this `FILE`")
	flags.BoolVar(&f.noSubmit, "no-submit", false, `save the run for "arcade submit", and do not send it`)
	return command
}

func (c *call) playBot(g game.Game, f playFlags) error {
	mode, err := g.Run(word(f.mode))
	if err != nil {
		return err
	}
	r := record.Record{Game: g.Name, Mode: mode.Name, Rules: g.Rules, Run: new(record.Run)}
	_, _ = rand.Read(r.Run.Seed[:])
	if f.seed != "" {
		if r.Run.Seed, err = game.ParseSeed(f.seed); err != nil {
			return usageError{err}
		}
	}
	var sender outbox.Sender
	if !f.offline {
		me, err := c.me()
		if err != nil {
			return err
		}
		if sender, err = c.sender(me); err != nil {
			return err
		}
		if f.seed == "" {
			if r, err = sender.Draw(c.ctx, g, mode); err != nil {
				return err
			}
		}
	}
	played, err := mode.PlayBot(r.Run.Seed)
	if err != nil {
		return err
	}
	r.Run.Bot = true
	r = r.With(mode, played)
	slot, err := c.outbox().Open(g, mode, f.noSubmit)
	if err != nil {
		return err
	}
	err = slot.Save(r)
	slot.Close()
	if err == nil && f.out != "" {
		err = c.writeRecord(f.out, "", r)
	}
	if err != nil {
		return err
	}
	if f.offline || f.noSubmit {
		return c.print(map[string]any{"file": slot.Path, "score": r.Run.Score}, "Score %d. Saved as %s.", r.Run.Score, slot.Path)
	}
	sent, err := sender.Send(c.ctx, r)
	if err != nil {
		return fmt.Errorf(`the run is saved, and "arcade submit" sends it later: %w`, err)
	}
	return c.printSent(slot.Path, sent)
}
