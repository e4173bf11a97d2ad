// Package compare is MySQL's rule of comparison, written once.
//
// Two operands meet in a Domain, chosen from their types. A Domain compares two values, and gives each
// a key: bytes that are equal and ordered as the values are. Operators, IN, joins, grouping, sorting
// and the sets that pushdown asks for are all built on those two.
package compare

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/sqlerr"
)

// Domain is what two values are compared as.
type Domain struct {
	// family is Signed for all integers, Exact, Real, DateTime, Time, Chars for all strings, or JSON.
	family    convert.Family
	collation sql.CollationID
}

// DomainOf returns the domain in which the values of e are compared with each other.
func DomainOf(ctx *sql.Context, e sql.Expression) Domain {
	switch family := expr.Family(ctx, e); family {
	case convert.Unsigned, convert.Enum:
		return Domain{family: convert.Signed}
	case convert.Date:
		return Domain{family: convert.DateTime}
	case convert.Chars, convert.Bytes, convert.Null, convert.Other:
		collation, _ := expr.CollationOf(ctx, e)
		return textDomain(collation)
	default:
		return Domain{family: family}
	}
}

func textDomain(collation sql.CollationID) Domain {
	if convert.SortsAsBytes(collation) {
		collation = sql.Collation_binary
	}
	return Domain{convert.Chars, collation}
}

// pair is two operands, fitted to each other.
type pair struct {
	Domain
	left, right         sql.Expression
	leftType, rightType sql.Type
}

func newPair(ctx *sql.Context, left, right sql.Expression) (p pair, err error) {
	if types.IsTuple(left.Type(ctx)) || types.IsTuple(right.Type(ctx)) {
		return p, wrongWidth(1)
	}
	if p.right, err = adapt(ctx, right, left); err != nil {
		return p, err
	}
	if p.left, err = adapt(ctx, left, p.right); err != nil {
		return p, err
	}
	p.leftType, p.rightType = p.left.Type(ctx), p.right.Type(ctx)
	a, b := convert.FamilyOf(p.leftType), convert.FamilyOf(p.rightType)
	switch a, b = min(a, b), max(a, b); {
	case a.IsInteger() && b.IsInteger():
		p.family = convert.Signed
	case b == convert.JSON:
		p.family = convert.JSON
	case a.IsNumber() && b == convert.Exact:
		p.family = convert.Exact
	case a.IsNumber():
		p.family = convert.Real
	case a.IsInstant():
		p.family = convert.DateTime
	case a == convert.Time && b == convert.Time:
		p.family = convert.Time
	default:
		var collation sql.CollationID
		collation, err = expr.Collation(ctx, p.left, p.right)
		p.Domain = textDomain(collation)
	}
	return p, err
}

func wrongWidth(want int) error {
	return sqlerr.OperandColumns.New("Operand should contain %d column(s)", want)
}

// adapt turns a constant into a literal, of the other operand's kind where MySQL does so: that is how
// '9007199254740993' finds one BIGINT, and 20240101 a DATE.
func adapt(ctx *sql.Context, e, other sql.Expression) (sql.Expression, error) {
	e, otherType := expr.Unshielded(e), other.Type(ctx)
	to := convert.FamilyOf(otherType)
	if to.IsNumber() {
		e = expr.AsNumber(e)
	}
	v, ok := expr.Constant(ctx, e)
	if !ok || v == nil {
		return e, nil
	}
	t := e.Type(ctx)
	from := convert.FamilyOf(t)
	_, isColumn := other.(*expression.GetField)
	switch {
	case to.IsInstant() && from.IsString(), to.IsInstant() && from.IsNumber() && isColumn:
		m, fit := convert.Instant(ctx, v, t)
		if fit == convert.Partial {
			convert.WarnTruncated(ctx, "datetime", convert.Text(v, t))
		}
		if fit != convert.Invalid {
			return expression.NewLiteral(m.Time, types.DatetimeMaxPrecision), nil
		}
		if text := convert.Text(v, t); from.IsString() {
			return nil, sqlerr.BadConstant.New("Incorrect %s value: '%.128s'", otherType.Type(), text)
		}
	case to == convert.Time && isColumn && (from.IsString() || from.IsNumber()):
		if micros, _, fit := convert.Duration(ctx, v, t); fit == convert.Whole {
			return expression.NewLiteral(types.Timespan(micros), convert.TimeType(6)), nil
		}
	case to.IsInteger() && isColumn && (from.IsString() || from == convert.Real || otherType.Type() == sqltypes.Year):
		if n, ok := exactInteger(v, t); ok {
			if year, _, _ := convert.Integer(n); otherType.Type() == sqltypes.Year && 0 < year && year < 100 {
				n = int64(convert.FullYear(int(year)))
			}
			return expression.NewLiteral(n, types.ApproximateTypeFromValue(n)), nil
		}
	}
	if _, isLiteral := e.(*expression.Literal); isLiteral || from.IsString() {
		return e, nil
	}
	return expression.NewLiteral(v, t), nil
}

// exactInteger returns v as an int64 or uint64 if nothing is lost by that.
func exactInteger(v any, t sql.Type) (any, bool) {
	number, whole := convert.NumberPrefix(convert.Text(v, t))
	d := convert.ParseDecimal(number)
	if f, ok := v.(float64); ok && f == math.Trunc(f) {
		d = convert.WholeNumber(nil, v, t)
	}
	if n, err := d.Int64(); err == nil {
		return n, whole
	}
	if d.Exponent == 0 && !d.Negative && d.Coeff.IsUint64() {
		return d.Coeff.Uint64(), whole
	}
	return nil, false
}

// Compare orders two values, neither of them NULL.
func (d Domain) Compare(ctx *sql.Context, a any, aType sql.Type, b any, bType sql.Type) int {
	switch d.family {
	case convert.Signed:
		x, xHuge, xOK := convert.Integer(a)
		y, yHuge, yOK := convert.Integer(b)
		if xOK && yOK && xHuge == yHuge {
			return cmp.Compare(x, y)
		}
		fallthrough
	case convert.Exact:
		return convert.Decimal(ctx, a, aType).Cmp(convert.Decimal(ctx, b, bType))
	case convert.Real:
		return cmp.Compare(convert.Float(ctx, a, aType), convert.Float(ctx, b, bType))
	case convert.DateTime, convert.Time:
		return cmp.Compare(d.micros(ctx, a, aType), d.micros(ctx, b, bType))
	case convert.Chars:
		if d.collation == sql.Collation_binary {
			return strings.Compare(convert.Text(a, aType), convert.Text(b, bType))
		}
	}
	var x, y [64]byte
	return strings.Compare(string(d.AppendKey(ctx, x[:0], a, aType)), string(d.AppendKey(ctx, y[:0], b, bType)))
}

// micros reads a time. Text that is no date lies before all dates, as MySQL's zero date does.
func (d Domain) micros(ctx *sql.Context, v any, t sql.Type) int64 {
	if d.family == convert.Time {
		micros, _, _ := convert.Duration(ctx, v, t)
		return micros
	}
	if instant, ok := v.(time.Time); ok {
		return convert.WallClock(instant).UnixMicro()
	}
	m, fit := convert.Instant(ctx, v, t)
	if fit == convert.Invalid {
		sqlerr.WrongValue.Warn(ctx, "Incorrect datetime value: '%.128s'", convert.Text(v, t))
		return math.MinInt64
	}
	return m.Time.UnixMicro()
}
