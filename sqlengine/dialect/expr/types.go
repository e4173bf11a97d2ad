package expr

import (
	"slices"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"
	"github.com/dolthub/vitess/go/vt/proto/query"

	"hsql/sqlengine/dialect/convert"
)

// Number is what a type amounts to in a calculation.
type Number struct {
	// Family is Signed, Unsigned, Exact or Real.
	Family convert.Family
	// Whole and Scale count the digits before and after the point, unless the family is Real.
	Whole, Scale int
}

// NumberOf returns t as a Number. A time counts as its digits, and a string as a DOUBLE.
func NumberOf(t sql.Type) Number {
	n := Number{Family: convert.FamilyOf(t), Whole: 20, Scale: convert.Scale(t)}
	switch {
	case n.Family.IsInteger():
		if wire := t.Type(); wire != sqltypes.Int64 && wire != sqltypes.Uint64 && wire != sqltypes.Bit {
			n.Whole = 10
		}
	case n.Family == convert.Exact:
		if d, ok := t.(sql.DecimalType); ok {
			n.Whole = int(d.Precision()) - n.Scale
		}
	case n.Family.IsTemporal() && n.Scale > 0:
		n.Family = convert.Exact
	case n.Family.IsTemporal():
		n.Family = convert.Signed
	default:
		n.Family = convert.Real
	}
	return n
}

// Type returns the widest type of n's family, or for a decimal the one with its digits.
func (n Number) Type() sql.Type {
	switch n.Family {
	case convert.Signed:
		return types.Int64
	case convert.Unsigned:
		return types.Uint64
	case convert.Exact:
		return convert.DecimalType(n.Whole, n.Scale)
	}
	return types.Float64
}

// StringType returns the type of a computed string.
func StringType(collation sql.CollationID) sql.Type {
	switch collation {
	case sql.Collation_binary:
		return types.LongBlob
	case convert.DefaultCollation:
		return types.LongText
	}
	return types.CreateLongText(collation)
}

// LiteralType returns the type of a string that has the connection's collation, as literals do.
func LiteralType(ctx *sql.Context) sql.Type { return StringType(ctx.GetCollation()) }

// beyondFloat are the types that make a DOUBLE of a FLOAT. In MySQL, BIGINT does so only if it comes first.
var beyondFloat = []query.Type{sqltypes.Float64, sqltypes.Decimal, sqltypes.Int32, sqltypes.Uint32}

// CommonType returns the type that holds the values of all the expressions, as the branches of a CASE
// or the sides of a UNION need.
func CommonType(ctx *sql.Context, exprs ...sql.Expression) (sql.Type, error) {
	var first sql.Type = types.Null
	var whole, scale int
	lowest, highest := convert.Other, convert.Null
	same, hugeUnsigned, needsDouble, sawBigInt := true, false, false, false
	for _, e := range exprs {
		t := e.Type(ctx)
		family := convert.FamilyOf(t)
		if family == convert.Null {
			continue
		}
		if highest == convert.Null {
			first = t
		}
		n := NumberOf(t)
		same = same && t.Equals(first) && n.Scale == convert.Scale(first)
		hugeUnsigned = hugeUnsigned || family == convert.Unsigned && n.Whole > 10
		needsDouble = needsDouble || slices.Contains(beyondFloat, t.Type()) || family == convert.Real && highest < convert.Real && sawBigInt
		sawBigInt = sawBigInt || t.Type() == sqltypes.Int64 || t.Type() == sqltypes.Uint64
		lowest, highest, whole, scale = min(lowest, family), max(highest, family), max(whole, n.Whole), max(scale, n.Scale)
	}
	switch {
	case same && !highest.IsString():
		return first, nil
	case highest == convert.Real && !needsDouble:
		return types.Float32, nil
	case highest.IsNumber():
		if lowest == convert.Signed && highest == convert.Unsigned {
			if highest = convert.Signed; hugeUnsigned {
				highest = convert.Exact
			}
		}
		return Number{highest, whole, scale}.Type(), nil
	case lowest == convert.Time && highest == convert.Time:
		return convert.TimeType(scale), nil
	case lowest.IsTemporal() && highest.IsTemporal():
		return convert.DateTimeType(scale), nil
	}
	collation, err := Collation(ctx, exprs...)
	return StringType(collation), err
}

// Widen returns v, which has type from and may be NULL, as a value of a CommonType. A decimal keeps
// the digits it has.
func Widen(ctx *sql.Context, v any, from, to sql.Type) any {
	if v == nil {
		return nil
	}
	switch convert.FamilyOf(to) {
	case convert.Signed:
		if _, ok := v.(int64); !ok && to.Type() == sqltypes.Int64 {
			return convert.Int(ctx, v, from)
		}
	case convert.Unsigned:
		if n, _, ok := convert.Integer(v); ok && to.Type() == sqltypes.Uint64 {
			return uint64(n)
		}
	case convert.Exact:
		d := convert.Decimal(ctx, v, from)
		return convert.Round(d, max(convert.Scale(to), -int(d.Exponent)), apd.RoundDown)
	case convert.Real:
		if to.Type() == sqltypes.Float32 {
			return float32(convert.Float(ctx, v, from))
		} else if _, ok := v.(float64); !ok {
			return convert.Float(ctx, v, from)
		}
	case convert.Date, convert.DateTime:
		if _, ok := v.(time.Time); !ok {
			m, _ := convert.Instant(ctx, v, from)
			return m.Time
		}
	case convert.Chars:
		if _, ok := v.(string); !ok {
			return convert.Text(v, from)
		}
	case convert.Bytes:
		if _, ok := v.([]byte); !ok {
			return []byte(convert.Text(v, from))
		}
	}
	return v
}

// As returns the function that widens its argument to a CommonType.
func As(to sql.Type) *Func {
	return &Func{Name: "as " + to.String(), MinArgs: 1, MaxArgs: 1, Bind: func(ctx *sql.Context, args []sql.Expression) (Body, error) {
		from := args[0].Type(ctx)
		return Body{Type: to, Unrounded: true, Eval: func(ctx *sql.Context, row sql.Row) (any, error) {
			v, err := args[0].Eval(ctx, row)
			return Widen(ctx, v, from, to), err
		}}, nil
	}, Spell: func(args []string) string { return "cast(" + args[0] + " as " + to.String() + ")" }}
}
