package comet

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/cometbft/cometbft/p2p"
)

// dropDamagedAddressBook removes the file of peers that were learnt from other peers, if
// CometBFT would panic on it. Nothing is lost: the node learns them again.
func (n *Node) dropDamagedAddressBook(file string) error {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	type entry struct{ Addr *p2p.NetAddress }
	var book struct{ Addrs []entry }
	if json.Unmarshal(data, &book) == nil && !slices.Contains(book.Addrs, entry{}) {
		return nil
	}
	n.logger.Warn("the address book is empty or damaged, so a new one is begun", "file", file)
	return os.Remove(file)
}
