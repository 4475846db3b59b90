package comet

import (
	"strconv"

	dbm "github.com/cometbft/cometbft-db"
)

// blockHashPrefix starts the keys of CometBFT's index from a hash, in lower-case hex, to a height.
// CometBFT itself looks up only a whole hash.
const blockHashPrefix = "BH:"

// FindBlocks returns the heights of some blocks whose hashes start with the lower-case hexadecimal digits.
func (n *Node) FindBlocks(digits string, limit int) (heights []int64, err error) {
	entries, err := dbm.IteratePrefix(n.databases[blocksDB], []byte(blockHashPrefix+digits))
	if err != nil {
		return nil, explain(blocksDB, err)
	}
	defer entries.Close()
	for ; entries.Valid() && len(heights) < limit; entries.Next() {
		height, err := strconv.ParseInt(string(entries.Value()), 10, 64)
		if err != nil {
			return nil, explain(blocksDB, err)
		}
		heights = append(heights, height)
	}
	return heights, entries.Error()
}
