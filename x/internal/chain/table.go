package chain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arcade/arcade/internal/ondisk"
	"github.com/arcade/arcade/x/state"
)

// Message is a generated protobuf type.
type Message interface {
	Marshal() ([]byte, error)
	Unmarshal(data []byte) error
}

// Table is the rows of one type, and the indexes that follow from them.
type Table[T any, P interface {
	*T
	Message
}] struct {
	// Prefix starts the key of every row, and of nothing else.
	Prefix Key
	// Key gives a row's key. Without it the table has one row, under Prefix.
	Key func(row P) Key
	// Indexes gives the other keys that lead to a row, each unique to it.
	Indexes func(row P) []Key
	// Archived tells the rows that need not be held in memory.
	Archived func(row P) bool
	// Paths are how a client names a row when it asks for a proof.
	Paths []Path
}

// Path leads from a text such as "account/alice" to the key of a row.
type Path struct {
	// Pattern is the table's name and its parts in capitals, such as "key/NAME/PUBKEY".
	// A last part of ID is a number, and one of PUBKEY a public key.
	Pattern string
	Key     func(PathParts) Key
}

// PathParts is a path that fits its pattern, without the table's name.
type PathParts struct {
	Names     []string
	ID        uint64
	PublicKey []byte
}

// AnyTable is a table of any type.
type AnyTable interface {
	// Owns reports whether key is that of one of the table's rows.
	Owns(key string) bool
	RowPaths() []Path
	Decode(value []byte) (Message, error)
	// Load does a state.Loader's work for one of the table's rows.
	Load(key string, value []byte, set func(string, []byte, state.Kind)) error
}

// Get returns the row that a key or an index key leads to, or nil.
func (t *Table[T, P]) Get(s State, key Key) P {
	value := s.get(key)
	if value != nil && !t.Owns(string(key)) {
		if value = s.get(Key(value)); value == nil {
			Must(fmt.Errorf("the index entry %q leads to no row", key))
		}
	}
	return t.row(value)
}

// List returns the first rows of a range of keys or index keys.
func (t *Table[T, P]) List(s State, r Range, limit int) []P { return t.rows(s, s.Keys(r, limit)) }

func (t *Table[T, P]) rows(s State, keys []Key) []P {
	var rows []P
	for _, key := range keys {
		rows = append(rows, t.Get(s, key))
	}
	return rows
}

// GetWithHistory is Get for an index whose entries move into History.
func (t *Table[T, P]) GetWithHistory(s State, key Key) P {
	if row := t.Get(s, key); row != nil {
		return row
	}
	return t.Get(s, key.InHistory())
}

// ListWithHistory is List for an index whose entries move into History.
func (t *Table[T, P]) ListWithHistory(s State, r Range, limit int) []P {
	keys := append(s.Keys(r, limit), s.Keys(Range{r.From.InHistory(), r.To.InHistory(), r.Reverse}, limit)...)
	slices.SortFunc(keys, func(a, b Key) int {
		return strings.Compare(strings.TrimPrefix(string(a), ondisk.History), strings.TrimPrefix(string(b), ondisk.History))
	})
	if r.Reverse {
		slices.Reverse(keys)
	}
	return t.rows(s, keys[:min(len(keys), max(limit, 0))])
}

// All returns the rows of a range that something else bounds.
func (t *Table[T, P]) All(s State, r Range) []P { return t.List(s, r, s.Count(r)) }

// Put stores a row and brings its index entries up to date.
func (t *Table[T, P]) Put(ctx *Context, row P) {
	value, err := row.Marshal()
	Must(err)
	if len(value) == 0 {
		Must(fmt.Errorf("an empty row in the table %q cannot be proved", t.Prefix))
	}
	t.replace(ctx, t.key(row), value, row)
}

// Delete removes a row and its index entries.
func (t *Table[T, P]) Delete(ctx *Context, row P) { t.replace(ctx, t.key(row), nil, nil) }

func (t *Table[T, P]) replace(ctx *Context, key Key, value []byte, row P) {
	oldValue := ctx.get(key)
	var oldRow P
	if t.Indexes != nil || t.Archived != nil {
		oldRow = t.row(oldValue)
	}
	ctx.write(entry{key, oldValue, t.kind(oldRow)}, value, t.kind(row))

	oldIndexes, indexes := t.indexes(oldRow), t.indexes(row)
	for _, index := range oldIndexes {
		if !slices.Contains(indexes, index) {
			ctx.write(entry{index, []byte(key), state.Derived}, nil, state.Derived)
		}
	}
	for _, index := range indexes {
		if !slices.Contains(oldIndexes, index) {
			ctx.write(entry{index, nil, state.Derived}, []byte(key), state.Derived)
		}
	}
}

// Owns implements AnyTable.
func (t *Table[T, P]) Owns(key string) bool { return strings.HasPrefix(key, string(t.Prefix)) }

// RowPaths implements AnyTable.
func (t *Table[T, P]) RowPaths() []Path { return t.Paths }

// Decode implements AnyTable.
func (t *Table[T, P]) Decode(value []byte) (Message, error) {
	row := P(new(T))
	if err := row.Unmarshal(value); err != nil {
		return nil, fmt.Errorf("a row of the table %q is damaged: %w", t.Prefix, err)
	}
	return row, nil
}

// Load implements AnyTable.
func (t *Table[T, P]) Load(key string, value []byte, set func(string, []byte, state.Kind)) error {
	decoded, err := t.Decode(value)
	if err != nil {
		return err
	}
	row, target := decoded.(P), []byte(key)
	set(key, value, t.kind(row))
	for _, index := range t.indexes(row) {
		set(string(index), target, state.Derived)
	}
	return nil
}

func (t *Table[T, P]) row(value []byte) P {
	if value == nil {
		return nil
	}
	row, err := t.Decode(value)
	Must(err)
	return row.(P)
}

func (t *Table[T, P]) key(row P) Key {
	if t.Key == nil {
		return t.Prefix
	}
	return t.Key(row)
}

func (t *Table[T, P]) kind(row P) state.Kind {
	if row != nil && t.Archived != nil && t.Archived(row) {
		return state.Archived
	}
	return state.Live
}

func (t *Table[T, P]) indexes(row P) []Key {
	if row == nil || t.Indexes == nil {
		return nil
	}
	return t.Indexes(row)
}
