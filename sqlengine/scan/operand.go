package scan

import (
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"hsql/sqlengine/dialect/convert"
	"hsql/table"
	"hsql/value"
)

// This file is a scan as the operand of package batch.

// Unwrapped returns the node below those that only choose how a join's side is read.
func Unwrapped(node sql.Node) sql.Node {
	switch node.(type) {
	case *keyJoin, *buffered, *plan.HashLookup, *plan.CachedResults:
		return Unwrapped(node.Children()[0])
	}
	return node
}

// IsJoin reports whether node is a join, with or without a key join around it.
func IsJoin(node sql.Node) bool {
	switch node.(type) {
	case *keyJoin, *plan.JoinNode:
		return true
	}
	return false
}

// Standalone reports whether the scan needs no outer row, and its rows are wanted for their values alone.
func (s *Scan) Standalone() bool { return !s.repeated && s.source.Watch == nil && s.firstID != 0 }

// Ordered reports whether the plan relies on the order of the scan's rows.
func (s *Scan) Ordered() bool { return len(s.query.Order) > 0 }

// Filtered reports whether the scan has conditions.
func (s *Scan) Filtered() bool { return s.query.Where != nil }

// Short reports whether the scan is a few gets.
func (s *Scan) Short() bool {
	read, err := s.plan()
	return err != nil || len(read.Lanes) == 0 && len(read.Keys) <= fewKeys
}

// Column returns the engine's id of a column of the scan's rows, its slot in the batches or -1, and its type.
func (s *Scan) Column(at int) (id sql.ColumnId, slot int, t *value.Type) {
	if s.Columns[at] < 0 { // the raw cells follow the mapping's columns
		return s.firstID + sql.ColumnId(len(s.layout().Mapping.Columns)), s.slot(at), s.layout().Type(s.Columns[at])
	}
	return s.firstID + sql.ColumnId(s.Columns[at]), s.slot(at), s.layout().Type(s.Columns[at])
}

// Identifies reports whether no two rows agree in all of those slots.
func (s *Scan) Identifies(slots []int) bool {
	key := s.layout().PrimaryKey()
	return key != nil && !slices.ContainsFunc(key, func(column int) bool {
		return !slices.Contains(slots, slices.Index(s.query.Columns, column))
	})
}

// OnClose has f called when the statement ends.
func (s *Scan) OnClose(f func()) { s.source.closers = append(s.source.closers, f) }

// Each is table.Each for the scan, with TIMESTAMP columns in the connection's time zone.
func (s *Scan) Each(ctx *sql.Context, visit func(worker int, batch *value.Batch) error) error {
	read, err := s.planFor(ctx, nil)
	if err != nil {
		return err
	}
	var rows atomic.Int64
	if s.work != nil {
		defer func(start time.Time) {
			s.work.rows, s.work.waited = s.work.rows+int(rows.Load()), s.work.waited+time.Since(start)
		}(time.Now())
	}
	finishers := slices.Repeat([]finisher{s.newFinisher(convert.Zone(ctx))}, table.Workers())
	return table.Each(s.begin(ctx, read), s.source.Reader(), read, s.options(ctx), func(worker int, batch *value.Batch) error {
		rows.Add(int64(batch.Len))
		if batch = finishers[worker].finish(batch); batch.Len == 0 || ctx.Err() != nil {
			return ctx.Err()
		}
		return visit(worker, batch)
	})
}

// InOrder is Each on the caller's goroutine, in the order of the read.
func (s *Scan) InOrder(ctx *sql.Context, visit func(*value.Batch) error) error {
	return s.inOrder(ctx, convert.Zone(ctx), visit)
}

func (s *Scan) inOrder(ctx *sql.Context, zone *time.Location, visit func(*value.Batch) error) error {
	read, err := s.planFor(ctx, nil)
	if err != nil {
		return err
	}
	batches := s.start(ctx, read, zone)
	defer batches.close()
	for {
		batch, err := batches.next()
		if err == io.EOF { //nolint:errorlint // an error that wraps EOF is a failure, not the end
			return nil
		}
		if err == nil {
			err = visit(batch)
		}
		if err != nil {
			return err
		}
	}
}
