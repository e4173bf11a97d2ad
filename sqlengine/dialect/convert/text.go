package convert

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"

	"hsql/value"
)

// AppendText appends v, a value of type t, as MySQL sends it to a client. Text stays UTF-8.
func AppendText(dst []byte, v any, t sql.Type) ([]byte, error) {
	switch v := v.(type) {
	case string:
		return append(dst, v...), nil
	case []byte:
		return append(dst, v...), nil
	case int64:
		return strconv.AppendInt(dst, v, 10), nil
	case float64:
		return value.AppendFloat64(dst, v), nil
	case float32:
		return value.AppendFloat32(dst, v), nil
	case *apd.Decimal:
		if d, ok := t.(sql.DecimalType); ok && v.Exponent != -int32(d.Scale()) && !isUnsized(d) {
			v = Round(v, int(d.Scale()), apd.RoundHalfUp)
		}
		if v.Negative && v.IsZero() {
			v = new(apd.Decimal).Abs(v)
		}
		return v.Append(dst, 'f'), nil
	case time.Time:
		as := value.Type{Kind: value.DateTime, Scale: instantScale(v, t)}
		if FamilyOf(t) == Date {
			as.Kind = value.Date
		}
		return as.AppendText(dst, value.FromTime(WallClock(v))), nil
	case types.Timespan:
		as := value.Type{Kind: value.Time, Scale: durationScale(v, t)}
		return as.AppendText(dst, value.FromInt(int64(v))), nil
	case sql.JSONWrapper:
		tree, err := v.ToInterface(context.Background())
		return AppendJSON(dst, tree), err
	}
	n, unsigned, isInteger := Integer(v)
	switch {
	case !isInteger, FamilyOf(t) == Enum && t.Type() == sqltypes.Set, t.Type() == sqltypes.Bit:
		wire, err := t.SQL(sql.NewEmptyContext(), nil, v)
		return append(dst, wire.Raw()...), err
	case t.Type() == sqltypes.Year:
		return fmt.Appendf(dst, "%04d", n), nil
	case unsigned:
		return strconv.AppendUint(dst, uint64(n), 10), nil
	}
	if enum, ok := t.(sql.EnumType); ok {
		label, _ := enum.At(int(n))
		return append(dst, label...), nil
	}
	return strconv.AppendInt(dst, n, 10), nil
}

// isUnsized recognises the type that the engine gives a decimal whose digits it does not know.
func isUnsized(t sql.DecimalType) bool {
	return t.ExclusiveUpperBound() == types.InternalDecimalType.ExclusiveUpperBound()
}

// Text returns v as a string. A JSON document that cannot be read comes out empty.
func Text(v any, t sql.Type) string {
	if s, ok := v.(string); ok {
		return s
	}
	var buf [32]byte
	text, _ := AppendText(buf[:0], v, t)
	return string(text)
}

// instantScale is the scale of t, or else what v needs.
func instantScale(v time.Time, t sql.Type) int {
	if FamilyOf(t).IsInstant() || v.Nanosecond() == 0 {
		return min(Scale(t), 6)
	}
	return 6
}

func durationScale(v types.Timespan, t sql.Type) int {
	if t, ok := t.(timeType); ok {
		return t.scale
	}
	if v%value.MicrosPerSecond == 0 {
		return 0
	}
	return 6
}
