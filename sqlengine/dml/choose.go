package dml

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"hsql/mapping/layout"
	"hsql/pushdown"
	"hsql/store"
	"hsql/table"
	"hsql/table/write"
	"hsql/value"
)

// choose gives s the cheapest source of the rows that the clauses pick: the one key that WHERE
// names, a scan of the table, or else a SELECT.
func (e *edit) choose(s *write.Statement) (err error) {
	s.SourceSeesWrites = e.mixed || slices.ContainsFunc(s.Assigns, func(column int) bool {
		return !e.canChange(column) || column == e.layout.Timestamp
	})
	query := pushdown.Query{Columns: append(slices.Clone(e.ownReads), layout.RawCells), Plain: !e.host.Pushdown()}
	for _, by := range e.order {
		field, ok := by.Expr.(*expression.GetField)
		if !ok || e.columnOf(field) < 0 {
			return e.chooseBySelect(s)
		}
		query.Order = append(query.Order, pushdown.Order{Column: e.columnOf(field), Descending: by.Order == sql.Descending})
	}
	if e.mixed {
		return e.chooseBySelect(s)
	}
	var leftover sql.Expression
	if e.own != nil {
		query.Where, leftover = e.host.Predicate(e.ctx, e.entry, e.own)
	}
	if row := e.onlyRow(query.Where); row != nil && !query.Plain {
		s.Source = listed([]write.Item{{Row: row}})
		return nil
	}
	if leftover, err = e.rewrite(leftover); err != nil {
		return err
	}
	err = e.start(s, func(limit int64) (candidates, error) {
		if leftover == nil {
			query.Limit = limit
		}
		read, err := pushdown.PlanRead(e.layout, query)
		if err != nil || !read.Sorted {
			return candidates{}, cmp.Or(err, errUnsorted)
		}
		rows := table.Read(e.ctx, e.host.Reader(), read, table.Options{})
		return candidates{e.scanned(rows, leftover), rows.Close}, nil
	})
	if errors.Is(err, errUnsorted) {
		return e.chooseBySelect(s)
	}
	return err
}

var errUnsorted = errors.New("no scan gives the rows in that order")

// candidates are the chosen rows, with WHERE checked.
type candidates struct {
	next  func() (write.Item, error)
	close func()
}

// start makes s read candidates. open is told how many are wanted, or 0 for all. If other writers
// take some of those first, LIMIT has room left, and open is asked again for more.
func (e *edit) start(s *write.Statement, open func(limit int64) (candidates, error)) (err error) {
	const largestLimit = 100_000 // beyond it, remembering the rows costs more than the limit saves
	var asked, got int64
	if 0 < e.limit && e.limit <= largestLimit {
		asked = e.limit
	}
	// A row can come twice from a join, or from a second round.
	var seen map[string]bool
	if _, single := e.from.(plan.TableIdNode); !single || asked > 0 {
		seen = map[string]bool{}
	}
	if e.candidates, err = open(asked); err != nil {
		return err
	}
	e.judged = true
	s.Source = func() (write.Item, error) {
		for {
			item, err := e.candidates.next()
			switch got++; {
			case errors.Is(err, io.EOF) && asked > 0 && got > asked && e.slipped:
				e.candidates.close()
				asked, got = 4*asked, 0
				if e.candidates, err = open(asked); err != nil {
					return item, err
				}
			case err != nil || seen == nil:
				return item, err
			case len(seen) == maxKeptRows:
				return item, tooManyRows()
			default:
				if name := e.nameOf(item); !seen[name] {
					seen[name] = true
					return item, nil
				}
				e.forget(item)
			}
		}
	}
	return nil
}

// nameOf returns text that tells an item's row from all others.
func (e *edit) nameOf(item write.Item) string {
	var name []byte
	if item.Cells == nil {
		for _, column := range e.layout.Identity() {
			name = append(append(name, e.layout.Type(column).Literal(item.Row[column])...), ',')
		}
		return string(name)
	}
	var first store.Cell
	if item.Cells.Cut(&first); !e.layout.PerCell {
		return string(first.Row)
	}
	if first.Value = nil; e.layout.Mapping.Options.Versions <= 1 {
		first.Timestamp = 0
	}
	return string(store.Block(name).Append(&first))
}

// onlyRow returns the identity of the one row that a predicate can want, or nil. The writer locks
// that row before it reads it, which saves a read and spares a hot row failed conditions.
func (e *edit) onlyRow(where pushdown.Predicate) value.Row {
	identity := e.layout.Identity()
	row := e.emptyRow()
	var fix func(p pushdown.Predicate)
	fix = func(p pushdown.Predicate) {
		switch p := p.(type) {
		case pushdown.And:
			for _, part := range p {
				fix(part)
			}
		case pushdown.In:
			// A float zero has two keys.
			intervals, class := p.Values.Intervals(), e.columns[p.Column].Type.Class()
			if !p.OrNull && len(intervals) == 1 && class != value.Real && class.IsPoint(intervals[0]) {
				row[p.Column] = intervals[0].Low.Value
			}
		}
	}
	if fix(where); identity == nil || slices.ContainsFunc(identity, func(column int) bool { return row[column].Null }) {
		return nil
	}
	return row
}

func (e *edit) emptyRow() value.Row { return slices.Repeat(value.Row{value.Null}, len(e.columns)+1) }

// scanned returns the rows of a scan of ownReads and the raw cells that pass leftover.
func (e *edit) scanned(rows *table.Rows, leftover sql.Expression) func() (write.Item, error) {
	var batch *value.Batch
	var at int
	return func() (item write.Item, err error) {
		for matches := false; !matches; at++ {
			if batch == nil || at == batch.Len {
				if batch, err = rows.Next(); err != nil {
					return item, err
				}
				at = 0
			}
			if item.Row == nil && len(e.ownReads) > 0 {
				item.Row = e.emptyRow()
			}
			for i, column := range e.ownReads {
				item.Row[column] = batch.Columns[i].At(at).Clone()
			}
			if matches = leftover == nil; !matches {
				if matches, err = e.holds(leftover, e.scope(item.Row, e.ownReads)); err != nil {
					return item, err
				}
			}
		}
		item.Cells = slices.Clone(batch.Columns[len(e.ownReads)].At(at - 1).Bytes)
		return item, nil
	}
}
