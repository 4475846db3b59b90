package cli

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/cmd/internal/outbox"
	"github.com/arcade/arcade/cmd/internal/record"
)

func (c *call) outbox() outbox.Box {
	return outbox.Box{Dir: filepath.Join(string(c.home()), "runs"), Games: c.games}
}

func (c *call) sender(name string) (outbox.Sender, error) {
	signer, err := c.signer(name, keyring.Play)
	return outbox.Sender{Box: c.outbox(), Node: c.connection, Signer: signer}, err
}

// senderName returns the command's account. Where the home has several and none was
// chosen, a run's own player settles it.
func (c *call) senderName(r record.Record) (string, error) {
	me, err := c.me()
	if _, undecided := errors.AsType[usageError](err); undecided && r.Run != nil {
		if names, _ := c.ownAccounts(); slices.Contains(names, r.Run.Player) {
			return r.Run.Player, nil
		}
	}
	return me, err
}

// unsentFiles returns the home's runs that this command could send to this chain.
func (c *call) unsentFiles(node *client.Client) ([]string, error) {
	unsent, err := c.outbox().Unsent()
	if len(unsent) == 0 {
		return nil, err
	}
	chainID, err := node.ChainID(c.ctx)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, e := range unsent {
		switch me, _ := c.senderName(e.Record); {
		case e.ChainID != "" && e.ChainID != chainID:
			c.warn("Left %s, which was played on the chain %s.", e.Path, e.ChainID)
		case e.Run != nil && e.Run.Player != "" && e.Run.Player != me:
			c.warn("Left %s, which %s played.", e.Path, e.Run.Player)
		default:
			files = append(files, e.Path)
		}
	}
	return files, nil
}

func (c *call) submitCommand() *cobra.Command {
	var hints record.Hints
	command := &cobra.Command{
		Use:   "submit [FILE...]",
		Short: "Send saved runs, or import records of board games",
		Long: "Send saved runs, or import records of board games, which are kept unranked.\n" +
			"With no FILE, send the home's unsent runs. Sending one twice counts once.",
		Example: "  arcade submit\n  arcade submit run.json\n  arcade submit game.psq --mode renju",
		RunE: c.online(func(node *client.Client, files []string) (err error) {
			if len(files) == 0 {
				if files, err = c.unsentFiles(node); len(files) == 0 && err == nil {
					c.warn("No run waits to be sent.")
				}
				if err != nil {
					return err
				}
			}
			senders := map[string]outbox.Sender{}
			var misuse error
			err = c.eachFile(files, func(file string) error {
				r, err := c.readRecord(file, hints)
				if err == nil {
					_, err = r.Check(c.games)
				}
				if err != nil {
					return err
				}
				name, err := c.senderName(r)
				if _, undecided := errors.AsType[usageError](err); undecided {
					misuse = err
					return nil
				}
				if _, unlocked := senders[name]; err == nil && !unlocked {
					senders[name], err = c.sender(name)
				}
				if err != nil {
					delete(senders, name)
					return err
				}
				sent, err := senders[name].Send(c.ctx, r)
				if err != nil {
					return err
				}
				return c.printSent(file, sent)
			})
			if misuse != nil {
				return misuse
			}
			return err
		}),
	}
	addHintFlags(command, &hints)
	return command
}

func (c *call) printSent(file string, sent outbox.Sent) error {
	value := struct {
		File string `json:"file"`
		outbox.Sent
	}{file, sent}
	if sent.Seed == "" {
		return c.print(value, "Imported %s as record %d: %s %s, %s, unranked.", file, sent.ID, sent.Game, sent.Mode, draw.Count(len(sent.Moves), "move"))
	}
	return c.print(value, "Run %d: %s %s, score %d, %s.", sent.ID, sent.Game, sent.Mode, sent.Score, sent.Verdict())
}
