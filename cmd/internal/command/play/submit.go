package play

import (
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/cmd/internal/outbox"
	"github.com/arcade/arcade/cmd/internal/record"
)

func outboxOf(env *command.Env) outbox.Box {
	return outbox.Box{Dir: filepath.Join(string(env.Home()), "runs"), Games: env.Games}
}

func sender(env *command.Env, node *client.Client, name string) (outbox.Sender, error) {
	signer, err := signing.Signer(env, name, keyring.Play)
	return outbox.Sender{Box: outboxOf(env), Node: node, Signer: signer}, err
}

// senderName returns the command's account. Where the home has several and none was
// chosen, a run's own player settles it.
func senderName(env *command.Env, r record.Record) (string, error) {
	me, err := signing.Me(env)
	if arg.IsUsage(err) && r.Run != nil {
		if names, _ := env.Keyring().Accounts(); slices.Contains(names, r.Run.Player) {
			return r.Run.Player, nil
		}
	}
	return me, err
}

// unsentFiles returns the home's runs that this command could send to this chain.
func unsentFiles(env *command.Env, node *client.Client) ([]string, error) {
	unsent, err := outboxOf(env).Unsent()
	if len(unsent) == 0 {
		return nil, err
	}
	chainID, err := node.ChainID(env.Ctx)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, e := range unsent {
		switch me, _ := senderName(env, e.Record); {
		case e.ChainID != "" && e.ChainID != chainID:
			env.Warn("Left %s, which was played on the chain %s.", e.Path, e.ChainID)
		case e.Run != nil && e.Run.Player != "" && e.Run.Player != me:
			env.Warn("Left %s, which %s played.", e.Path, e.Run.Player)
		default:
			files = append(files, e.Path)
		}
	}
	return files, nil
}

func submitCommand(env *command.Env) *cobra.Command {
	var hints record.Hints
	cmd := &cobra.Command{
		Use:   "submit [FILE...]",
		Short: "Send saved runs, or import records of board games",
		Long: "Send saved runs, or import records of board games, which are kept unranked.\n" +
			"With no FILE, send the home's unsent runs. Sending one twice counts once.",
		Example: "  arcade submit\n  arcade submit run.json\n  arcade submit game.psq --mode renju",
		RunE: env.Online(func(node *client.Client, files []string) (err error) {
			if len(files) == 0 {
				if files, err = unsentFiles(env, node); len(files) == 0 && err == nil {
					env.Warn("No run waits to be sent.")
				}
				if err != nil {
					return err
				}
			}
			senders := map[string]outbox.Sender{}
			var misuse error
			err = eachFile(env, files, func(file string) error {
				r, err := readRecord(env, file, hints)
				if err == nil {
					_, err = r.Check(env.Games)
				}
				if err != nil {
					return err
				}
				name, err := senderName(env, r)
				if arg.IsUsage(err) {
					misuse = err
					return nil
				}
				if _, unlocked := senders[name]; err == nil && !unlocked {
					senders[name], err = sender(env, node, name)
				}
				if err != nil {
					delete(senders, name)
					return err
				}
				sent, err := senders[name].Send(env.Ctx, r)
				if err != nil {
					return err
				}
				return printSent(env, file, sent)
			})
			if misuse != nil {
				return misuse
			}
			return err
		}),
	}
	addHintFlags(cmd, &hints)
	return cmd
}

func printSent(env *command.Env, file string, sent outbox.Sent) error {
	value := struct {
		File string `json:"file"`
		outbox.Sent
	}{file, sent}
	if sent.Seed == "" {
		return env.Print(value, "Imported %s as record %d: %s %s, %s, unranked.", file, sent.ID, sent.Game, sent.Mode, draw.Count(len(sent.Moves), "move"))
	}
	return env.Print(value, "Run %d: %s %s, score %d, %s.", sent.ID, sent.Game, sent.Mode, sent.Score, sent.Verdict())
}
