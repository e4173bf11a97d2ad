package compare

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
)

// Stock returns the engine's own form of a comparison, which its planner understands. Replace must
// undo that before it is evaluated.
func (op Op) Stock(left, right sql.Expression) sql.Expression {
	switch op {
	case Less:
		return expression.NewLessThan(left, right)
	case LessOrEqual:
		return expression.NewLessThanOrEqual(left, right)
	case Greater:
		return expression.NewGreaterThan(left, right)
	case GreaterOrEqual:
		return expression.NewGreaterThanOrEqual(left, right)
	case NullSafeEqual:
		return expression.NewNullSafeEquals(left, right)
	}
	return expression.NewEquals(left, right)
}

// Replace returns the dialect's form of one of the engine's comparisons, or nil for another expression.
func Replace(ctx *sql.Context, e sql.Expression) (sql.Expression, error) {
	switch e := e.(type) {
	case *expression.Equals:
		return New(ctx, Equal, e.Left(), e.Right())
	case *expression.LessThan:
		return New(ctx, Less, e.Left(), e.Right())
	case *expression.LessThanOrEqual:
		return New(ctx, LessOrEqual, e.Left(), e.Right())
	case *expression.GreaterThan:
		return New(ctx, Greater, e.Left(), e.Right())
	case *expression.GreaterThanOrEqual:
		return New(ctx, GreaterOrEqual, e.Left(), e.Right())
	case *expression.NullSafeEquals:
		return New(ctx, NullSafeEqual, e.Left(), e.Right())
	case *expression.InTuple:
		return In(ctx, e.Left(), e.Right())
	case *expression.HashInTuple:
		return In(ctx, e.Left(), e.Right())
	case *plan.InSubquery:
		return In(ctx, e.LeftChild, e.RightChild)
	case *expression.Like:
		if e.Escape == nil {
			return Like.Call(ctx, e.LeftChild, e.RightChild)
		}
		return Like.Call(ctx, e.LeftChild, e.RightChild, e.Escape)
	}
	return nil, nil
}
