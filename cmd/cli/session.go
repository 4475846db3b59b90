package cli

import (
	"errors"
	"fmt"
	"os"

	terminal "golang.org/x/term"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/cmd/internal/term"
)

// session returns the terminal as the command finds it, with nobody seated.
func (c *call) session() term.Session {
	out := c.stdout
	if c.json {
		out = c.stderr
	}
	screen := terminal.IsTerminal(int(c.stdin.Fd())) && terminal.IsTerminal(int(out.Fd())) && os.Getenv("TERM") != "dumb"
	s := term.Session{Games: c.games, In: c.stdin, Out: out, Lines: !screen}
	s.Player.Box = c.outbox()
	return s
}

// keyless reports whether the command has nobody to sign as.
func (c *call) keyless() bool {
	_, err := c.me()
	names, listErr := c.ownAccounts()
	return err != nil && listErr == nil && len(names) == 0
}

// seat connects a session and unlocks its key, while a passphrase can still be asked
// for. If guests are welcome, a home without a key plays unranked.
func (c *call) seat(s *term.Session, f playFlags, guests bool) (err error) {
	if f.offline {
		s.Guest = "Offline: runs are saved, and unranked."
		return nil
	}
	if s.Player.Node, err = c.client(); err != nil {
		return err
	}
	me, err := c.me()
	if err == nil {
		s.Player.Signer, err = c.signer(me, keyring.Play)
		return err
	}
	if guests && c.keyless() {
		s.Guest = `Runs are unranked until you have an account: "arcade account create NAME".`
		return nil
	}
	if _, several := errors.AsType[usageError](err); several && (guests || !s.Lines) {
		if c.offerAccounts(s); len(s.Accounts) > 0 {
			return nil
		}
	}
	return err
}

// offerAccounts lets the player choose among the accounts that need no passphrase.
func (c *call) offerAccounts(s *term.Session) {
	keys, _ := c.ring().List() // Finding that there are several has read them.
	offered := map[string]bool{}
	for _, key := range keys {
		if _, err := key.Unlock(func() (string, error) { return "", errors.ErrUnsupported }); err != nil || offered[key.Name] {
			continue
		}
		if signer, err := c.signer(key.Name, keyring.Play); err == nil {
			s.Accounts, offered[key.Name] = append(s.Accounts, signer), true
		}
	}
}

// printSummary tells what a session leaves behind, once the terminal is back.
func (c *call) printSummary(summary term.Summary, out string) error {
	var failures []error
	for _, note := range summary.Notes {
		c.warn("%s", note)
	}
	for _, m := range summary.Matches {
		failures = append(failures, c.printLeftMatch(m))
	}
	for _, r := range summary.Local {
		result, err := r.Check(c.games)
		if err == nil {
			err = c.print(result, "%s.", describeResult(result))
		}
		failures = append(failures, err)
	}
	for _, result := range summary.Runs {
		failures = append(failures, c.printRun(result))
	}
	if out != "" && summary.Last != nil {
		failures = append(failures, c.writeRecord(out, "", *summary.Last))
	}
	return errors.Join(failures...)
}

func (c *call) printLeftMatch(m row.Match) error {
	if !m.Ended && !c.json {
		defer c.warn(`The game stands on the chain: "arcade play %s --vs NAME" resumes it.`, m.GameName)
	}
	return c.printMatch(m, m)
}

func (c *call) printRun(result *play.Result) error {
	if result.Sent != nil {
		return c.printSent(result.File, *result.Sent)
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
	err := c.print(value, "%s, saved and not sent. To send it:\n  arcade submit %s", describeResult(value.Result), result.File)
	if result.Unsent != nil {
		return fmt.Errorf(`the run is saved, and "arcade submit" sends it later: %w`, result.Unsent)
	}
	return err
}
