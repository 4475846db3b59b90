package cli

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/pins"
)

// trustFlags say whether to prove a read, and from which root.
type trustFlags struct {
	verify              bool
	genesis, validators string
	// chosen is the root once it was read, since standard input can be read only once.
	chosen *trusted
}

// named reports whether the command line names a root.
func (t trustFlags) named() bool { return t.genesis != "" || t.validators != "" }

func (c *call) addRootFlags(command *cobra.Command) {
	command.Flags().StringVar(&c.trust.genesis, "genesis", "", "trust the validators of this genesis `FILE` (default the home's pin, else its genesis)")
	command.Flags().StringVar(&c.trust.validators, "validators", "", "trust the validators in this `FILE`, as \"arcade trust --json\" prints them")
	command.MarkFlagsMutuallyExclusive("genesis", "validators")
}

var errNoRoot = errors.New(`nothing is trusted yet, and neither a node nor a file can vouch for itself: ` +
	`get the chain's genesis.json from someone you trust, and give it with --genesis FILE or pin it with "arcade trust FILE"`)

// trusted is a root, and where it came from.
type trusted struct {
	pins.Pin
	source string
}

// trustedRow is the JSON of whom a command trusted.
type trustedRow struct {
	Source string `json:"source"`
	trust.Root
	ValidatorsHash string `json:"validators_hash"`
}

func (t trusted) row() trustedRow {
	hash, _ := t.ValidatorsHash() // It was checked when it was read.
	return trustedRow{t.source, t.Root, hash}
}

func (t trusted) String() string {
	var names []string
	for _, v := range t.Validators {
		names = append(names, cmp.Or(v.Account, fmt.Sprintf("%.8s…", v.PublicKey)))
	}
	return fmt.Sprintf("%s of %s (%s), from %s", draw.Count(len(names), "validator"), t.ChainID, strings.Join(names, ", "), t.source)
}

func (c *call) pins() pins.Folder { return pins.In(c.home()) }

// root returns the root that the flags name, else the pin, else the home's genesis.
func (c *call) root() (trusted, error) {
	if c.trust.chosen == nil {
		root, err := c.findRoot()
		if err != nil {
			return trusted{}, err
		}
		c.trust.chosen = &root
	}
	return *c.trust.chosen, nil
}

func (c *call) findRoot() (trusted, error) {
	if name := cmp.Or(c.trust.genesis, c.trust.validators); name != "" {
		pin, err := c.readPin(name)
		return trusted{pin, "the file " + name}, err
	}
	if pin, err := c.pins().Pinned(); !errors.Is(err, fs.ErrNotExist) {
		return trusted{pin, "the home's pin"}, err
	}
	genesis, err := c.home().Genesis()
	if errors.Is(err, fs.ErrNotExist) {
		err = errNoRoot
	}
	if err != nil {
		return trusted{}, err
	}
	return trusted{pins.Of(genesis), "the home's genesis"}, nil
}

func (c *call) readPin(name string) (pins.Pin, error) {
	text, err := c.readInput(name, pins.MaxBytes)
	if err != nil {
		return pins.Pin{}, err
	}
	pin, err := pins.Parse(text)
	if err != nil {
		return pin, fmt.Errorf("%s cannot be trusted: %w", name, err)
	}
	return pin, nil
}

func (c *call) nodeGenesis(node *client.Client) (pins.Pin, error) {
	text, err := node.Genesis(c.ctx)
	if err != nil {
		return pins.Pin{}, err
	}
	pin, err := pins.Parse(text)
	if err != nil || pin.Genesis == nil {
		return pin, fmt.Errorf("the node's genesis is not valid: %w", cmp.Or(err, errors.New("it has no app_state")))
	}
	return pin, nil
}

// rememberSent makes later proofs include the transactions that this command sent.
func (c *call) rememberSent() {
	if c.connection == nil {
		return
	}
	if chainID, height := c.connection.Committed(); height > 0 {
		_ = c.pins().SawBlock(chainID, height) // The transaction stands, and a verified read reports the trouble.
	}
}

func (c *call) trustCommand() *cobra.Command {
	var height int64
	var hash string
	var fromNode, unpin, forget bool
	command := &cobra.Command{
		Use:   "trust [FILE]",
		Short: "Show or pin the validators that --verify, certificates and audit start from",
		Long: "Show or pin the validators that --verify, certificates and audit start from.\n" +
			"FILE is a genesis.json, or what this command prints with --json. Without a pin, a home trusts its own genesis.",
		Example: `  arcade trust                                    whom this home trusts
  arcade trust genesis.json                       a genesis from someone you trust
  arcade trust --height 812 --hash 5D2F…          a block, as "arcade get block 812" shows it to them
  arcade trust --from-node --node friend:8888     take this node's word, once`,
		RunE: func(command *cobra.Command, args []string) (err error) {
			byHeader := command.Flags().Changed("height")
			switch {
			case len(args) > 0 && (byHeader || fromNode || unpin):
				return usage("give a FILE, --height with --hash, --from-node or --unpin, and only one of them")
			case len(args) > 0:
				err = c.pin(c.readPin(args[0]))
			case byHeader:
				err = c.pinHeader(height, hash)
			case fromNode:
				err = c.pinFromNode()
			case unpin:
				err = c.pins().Unpin()
			}
			if err == nil && forget {
				err = c.pins().Forget()
			}
			if err != nil {
				return err
			}
			if _, err := c.root(); errors.Is(err, errNoRoot) && (unpin || forget) {
				return c.print(struct{}{}, "This home trusts nobody.")
			}
			return c.printTrust()
		},
	}
	flags := command.Flags()
	flags.Int64Var(&height, "height", 0, "pin the validators of the block at this `HEIGHT`")
	flags.StringVar(&hash, "hash", "", "that block's `HASH`, from someone you trust")
	flags.BoolVar(&fromNode, "from-node", false, "pin the genesis that the node gives, on its word alone")
	flags.BoolVar(&unpin, "unpin", false, "remove the pin")
	flags.BoolVar(&forget, "forget", false, "forget the heights that were seen, as after a chain was restored from a backup")
	command.MarkFlagsRequiredTogether("height", "hash")
	command.MarkFlagsMutuallyExclusive("height", "from-node", "unpin")
	return command
}

func (c *call) pin(pin pins.Pin, err error) error {
	if err != nil {
		return err
	}
	return c.pins().Pin(pin)
}

func (c *call) pinHeader(height int64, typed string) error {
	hash := strings.TrimPrefix(word(typed), "0x")
	if raw, err := hex.DecodeString(hash); err != nil || len(raw) != 32 || height < 1 {
		return usage("--height is a number from 1, and --hash is 64 hexadecimal digits")
	}
	node, err := c.client()
	if err != nil {
		return err
	}
	root, err := trust.FromHeader(c.ctx, node, height, strings.ToUpper(hash))
	return c.pin(pins.Pin{Root: root}, err)
}

func (c *call) pinFromNode() error {
	node, err := c.client()
	if err == nil {
		err = c.pin(c.nodeGenesis(node))
	}
	if err == nil {
		c.warn(`Note: this pin rests on the word of %s. Compare its hash with what "arcade trust" shows to someone you trust.`, node.URL())
	}
	return err
}

func (c *call) printTrust() error {
	root, err := c.root()
	if err != nil {
		return err
	}
	reader, err := c.pins().Reader(root.Root)
	if err != nil {
		return err
	}
	lines := []string{"ACCOUNT\tKEY\tPOWER"}
	for _, v := range root.Validators {
		lines = append(lines, fmt.Sprintf("%s\t%s\t%d", cmp.Or(v.Account, "-"), v.PublicKey, v.Power))
	}
	shown := struct {
		Format int `json:"format"`
		trustedRow
		Seen int64 `json:"seen"`
	}{pins.Format, root.row(), max(reader.Floor, reader.Root.Height-1)}
	return c.print(shown, "By %s, these validators sign %s from height %d:\n%sTheir hash is %s.\nNo state from before height %d is accepted.",
		root.source, root.ChainID, root.Height, table(lines...), shown.ValidatorsHash, shown.Seen)
}
