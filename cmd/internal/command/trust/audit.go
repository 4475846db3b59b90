package trust

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/proof"
	"github.com/arcade/arcade/cmd/internal/draw"
)

const (
	auditBarWidth = 30
	// Progress is drawn this often on a terminal, and written as a line this often elsewhere.
	auditBarPause  = 100 * time.Millisecond
	auditLinePause = 2 * time.Second
)

// auditStart is the genesis that an audit begins with.
type auditStart struct {
	ChainID string `json:"chain_id"`
	// Genesis says where it came from.
	Genesis string `json:"genesis"`
	// Pinned is false if nothing but the node says that this is the chain.
	Pinned         bool   `json:"pinned"`
	ValidatorsHash string `json:"validators_hash"`
}

type auditResult struct {
	OK bool `json:"ok"`
	auditStart
	trust.Audited
	DiffersAt *int64 `json:"differs_at,omitempty"`
	Error     string `json:"error,omitempty"`
}

func auditCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Execute the whole chain again, and compare every hash",
		Long: "Download every block, check its signatures, execute it in a temporary folder, and compare the hashes\n" +
			"with those that the validators signed. It names the first height that differs.",
		Example: "  arcade audit\n  arcade audit --node friend:8888 --genesis genesis.json",
	}
	prover := proof.FromFlags(env, cmd)
	cmd.RunE = env.Online(func(node *client.Client, _ []string) error { return runAudit(env, prover, node) })
	return cmd
}

func runAudit(env *command.Env, prover *proof.Prover, node *client.Client) error {
	audit := trust.Audit{Node: node, Games: env.Games}
	start, err := prepareAudit(env, prover, &audit)
	if err != nil {
		return err
	}
	if !env.Flags.JSON {
		env.Warn("Auditing %s from %s.", start.ChainID, start.Genesis)
	}
	if !start.Pinned {
		env.Warn(`Note: that genesis is not pinned, so this shows only that the node agrees with itself. See "arcade trust --help".`)
	}
	finish := showAuditProgress(env, &audit)
	done, err := audit.Run(env.Ctx)
	finish()
	if env.Ctx.Err() != nil {
		return env.Ctx.Err()
	}
	result := auditResult{OK: err == nil, auditStart: start, Audited: done}
	if err != nil {
		if difference, ok := errors.AsType[*trust.Difference](err); ok {
			result.DiffersAt = &difference.Height
		}
		if result.Error = err.Error(); env.Flags.JSON {
			_ = env.PrintJSON(result) // The audit's error says more.
		}
		return proof.ExplainStale(err)
	}
	if start.Pinned {
		if err := env.Pins().SawBlock(start.ChainID, done.Height-1); err != nil {
			env.Warn("Note: the home cannot keep the height that it has seen: %s", err)
		}
	}
	return env.Print(result, "Every signature and hash agrees: %d blocks, %d transactions.\nThe app hash at height %d is %s.", done.Height, done.Txs, done.Height, done.AppHash)
}

// prepareAudit chooses the genesis to start from. If the trusted root is a block and not
// a genesis, the node's genesis is used, and the audit must arrive at that block.
func prepareAudit(env *command.Env, prover *proof.Prover, audit *trust.Audit) (auditStart, error) {
	root, err := prover.Root()
	pinned := err == nil
	if !pinned && !errors.Is(err, proof.ErrNoRoot) {
		return auditStart{}, err
	}
	start := root
	if root.Genesis == nil {
		if start.Pin, err = proof.NodeGenesis(env, audit.Node); err != nil {
			return auditStart{}, err
		}
		if start.Source = "the node's genesis"; pinned {
			start.Source += fmt.Sprintf(", held to %s at height %d", root.Source, root.Height)
		}
	}
	if !pinned {
		root = start
	}
	seen, err := env.Pins().Reader(root.Root)
	if err != nil {
		return auditStart{}, err
	}
	audit.Genesis, audit.Known, audit.Floor = start.Genesis, []trust.Root{root.Root, seen.Root}, seen.Floor
	return auditStart{start.ChainID, start.Source, pinned, start.Row().ValidatorsHash}, nil
}

// showAuditProgress returns what to call when the audit has ended.
func showAuditProgress(env *command.Env, audit *trust.Audit) (finish func()) {
	bar := !env.Flags.JSON && term.IsTerminal(int(env.Stderr.Fd()))
	var drawn bool
	shown, pause := time.Now(), auditLinePause
	if bar {
		pause = auditBarPause
	}
	audit.Progress = func(done trust.Audited) {
		if time.Since(shown) < pause && (env.Flags.JSON || done.Height < done.Latest) {
			return
		}
		shown = time.Now()
		share := float64(done.Height) / float64(done.Latest)
		text := fmt.Sprintf("%3d%%  block %d of %d, %s", int(100*share), done.Height, done.Latest, draw.Count(int(done.Txs), "transaction"))
		switch filled := int(share * auditBarWidth); {
		case env.Flags.JSON:
			_ = env.PrintJSON(done) // The result is written the same way, and reports a failure.
		case bar:
			drawn = true
			fmt.Fprintf(env.Stderr, "\r%s%s %s", strings.Repeat("█", filled), strings.Repeat("░", auditBarWidth-filled), text)
		default:
			env.Warn("%s", text)
		}
	}
	return func() {
		if drawn {
			fmt.Fprintln(env.Stderr)
		}
	}
}
