package dml

import (
	"errors"
	"io"
	"math"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/mapping/layout"
	"hsql/pushdown"
	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/schema"
	"hsql/store"
	"hsql/table"
	"hsql/table/write"
	"hsql/value"
)

// choose gives s the cheapest source of the rows that the clauses pick: the one key that WHERE
// names, a scan of the table, or else a SELECT. It returns what closes the source.
func (e *edit) choose(s *write.Statement) (closeSource func(), err error) {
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
		s.Source = func() (item write.Item, err error) {
			if item.Row, row = row, nil; item.Row == nil {
				err = io.EOF
			}
			return item, err
		}
		return func() {}, nil
	}
	read, err := pushdown.PlanRead(e.layout, query)
	if err != nil {
		return nil, err
	} else if len(e.order) > 0 && !read.Sorted {
		return e.chooseBySelect(s)
	}
	if leftover, err = e.rewrite(leftover); err != nil {
		return nil, err
	}
	rows := table.Read(e.ctx, e.host.Reader(), read, table.Options{})
	s.Source, e.judged = e.scanned(rows, leftover), true
	return rows.Close, nil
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

// selection is a SELECT that returns, for each chosen row, some of its columns, then the lifted
// expressions, and then the raw cells if no columns identify the row.
type selection struct {
	*edit
	columns  []int
	identity []int
	outputs  []sql.Expression
	input    sql.Node

	rows sql.RowIter
	// asked is the LIMIT of the running query, and got how many rows it has returned.
	asked, got int64
	// seen is kept if a row can come twice: from a join, or from a second query.
	seen map[string]bool
}

func (e *edit) chooseBySelect(s *write.Statement) (closeSource func(), err error) {
	q := &selection{edit: e, identity: e.layout.Identity(), input: e.from, asked: e.limit}
	q.columns = slices.Concat(q.identity, e.ownReads, e.pinned)
	slices.Sort(q.columns)
	q.columns = slices.Compact(q.columns)
	first, _ := e.node.Columns().Next(1)
	for _, column := range q.columns {
		q.outputs = append(q.outputs, q.field(first+sql.ColumnId(column), e.resolved.Schema(e.ctx)[column]))
	}
	q.outputs = append(q.outputs, e.lifted...)
	if q.identity == nil {
		if err := q.addRawCells(); err != nil {
			return nil, err
		}
	}
	if conjuncts := expression.SplitConjunction(e.ctx, e.where); len(conjuncts) > 0 {
		for i, conjunct := range conjuncts {
			// IS TRUE keeps a subquery from becoming a semi-join, which needs a table's ids to be consecutive.
			if q.identity == nil && hasSubquery(conjunct) {
				conjuncts[i] = expression.NewIsTrue(conjunct)
			}
		}
		q.input = plan.NewFilter(e.ctx, expression.JoinAnd(conjuncts...), q.input)
	}
	if len(e.order) > 0 {
		q.input = plan.NewSort(e.order, q.input)
	}
	if _, single := e.from.(plan.TableIdNode); !single || e.limit > 0 {
		q.seen = map[string]bool{}
	}
	s.Source, e.judged = q.next, true
	return q.close, q.start()
}

func (q *selection) field(id sql.ColumnId, c *sql.Column) sql.Expression {
	return expression.NewGetFieldWithTable(int(id), int(q.node.Id()), c.Type, c.DatabaseSource, q.node.Name(), c.Name, true)
}

// addRawCells reads the target through a table that has the raw cells as a further column.
func (q *selection) addRawCells() error {
	const id = math.MaxInt16 // above any that the binder has given out
	var table sql.Table = schema.Of(q.resolved.Table).WithRawCells()
	// The analyzer numbers the columns of a table that it narrows by their position, which would give
	// the new one the id of another table's. It leaves a table alone that has projections already.
	var names []string
	for _, c := range table.Schema(q.ctx) {
		names = append(names, c.Name)
	}
	table, err := table.(sql.ProjectedTable).WithProjections(q.ctx, names)
	if err != nil {
		return err
	}
	ids := q.node.Columns().Copy()
	ids.Add(id)
	node, err := q.resolved.ReplaceTable(q.ctx, table)
	if err != nil {
		return err
	}
	var widened sql.Node = node.(plan.TableIdNode).WithColumns(ids)
	if alias, ok := q.node.(*plan.TableAlias); ok {
		if widened, err = alias.WithColumns(ids).WithChildren(q.ctx, widened); err != nil {
			return err
		}
	}
	q.outputs = append(q.outputs, q.field(id, table.Schema(q.ctx)[len(q.target.columns)]))
	q.input, _, err = transform.Node(q.ctx, q.input, func(_ *sql.Context, n sql.Node) (sql.Node, transform.TreeIdentity, error) {
		if n == q.node {
			return widened, transform.NewTree, nil
		}
		return n, transform.SameTree, nil
	})
	return err
}

func (q *selection) start() (err error) {
	var query sql.Node = plan.NewProject(q.ctx, q.outputs, q.input)
	if q.asked > 0 {
		query = plan.NewLimit(expression.NewLiteral(q.asked, types.Int64), query)
	}
	q.got = 0
	q.rows, err = q.host.Query(q.ctx, query)
	return err
}

func (q *selection) close() {
	if q.rows != nil {
		_ = q.rows.Close(q.ctx) // Next has reported whatever went wrong
		q.rows = nil
	}
}

func (q *selection) next() (write.Item, error) {
	for {
		row, err := q.rows.Next(q.ctx)
		if errors.Is(err, io.EOF) && q.got == q.asked && q.slipped {
			// Another writer took some of the rows, so LIMIT still has room.
			q.close()
			q.asked *= 2
			if err = q.start(); err == nil {
				continue
			}
		}
		if err != nil {
			return write.Item{}, err
		}
		q.got++
		if item, fresh, err := q.item(row); fresh || err != nil {
			return item, err
		}
	}
}

// nameOf returns text that tells an item's row from all others.
func (q *selection) nameOf(item write.Item) string {
	var name []byte
	for _, column := range q.identity {
		name = append(append(name, q.layout.Type(column).Literal(item.Row[column])...), ',')
	}
	if q.identity == nil {
		var first store.Cell
		if item.Cells.Cut(&first); !q.layout.PerCell {
			return string(first.Row)
		}
		first.Value = nil
		name = store.Block(nil).Append(&first)
	}
	return string(name)
}

// item turns a row of the SELECT into an item, and reports whether that is a row not yet seen.
func (q *selection) item(row sql.Row) (item write.Item, fresh bool, err error) {
	item.Row = q.emptyRow()
	for i, column := range q.columns {
		c := &q.target.columns[column]
		if item.Row[column], err = (convert.Target{Type: &c.Type, Name: c.Name}).Store(q.ctx, row[i], q.outputs[i].Type(q.ctx)); err != nil {
			return item, false, err
		}
	}
	if q.identity == nil {
		if item.Cells, _ = row[len(row)-1].([]byte); item.Cells == nil {
			return item, false, nil // the empty side of an outer join
		}
	}
	if q.seen != nil {
		name := q.nameOf(item)
		if q.seen[name] {
			return item, false, nil
		} else if len(q.seen) == maxKeptRows {
			return item, false, tooManyRows()
		}
		q.seen[name] = true
	}
	if len(q.lifted) > 0 {
		item.Row[len(q.target.columns)], err = q.kept.keep(row[len(q.columns):][:len(q.lifted)])
	}
	return item, true, err
}
