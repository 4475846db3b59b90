package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/trust"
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

func (c *call) auditCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "audit",
		Short: "Execute the whole chain again, and compare every hash",
		Long: "Download every block, check its signatures, execute it in a temporary folder, and compare the hashes\n" +
			"with those that the validators signed. It names the first height that differs.",
		Example: "  arcade audit\n  arcade audit --node friend:8888 --genesis genesis.json",
		RunE:    c.online(func(node *client.Client, _ []string) error { return c.audit(node) }),
	}
	c.addRootFlags(command)
	return command
}

func (c *call) audit(node *client.Client) error {
	audit := trust.Audit{Node: node, Games: c.games}
	start, err := c.prepareAudit(&audit)
	if err != nil {
		return err
	}
	if !c.json {
		c.warn("Auditing %s from %s.", start.ChainID, start.Genesis)
	}
	if !start.Pinned {
		c.warn(`Note: that genesis is not pinned, so this shows only that the node agrees with itself. See "arcade trust --help".`)
	}
	finish := c.showAuditProgress(&audit)
	done, err := audit.Run(c.ctx)
	finish()
	if c.ctx.Err() != nil {
		return c.ctx.Err()
	}
	result := auditResult{OK: err == nil, auditStart: start, Audited: done}
	if err != nil {
		if difference, ok := errors.AsType[*trust.Difference](err); ok {
			result.DiffersAt = &difference.Height
		}
		if result.Error = err.Error(); c.json {
			_ = c.printJSON(result) // The audit's error says more.
		}
		return explainStale(err)
	}
	if start.Pinned {
		if err := c.pins().SawBlock(start.ChainID, done.Height-1); err != nil {
			c.warn("Note: the home cannot keep the height that it has seen: %s", err)
		}
	}
	return c.print(result, "Every signature and hash agrees: %d blocks, %d transactions.\nThe app hash at height %d is %s.", done.Height, done.Txs, done.Height, done.AppHash)
}

// prepareAudit takes the node's genesis only if the root holds none. The chain must
// then still pass through the root.
func (c *call) prepareAudit(audit *trust.Audit) (auditStart, error) {
	root, err := c.root()
	pinned := err == nil
	if !pinned && !errors.Is(err, errNoRoot) {
		return auditStart{}, err
	}
	start := root
	if root.Genesis == nil {
		if start.Pin, err = c.nodeGenesis(audit.Node); err != nil {
			return auditStart{}, err
		}
		if start.source = "the node's genesis"; pinned {
			start.source += fmt.Sprintf(", held to %s at height %d", root.source, root.Height)
		}
	}
	if !pinned {
		root = start
	}
	seen, err := c.pins().Reader(root.Root)
	if err != nil {
		return auditStart{}, err
	}
	audit.Genesis, audit.Known, audit.Floor = start.Genesis, []trust.Root{root.Root, seen.Root}, seen.Floor
	return auditStart{start.ChainID, start.source, pinned, start.row().ValidatorsHash}, nil
}

// showAuditProgress returns what to call when the audit has ended.
func (c *call) showAuditProgress(audit *trust.Audit) (finish func()) {
	bar := !c.json && term.IsTerminal(int(c.stderr.Fd()))
	var drawn bool
	shown, pause := time.Now(), auditLinePause
	if bar {
		pause = auditBarPause
	}
	audit.Progress = func(done trust.Audited) {
		if time.Since(shown) < pause && (c.json || done.Height < done.Latest) {
			return
		}
		shown = time.Now()
		share := float64(done.Height) / float64(done.Latest)
		text := fmt.Sprintf("%3d%%  block %d of %d, %s", int(100*share), done.Height, done.Latest, draw.Count(int(done.Txs), "transaction"))
		switch filled := int(share * auditBarWidth); {
		case c.json:
			_ = c.printJSON(done) // The result is written the same way, and reports a failure.
		case bar:
			drawn = true
			fmt.Fprintf(c.stderr, "\r%s%s %s", strings.Repeat("█", filled), strings.Repeat("░", auditBarWidth-filled), text)
		default:
			c.warn("%s", text)
		}
	}
	return func() {
		if drawn {
			fmt.Fprintln(c.stderr)
		}
	}
}
