package store

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/dgraph-io/badger/v4"
)

const (
	// txHashSize is as much of a hash as it takes to tell transactions apart.
	txHashSize  = 20
	txPlaceSize = 8 + 4
)

type txEntry struct {
	key   [1 + txHashSize]byte
	place [txPlaceSize]byte
}

func compareTxs(a, b txEntry) int {
	if order := bytes.Compare(a.key[:], b.key[:]); order != 0 {
		return order
	}
	return bytes.Compare(a.place[:], b.place[:])
}

func txKey(hash [32]byte) (key [1 + txHashSize]byte) {
	key[0] = txPrefix
	copy(key[1:], hash[:])
	return key
}

func decodePlace(place []byte) (height int64, index uint32, err error) {
	if len(place) != txPlaceSize {
		return 0, 0, damaged("the index of transactions cannot be read")
	}
	return int64(binary.BigEndian.Uint64(place)), binary.BigEndian.Uint32(place[8:]), nil
}

// IndexTx records, for this node alone, where in the block a transaction is. It
// replaces any earlier record, so leave out a transaction that was refused as a repeat.
func (b *Block) IndexTx(hash [32]byte, index uint32) {
	entry := txEntry{key: txKey(hash)}
	binary.BigEndian.PutUint64(entry.place[:], uint64(b.height))
	binary.BigEndian.PutUint32(entry.place[8:], index)
	b.txs = append(b.txs, entry)
}

// FindTx returns where a committed transaction is. If damage may hide it, that is an error.
func (s *Store) FindTx(hash [32]byte) (height int64, index uint32, found bool, err error) {
	latest := s.Latest()
	if latest == nil {
		return 0, 0, false, nil
	}
	err = s.disk.use(func() error {
		key := txKey(hash)
		place, err := s.disk.get(key[:], latest.stamp+1)
		if err != nil {
			return err
		}
		if place == nil {
			return s.disk.checkAbsent(key[:], latest.stamp+1)
		}
		height, index, err = decodePlace(place)
		found = err == nil
		return err
	})
	return height, index, found, err
}

// TxPlace is where in the chain a transaction is.
type TxPlace struct {
	Height int64
	Index  uint32
}

// FindTxs returns the places of some transactions whose hashes may start with prefix. Only
// the first txHashSize bytes are compared.
func (s *Store) FindTxs(prefix []byte, limit int) (places []TxPlace, err error) {
	latest := s.Latest()
	if latest == nil {
		return nil, nil
	}
	index := badger.IteratorOptions{Prefix: append([]byte{txPrefix}, prefix[:min(len(prefix), txHashSize)]...)}
	err = s.disk.use(func() error {
		return s.disk.each(latest.stamp+1, index, func(item *badger.Item) error {
			return item.Value(func(value []byte) error {
				height, index, err := decodePlace(value)
				if len(places) < limit {
					places = append(places, TxPlace{height, index})
				}
				return err
			})
		})
	})
	return places, err
}

// PruneTxs forgets the transactions of blocks below a height. It may run beside
// commits. It reads the whole index, so call it seldom.
func (s *Store) PruneTxs(below int64) error {
	latest := s.Latest()
	if latest == nil {
		return nil
	}
	err := s.disk.use(func() error {
		deletions := s.disk.db.NewManagedWriteBatch()
		deletions.SetMaxPendingTxns(1) // so that a commit never queues behind many
		index := badger.IteratorOptions{Prefix: []byte{txPrefix}}
		err := s.disk.each(latest.stamp+1, index, func(item *badger.Item) error {
			return item.Value(func(place []byte) error {
				height, _, err := decodePlace(place)
				if err != nil || height >= below {
					return err
				}
				return deletions.DeleteAt(item.KeyCopy(nil), item.Version()+1)
			})
		})
		return errors.Join(err, deletions.Flush())
	})
	if err != nil {
		return fmt.Errorf("prune transactions: %w", err)
	}
	return nil
}
