package play

import (
	"cmp"
	"fmt"
	"io"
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
			s := submission{env: env, node: node, hints: hints, senders: map[string]outbox.Sender{}, imported: map[uint64]bool{}}
			err = eachFile(env, files, s.sendFile)
			s.warnOfLosses()
			return cmp.Or(s.misuse, err)
		}),
	}
	addHintFlags(cmd, &hints)
	return cmd
}

// submission is one use of the command, over all its files.
type submission struct {
	env     *command.Env
	node    *client.Client
	hints   record.Hints
	senders map[string]outbox.Sender
	misuse  error

	imported    map[uint64]bool
	captionLost bool
}

func (s *submission) sendFile(name string) error {
	return readVerifiable(s.env, name, func(file io.Reader, certificate []byte) error {
		if certificate != nil {
			return errCertificate
		}
		return eachGame(s.env, name, file, s.hints, func(r record.Numbered, result record.Result) error {
			err := s.send(name, r, result)
			if err != nil && r.Number > 0 {
				err = fmt.Errorf("game %d, and any after it: %w", r.Number, err)
			}
			return err
		})
	})
}

func (s *submission) send(file string, r record.Numbered, result record.Result) error {
	name, err := senderName(s.env, r.Record)
	if arg.IsUsage(err) {
		s.misuse = err
		return nil
	}
	if _, unlocked := s.senders[name]; err == nil && !unlocked {
		s.senders[name], err = sender(s.env, s.node, name)
	}
	if err != nil {
		delete(s.senders, name)
		return err
	}
	sent, err := s.senders[name].Send(s.env.Ctx, r.Record)
	if err != nil {
		return err
	}
	if r.Run == nil {
		s.imported[sent.ID] = true
		s.captionLost = s.captionLost || r.Caption(result.Board) != nil && sent.First+sent.Second+sent.Stated == ""
	}
	return printSent(s.env, file, r.Number, sent)
}

func (s *submission) warnOfLosses() {
	if s.captionLost {
		s.env.Warn("Note: only the moves are kept. A chain keeps a record's names and stated result from protocol 2 on.")
	}
	if len(s.imported) < 2 {
		return
	}
	if info, err := s.node.Info(s.env.Ctx); err == nil && len(s.imported) > int(info.Limits.GetSpareRuns()) {
		s.env.Warn("Note: this chain keeps only an account's last %d unranked runs and records, so it has already dropped the first of these %d. Keep your files.",
			info.Limits.GetSpareRuns(), len(s.imported))
	}
}

func printSent(env *command.Env, file string, number int, sent outbox.Sent) error {
	value := struct {
		File   string `json:"file"`
		Number int    `json:"number,omitempty"`
		outbox.Sent
	}{file, number, sent}
	if sent.Seed == "" {
		description := sent.Game + " " + sent.Mode
		if players := record.Players(sent.First, sent.Second); players != "" {
			description = players + ", " + description
		}
		return env.Print(value, "Imported %s as record %d: %s, %s, unranked.", placeInFile(file, number), sent.ID, description, draw.Count(len(sent.Moves), "move"))
	}
	return env.Print(value, "Run %d: %s %s, score %d, %s.", sent.ID, sent.Game, sent.Mode, sent.Score, sent.Verdict())
}
