package dml

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect"
	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/sqlerr"
	"hsql/table/write"
)

// clauses are the parts of an UPDATE or DELETE that choose its rows.
type clauses struct {
	from  sql.Node
	where sql.Expression // may be nil
	order sql.SortConditions
	// limit is negative if there is none.
	limit int64
}

func clausesOf(ctx *sql.Context, n sql.Node) (clauses, error) {
	c := clauses{limit: -1}
	if limit, ok := n.(*plan.Limit); ok {
		v, err := limit.Limit.Eval(ctx, nil)
		if err != nil {
			return c, err
		}
		c.limit, n = max(convert.Int(ctx, v, limit.Limit.Type(ctx)), 0), limit.Child
	}
	if _, ok := n.(*plan.Offset); ok {
		return c, sqlerr.Syntax.New("UPDATE and DELETE take no OFFSET")
	}
	if sort, ok := n.(*plan.Sort); ok {
		c.order, n = sort.SortConditions, sort.Child
	}
	if filter, ok := n.(*plan.Filter); ok {
		c.where, n = filter.Expression, filter.Child
	}
	c.from = n
	return c, nil
}

// tablesOf lists the tables that a FROM clause joins.
func tablesOf(from sql.Node) (tables []plan.TableIdNode) {
	if table, ok := from.(plan.TableIdNode); ok {
		return append(tables, table)
	}
	for _, child := range from.Children() {
		tables = append(tables, tablesOf(child)...)
	}
	return tables
}

// edit is an UPDATE or DELETE at work.
//
// The writer may find a row changed since it was chosen. Whatever depends on that row alone is then
// evaluated again. What also depends on other tables cannot be, so its columns are pinned: a change
// in them fails the statement.
type edit struct {
	*target
	clauses
	// own is the conjuncts of WHERE that depend on the row alone, and ownReads their columns.
	own      sql.Expression
	ownReads []int
	pinned   []int
	// mixed means that rows are chosen, or given values, with the help of other tables.
	mixed bool
	// lifted are the parts of SET that a SELECT computes. Their values follow the row's in its scope.
	lifted []sql.Expression
	kept   sidecar

	set      *assignments
	setReads []int

	candidates candidates
	// judged means that the source has checked WHERE on the values in each item's row.
	judged bool
	// slipped means that a chosen row no longer matched when it was to be written.
	slipped bool
}

func runUpdate(ctx *sql.Context, host Host, n *plan.Update) (Result, error) {
	source, ok := n.Child.(*plan.UpdateSource)
	if !ok {
		return Result{}, sqlerr.Unsupported("this form of UPDATE")
	}
	c, err := clausesOf(ctx, source.Child)
	if err != nil {
		return Result{}, err
	}
	set := source.UpdateExprs.ExplicitUpdateExprs()
	written := tablesOf(c.from)
	if len(written) > 1 {
		written = slices.DeleteFunc(written, func(table plan.TableIdNode) bool {
			return !slices.ContainsFunc(set, func(e sql.Expression) bool {
				field, ok := e.(*expression.SetField).LeftChild.(*expression.GetField)
				return ok && table.Columns().Contains(field.Id())
			})
		})
	}
	e, err := newEdit(ctx, host, c, written, "UPDATE")
	if err != nil {
		return Result{}, err
	}
	e.lenient = n.Ignore
	if e.set, err = e.compileAssignments(set, &e.setReads, e.compileValue); err != nil {
		return Result{}, err
	}
	counts, err := e.write(write.Update)
	if err != nil {
		return Result{}, err
	}
	matched := counts[write.Updated] + counts[write.Unchanged] + counts[write.Skipped]
	result := Result{OK: types.OkResult{
		RowsAffected: uint64(counts[write.Updated]),
		Info:         info(fmt.Sprintf("Rows matched: %d  Changed: %d  Warnings: %d", matched, counts[write.Updated], e.warningCount())),
	}}
	if host.FoundRows() {
		result.OK.RowsAffected = uint64(matched)
	}
	if e.set.setsInsertID && matched > 0 {
		result.OK.InsertID = uint64(ctx.GetLastQueryInfo().LastInsertId.Load())
	}
	return result, nil
}

func runDelete(ctx *sql.Context, host Host, n *plan.DeleteFrom) (Result, error) {
	c, err := clausesOf(ctx, n.Child)
	if err != nil {
		return Result{}, err
	}
	written := tablesOf(c.from)
	if n.HasExplicitTargets() {
		written = slices.DeleteFunc(written, func(table plan.TableIdNode) bool {
			return !slices.ContainsFunc(n.GetDeleteTargets(), func(target sql.Node) bool {
				named, ok := target.(sql.Nameable)
				return ok && strings.EqualFold(named.Name(), table.Name())
			})
		})
	}
	e, err := newEdit(ctx, host, c, written, "DELETE")
	if err != nil {
		return Result{}, err
	}
	counts, err := e.write(write.Delete)
	return Result{OK: types.OkResult{RowsAffected: uint64(counts[write.Deleted])}}, err
}

func newEdit(ctx *sql.Context, host Host, c clauses, written []plan.TableIdNode, verb string) (*edit, error) {
	if len(written) != 1 {
		return nil, sqlerr.NotSupported.New("one %s must write exactly one of the tables that it reads; use a statement for each", verb)
	}
	t, err := newTarget(ctx, host, written[0], verb)
	if err != nil {
		return nil, err
	}
	if err := checkScalar(ctx, c.where); err != nil {
		return nil, err
	}
	e := &edit{target: t, clauses: c}
	if _, single := c.from.(plan.TableIdNode); !single {
		e.mixed = true
		e.pinJoins(c.from)
	}
	var own []sql.Expression
	for _, conjunct := range expression.SplitConjunction(ctx, c.where) {
		if e.isOwn(conjunct) {
			own = append(own, conjunct)
		} else {
			e.pin(conjunct)
		}
	}
	if len(own) > 0 {
		e.own, err = e.index(expression.JoinAnd(own...), &e.ownReads)
	}
	return e, err
}

// index points the fields of an expression over the target at their columns, which it adds to used.
func (e *edit) index(x sql.Expression, used *[]int) (sql.Expression, error) {
	return replace(e.ctx, x, func(x sql.Expression) (sql.Expression, error) {
		if field, ok := x.(*expression.GetField); ok {
			column, err := e.byName(used)(field)
			return field.WithIndex(column), err
		}
		return nil, nil
	})
}

// isOwn reports whether x depends on nothing but the target's row.
func (e *edit) isOwn(x sql.Expression) bool {
	own := true
	walk(x, func(x sql.Expression) {
		field, isField := x.(*expression.GetField)
		own = own && !isSubquery(x) && (!isField || e.columnOf(field) >= 0)
	})
	return own
}

// pin pins the target's columns that x reads, and returns them.
func (e *edit) pin(x sql.Expression) (columns []int) {
	e.mixed = true
	first, _ := e.node.Columns().Next(1)
	walk(x, func(x sql.Expression) {
		if field, ok := x.(*expression.GetField); ok && e.columnOf(field) >= 0 {
			columns = append(columns, e.columnOf(field))
		} else if subquery, ok := x.(*plan.Subquery); ok {
			subquery.Correlated().Intersection(e.node.Columns()).ForEach(func(id sql.ColumnId) { columns = append(columns, int(id-first)) })
		}
	})
	e.pinned = append(e.pinned, columns...)
	return columns
}

func (e *edit) pinJoins(n sql.Node) {
	if _, isTable := n.(plan.TableIdNode); isTable {
		return
	}
	if with, ok := n.(sql.Expressioner); ok {
		for _, x := range with.Expressions() {
			e.pin(x)
		}
	}
	for _, child := range n.Children() {
		e.pinJoins(child)
	}
}

// compileValue compiles the right side of an assignment, which follows those to the assigned columns.
func (e *edit) compileValue(x sql.Expression, assigned []int) (sql.Expression, error) {
	if err := checkScalar(e.ctx, x); err != nil {
		return nil, err
	}
	x, err := replace(e.ctx, x, func(x sql.Expression) (sql.Expression, error) {
		field, isField := x.(*expression.GetField)
		if isField && e.columnOf(field) >= 0 {
			return e.index(x, &e.setReads)
		} else if !isField && !isSubquery(x) {
			return nil, nil
		}
		if slices.ContainsFunc(e.pin(x), func(column int) bool { return slices.Contains(assigned, column) }) {
			return nil, sqlerr.Unsupported("a subquery in SET that reads a column which the same SET has assigned")
		}
		e.lifted = append(e.lifted, x)
		return expression.NewGetField(len(e.columns)+len(e.lifted)-1, x.Type(e.ctx), x.String(), true), nil
	})
	if err != nil {
		return nil, err
	}
	return e.rewrite(x)
}

// rewrite compiles an expression whose fields are indexed already.
func (e *edit) rewrite(x sql.Expression) (sql.Expression, error) {
	if x == nil {
		return nil, nil
	}
	return dialect.RewriteExpression(e.ctx, x)
}
