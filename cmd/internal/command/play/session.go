package play

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/matches"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/cmd/internal/notation"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/cmd/internal/term"
)

// newSession returns the terminal as the command finds it, with nobody signed in.
func newSession(env *command.Env) term.Session {
	out := env.Stdout
	if env.Flags.JSON {
		out = env.Stderr
	}
	s := term.Session{Games: env.Games, In: env.Stdin, Out: out, Lines: !env.HasScreen(out)}
	s.Player.Box, s.ControlsFile = outboxOf(env), filepath.Join(string(env.Home()), "controls.toml")
	return s
}

// keyless reports whether the command has nobody to sign as.
func keyless(env *command.Env) bool {
	_, err := signing.Me(env)
	names, listErr := env.Keyring().Accounts()
	return err != nil && listErr == nil && len(names) == 0
}

// signIn connects a session and unlocks its key, while a passphrase can still be asked
// for. If guests is set, a home without a key plays unranked.
func signIn(env *command.Env, s *term.Session, f playFlags, guests bool) (err error) {
	if f.offline {
		s.Guest = "Offline: runs are saved, and unranked."
		return nil
	}
	if s.Player.Node, err = env.Client(); err != nil {
		return err
	}
	me, err := signing.Me(env)
	if err == nil {
		s.Player.Signer, err = signing.Signer(env, me, keyring.Play)
		return err
	}
	if guests && keyless(env) {
		s.Guest = `Runs are unranked until you have an account: "arcade account create NAME".`
		return nil
	}
	if arg.IsUsage(err) && (guests || !s.Lines) {
		if offerAccounts(env, s); len(s.Accounts) > 0 {
			return nil
		}
	}
	return err
}

// offerAccounts lets the player choose among the accounts that need no passphrase.
func offerAccounts(env *command.Env, s *term.Session) {
	keys, _ := env.Keyring().List() // Finding that there are several has read them.
	offered := map[string]bool{}
	for _, key := range keys {
		if _, err := key.Unlock(func() (string, error) { return "", errors.ErrUnsupported }); err != nil || offered[key.Name] {
			continue
		}
		if signer, err := signing.Signer(env, key.Name, keyring.Play); err == nil {
			s.Accounts, offered[key.Name] = append(s.Accounts, signer), true
		}
	}
}

// printSummary tells what a session leaves behind, once the terminal is back.
func printSummary(env *command.Env, summary term.Summary, out string) error {
	var failures []error
	for _, note := range summary.Notes {
		env.Warn("%s", note)
	}
	for _, m := range summary.Matches {
		// The standings sum up the matches that a tournament has seen to their end.
		if summary.Tournament == nil || m.Tournament != summary.Tournament.ID || !m.Ended || env.Flags.JSON {
			failures = append(failures, printLeftMatch(env, m))
		}
	}
	for _, r := range summary.Local {
		result, err := r.Check(env.Games)
		if err == nil {
			result.Stated = "" // No file has stated anything.
			err = env.Print(result, "%s.", describeResult(result))
		}
		failures = append(failures, err)
	}
	for _, result := range summary.Runs {
		failures = append(failures, printRun(env, result))
	}
	for _, result := range summary.Attempts {
		failures, summary.Last = append(failures, printAttempt(env, result)), &result.Record
	}
	if summary.Tournament != nil {
		failures = append(failures, printLeftTournament(env, *summary.Tournament))
	}
	if out != "" && summary.Last != nil {
		failures = append(failures, writeRecord(env, out, "", notation.FromTop, *summary.Last))
	}
	return errors.Join(failures...)
}

func printLeftMatch(env *command.Env, m row.Match) error {
	if !m.Ended && m.Tournament == 0 && !env.Flags.JSON {
		defer env.Warn(`The game stands on the chain: "arcade play %s --vs NAME" resumes it.`, m.GameName)
	}
	return matches.Print(env, m, m)
}

func printRun(env *command.Env, result *play.Result) error {
	if result.Sent != nil {
		return printSent(env, result.File, 0, *result.Sent)
	}
	if result.Unsaved != nil {
		text, _ := result.MarshalJSON()
		return fmt.Errorf("the run is neither sent nor saved (%w). Put this line in a file for \"arcade submit\":\n%s", result.Unsaved, text)
	}
	value := struct {
		fileResult
		Seed string `json:"seed"`
	}{fileResult{result.File, record.Result{
		Game: result.Game, Mode: result.Mode, RunResult: &record.RunResult{Score: result.Run.Score, Ticks: result.Run.Ticks},
	}}, result.Run.Seed.String()}
	err := env.Print(value, "%s, saved and not sent. To send it:\n  arcade submit %s", describeResult(value.Result), result.File)
	if result.Unsent != nil {
		return fmt.Errorf(`the run is saved, and "arcade submit" sends it later: %w`, result.Unsent)
	}
	return err
}
