// Package convert moves values between hsql's types, go-mysql-server's Go values and text, by
// MySQL's rules.
//
// A Go value is read beside its sql.Type, which gives an ENUM its labels and a time or decimal its
// digits. Readers go by the Go value first, as the engine's functions do not always return the type
// that they declare. No function here takes NULL unless it says so.
package convert

import (
	"fmt"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"
	"github.com/dolthub/vitess/go/vt/proto/query"

	"hsql/sqlengine/dialect/sqlerr"
	"hsql/value"
)

// DefaultCollation compares text as bytes.
const DefaultCollation = sql.Collation_utf8mb4_0900_bin

// Family is a group of types that MySQL's operators treat alike.
type Family uint8

// The families.
const (
	Null Family = iota
	Signed
	Unsigned
	Exact // DECIMAL
	Real
	Date
	DateTime
	Time
	Chars
	Enum // and SET
	Bytes
	JSON
	Other
)

// FamilyOf returns the family of t.
func FamilyOf(t sql.Type) Family {
	if t == nil || types.IsDeferredType(t) {
		return Null
	}
	switch t.Type() {
	case sqltypes.Null:
		return Null
	case sqltypes.Int8, sqltypes.Int16, sqltypes.Int24, sqltypes.Int32, sqltypes.Int64:
		return Signed
	case sqltypes.Uint8, sqltypes.Uint16, sqltypes.Uint24, sqltypes.Uint32, sqltypes.Uint64, sqltypes.Year, sqltypes.Bit:
		return Unsigned
	case sqltypes.Decimal:
		return Exact
	case sqltypes.Float32, sqltypes.Float64:
		return Real
	case sqltypes.Date:
		return Date
	case sqltypes.Datetime, sqltypes.Timestamp:
		return DateTime
	case sqltypes.Time:
		return Time
	case sqltypes.Char, sqltypes.VarChar, sqltypes.Text:
		return Chars
	case sqltypes.Enum, sqltypes.Set:
		return Enum
	case sqltypes.Binary, sqltypes.VarBinary, sqltypes.Blob:
		return Bytes
	case sqltypes.TypeJSON:
		return JSON
	}
	return Other
}

// IsInteger reports whether f is Signed or Unsigned.
func (f Family) IsInteger() bool { return f == Signed || f == Unsigned }

// IsNumber reports whether f is an integer, Exact or Real.
func (f Family) IsNumber() bool { return Signed <= f && f <= Real }

// IsInstant reports whether f is Date or DateTime.
func (f Family) IsInstant() bool { return f == Date || f == DateTime }

// IsTemporal reports whether f is Date, DateTime or Time.
func (f Family) IsTemporal() bool { return Date <= f && f <= Time }

// IsString reports whether f is Chars, Enum or Bytes.
func (f Family) IsString() bool { return Chars <= f && f <= Bytes }

// Scale counts the digits after the point of a decimal or a time.
func Scale(t sql.Type) int {
	switch t := t.(type) {
	case sql.DecimalType:
		return int(t.Scale())
	case interface{ Precision() int }:
		return t.Precision()
	case types.TimespanType_:
		return 6
	}
	return 0
}

// DecimalType returns the DECIMAL with that many digits before and after the point, or as many as fit.
func DecimalType(whole, scale int) sql.Type {
	scale = min(scale, types.DecimalTypeMaxScale)
	return types.MustCreateDecimalType(uint8(min(max(whole+scale, 1), value.MaxDigits)), uint8(scale))
}

// DateTimeType returns DATETIME(scale).
func DateTimeType(scale int) sql.Type {
	return types.MustCreateDatetimeType(sqltypes.Datetime, min(scale, 6))
}

// TimeType returns TIME(scale), which the engine lacks: its own TIME always has six digits.
func TimeType(scale int) sql.Type { return timeType{scale: min(scale, 6)} }

type timeType struct {
	types.TimespanType_
	scale int
}

func (t timeType) Precision() int             { return t.scale }
func (t timeType) Promote() sql.Type          { return t }
func (t timeType) Equals(other sql.Type) bool { o, ok := other.(timeType); return ok && o == t }

func (t timeType) String() string {
	if t.scale == 0 {
		return "time"
	}
	return fmt.Sprintf("time(%d)", t.scale)
}

func (t timeType) SQL(_ *sql.Context, dst []byte, v any) (sqltypes.Value, error) {
	if v == nil {
		return sqltypes.NULL, nil
	}
	text, err := AppendText(dst, v, t)
	return sqltypes.MakeTrusted(sqltypes.Time, text[len(dst):]), err
}

var wireTypes = [...]query.Type{
	value.Boolean: sqltypes.Int8, value.TinyInt: sqltypes.Int8, value.SmallInt: sqltypes.Int16,
	value.MediumInt: sqltypes.Int24, value.Int: sqltypes.Int32, value.BigInt: sqltypes.Int64,
	value.Float: sqltypes.Float32, value.Double: sqltypes.Float64, value.Decimal: sqltypes.Decimal,
	value.Char: sqltypes.Char, value.VarChar: sqltypes.VarChar, value.Text: sqltypes.Text,
	value.Binary: sqltypes.Binary, value.VarBinary: sqltypes.VarBinary, value.Blob: sqltypes.Blob,
	value.Date: sqltypes.Date, value.Time: sqltypes.Time, value.DateTime: sqltypes.Datetime,
	value.Timestamp: sqltypes.Timestamp, value.Year: sqltypes.Year, value.Enum: sqltypes.Enum, value.JSON: sqltypes.TypeJSON,
}

var unsignedWireTypes = [...]query.Type{
	value.TinyInt: sqltypes.Uint8, value.SmallInt: sqltypes.Uint16, value.MediumInt: sqltypes.Uint24,
	value.Int: sqltypes.Uint32, value.BigInt: sqltypes.Uint64,
}

// Collation returns the collation of a text or ENUM type.
func Collation(t *value.Type) (sql.CollationID, error) {
	if t.Collation == "" {
		return DefaultCollation, nil
	}
	return sql.ParseCollation("", t.Collation, false)
}

// SQLType returns t as the engine's type.
func SQLType(t *value.Type) (sql.Type, error) {
	collation, err := Collation(t)
	if err != nil {
		return nil, err
	}
	wire := wireTypes[t.Kind]
	switch kind := t.Kind; {
	case kind.IsInteger() && t.Unsigned:
		return types.CreateNumberType(unsignedWireTypes[kind])
	case kind == value.Boolean, kind == value.TinyInt && t.Length == 1:
		return types.Boolean, nil
	case kind <= value.Double:
		return types.CreateNumberType(wire)
	case kind == value.Decimal:
		return types.CreateColumnDecimalType(uint8(t.Length), uint8(t.Scale))
	case kind == value.Text:
		return types.CreateString(wire, t.Length/collation.CharacterSet().MaxLength(), collation)
	case kind.IsText():
		return types.CreateString(wire, t.Length, collation)
	case kind.IsBinary():
		return types.CreateBinary(wire, t.Length)
	case kind.IsInstant():
		return types.CreateDatetimeType(wire, t.Scale)
	case kind == value.Time:
		return TimeType(t.Scale), nil
	case kind == value.Year:
		return types.Year, nil
	case kind == value.Enum:
		return types.CreateEnumType(append([]string(nil), t.Labels...), collation)
	}
	return types.JSON, nil
}

// ValueType is the inverse of SQLType, but that BOOLEAN comes back as TINYINT(1).
func ValueType(t sql.Type) (*value.Type, error) {
	out := &value.Type{Scale: Scale(t)}
	for kind := value.TinyInt; kind <= value.JSON; kind++ {
		if unsigned := kind.IsInteger() && unsignedWireTypes[kind] == t.Type(); unsigned || wireTypes[kind] == t.Type() {
			out.Kind, out.Unsigned = kind, unsigned
		}
	}
	if out.Kind == 0 {
		return nil, sqlerr.Unsupported("columns of type " + t.String())
	}
	if text, ok := t.(sql.TypeWithCollation); ok && (out.Kind.IsText() || out.Kind == value.Enum) {
		if c := text.Collation(); c != DefaultCollation && c != sql.Collation_Unspecified {
			out.Collation = c.Name()
		}
	}
	switch t := t.(type) {
	case sql.DecimalType:
		out.Length = int64(t.Precision())
	case sql.EnumType:
		out.Labels = t.Values()
	case sql.StringType:
		out.Length = t.MaxCharacterLength()
		if out.Kind == value.Text || out.Kind == value.Blob {
			out.Length = value.TinyLength
			for _, size := range []int64{value.PlainLength, value.MediumLength, value.LongLength} {
				if t.MaxByteLength() > out.Length {
					out.Length = size
				}
			}
		}
	case sql.NumberType:
		if out.Kind == value.TinyInt && t.DisplayWidth() == 1 {
			out.Length = 1
		}
	}
	return out, nil
}
