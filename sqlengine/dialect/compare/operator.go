package compare

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/sqlerr"
)

// Op is a comparison operator, as SQL spells it.
type Op string

// The operators.
const (
	Equal          Op = "="
	Less           Op = "<"
	LessOrEqual    Op = "<="
	Greater        Op = ">"
	GreaterOrEqual Op = ">="
	NullSafeEqual  Op = "<=>"
)

// Accepts says whether op holds when its left operand is below, at and above its right one.
func (op Op) Accepts() [3]bool {
	if op == NullSafeEqual {
		op = Equal
	}
	return [3]bool{op[0] == '<', op[len(op)-1] == '=', op[0] == '>'}
}

// elements returns the members of a row such as (a, (b, c)), or else e alone.
func elements(e sql.Expression) []sql.Expression { return appendElements(nil, e) }

func appendElements(dst []sql.Expression, e sql.Expression) []sql.Expression {
	tuple, ok := e.(expression.Tuple)
	if !ok {
		return append(dst, e)
	}
	for _, member := range tuple {
		dst = appendElements(dst, member)
	}
	return dst
}

func spellRow(members []string) string {
	if len(members) == 1 {
		return members[0]
	}
	return "(" + strings.Join(members, ", ") + ")"
}

// New returns the comparison of two values or two rows.
func New(ctx *sql.Context, op Op, left, right sql.Expression) (sql.Expression, error) {
	lefts, rights := elements(left), elements(right)
	if subquery, ok := right.(*plan.Subquery); ok && len(lefts) > 1 {
		if op != Equal {
			return nil, sqlerr.Unsupported("comparing a row with a subquery by " + string(op))
		}
		return newSubqueryTest(ctx, Equal, lefts, subquery)
	}
	if len(lefts) != len(rights) {
		return nil, wrongWidth(len(lefts))
	}
	f := &expr.Func{Name: string(op), MaxArgs: expr.Many, Bind: op.bind, Spell: func(args []string) string {
		return expr.Infix(string(op))([]string{spellRow(args[:len(args)/2]), spellRow(args[len(args)/2:])})
	}}
	return f.Call(ctx, append(lefts, rights...)...)
}

// bind takes the members of the left row and then those of the right.
func (op Op) bind(ctx *sql.Context, args []sql.Expression) (expr.Body, error) {
	pairs, err := newPairs(ctx, args[:len(args)/2], args[len(args)/2:])
	if err != nil {
		return expr.Body{}, err
	}
	accepts, evals := op.Accepts(), make([][2]expr.Eval, len(pairs))
	for i, p := range pairs {
		evals[i] = [2]expr.Eval{expr.Unrounded(p.left), expr.Unrounded(p.right)}
	}
	return expr.Body{Type: types.Boolean, Eval: func(ctx *sql.Context, row sql.Row) (any, error) {
		unknown := false
		for i := range pairs {
			p := &pairs[i]
			a, err := evals[i][0](ctx, row)
			if err != nil {
				return nil, err
			}
			b, err := evals[i][1](ctx, row)
			switch {
			case err != nil:
				return nil, err
			case a != nil && b != nil:
				if order := p.Compare(ctx, a, p.leftType, b, p.rightType); order != 0 {
					return accepts[1+order], nil
				}
			case op == Equal:
				unknown = true
			case op != NullSafeEqual:
				return nil, nil
			case a != nil || b != nil:
				return false, nil
			}
		}
		if unknown {
			return nil, nil
		}
		return accepts[1], nil
	}}, nil
}

func newPairs(ctx *sql.Context, lefts, rights []sql.Expression) (pairs []pair, err error) {
	pairs = make([]pair, len(lefts))
	for i := 0; i < len(pairs) && err == nil; i++ {
		pairs[i], err = newPair(ctx, lefts[i], rights[i])
	}
	return pairs, err
}

// SameDomain reports whether a and b compare with each other as each does with its own kind.
func SameDomain(ctx *sql.Context, a, b sql.Expression) bool {
	p, err := newPair(ctx, a, b)
	return err == nil && p.Domain == DomainOf(ctx, a) && p.Domain == DomainOf(ctx, b)
}

// JoinKeys returns two expressions whose strings are equal exactly when left = right. NULL has no key.
func JoinKeys(ctx *sql.Context, left, right sql.Expression) (leftKey, rightKey sql.Expression, err error) {
	pairs, err := newPairs(ctx, elements(left), elements(right))
	if err != nil {
		return nil, nil, err
	}
	key := &expr.Func{Name: "key", MaxArgs: expr.Many, Spell: spellRow, Bind: func(ctx *sql.Context, args []sql.Expression) (expr.Body, error) {
		keyer := NewKeyer(ctx, args...)
		for i := range keyer {
			keyer[i].Domain = pairs[i].Domain
		}
		return expr.Body{Type: types.LongText, Eval: func(ctx *sql.Context, row sql.Row) (any, error) {
			var buf [64]byte
			key := buf[:0]
			for _, part := range keyer {
				v, err := part.expr.Eval(ctx, row)
				if v == nil || err != nil {
					return nil, err
				}
				key = part.AppendKey(ctx, key, v, part.typ)
			}
			return string(key), nil
		}}, nil
	}}
	var lefts, rights []sql.Expression
	for _, p := range pairs {
		lefts, rights = append(lefts, p.left), append(rights, p.right)
	}
	if leftKey, err = key.Call(ctx, lefts...); err != nil {
		return nil, nil, err
	}
	rightKey, err = key.Call(ctx, rights...)
	return leftKey, rightKey, err
}
