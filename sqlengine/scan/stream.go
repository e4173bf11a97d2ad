package scan

import (
	"io"
	"math"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"hsql/sqlengine/dialect/convert"
	"hsql/value"
)

// Stream is the rows of a plan that only picks columns and rows out of one scan.
type Stream struct {
	// Columns says where each column of the result stands in the batches.
	Columns []int

	batches    *batches
	skip, left int64
}

// OpenStream returns the stream of a rewritten plan, or nil if the engine has to run it.
func OpenStream(ctx *sql.Context, root sql.Node) (*Stream, error) {
	stream := &Stream{Columns: make([]int, len(root.Schema(ctx))), left: math.MaxInt64}
	for i := range stream.Columns {
		stream.Columns[i] = i
	}
	for node := root; ; node = node.Children()[0] {
		switch n := node.(type) {
		case *Scan:
			for i, at := range stream.Columns {
				stream.Columns[i] = n.slot(at)
			}
			read, err := n.plan()
			if err != nil {
				return nil, err
			}
			stream.batches = n.start(ctx, read, convert.Zone(ctx))
			return stream, nil
		case *plan.Project:
			for i, at := range stream.Columns {
				field := fieldOf(n.Projections[at])
				if field == nil {
					return nil, nil
				}
				stream.Columns[i] = field.Index()
			}
		case *plan.Limit:
			limit, ok := Count(ctx, n.Limit)
			if !ok || n.CalcFoundRows {
				return nil, nil
			}
			stream.left = max(0, min(stream.left, limit-stream.skip))
		case *plan.Offset:
			offset, ok := Count(ctx, n.Offset)
			if !ok {
				return nil, nil
			}
			stream.skip += offset
		default:
			return nil, nil
		}
	}
}

func unaliased(e sql.Expression) sql.Expression {
	if alias, ok := e.(*expression.Alias); ok {
		return alias.Child
	}
	return e
}

// fieldOf returns the column that e is or renames, or nil.
func fieldOf(e sql.Expression) *expression.GetField {
	field, _ := unaliased(e).(*expression.GetField)
	return field
}

// Next returns a batch and the rows of it that belong to the result, or io.EOF.
func (s *Stream) Next() (batch *value.Batch, from, to int, err error) {
	for s.left > 0 {
		if batch, err = s.batches.next(); err != nil {
			return nil, 0, 0, err
		}
		skipped := min(s.skip, int64(batch.Len))
		taken := min(s.left, int64(batch.Len)-skipped)
		s.skip, s.left = s.skip-skipped, s.left-taken
		if taken > 0 {
			return batch, int(skipped), int(skipped + taken), nil
		}
	}
	return nil, 0, 0, io.EOF
}
