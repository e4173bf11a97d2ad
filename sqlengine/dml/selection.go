package dml

import (
	"math"
	"slices"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/schema"
	"hsql/table/write"
	"hsql/value"
)

// selection is a SELECT that returns, for each chosen row, some of its columns, then the lifted
// expressions, and then the raw cells if no columns identify the row.
type selection struct {
	*edit
	columns  []int
	identity []int
	outputs  []sql.Expression
	input    sql.Node
}

func (e *edit) chooseBySelect(s *write.Statement) error {
	q := &selection{edit: e, identity: e.layout.Identity(), input: e.from}
	// In a time zone, two TIMESTAMP keys can read the same.
	isTimestamp := func(column int) bool { return e.columns[column].Type.Kind == value.Timestamp }
	if slices.ContainsFunc(q.identity, isTimestamp) && convert.Zone(e.ctx) != time.UTC {
		q.identity = nil
	}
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
			return err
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
	return e.start(s, q.open)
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

func (q *selection) open(limit int64) (candidates, error) {
	var query sql.Node = plan.NewProject(q.ctx, q.outputs, q.input)
	if limit > 0 {
		query = plan.NewLimit(expression.NewLiteral(limit, types.Int64), query)
	}
	rows, err := q.host.Query(q.ctx, query)
	if err != nil {
		return candidates{}, err
	}
	next := func() (write.Item, error) {
		for {
			row, err := rows.Next(q.ctx)
			if err != nil {
				return write.Item{}, err
			}
			if q.identity != nil || row[len(row)-1] != nil { // else the empty side of an outer join
				return q.item(row)
			}
		}
	}
	return candidates{next, func() { _ = rows.Close(q.ctx) }}, nil // Next has reported whatever went wrong
}

func (q *selection) item(row sql.Row) (item write.Item, err error) {
	item.Row = q.emptyRow()
	for i, column := range q.columns {
		if item.Row[column], err = q.fromSelect(column, row[i]); err != nil {
			return item, err
		}
	}
	if q.identity == nil {
		item.Cells, _ = row[len(row)-1].([]byte)
	}
	if len(q.lifted) > 0 {
		err = q.kept.keep(row[len(q.columns):][:len(q.lifted)], &item, len(q.target.columns))
	}
	return item, err
}
