package write

import (
	"cmp"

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
}

// New returns a writer to s.
func New(s Store, limits Limits) *Writer {
	limits.StatementBytes = cmp.Or(limits.StatementBytes, 32<<20)
	limits.TransactionBytes = cmp.Or(limits.TransactionBytes, 512<<20)
	return &Writer{store: s, limits: limits}
}
