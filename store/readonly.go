package store

import (
	"context"
	"errors"
	"slices"
)

// ErrReadOnly is what a ReadOnly store answers to every change.
var ErrReadOnly = errors.New("hsql is running with the --read-only option so it cannot execute this statement")

// ReadOnly returns a view of s that passes no change on.
func ReadOnly(s Store) Store { return readOnly{s} }

type readOnly struct{ Store }

func (readOnly) Mutate(_ context.Context, _ TableName, mutations []Mutation) []Outcome {
	return slices.Repeat([]Outcome{{Err: ErrReadOnly}}, len(mutations))
}

func (readOnly) CreateTable(context.Context, Descriptor, [][]byte) error { return ErrReadOnly }
func (readOnly) DeleteTable(context.Context, TableName) error            { return ErrReadOnly }
func (readOnly) TruncateTable(context.Context, TableName) error          { return ErrReadOnly }
