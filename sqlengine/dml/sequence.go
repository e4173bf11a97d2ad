package dml

import (
	"math"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"

	"hsql/mapping"
	"hsql/table/write"
	"hsql/value"
)

// sequence fills one statement's AUTO_INCREMENT column.
type sequence struct {
	*target
	column int
	// highest is the largest value that rows have given and the catalog has not heard of.
	highest uint64

	// firstGenerated and lastWritten are from the rows that were written, for the reply.
	firstGenerated, lastWritten uint64
}

// newSequence returns nil if the table has no such column.
func newSequence(t *target) *sequence {
	column := slices.IndexFunc(t.columns, func(c mapping.Column) bool { return c.AutoIncrement })
	if column < 0 {
		return nil
	}
	return &sequence{target: t, column: column}
}

// fill replaces a NULL or a zero in row with the next value, and reports whether it did.
func (s *sequence) fill(row value.Row) (generated bool, err error) {
	typ, v := &s.columns[s.column].Type, &row[s.column]
	if !v.Null && (v.Word != 0 || sql.LoadSqlMode(s.ctx).ModeEnabled(sql.NoAutoValueOnZero)) {
		s.note(*v)
		return false, nil
	}
	if err := s.catchUp(); err != nil {
		return false, err
	}
	next, err := s.host.Catalog().Sequence(s.entry).Take(s.ctx, 1)
	if err != nil {
		return false, err
	}
	if *v = value.FromUint(next); typ.Check(*v) != nil || !typ.Unsigned && v.Word < 0 {
		return false, codeSequenceEnded.New("AUTO_INCREMENT column '%s' has run out of values", s.columns[s.column].Name)
	}
	return true, nil
}

// note records a value that a statement gave the column.
func (s *sequence) note(v value.Value) {
	if !v.Null && (v.Word > 0 || s.columns[s.column].Type.Unsigned) {
		s.highest = max(s.highest, v.Uint())
	}
}

// catchUp moves the sequence past the values that were given.
func (s *sequence) catchUp() error {
	if s.highest == 0 {
		return nil
	}
	next := min(s.highest, math.MaxInt64-1) + 1
	s.highest = 0
	return s.host.Catalog().Sequence(s.entry).RaiseTo(s.ctx, next)
}

func (s *sequence) written(row value.Row, effect write.Effect, generated bool) {
	switch effect {
	case write.Unchanged:
		return
	case write.Updated:
		s.note(row[s.column])
	}
	if s.lastWritten = row[s.column].Uint(); generated && effect == write.Inserted && s.firstGenerated == 0 {
		s.firstGenerated = s.lastWritten
	}
}
