package write

import (
	"errors"
	"fmt"

	"hsql/table/write/keylock"
)

// The errors that have MySQL numbers of their own, for errors.Is.
var (
	// ErrConflict means that another writer changed a row first.
	ErrConflict = errors.New("another writer changed a row first")
	// ErrContended means that a statement gave up on a row that other writers kept busy.
	ErrContended   = keylock.ErrTimeout
	ErrTxTooLarge  = errors.New("the transaction is too large")
	ErrReadOnlyTx  = errors.New("cannot write in a READ ONLY transaction")
	ErrNoSavepoint = errors.New("does not exist")
	// ErrUnreadable means that one of a statement's Neighbours would fail on what it writes.
	ErrUnreadable = errors.New("another mapping of the table could not read this row, so it is not written")
)

// DuplicateError says that a row with the key exists.
type DuplicateError struct {
	Table string
	// Entry is the values that identify the row, joined by hyphens.
	Entry string
}

func (e *DuplicateError) Error() string {
	return fmt.Sprintf("Duplicate entry '%s' for key '%s.PRIMARY'", e.Entry, e.Table)
}

// PartialError says how far a statement or a commit got before it failed. Running it again would
// repeat work.
type PartialError struct {
	Err error
	// Written counts the row changes that were applied, and Unknown those that may have been.
	Written, Unknown int64
}

func (e *PartialError) Error() string {
	message := fmt.Sprintf("%v; row changes already written, which stay: %d", e.Err, e.Written)
	if e.Unknown > 0 {
		message += fmt.Sprintf("; sent with unknown outcome: %d", e.Unknown)
	}
	return message
}

func (e *PartialError) Unwrap() error { return e.Err }

// progress counts what a statement or a commit has done to the store.
type progress struct{ written, unknown int64 }

func (p progress) explain(err error) error {
	if err == nil || p == (progress{}) {
		return err
	}
	return &PartialError{err, p.written, p.unknown}
}
