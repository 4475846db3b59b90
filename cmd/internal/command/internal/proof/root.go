package proof

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/pins"
)

// Prover checks a node's answers, starting from a root: the validators that the user trusts.
type Prover struct {
	env *command.Env
	// genesis and validators are the files that the flags name.
	genesis, validators string
	// root is kept once it was read, since standard input can be read only once.
	root *Trusted
}

// New returns a prover that trusts whom the home trusts.
func New(env *command.Env) *Prover { return &Prover{env: env} }

// FromFlags is New for a command that gets --genesis and --validators to name another root.
func FromFlags(env *command.Env, cmd *cobra.Command) *Prover {
	p := New(env)
	cmd.Flags().StringVar(&p.genesis, "genesis", "", "trust the validators of this genesis `FILE` (default the home's pin, else its genesis)")
	cmd.Flags().StringVar(&p.validators, "validators", "", "trust the validators in this `FILE`, as \"arcade trust --json\" prints them")
	cmd.MarkFlagsMutuallyExclusive("genesis", "validators")
	return p
}

// RootNamed reports whether the command line names a root.
func (p *Prover) RootNamed() bool { return p.genesis != "" || p.validators != "" }

// ErrNoRoot says that neither the flags nor the home name a root.
var ErrNoRoot = errors.New(`nothing is trusted yet, and neither a node nor a file can vouch for itself: ` +
	`get the chain's genesis.json from someone you trust, and give it with --genesis FILE or pin it with "arcade trust FILE"`)

// Trusted is a root, and where it came from.
type Trusted struct {
	pins.Pin
	Source string
}

// TrustedRow is the JSON of whom a command trusted.
type TrustedRow struct {
	Source string `json:"source"`
	trust.Root
	ValidatorsHash string `json:"validators_hash"`
}

// Row returns the root as it is printed.
func (t Trusted) Row() TrustedRow {
	hash, _ := t.ValidatorsHash() // It was checked when it was read.
	return TrustedRow{t.Source, t.Root, hash}
}

func (t Trusted) String() string {
	var names []string
	for _, v := range t.Validators {
		names = append(names, cmp.Or(v.Account, fmt.Sprintf("%.8s…", v.PublicKey)))
	}
	return fmt.Sprintf("%s of %s (%s), from %s", draw.Count(len(names), "validator"), t.ChainID, strings.Join(names, ", "), t.Source)
}

// Root returns the root that the flags name, else the pin, else the home's genesis.
func (p *Prover) Root() (Trusted, error) {
	if p.root == nil {
		root, err := p.findRoot()
		if err != nil {
			return Trusted{}, err
		}
		p.root = &root
	}
	return *p.root, nil
}

func (p *Prover) findRoot() (Trusted, error) {
	if name := cmp.Or(p.genesis, p.validators); name != "" {
		pin, err := ReadPin(p.env, name)
		return Trusted{pin, "the file " + name}, err
	}
	if pin, err := p.env.Pins().Pinned(); !errors.Is(err, fs.ErrNotExist) {
		return Trusted{pin, "the home's pin"}, err
	}
	genesis, err := p.env.Home().Genesis()
	if errors.Is(err, fs.ErrNotExist) {
		err = ErrNoRoot
	}
	if err != nil {
		return Trusted{}, err
	}
	return Trusted{pins.Of(genesis), "the home's genesis"}, nil
}

// ReadPin reads a root from a file that the user named.
func ReadPin(env *command.Env, name string) (pins.Pin, error) {
	text, err := env.ReadJSON(name, pins.MaxBytes)
	if err != nil {
		return pins.Pin{}, err
	}
	pin, err := pins.Parse(text)
	if err != nil {
		return pin, fmt.Errorf("%s cannot be trusted: %w", name, err)
	}
	return pin, nil
}

// NodeGenesis returns the genesis that a node gives, which rests on its word alone.
func NodeGenesis(env *command.Env, node *client.Client) (pins.Pin, error) {
	text, err := node.Genesis(env.Ctx)
	if err != nil {
		return pins.Pin{}, err
	}
	pin, err := pins.Parse(text)
	if err != nil || pin.Genesis == nil {
		return pin, fmt.Errorf("the node's genesis is not valid: %w", cmp.Or(err, errors.New("it has no app_state")))
	}
	return pin, nil
}
