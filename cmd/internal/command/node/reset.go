package node

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/pins"
)

// programFile holds a checksum of the program that "dev" last ran the home's chain with.
const programFile = "data/program"

// checkRulesUnedited executes the chain's history again if the program has changed. That finds exactly the
// edits to a game's rules that an audit would stumble on, and lets pass those that no game has met yet.
func checkRulesUnedited(env *command.Env, connection *client.Client) error {
	path := filepath.Join(string(env.Home()), filepath.FromSlash(programFile))
	checksum, err := programChecksum()
	if err != nil {
		return err
	}
	last, err := os.ReadFile(path)
	if bytes.Equal(last, checksum) {
		return nil
	}
	if err == nil {
		err = replayHistory(env, connection)
	}
	if difference, ok := errors.AsType[*trust.Difference](err); ok {
		return fmt.Errorf("a game's rules were edited under the same number: block %d of this chain no longer gives the result that it had. Do one of these:\n"+
			"  - start a fresh chain with \"arcade dev --reset%s\", which keeps this one aside\n"+
			"  - put the old rules back, and list the new ones beside them with a higher Rules number", difference.Height, env.HomeArgument())
	}
	if env.Ctx.Err() != nil {
		return env.Ctx.Err()
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		env.Warn("Note: the program has changed, and whether its rules still fit the chain's history could not be checked: %s", err)
	}
	return os.WriteFile(path, checksum, 0o600)
}

func programChecksum() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	program, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	checksum := crc32.NewIEEE()
	_, err = io.Copy(checksum, program)
	return fmt.Appendf(nil, "%08x\n", checksum.Sum32()), err
}

func replayHistory(env *command.Env, connection *client.Client) error {
	genesis, err := env.Home().Genesis()
	if err != nil {
		return err
	}
	defer time.AfterFunc(2*time.Second, func() {
		env.Warn(`The program has changed, so the chain's history is being checked against its rules. "arcade start" runs the chain without that.`)
	}).Stop()
	_, err = trust.Audit{Node: connection, Genesis: genesis, Games: env.Games}.Run(env.Ctx)
	return err
}

// setChainAside frees the home for a new chain. What it trusted of the old one goes along with that.
func setChainAside(env *command.Env) error {
	genesis, _ := env.Home().Genesis() // A damaged one is a reason to start afresh.
	old, err := env.Home().SetChainAside()
	if err != nil {
		return err
	}
	env.Warn("The old chain is kept in %s, which opens as a --home.", old)
	if pin, err := env.Pins().Pinned(); err == nil && (genesis == nil || pin.ChainID != genesis.ChainID) {
		return nil
	}
	if err := os.Rename(string(env.Pins()), string(pins.In(old))); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
