package compare

import (
	"math"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/value"
)

// Answer says what Values found.
type Answer uint8

// The answers.
const (
	// CannotSay leaves the comparison to be evaluated on each row.
	CannotSay Answer = iota
	// Exactly means true for the set, false for the column's other values and unknown for NULL.
	Exactly
	// AlwaysUnknown is the answer for a constant that is NULL.
	AlwaysUnknown
)

// Values returns the stored values for which "column op constant" is true. The column has type t. The
// constant may be any expression; one that is not constant gives CannotSay.
func Values(ctx *sql.Context, column sql.Expression, t *value.Type, op Op, constant sql.Expression) (value.Set, Answer) {
	p, err := newPair(ctx, column, constant)
	if err != nil {
		return value.Set{}, CannotSay
	}
	c, ok := expr.Constant(ctx, p.right)
	switch {
	case !ok:
		return value.Set{}, CannotSay
	case c == nil:
		return value.Set{}, AlwaysUnknown
	}
	accepts := op.Accepts()
	n, huge, isInteger := convert.Integer(c)
	isInteger = isInteger && p.family == convert.Signed
	var intervals []value.Interval
	switch {
	case t.Kind == value.Enum:
		for i := range t.Labels {
			if accepts[1+p.Compare(ctx, uint16(i+1), p.leftType, c, p.rightType)] {
				intervals = append(intervals, value.Point(value.FromInt(int64(i+1))))
			}
		}
	case isInteger && t.Kind <= value.BigInt && !huge && (n >= 0 || !t.Unsigned) && t.Check(value.FromInt(n)) == nil:
		intervals = around(value.FromInt(n), accepts)
	case !t.Bounded():
		if t.Kind == value.JSON || p.Domain != textDomain(sql.Collation_binary) {
			return value.Set{}, CannotSay
		}
		intervals = around(value.FromString(convert.Text(c, p.rightType)), accepts)
	default:
		l := line{Type: t, zone: time.UTC}
		guess, ok := l.place(ctx, p, c)
		if !ok {
			return value.Set{}, CannotSay
		}
		intervals = l.where(guess, accepts, func(v value.Value) int {
			if l.zone != time.UTC {
				v = value.FromTime(convert.Local(v.Time(), l.zone))
			}
			return p.Compare(ctx, convert.GoValue(t, v), p.leftType, c, p.rightType)
		})
	}
	return value.NewSet(t.Class(), intervals...), Exactly
}

// around returns the accepted side of a value that the constant equals, and that no other does.
func around(at value.Value, accepts [3]bool) []value.Interval {
	bound := value.Excluding(at)
	if accepts[1] {
		bound = value.Including(at)
	}
	iv := value.Interval{Low: bound, High: bound}
	if accepts[0] {
		iv.Low = value.Bound{}
	}
	if accepts[2] {
		iv.High = value.Bound{}
	}
	return []value.Interval{iv}
}

// line numbers the values of a bounded type in order, so that a comparison can be searched for the
// places where its result changes.
type line struct {
	*value.Type
	zone *time.Location
}

// place returns a number near that of the constant. It fails if the domain orders the column's values
// in another way than the type does.
func (l *line) place(ctx *sql.Context, p pair, c any) (*apd.BigInt, bool) {
	switch {
	case l.Kind.IsInstant() && p.family == convert.DateTime, l.Kind == value.Time && p.family == convert.Time:
		at := value.FromInt(p.micros(ctx, c, p.rightType))
		if l.Kind == value.Timestamp {
			// Where the clocks go back, local times are out of order.
			l.zone = convert.Zone(ctx)
			at = value.FromTime(convert.Universal(at.Time(), l.zone))
			if _, change := at.Time().Add(-24 * time.Hour).In(l.zone).ZoneBounds(); !change.IsZero() && change.Sub(at.Time()) < 24*time.Hour {
				return nil, false
			}
		}
		return l.number(at), true
	case !p.family.IsNumber() || l.Kind > value.Decimal && l.Kind != value.Year:
		return nil, false
	case l.Class() == value.Real:
		return l.number(value.FromFloat(convert.Float(nil, c, p.rightType))), true
	}
	d := convert.Round(convert.Decimal(nil, c, p.rightType), l.Scale, apd.RoundDown)
	if d.Negative {
		return new(apd.BigInt).Neg(&d.Coeff), true
	}
	return &d.Coeff, true
}

func (l *line) number(v value.Value) *apd.BigInt {
	switch {
	case l.Kind == value.Float:
		return apd.NewBigInt(floatRank(uint64(math.Float32bits(float32(v.Float()))), 1<<31))
	case l.Kind == value.Double:
		return apd.NewBigInt(floatRank(v.Uint(), signBit))
	case l.Class() == value.String:
		return new(apd.BigInt).SetMathBigInt(l.Unscaled(v))
	case l.Class() == value.Unsigned:
		return new(apd.BigInt).SetUint64(v.Uint())
	}
	return apd.NewBigInt(v.Word / l.Step())
}

func (l *line) at(n *apd.BigInt) value.Value {
	switch l.Class() {
	case value.Real:
		size := uint64(max(n.Int64(), -n.Int64()))
		f := math.Float64frombits(size)
		if l.Kind == value.Float {
			f = float64(math.Float32frombits(uint32(size)))
		}
		return value.FromFloat(math.Copysign(f, float64(n.Sign())))
	case value.String:
		return l.FromUnscaled(n.MathBigInt())
	case value.Unsigned:
		return value.FromUint(n.Uint64())
	}
	return value.FromInt(n.Int64() * l.Step())
}

var one = apd.NewBigInt(1)

// where returns the interval of the values whose order, which must never fall, is accepted.
func (l *line) where(guess *apd.BigInt, accepts [3]bool, order func(value.Value) int) []value.Interval {
	lowest, highest := l.Limits()
	bottom, top := l.number(lowest), l.number(highest)
	// cut returns the last number whose order is below limit and the first whose order is not.
	cut := func(limit int) (below, above *apd.BigInt) {
		below, above = new(apd.BigInt).Sub(bottom, one), new(apd.BigInt).Add(top, one)
		var probe, gap apd.BigInt
		probe.Set(guess)
		for step := apd.NewBigInt(1); gap.Sub(above, below).Cmp(one) > 0; step.Lsh(step, 1) {
			if probe.Cmp(below) <= 0 || probe.Cmp(above) >= 0 {
				probe.Add(below, gap.Rsh(&gap, 1))
			}
			if order(l.at(&probe)) < limit {
				probe.Add(below.Set(&probe), step)
			} else {
				probe.Sub(above.Set(&probe), step)
			}
		}
		return below, above
	}
	// edge is the limit of cut that parts the accepted orders from the others, on one side.
	edge := func(withEqual, without int) int {
		if accepts[1] {
			return withEqual
		}
		return without
	}
	var iv value.Interval
	first, last := bottom, top
	if !accepts[0] {
		_, first = cut(edge(0, 1))
	}
	if !accepts[2] {
		last, _ = cut(edge(1, 0))
	}
	if first.Cmp(last) > 0 {
		return nil
	}
	if !accepts[0] {
		iv.Low = value.Including(l.at(first))
	}
	if !accepts[2] {
		iv.High = value.Including(l.at(last))
	}
	return []value.Interval{iv}
}
