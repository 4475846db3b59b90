package store

import (
	"bytes"
	"cmp"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/dgraph-io/badger/v4"

	"github.com/arcade/arcade/app/internal/store/ordered"
	"github.com/arcade/arcade/internal/ondisk"
	"github.com/arcade/arcade/x/state"
)

// progressEvery is how often a long upgrade says how far it is.
const progressEvery = 2 * time.Second

// progress tells how many rows a step of an upgrade has done. A nil one is silent.
type progress struct {
	logger *slog.Logger
	total  int // zero while the rows are checked, which is also what counts them

	mu   sync.Mutex
	done int
	said time.Time
}

func newProgress(logger *slog.Logger, total int) *progress {
	return &progress{logger: logger, total: total, said: time.Now()}
}

func (p *progress) add(rows int) {
	if p == nil || rows == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done += rows; time.Since(p.said) < progressEvery && p.done != p.total {
		return
	}
	if p.said = time.Now(); p.total == 0 {
		p.logger.Warn("upgrading the database: checking its rows", "rows", p.done)
	} else {
		p.logger.Warn("upgrading the database: writing its indexes", "rows", p.done, "done", fmt.Sprint(100*p.done/p.total, "%"))
	}
}

// upgrade brings a version of format 1, whose rows have been checked, to this format.
//
// The format file changes first, so that no older program adds a block to a half-built
// index. The head changes last. What lies between changes no row's value and is the
// same each time, so after a crash it is simply done again.
func (s *Store) upgrade(v *Version, options Options) error {
	if err := writeFormat(s.disk.db.Opts().Dir); err != nil {
		return err
	}
	batch := s.disk.newBatch(v.stamp, options.interrupt)
	if err := s.writeHistory(v, batch, v.stamp+stampStep, newProgress(options.Logger, v.rows.Size())); err != nil {
		return fmt.Errorf("upgrade to format %d: %w", format, err)
	}
	options.Logger.Warn("the database is upgraded", "format", format)
	return nil
}

// writeHistory derives what a snapshot and format 1 lack: the entries under ondisk.History,
// their spans, and the marks of dormant rows. It ends with the head, at headStamp.
func (s *Store) writeHistory(v *Version, batch *batch, headStamp uint64, written *progress) error {
	// A row that is written again with its mark need not be kept without it too.
	s.disk.db.SetDiscardTs(v.stamp)
	batch.expectSorted(v.rows.Size())
	var (
		mu      sync.Mutex
		done    int
		derived tally
	)
	err := s.disk.eachChunk(v.stamp, func(rows []ordered.Entry) error {
		marked, entries, err := s.historyOf(rows)
		mu.Lock()
		defer mu.Unlock()
		for _, row := range marked {
			batch.put(rowPrefix, row.Key, row.Value, dormant)
		}
		for _, entry := range entries {
			batch.put(historyPrefix, entry.Key, entry.Value, 0)
			derived.add(entry.Key)
		}
		done += len(rows)
		written.add(len(rows))
		return cmp.Or(err, batch.err)
	})
	if batch.drain(); batch.keys > 0 {
		batch.flush()
	}
	if err = cmp.Or(err, batch.err); err != nil {
		return err
	}
	if done != v.rows.Size() {
		return damaged("only %d of its %d rows can be read", done, v.rows.Size())
	}
	// Otherwise the compactions that all this calls for take memory and time from the next starts.
	if written != nil {
		written.logger.Warn("upgrading the database: compacting it")
	}
	if err := s.disk.db.Flatten(1); err != nil {
		return fmt.Errorf("compact: %w", err)
	}

	cutter := spanCutter{{from: ondisk.History}}
	if err := s.disk.each(v.stamp, badger.IteratorOptions{Prefix: []byte{historyPrefix}}, func(item *badger.Item) error {
		key := string(item.Key()[1:])
		cutter.add(key)
		v.history.total.add(key)
		return nil
	}); err != nil {
		return err
	}
	if v.history.total != derived {
		return damaged("its rows give %d entries of history, and %d were read back", derived.count, v.history.total.count)
	}
	spans := cutter.finish()
	v.history.spans, v.stamp, batch.stamp = v.history.spans.Apply(spans), headStamp, headStamp
	for _, span := range spans {
		batch.put(spanPrefix, span.Key, span.Value, 0)
	}
	return batch.finish(v.head())
}

// historyOf returns copies of the rows that lack their mark, and of the rows' history in order.
func (s *Store) historyOf(rows []ordered.Entry) (marked, entries []ordered.Entry, err error) {
	collect := func(key string, value []byte) {
		if inHistory(key) {
			entries = append(entries, ordered.Entry{Key: key, Value: bytes.Clone(value)})
		}
	}
	for _, row := range rows {
		hasMark := row.Kind == state.Archived
		mark, err := derive(s.load, &row, collect)
		if err != nil {
			return nil, nil, err
		}
		if mark == dormant && !hasMark {
			marked = append(marked, ordered.Entry{Key: row.Key, Value: bytes.Clone(row.Value)})
		}
	}
	ordered.Sort(entries)
	return marked, entries, nil
}
