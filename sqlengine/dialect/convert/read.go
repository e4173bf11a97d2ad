package convert

import (
	"bytes"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/value"
)

// GoValue returns v, which may be NULL, as the engine holds a value of type t. It copies v's bytes.
func GoValue(t *value.Type, v value.Value) any {
	if v.Null {
		return nil
	}
	switch t.Kind {
	case value.Boolean, value.TinyInt:
		return integer[int8, uint8](t, v)
	case value.SmallInt, value.Year:
		return integer[int16, uint16](t, v)
	case value.MediumInt, value.Int:
		return integer[int32, uint32](t, v)
	case value.BigInt:
		return integer[int64, uint64](t, v)
	case value.Float:
		return float32(v.Float())
	case value.Double:
		return v.Float()
	case value.Decimal:
		if t.Class() == value.Signed {
			return apd.New(v.Word, -int32(t.Scale))
		}
		return apd.NewWithBigInt(new(apd.BigInt).SetMathBigInt(t.Unscaled(v)), -int32(t.Scale))
	case value.Char, value.VarChar, value.Text:
		return string(v.Bytes)
	case value.Date, value.DateTime, value.Timestamp:
		return v.Time()
	case value.Time:
		return types.Timespan(v.Word)
	case value.Enum:
		return uint16(v.Word)
	case value.JSON:
		return &storedJSON{bytes.Clone(v.Bytes)}
	}
	return append([]byte{}, v.Bytes...)
}

func integer[S int8 | int16 | int32 | int64, U uint8 | uint16 | uint32 | uint64](t *value.Type, v value.Value) any {
	if t.Unsigned {
		return U(v.Word)
	}
	return S(v.Word)
}
