package match

import (
	"bufio"
	"fmt"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/draw"
)

func showChallenge(env *command.Env, c row.Challenge) error {
	opening, err := c.Opening(env.Games)
	if err != nil {
		return err
	}
	return env.Say("%s", draw.Challenge(c, opening))
}

// confirmOpening shows a person the opening of a challenge, which may be lost already, and
// asks. A script is not asked.
func confirmOpening(env *command.Env, c row.Challenge, me string) error {
	if len(c.Terms.Opening) == 0 || env.Flags.JSON || !env.HasScreen(env.Stdout) {
		return nil
	}
	if c.To == "" {
		c.To = me
	}
	if err := showChallenge(env, c); err != nil {
		return err
	}
	fmt.Fprint(env.Stdout, "Accept? [y/N] ")
	input, err := env.OpenInput("-")
	if err != nil {
		return err
	}
	defer input.Close()
	line, _ := bufio.NewReader(input).ReadString('\n') // No answer is a no.
	if answer := arg.Word(line); answer != "y" && answer != "yes" {
		return fmt.Errorf(`challenge %d was not accepted, and still stands: "arcade decline --match %[1]d" turns it down`, c.ID)
	}
	return nil
}
