package scan

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"hsql/sqlengine/dialect/compare"
	"hsql/sqlengine/dialect/expr"
)

// keyFilter runs a filter with "key IN (subquery)" or "key = (subquery)", after narrowing the key's scan
// to what the subquery gives. The subquery keeps its answer for the filter.
type keyFilter struct {
	plan.UnaryNode
	// condition says which of the filter's conjuncts that is.
	condition int
	route     *route
}

// planKeyFilter returns the filter, in a keyFilter if it has such a condition.
func planKeyFilter(ctx *sql.Context, filter *plan.Filter) sql.Node {
	for i, condition := range expression.SplitConjunction(ctx, filter.Expression) {
		column, subquery, _ := subqueryTest(condition)
		if subquery == nil || !subquery.CanCacheResults() {
			continue
		}
		target, _ := locate(ctx, filter.Child, column)
		if answers := compare.Columns(subquery.Query.Schema(ctx), 0); target != nil && len(answers) == 1 {
			if found := links(ctx, expression.NewEquals(column, answers[0])); len(found) > 0 {
				return &keyFilter{plan.UnaryNode{Child: filter}, i, &route{target: target, links: found[:1]}}
			}
		}
	}
	return filter
}

// subqueryTest takes such a condition apart, in the engine's form or the dialect's. The subquery is nil for any other.
func subqueryTest(condition sql.Expression) (column *expression.GetField, subquery *plan.Subquery, isList bool) {
	switch e := condition.(type) {
	case *expression.Equals:
	case *plan.InSubquery:
		isList = true
	case *expr.Call:
		if isList = e.Func.Name == "IN"; !isList && e.Func.Name != string(compare.Equal) {
			return nil, nil, false
		}
	default:
		return nil, nil, false
	}
	operands := condition.Children()
	if column, _ = operands[0].(*expression.GetField); column != nil && len(operands) == 2 {
		subquery, _ = operands[1].(*plan.Subquery)
	}
	return column, subquery, isList
}

// BuildRowIter leaves a subquery's error to the filter, which meets it only if a row gets that far.
func (f *keyFilter) BuildRowIter(ctx *sql.Context, b sql.NodeExecBuilder, row sql.Row) (sql.RowIter, error) {
	filter := f.Child.(*plan.Filter)
	if f.route.taken {
		return b.Build(ctx, filter, row)
	}
	f.route.taken = true
	_, subquery, isList := subqueryTest(expression.SplitConjunction(ctx, filter.Expression)[f.condition])
	outer, values := make(sql.Row, len(filter.Schema(ctx))), []any{nil}
	var err error
	if isList {
		values, err = subquery.EvalMultiple(ctx, outer)
	} else {
		values[0], err = subquery.Eval(ctx, outer)
	}
	if err == nil && len(values) <= MaxLookups {
		var rows []sql.Row
		for one := range slices.Chunk(values, 1) {
			rows = append(rows, one)
		}
		if err := f.route.narrow(ctx, rows); err != nil {
			return nil, err
		}
	}
	return b.Build(ctx, filter, row)
}

func (f *keyFilter) String() string {
	printer := sql.NewTreePrinter()
	_ = printer.WriteNode("KeyFilter: looks up %s if the subquery has at most %d rows", f.route, MaxLookups)
	_ = printer.WriteChildren(f.Child.String())
	return printer.String()
}

func (f *keyFilter) Schema(ctx *sql.Context) sql.Schema { return f.Child.Schema(ctx) }
func (f *keyFilter) IsReadOnly() bool                   { return true }

func (f *keyFilter) WithChildren(_ *sql.Context, children ...sql.Node) (sql.Node, error) {
	return &keyFilter{plan.UnaryNode{Child: children[0]}, f.condition, f.route}, nil
}
