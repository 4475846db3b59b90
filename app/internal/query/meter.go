package query

import (
	"context"
	"runtime/debug"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/x/machine"
	"github.com/arcade/arcade/x/state"
)

// Read is machine.Read for a query. Each row that is read is charged to the request,
// so a new route needs no estimate of its own, and a fault comes back with its stack.
func Read(ctx context.Context, r state.Reader, ask func(machine.View) error) error {
	metered := &meter{Reader: r, ctx: ctx}
	var stack []byte
	err := machine.Read(metered, func(v machine.View) error {
		// The machine panics on a row that it cannot read, and catches that itself.
		panicked := true
		defer func() {
			if panicked && metered.refusal == nil {
				stack = debug.Stack()
			}
		}()
		err := ask(v)
		panicked = false
		return err
	})
	switch {
	case metered.refusal != nil:
		return metered.refusal
	case stack != nil:
		return wire.Fault{Err: err, Stack: stack}
	}
	return err
}

type meter struct {
	state.Reader
	ctx     context.Context
	refusal error
}

func (m *meter) Get(key string) ([]byte, error) {
	value, err := m.Reader.Get(key)
	if err != nil {
		return nil, err
	}
	if err := budget.Reserve(m.ctx, rowBytes(value)); err != nil {
		m.refusal = err
		return nil, err
	}
	return value, nil
}

// rowBytes estimates the memory of a stored row as protobuf, as a readable row and as
// JSON. A board grows the most, as each cell becomes an int. Only a run's log is longer
// than 4 KiB, and that is merely copied.
func rowBytes(value []byte) int { return 512 + 12*min(len(value), 4<<10) + 5*len(value) }
