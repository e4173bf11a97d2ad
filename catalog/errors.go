package catalog

import "errors"

// The errors that callers act on, for errors.Is. They come wrapped with the name concerned.
var (
	ErrNoDatabase     = errors.New("no such database")
	ErrDatabaseExists = errors.New("the database already exists")
	ErrNotFound       = errors.New("no such mapping or view")
	ErrExists         = errors.New("a mapping or view of that name already exists")
	ErrLocal          = errors.New("it comes from this gateway's --mappings file; edit that file and restart the gateway")
	ErrReadOnly       = errors.New("this gateway runs with --read-only, so it cannot change the catalog; --catalog DIR gives it one of its own")
	// ErrInDoubt means that a change was sent, and the store has not said since what became of it.
	ErrInDoubt = errors.New("the catalog may or may not have been changed")
	// ErrFormat means that another release of hsql, or another program, wrote the catalog.
	ErrFormat = errors.New("the catalog is in an unknown format")
	// ErrExhausted means that a sequence has passed the largest signed BIGINT.
	ErrExhausted = errors.New("AUTO_INCREMENT has run out of values")
)
