package aggregate

import (
	"math"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/compare"
	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/scalar"
	"hsql/sqlengine/dialect/sqlerr"
)

// operand is the one argument of an aggregate.
type operand struct {
	eval expr.Eval
	typ  sql.Type
}

// reversible is a buffer that can forget a row again, as a sliding frame needs.
type reversible interface {
	change(ctx *sql.Context, row sql.Row, by int64) error
}

type counter struct {
	inMemory
	args exprs
	n    int64
}

func bindCount(_ *sql.Context, args exprs) (body, error) {
	return body{result: types.Int64, newBuffer: func() sql.AggregationBuffer { return &counter{args: args} }}, nil
}

func (c *counter) Update(ctx *sql.Context, row sql.Row) error { return c.change(ctx, row, 1) }
func (c *counter) Eval(*sql.Context) (any, error)             { return c.n, nil }

func (c *counter) change(ctx *sql.Context, row sql.Row, by int64) error {
	for _, arg := range c.args {
		if v, err := arg.Eval(ctx, row); v == nil || err != nil {
			return err
		}
	}
	c.n += by
	return nil
}

// sumDigits is the room that MySQL gives a sum beyond the digits of its terms.
const sumDigits = 22

func bindSum(ctx *sql.Context, args exprs) (body, error)     { return summing(ctx, args[0], false), nil }
func bindAverage(ctx *sql.Context, args exprs) (body, error) { return summing(ctx, args[0], true), nil }

func summing(ctx *sql.Context, arg sql.Expression, average bool) body {
	of := &operand{expr.Unrounded(arg), arg.Type(ctx)}
	n := expr.NumberOf(of.typ)
	if n.Family == convert.Real {
		return body{result: types.Float64, newBuffer: func() sql.AggregationBuffer { return &realSum{operand: of, average: average} }}
	}
	result := convert.DecimalType(n.Whole+sumDigits, n.Scale)
	if average {
		result = convert.DecimalType(n.Whole, n.Scale+scalar.DivisionDigits)
	}
	return body{result: result, newBuffer: func() sql.AggregationBuffer {
		return &exactSum{operand: of, average: average, scale: int32(n.Scale)}
	}}
}

// exactSum adds in an int64, counting units of the last digit, and moves to a decimal what does not fit.
type exactSum struct {
	inMemory
	*operand
	average      bool
	scale        int32
	count, units int64
	rest         apd.Decimal
}

func (s *exactSum) Update(ctx *sql.Context, row sql.Row) error { return s.change(ctx, row, 1) }

func (s *exactSum) change(ctx *sql.Context, row sql.Row, by int64) error {
	v, err := s.eval(ctx, row)
	if v == nil || err != nil {
		return err
	}
	s.count += by
	n, huge, small := convert.Integer(v)
	small = small && !huge && s.scale == 0 && n != math.MinInt64
	if d, ok := v.(*apd.Decimal); ok && d.Exponent == -s.scale && d.Coeff.IsInt64() {
		n, small = int64(d.Sign())*d.Coeff.Int64(), true
	}
	if sum, ok := scalar.AddSmall(s.units, by*n); small && ok {
		s.units = sum
	} else if by > 0 {
		_, err = apd.BaseContext.Add(&s.rest, &s.rest, convert.Decimal(ctx, v, s.typ))
	} else {
		_, err = apd.BaseContext.Sub(&s.rest, &s.rest, convert.Decimal(ctx, v, s.typ))
	}
	return err
}

// Eval leaves an average unrounded, for what is computed from it.
func (s *exactSum) Eval(*sql.Context) (any, error) {
	if s.count == 0 {
		return nil, nil
	}
	sum := apd.New(s.units, -s.scale)
	_, err := apd.BaseContext.Add(sum, sum, &s.rest)
	if s.average {
		return scalar.Divide(sum, apd.New(s.count, 0)), err
	}
	return convert.Round(sum, int(s.scale), apd.RoundHalfUp), err
}

type realSum struct {
	inMemory
	*operand
	average    bool
	count, sum float64
}

func (s *realSum) Update(ctx *sql.Context, row sql.Row) error {
	v, err := s.eval(ctx, row)
	if v != nil {
		s.count, s.sum = s.count+1, s.sum+convert.Float(ctx, v, s.typ)
	}
	return err
}

func (s *realSum) Eval(*sql.Context) (any, error) {
	switch {
	case s.count == 0:
		return nil, nil
	case math.IsInf(s.sum, 0):
		return nil, sqlerr.Overflow.New("DOUBLE value is out of range in a sum")
	case s.average:
		return s.sum / s.count, nil
	}
	return s.sum, nil
}

// extreme is MIN for a direction of -1 and MAX for 1.
func extreme(direction int) func(*sql.Context, exprs) (body, error) {
	return func(ctx *sql.Context, args exprs) (body, error) {
		arg, err := args[0], error(nil)
		// Here alone, MySQL orders an ENUM by its labels.
		if expr.Family(ctx, arg) == convert.Enum {
			collation, _ := expr.CollationOf(ctx, arg)
			if arg, err = expr.As(expr.StringType(collation)).Call(ctx, arg); err != nil {
				return body{}, err
			}
		}
		of, domain := &operand{arg.Eval, arg.Type(ctx)}, compare.DomainOf(ctx, arg)
		return body{result: of.typ, newBuffer: func() sql.AggregationBuffer {
			return &best{operand: of, domain: domain, direction: direction}
		}}, nil
	}
}

type best struct {
	inMemory
	*operand
	domain    compare.Domain
	direction int
	value     any
	// age counts the rows since the last one that had the value.
	age int
}

func (b *best) Update(ctx *sql.Context, row sql.Row) error {
	v, err := b.eval(ctx, row)
	if b.age++; v == nil {
		return err
	}
	order := b.direction
	if b.value != nil {
		order = b.domain.Compare(ctx, v, b.typ, b.value, b.typ)
	}
	switch order {
	case b.direction:
		b.value, b.age = v, 0
	case 0:
		b.age = 0
	}
	return err
}

func (b *best) Eval(*sql.Context) (any, error) { return b.value, nil }

// spread is a variance, or its root, with that many degrees of freedom lost.
func spread(lost float64, root bool) function {
	return function{1, 1, func(ctx *sql.Context, args exprs) (body, error) {
		of := &operand{args[0].Eval, args[0].Type(ctx)}
		return body{result: types.Float64, newBuffer: func() sql.AggregationBuffer {
			return &variance{operand: of, lost: lost, root: root}
		}}, nil
	}}
}

// variance uses Welford's recurrence, as MySQL does.
type variance struct {
	inMemory
	*operand
	root                       bool
	lost, count, mean, squares float64
}

func (s *variance) Update(ctx *sql.Context, row sql.Row) error {
	v, err := s.eval(ctx, row)
	if v != nil {
		x, before := convert.Float(ctx, v, s.typ), s.mean
		s.count++
		s.mean += (x - before) / s.count
		s.squares += float64((x - before) * (x - s.mean)) // the conversion forbids a fused multiply-add
	}
	return err
}

func (s *variance) Eval(*sql.Context) (any, error) {
	switch {
	case s.count <= s.lost:
		return nil, nil
	case s.root:
		return math.Sqrt(s.squares / (s.count - s.lost)), nil
	}
	return s.squares / (s.count - s.lost), nil
}

// bitwise is an aggregate that combines the bits of integers, and gives start for no rows.
func bitwise(start uint64, combine func(a, b uint64) uint64) function {
	return function{1, 1, func(ctx *sql.Context, args exprs) (body, error) {
		arg := expr.AsNumber(args[0])
		if expr.Family(ctx, arg) == convert.Bytes {
			return body{}, sqlerr.Unsupported("bit operations on binary strings")
		}
		of := &operand{arg.Eval, arg.Type(ctx)}
		return body{result: types.Uint64, newBuffer: func() sql.AggregationBuffer {
			return &bits{operand: of, combine: combine, value: start}
		}}, nil
	}}
}

type bits struct {
	inMemory
	*operand
	combine func(a, b uint64) uint64
	value   uint64
}

func (b *bits) Update(ctx *sql.Context, row sql.Row) error {
	v, err := b.eval(ctx, row)
	if v != nil {
		b.value = b.combine(b.value, scalar.Bits(ctx, v, b.typ))
	}
	return err
}

func (b *bits) Eval(*sql.Context) (any, error) { return b.value, nil }
