package rules

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
)

// unifySetOperations gives the columns of each UNION, INTERSECT and EXCEPT MySQL's types, and passes
// those on to whatever reads them. The binder casts sides that differ to a few wide types, which turns
// dates into text and gives decimals thirty digits.
func unifySetOperations(ctx *sql.Context, _ *analyzer.Analyzer, n sql.Node, _ *plan.Scope, _ analyzer.RuleSelector, _ *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
	var u unifier
	return EveryNode(ctx, n, u.node)
}

// unifier holds the types of the columns computed so far, from the first set operation that changed.
type unifier struct{ types map[sql.ColumnId]sql.Type }

func (u *unifier) node(ctx *sql.Context, n sql.Node) (sql.Node, transform.TreeIdentity, error) {
	switch n := n.(type) {
	case *plan.SetOp:
		return u.setOperation(ctx, n)
	case *plan.RecursiveCte:
		return u.recursion(ctx, n)
	}
	if u.types == nil {
		return n, transform.SameTree, nil
	}
	n, same, err := transform.OneNodeExpressions(ctx, n, func(ctx *sql.Context, e sql.Expression) (sql.Expression, transform.TreeIdentity, error) {
		if field, ok := e.(*expression.GetField); ok && u.types[field.Id()] != nil {
			return withType(field, u.types[field.Id()]), transform.NewTree, nil
		}
		return e, transform.SameTree, nil
	})
	switch n := n.(type) {
	case *plan.SubqueryAlias:
		schema := n.Child.Schema(ctx)
		n.Columns().ForEach(func(id sql.ColumnId) {
			if len(schema) > 0 {
				u.types[id], schema = schema[0].Type, schema[1:]
			}
		})
	case sql.Projector:
		for _, e := range n.ProjectedExprs() {
			if named, ok := e.(sql.IdExpression); ok && named.Id() != 0 && len(e.Children()) > 0 {
				u.types[named.Id()] = e.Type(ctx)
			}
		}
	}
	return n, same, err
}

func withType(f *expression.GetField, t sql.Type) sql.Expression {
	return expression.NewGetFieldWithTable(f.Index(), int(f.TableId()), t, f.Database(), f.Table(), f.Name(), true).WithId(f.Id())
}

func (u *unifier) setOperation(ctx *sql.Context, op *plan.SetOp) (sql.Node, transform.TreeIdentity, error) {
	sides := op.Children()
	fields := [][]sql.Expression{castFields(ctx, sides[0]), castFields(ctx, sides[1])}
	if fields[0] != nil && fields[1] != nil {
		sides = []sql.Node{sides[0].Children()[0], sides[1].Children()[0]}
	} else if !slices.EqualFunc(sides[0].Schema(ctx), sides[1].Schema(ctx), keepType) {
		fields = [][]sql.Expression{namedFields(ctx, sides[0]), namedFields(ctx, sides[1])}
	} else {
		return op, transform.SameTree, nil
	}
	for i := range fields[0] {
		common, err := expr.CommonType(ctx, fields[0][i], fields[1][i])
		for _, side := range fields {
			name := side[i].(*expression.GetField).Name()
			if err == nil {
				side[i], err = positional(len(side)-i, common).Call(ctx, side[i])
			}
			if err != nil {
				return nil, transform.SameTree, err
			}
			side[i] = expression.NewAlias(ctx, name, side[i])
		}
	}
	u.activate()
	unified, err := op.WithChildren(ctx, plan.NewProject(ctx, fields[0], sides[0]), plan.NewProject(ctx, fields[1], sides[1]))
	return unified, transform.NewTree, err
}

// recursion gives back their types to the dates and decimals of a recursive table, which the binder widens.
func (u *unifier) recursion(ctx *sql.Context, cte *plan.RecursiveCte) (sql.Node, transform.TreeIdentity, error) {
	schema, first, changed := cte.Schema(ctx).Copy(), cte.Left().Schema(ctx), false
	id := sql.ColumnId(0)
	for i, column := range schema {
		id, _ = cte.Columns().Next(id + 1)
		if family := convert.FamilyOf(first[i].Type); (family == convert.Exact || family.IsTemporal()) && column.Type.String() != first[i].Type.String() {
			column.Type, changed = first[i].Type, true
			u.activate()
			u.types[id] = column.Type
		}
	}
	if !changed {
		return cte, transform.SameTree, nil
	}
	n, _, err := EveryNode(ctx, cte.WithSchema(schema), u.node)
	return n, transform.NewTree, err
}

func (u *unifier) activate() {
	if u.types == nil {
		u.types = map[sql.ColumnId]sql.Type{}
	}
}

// castFields returns the columns of a side without their casts, or nil if the side is not the
// projection that the binder adds for casts: its fields alone belong to no table.
func castFields(ctx *sql.Context, side sql.Node) (fields []sql.Expression) {
	project, ok := side.(*plan.Project)
	if !ok {
		return nil
	}
	schema := project.Child.Schema(ctx)
	if len(schema) != len(project.Projections) {
		return nil
	}
	for i, e := range project.Projections {
		for isCast(e) {
			e = e.Children()[0]
		}
		field, ok := e.(*expression.GetField)
		if !ok || field.TableId() != 0 || field.Name() != schema[i].Name {
			return nil
		}
		fields = append(fields, withType(field, schema[i].Type))
	}
	return fields
}

// keepType reports whether two columns need no conversion. Even two ENUMs that are alike make text.
func keepType(a, b *sql.Column) bool {
	return a.Type.Equals(b.Type) && convert.FamilyOf(a.Type) != convert.Enum
}

func namedFields(ctx *sql.Context, side sql.Node) (fields []sql.Expression) {
	for _, c := range side.Schema(ctx) {
		fields = append(fields, expression.NewGetFieldWithTable(0, 0, c.Type, c.DatabaseSource, c.Source, c.Name, true))
	}
	return fields
}

func isCast(e sql.Expression) bool {
	switch e.(type) {
	case *expression.Alias, *expression.Convert, *expression.EnumToString:
		return true
	}
	return false
}

// positional widens the column that far from the end of the row. Its argument only names the column: the
// analyzer would look for that by name, and confuse the two of SELECT NULL, NULL.
func positional(fromEnd int, to sql.Type) *expr.Func {
	f := expr.As(to)
	widen := f.Bind
	f.Bind = func(ctx *sql.Context, args []sql.Expression) (expr.Body, error) {
		body, err := widen(ctx, []sql.Expression{expression.NewGetField(0, args[0].Type(ctx), "", true)})
		first := body.Eval
		body.Eval = func(ctx *sql.Context, row sql.Row) (any, error) { return first(ctx, row[len(row)-fromEnd:]) }
		return body, err
	}
	return f
}
