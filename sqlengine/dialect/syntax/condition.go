package syntax

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/sqlengine/dialect/compare"
	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/scalar"
)

// place says where a comparison stands.
type place struct {
	// planned is a WHERE or ON, under nothing but AND, OR and NOT. Joins and scans are planned from the
	// engine's own comparisons, so those stay there until the plan is made, unless the analyzer would
	// evaluate them or draw a wrong conclusion.
	planned bool
	// required is a WHERE, under nothing but AND.
	required bool
}

// condition translates a WHERE or ON.
func condition(e ast.Expr, required bool) ast.Expr {
	switch e := e.(type) {
	case *ast.ParenExpr, *ast.AndExpr:
		return mapOperands(e, func(operand ast.Expr) ast.Expr { return condition(operand, required) })
	case *ast.OrExpr, *ast.NotExpr:
		return mapOperands(e, func(operand ast.Expr) ast.Expr { return condition(operand, false) })
	case *ast.ComparisonExpr:
		return comparison(e, place{true, required})
	case *ast.RangeCond:
		return between(mapOperands(e, scalarOf).(*ast.RangeCond), place{planned: true})
	}
	return truthOf(scalarOf(e))
}

// truthOf makes a translated expression true or false by MySQL's rule, under which 0.1 and '1x' are true.
func truthOf(e ast.Expr) ast.Expr {
	switch e.(type) {
	case *ast.AndExpr, *ast.OrExpr, *ast.NotExpr, *ast.IsExpr:
		return e
	}
	return inject(e, func(ctx *sql.Context, operands ...sql.Expression) (sql.Expression, error) {
		if expr.Family(ctx, operands[0]).IsInteger() {
			return operands[0], nil
		}
		return scalar.Truth.Call(ctx, operands...)
	}, e)
}

func between(e *ast.RangeCond, at place) ast.Expr {
	return inject(e, func(ctx *sql.Context, operands ...sql.Expression) (_ sql.Expression, err error) {
		// One number among strings makes all three compare as numbers.
		isNumber := func(e sql.Expression) bool { return expr.Family(ctx, e).IsNumber() }
		if expr.Family(ctx, operands[0]).IsString() && slices.ContainsFunc(operands, isNumber) {
			if operands[0], err = expr.As(types.Float64).Call(ctx, operands[0]); err != nil {
				return nil, err
			}
		}
		if operands[0], err = expr.Against(ctx, operands[0], operands[1:]...); err != nil {
			return nil, err
		}
		low, err := at.compare(ctx, compare.GreaterOrEqual, operands[0], operands[1])
		if err != nil {
			return nil, err
		}
		high, err := at.compare(ctx, compare.LessOrEqual, operands[0], operands[2])
		if err != nil || e.Operator == ast.BetweenStr {
			return expression.NewAnd(low, high), err
		}
		return expression.NewNot(expression.NewAnd(low, high)), nil
	}, e.Left, e.From, e.To)
}

func comparison(e *ast.ComparisonExpr, at place) ast.Expr {
	operator, negated := strings.CutPrefix(strings.ToLower(e.Operator), "not ")
	if operator == ast.NotEqualStr {
		operator, negated = ast.EqualStr, true
	}
	if right, ok := e.Right.(*ast.BinaryExpr); ok && (isMark(right.Left, anyMark) || isMark(right.Left, allMark)) {
		return inject(e, func(ctx *sql.Context, operands ...sql.Expression) (sql.Expression, error) {
			return compare.Quantified(ctx, compare.Op(operator), negated, isMark(right.Left, allMark), operands[0], operands[1])
		}, scalarOf(e.Left), scalarOf(right.Right))
	}
	subquery, joinable := e.Right.(*ast.Subquery)
	joinable = joinable && isPlain(subquery.Select) && selectsColumn(subquery.Select.(*ast.Select))
	e = mapOperands(e, scalarOf).(*ast.ComparisonExpr)
	at.required = at.required && !negated && joinable
	operands := []ast.Expr{e.Left, e.Right}
	if e.Escape != nil {
		operands = append(operands, e.Escape)
	}
	return inject(e, func(ctx *sql.Context, operands ...sql.Expression) (test sql.Expression, err error) {
		switch operator {
		case ast.InStr:
			test, err = at.in(ctx, operands[0], operands[1])
		case ast.LikeStr:
			test, err = at.like(ctx, operands)
		case ast.RegexpStr:
			test, err = functions["regexp_like"].Call(ctx, operands...)
		default:
			test, err = at.compare(ctx, compare.Op(operator), operands[0], operands[1])
		}
		if negated && err == nil {
			return expression.NewNot(test), nil
		}
		return test, err
	}, operands...)
}

// isPlain reports whether a subquery only filters tables. In making a join of another, the analyzer may
// drop its grouping or LIMIT, or lose track of its columns.
func isPlain(statement ast.SelectStatement) bool {
	s, ok := statement.(*ast.Select)
	return ok && s.With == nil && s.Limit == nil && s.Having == nil && len(s.GroupBy) == 0 && len(s.From) > 0 &&
		!outputsContain(s, isAggregate) && !outputsContain(s, isWindowed) && (s.Where == nil || !contains(s.Where.Expr, isSubquery))
}

func selectsColumn(s *ast.Select) bool {
	columns := arguments(s.SelectExprs)
	return len(columns) == 1 && isColumn(columns[0])
}

// exists hides an EXISTS from the analyzer unless a join is both safe and a gain.
func exists(e *ast.ExistsExpr) ast.Expr {
	plain := isPlain(e.Subquery.Select)
	query(e.Subquery.Select)
	return inject(e, func(ctx *sql.Context, operands ...sql.Expression) (sql.Expression, error) {
		subquery := operands[0].(*plan.ExistsSubquery).Query
		joinable := plain && !subquery.Correlated().Empty()
		transform.InspectWithOpaque(ctx, subquery.Query, func(_ *sql.Context, n sql.Node) bool {
			if join, ok := n.(*plan.JoinNode); ok {
				joinable = joinable && !join.Op.IsLeftOuter() && !expr.ColumnsOf(ctx, join.Filter).Intersects(subquery.Correlated())
			}
			return joinable
		})
		if joinable {
			return operands[0], nil
		}
		return scalar.Truth.Call(ctx, operands...)
	}, e)
}

func has[T sql.Expression](ctx *sql.Context, e sql.Expression) bool {
	return transform.InspectExpr(ctx, e, func(_ *sql.Context, part sql.Expression) bool { _, ok := part.(T); return ok })
}

func (at place) compare(ctx *sql.Context, op compare.Op, left, right sql.Expression) (sql.Expression, error) {
	own, err := compare.New(ctx, op, left, right)
	if err != nil || !at.planned || has[*plan.Subquery](ctx, own) {
		return own, err
	}
	switch l, r := has[*expression.GetField](ctx, left), has[*expression.GetField](ctx, right); {
	case !l && !r:
		return own, nil
	case l && r && (op != compare.Equal || types.IsTuple(left.Type(ctx))):
		// The engine joins on ranges by sorting, in an order of its own.
		if op == compare.NullSafeEqual || !compare.SameDomain(ctx, left, right) || expr.Family(ctx, left) > convert.DateTime {
			return own, nil
		}
	}
	return op.Stock(left, right), nil
}

func (at place) in(ctx *sql.Context, left, right sql.Expression) (sql.Expression, error) {
	list, isList := right.(expression.Tuple)
	left, err := expr.Against(ctx, left, list...)
	switch {
	case err != nil:
		return nil, err
	case !at.planned || !has[*expression.GetField](ctx, left) || has[*plan.Subquery](ctx, left):
	case isList && !has[*plan.Subquery](ctx, list):
		// The analyzer hashes a list of literals alone, anew at each of its steps.
		if row, ok := list[0].(expression.Tuple); ok {
			row[0] = expr.Shield(row[0])
		} else {
			list[0] = expr.Shield(list[0])
		}
		return expression.NewInTuple(left, list), nil
	case !isList && at.required && !types.IsTuple(left.Type(ctx)):
		// Only here may the analyzer make a join of it: its anti-joins and joins on rows mistake NULL.
		return plan.NewInSubquery(ctx, left, right), nil
	}
	return compare.In(ctx, left, right)
}

func (at place) like(ctx *sql.Context, operands []sql.Expression) (sql.Expression, error) {
	own, err := compare.Like.Call(ctx, operands...)
	_, isColumn := operands[0].(*expression.GetField)
	collation, _ := expr.Collation(ctx, operands[:2]...)
	family := expr.Family(ctx, operands[0])
	if err != nil || !at.planned || !isColumn || !convert.SortsAsBytes(collation) || family != convert.Chars && family != convert.Bytes {
		return own, err
	}
	// Without an ESCAPE the analyzer turns a pattern into a range, and overlooks its backslashes.
	if pattern, ok := expr.Constant(ctx, operands[1]); len(operands) == 2 && (!ok || pattern == nil || strings.Contains(convert.Text(pattern, operands[1].Type(ctx)), `\`)) {
		operands = append(operands, expression.NewLiteral(`\`, types.LongText))
	}
	return expression.NewLike(operands[0], operands[1], append(operands, nil)[2]), nil
}
