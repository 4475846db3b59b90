package signing

import (
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/cmd/internal/transact"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// The key of a link lasts for linkLifetime, and is given out again while leastLifeLeft remains.
const linkLifetime, leastLifeLeft = 30 * 24 * time.Hour, 7 * 24 * time.Hour

// Link signs a browser in with a play key.
type Link struct {
	Name      string    `json:"name"`
	URL       string    `json:"link"`
	PublicKey string    `json:"public_key"`
	Expires   time.Time `json:"expires"`
}

// BrowserLink returns a link for the account of an active key, and authorizes its play key if
// that is new. The secret is in the fragment, which a browser sends to no server.
//
// The play key is derived from the active key and its own expiry. So it is stored nowhere, asking
// again does not use up the account's play keys, and one that was revoked never comes back.
func BrowserLink(env *command.Env, active keyring.Key) (Link, error) {
	node, err := env.Client()
	if err != nil {
		return Link{}, err
	}
	chainID, err := node.ChainID(env.Ctx)
	if err != nil {
		return Link{}, err
	}
	account, err := node.Account(env.Ctx, active.Name)
	if err != nil {
		return Link{}, err
	}
	private, err := Unlock(env, active)
	if err != nil {
		return Link{}, err
	}
	derive := func(expires time.Time) (Link, ed25519.PublicKey) {
		mac := hmac.New(sha256.New, private.Seed())
		mac.Write(fmt.Appendf(nil, "arcade/link\x00%s\x00%s\x00%d", chainID, active.Name, expires.UnixMicro()))
		seed := mac.Sum(nil)
		public := ed25519.PublicKey(ed25519.NewKeyFromSeed(seed)[ed25519.SeedSize:])
		return Link{active.Name, fmt.Sprintf("%s/#/sign-in/%s/%x", node.URL(), active.Name, seed), hex.EncodeToString(public), expires}, public
	}
	for _, key := range account.Keys {
		if link, _ := derive(key.Expires); link.PublicKey == key.PublicKey && time.Until(key.Expires) > leastLifeLeft {
			return link, nil
		}
	}
	link, public := derive(time.Now().Add(linkLifetime).Truncate(time.Microsecond).UTC())
	authorize := &pb.Action_Authorize{Authorize: &pb.Authorize{PublicKey: public, Expires: link.Expires.UnixMicro()}}
	_, err = transact.NewSigner(node, active.Name, private).Send(env.Ctx, authorize)
	return link, err
}
