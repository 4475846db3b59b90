package node

import (
	"fmt"
	"slices"
	"strings"
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// A node judges its clock by three witnesses: the chain's time, the clocks of the peers in
// its config, and the signers of transactions. Anybody can be the last, so signers can raise
// a warning, but never make a node unhealthy.

const (
	// signerSkewLasts is how long a refused transaction counts as a witness.
	signerSkewLasts = 10 * time.Minute
	// maxLifetime is the longest time from a nonce to an expiry at which the nonce is
	// still taken for the signer's time. Other programs may simply count.
	maxLifetime = 30 * 24 * time.Hour
)

// skew is a difference between the node's clock and a witness's.
type skew struct {
	// ahead is negative if the node's clock is behind.
	ahead time.Duration
	// unfit is set if the node cannot serve players with it.
	unfit bool
	warning
}

// skews returns every difference that is noticeable, from the best witness first.
func (n *Node) skews(own share) []skew {
	return slices.Concat(n.chainSkew(), n.peerSkews(own), n.signerSkew())
}

func (n *Node) chainSkew() []skew {
	behind, chain := n.clock.behindChain(), utc(*n.clock.chain.Load())
	found := skew{ahead: -behind, warning: warning{topic: "chain's time"}}
	switch {
	case n.beforeGenesis.Load():
		found.unfit, found.text = true, fmt.Sprintf("the genesis time, %s, is %s ahead of this node's clock, and the chain begins only then: "+
			"wait, or set this machine's clock if it is wrong", chain, roughly(behind))
	case behind >= n.comet.Tolerance:
		found.unfit, found.text = true, fmt.Sprintf("this node's clock is %s behind the chain's time, %s, so it votes for no block. If this machine's clock is wrong, set it. "+
			"If it is right, a validator's has run ahead: wait for that time, or set follow_chain = true under [clock] in config.toml and start again", roughly(behind), chain)
	case behind >= noticeableSkew:
		found.text = fmt.Sprintf("this node's clock is %s behind the chain's time: check the clocks of this machine and of the validators", roughly(behind))
	default:
		return nil
	}
	return []skew{found}
}

func (n *Node) peerSkews(own share) (found []skew) {
	var all []time.Duration
	for _, peer := range n.config.P2P.Peers {
		theirs, known := n.comet.PeerTime(peer)
		if !known {
			continue
		}
		ahead := n.clock.Now().Sub(theirs)
		if all = append(all, ahead); ahead.Abs() >= noticeableSkew {
			found = append(found, skew{ahead: ahead, warning: warning{peer, fmt.Sprintf("this node's clock is %s that of the peer %s: set whichever is wrong", aheadOrBehind(ahead), peer)}})
		}
	}
	// Against a single peer it is one word against another, and a node that the chain needs stands by its own.
	if len(all) == 0 || len(all) == 1 && own.isNeeded() {
		return found
	}
	// The skew that most peers see: the median, or of two middle ones the nearer to zero.
	slices.Sort(all)
	ahead := min(max(0, all[(len(all)-1)/2]), all[len(all)/2])
	if ahead.Abs() < n.comet.Tolerance {
		return found
	}
	return []skew{{ahead, true, warning{"peers' clocks", fmt.Sprintf("this node's clock is %s those of its peers: set this machine's clock, unless theirs are wrong", aheadOrBehind(ahead))}}}
}

// refusedSigner is the latest transaction that was refused for its time, unless a signed one
// has been admitted since.
type refusedSigner struct {
	// ahead is how far the node's clock was ahead of the signer's, at the node's time at.
	ahead time.Duration
	at    time.Time
}

func (n *Node) signerSkew() []skew {
	last := n.refusedSigner.Load()
	if last == nil || n.clock.Now().Sub(last.at).Abs() > signerSkewLasts {
		return nil
	}
	return []skew{{ahead: last.ahead, warning: warning{"signers' clocks", fmt.Sprintf("this node's clock is %s that of the last signer, whose transaction it refused: "+
		"if that happens to every signer, set this machine's clock", aheadOrBehind(last.ahead))}}}
}

// noteAdmitted takes a signed transaction that passed as proof that some signers agree with the node.
func (n *Node) noteAdmitted(tx []byte) {
	if n.refusedSigner.Load() == nil {
		return
	}
	if _, body, err := pb.DecodeTx(tx); err == nil && body.Account != "" {
		n.refusedSigner.Store(nil)
	}
}

// explainRefusal rewords the refusal of a transaction as expired or early. The state
// machine can only blame the signer, and does not say by how much the clocks differ.
func (n *Node) explainRefusal(tx []byte, refusal string) string {
	_, body, err := pb.DecodeTx(tx)
	if err != nil {
		return refusal
	}
	now, signed := n.clock.Now(), time.UnixMicro(int64(body.Nonce))
	if time.UnixMicro(body.Expires).Sub(signed).Abs() > maxLifetime {
		return refusal
	}
	ahead := now.Sub(signed)
	what, _, _ := strings.Cut(refusal, ":")
	if wrong := n.wrongClock.Load(); wrong != nil {
		return what + ": " + wrong.text
	}
	if lead := n.clock.aheadOfSystem(); lead > 0 && ahead > 0 {
		return fmt.Sprintf("%s: this chain's time is %s ahead of the true time, which a signer must add to the expiry", what, roughly(lead))
	}
	n.refusedSigner.Store(&refusedSigner{ahead, now})
	return fmt.Sprintf("%s: this node's clock reads %s, which is %s the signer's when it signed. Set whichever clock is wrong, and sign again", what, utc(now), aheadOrBehind(ahead))
}

// clockVerdict is a skew that makes the node unfit.
type clockVerdict struct {
	text string
	// stopsChain is set if no block can come, so that transactions are better refused than kept waiting.
	stopsChain bool
}

// judgeClock keeps the verdict ready for the mempool, which asks for every transaction.
func (n *Node) judgeClock() {
	own, _ := n.share()
	var verdict *clockVerdict
	if behind := n.chainSkew(); len(behind) > 0 && behind[0].unfit {
		verdict = &clockVerdict{behind[0].text, own.isNeeded() || n.beforeGenesis.Load()}
	} else if peers := n.peerSkews(own); len(peers) > 0 && peers[0].unfit {
		verdict = &clockVerdict{text: peers[0].text}
	}
	n.wrongClock.Store(verdict)
}
