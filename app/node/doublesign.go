package node

import (
	"cmp"
	"slices"
	"sync/atomic"

	abci "github.com/cometbft/cometbft/abci/types"
	cmted25519 "github.com/cometbft/cometbft/crypto/ed25519"

	"github.com/arcade/arcade/app/internal/home"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/x/machine"
)

// doubleSigners are the validators that committed blocks hold evidence against. The chain's
// rules ignore such evidence, so each node keeps a list of its own, in a file.
type doubleSigners struct {
	// accounts names every validator that the node has seen since it started, by address,
	// since evidence may come after its validator was voted out. Only blocks use it.
	accounts map[string]string
	known    atomic.Pointer[[]row.DoubleSigner]
}

func (d *doubleSigners) list() []row.DoubleSigner { return slices.Clone(*d.known.Load()) }

func (n *Node) openDoubleSigners() error {
	known, err := home.DoubleSigners(n.home)
	n.doubleSigners.accounts = map[string]string{}
	n.doubleSigners.known.Store(&known)
	return err
}

// learnValidators is for before a block is committed that changes them, or names one.
func (n *Node) learnValidators() error {
	return n.app.Read(func(v machine.View, _ int64) error {
		for _, validator := range v.Validators() {
			n.doubleSigners.accounts[wire.Hex(cmted25519.PubKey(validator.PublicKey).Address())] = validator.Account
		}
		return nil
	})
}

// noteMisbehavior saves a block's evidence before the block is committed, so that a crash
// loses none. A block that is executed again changes nothing.
func (n *Node) noteMisbehavior(evidence []abci.Misbehavior) error {
	known := n.doubleSigners.list()
	for _, proof := range evidence {
		address := wire.Hex(proof.Validator.Address)
		signer := row.DoubleSigner{Account: cmp.Or(n.doubleSigners.accounts[address], address), Height: proof.Height, Time: proof.Time}
		n.logger.Error("a validator has signed conflicting votes", "account", signer.Account, "height", signer.Height)
		if i := slices.IndexFunc(known, func(s row.DoubleSigner) bool { return s.Account == signer.Account }); i < 0 {
			known = append(known, signer)
		} else if signer.Height > known[i].Height {
			known[i] = signer
		}
	}
	n.doubleSigners.known.Store(&known)
	return home.SaveDoubleSigners(n.home, known)
}
