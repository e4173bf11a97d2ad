package kernel

import (
	"cmp"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"

	"hsql/sqlengine/dialect/compare"
	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/value"
)

// Condition returns e as 1, 0 or NULL.
func (w *Worker) Condition(e sql.Expression) Sure { return w.truthMemo(e).backing(w.truth(e)) }

func (w *Worker) truthMemo(e sql.Expression) *memo {
	t := e.Type(w.Trial)
	return w.newMemo(e, e.Eval, func(ctx *sql.Context, v any) (int64, bool) { return bit(convert.Truth(ctx, v, t)), true })
}

func (w *Worker) truth(e sql.Expression) Kernel {
	name, args := callOf(e)
	switch op := compare.Op(name); op {
	case compare.Equal, compare.Less, compare.LessOrEqual, compare.Greater, compare.GreaterOrEqual:
		if k := w.comparison(op, args); k != nil {
			return k
		}
	}
	switch e := e.(type) {
	case *expression.And:
		return logic(0, w.truth(e.LeftChild), w.truth(e.RightChild))
	case *expression.Or:
		return logic(1, w.truth(e.LeftChild), w.truth(e.RightChild))
	case *expression.IsNull:
		return unary(w.Presence(e.Child), func(out, a *value.Vector) bool {
			for i, null := range a.Nulls {
				out.Words[i], out.Nulls[i] = bit(null), false
			}
			return true
		})
	case *expression.Not:
		return unary(w.truth(e.Child), func(out, a *value.Vector) bool {
			for i, holds := range a.Words {
				out.Words[i], out.Nulls[i] = 1-holds, a.Nulls[i]
			}
			return true
		})
	}
	return w.truthMemo(e).kernel
}

// logic is AND if 0 decides it, and OR if 1 does.
func logic(decides int64, left, right Kernel) Kernel {
	return binary(left, right, func(out, a, b *value.Vector) bool {
		for i, x := range a.Words {
			if out.Words[i] = 1 - decides; x == decides && !a.Nulls[i] || b.Words[i] == decides && !b.Nulls[i] {
				out.Words[i], out.Nulls[i] = decides, false
			}
		}
		return true
	})
}

// comparison returns nil if there is no loop for those operands.
func (w *Worker) comparison(op compare.Op, args []sql.Expression) Kernel {
	if len(args) != 2 {
		return nil
	}
	a, aType := w.column(args[0])
	b, bType := w.column(args[1])
	switch {
	case w.isExact(args...):
		scale := max(w.scale(args[0]), w.scale(args[1]))
		return ordered(op, w.Units(args[0], scale), w.Units(args[1], scale))
	case aType == nil:
	case bType != nil && aType.Kind.IsInstant() && bType.Kind.IsInstant():
		return ordered(op, Column(a), Column(b))
	case expr.IsConstant(args[1]) && (aType.Class() == value.Real || aType.Kind == value.DateTime):
		w.session.warned = false
		set, answer := compare.Values(w.Trial, args[0], aType, op, args[1])
		if answer == compare.CannotSay || answer == compare.AlwaysUnknown || w.session.warned {
			return nil
		}
		return unary(Column(a), func(out, a *value.Vector) bool {
			for i, word := range a.Words {
				out.Words[i], out.Nulls[i] = bit(set.Contains(value.FromInt(word))), a.Nulls[i]
			}
			return true
		})
	}
	return nil
}

func ordered(op compare.Op, left, right Kernel) Kernel {
	accepts := op.Accepts()
	return binary(left, right, func(out, a, b *value.Vector) bool {
		for i, x := range a.Words {
			out.Words[i] = bit(accepts[1+cmp.Compare(x, b.Words[i])])
		}
		return true
	})
}
