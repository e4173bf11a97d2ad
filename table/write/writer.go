package write

import (
	"cmp"
	"sync"

	"hsql/mapping/layout"
	"hsql/pushdown/change"
	"hsql/store"
	"hsql/table/write/keylock"
)

// Store is what writing needs of a store.
type Store interface {
	store.Reader
	store.Writer
}

// Limits bound the memory of one connection's writes. A zero field takes its default.
type Limits struct {
	// StatementBytes is how much of a statement is checked before any of it is sent: 32 MiB.
	StatementBytes int
	// TransactionBytes is how much a transaction may hold: 512 MiB.
	TransactionBytes int
}

// Writer writes to one store for all connections of a gateway. It is safe for concurrent use.
type Writer struct {
	store  Store
	limits Limits
	locks  keylock.Locks
	folder folder

	mu sync.Mutex
	// shapes holds the latest shape of each mapping, by database and name.
	shapes map[[2]string]*change.Shape
	// queues are the one-row statements that wait for a row's lock.
	queues map[queueKey]*queue
}

// New returns a writer to s.
func New(s Store, limits Limits) *Writer {
	limits.StatementBytes = cmp.Or(limits.StatementBytes, 32<<20)
	limits.TransactionBytes = cmp.Or(limits.TransactionBytes, 512<<20)
	return &Writer{store: s, limits: limits, shapes: map[[2]string]*change.Shape{}, queues: map[queueKey]*queue{}}
}

// readBudget is how many bytes of stored rows a statement or a commit holds at once.
func (w *Writer) readBudget() int { return max(w.limits.StatementBytes/2, 1) }

func (w *Writer) shapeOf(l *layout.Layout) *change.Shape {
	w.mu.Lock()
	defer w.mu.Unlock()
	name := [2]string{l.Mapping.Database, l.Mapping.Name}
	shape := w.shapes[name]
	if shape == nil || shape.Layout != l {
		shape = change.NewShape(l)
		w.shapes[name] = shape
	}
	return shape
}
