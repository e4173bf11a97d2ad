package compare

import (
	"bytes"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/convert"
)

const signBit = 1 << 63

// AppendKey appends the key of v, which may be NULL and then sorts first. No key is the start of
// another, so the keys of several values can be joined, and inverting the bytes reverses the order.
func (d Domain) AppendKey(ctx *sql.Context, dst []byte, v any, t sql.Type) []byte {
	if v == nil {
		return append(dst, 0)
	}
	dst = append(dst, 1)
	switch d.family {
	case convert.Signed:
		n, huge, ok := convert.Integer(v)
		if enum, isEnum := t.(sql.EnumType); !ok && isEnum {
			n = int64(enum.IndexOf(convert.Text(v, t)))
		} else if !ok {
			n = convert.Int(ctx, v, t)
		}
		if huge {
			dst[len(dst)-1]++
		}
		return binary.BigEndian.AppendUint64(dst, uint64(n)^signBit)
	case convert.Exact:
		return appendDecimal(dst, convert.Decimal(ctx, v, t))
	case convert.Real:
		f := convert.Float(ctx, v, t)
		return binary.BigEndian.AppendUint64(dst, uint64(floatRank(math.Float64bits(f), signBit))^signBit)
	case convert.DateTime, convert.Time:
		return binary.BigEndian.AppendUint64(dst, uint64(d.micros(ctx, v, t))^signBit)
	case convert.JSON:
		if doc, ok := v.(sql.JSONWrapper); ok {
			v, _ = doc.ToInterface(ctx)
		} else if !convert.FamilyOf(t).IsNumber() {
			v = convert.Text(v, t)
		}
		return appendJSON(dst, v)
	}
	if d.collation == sql.Collation_binary {
		return appendString(dst, convert.Text(v, t))
	}
	var weights [128]byte
	return appendString(dst, string(convert.AppendWeights(weights[:0], convert.Text(v, t), d.collation)))
}

// floatRank numbers the floats in order, with both zeros at 0.
func floatRank(bits, sign uint64) int64 {
	if bits&sign != 0 {
		return -int64(bits &^ sign)
	}
	return int64(bits)
}

func appendString(dst []byte, s string) []byte {
	return append(append(dst, strings.ReplaceAll(s, "\x00", "\x00\xff")...), 0, 1)
}

// appendDecimal writes the sign, the size and the significant digits.
func appendDecimal(dst []byte, d *apd.Decimal) []byte {
	if dst = append(dst, byte(1+d.Sign())); d.IsZero() {
		return dst
	}
	start := len(dst)
	dst = d.Coeff.Append(append(dst, 0, 0), 10)
	binary.BigEndian.PutUint16(dst[start:], uint16(1<<15+len(dst)-start+int(d.Exponent)))
	if dst = append(bytes.TrimRight(dst, "0"), 0); d.Negative {
		Invert(dst[start:])
	}
	return dst
}

// Invert reverses the order of a key.
func Invert(key []byte) {
	for i := range key {
		key[i] = ^key[i]
	}
}

// The kinds of JSON value, in MySQL's order.
const (
	jsonEnd byte = iota
	jsonNull
	jsonNumber
	jsonString
	jsonObject
	jsonArray
	jsonFalse
	jsonTrue
)

// EqualJSON compares two trees of convert.ParseJSON.
func EqualJSON(a, b any) bool { return bytes.Equal(appendJSON(nil, a), appendJSON(nil, b)) }

func appendJSON(dst []byte, v any) []byte {
	switch v := v.(type) {
	case nil:
		return append(dst, jsonNull)
	case bool:
		if v {
			return append(dst, jsonTrue)
		}
		return append(dst, jsonFalse)
	case string:
		return appendString(append(dst, jsonString), v)
	case types.JsonObject:
		dst = append(dst, jsonObject)
		for _, name := range slices.Sorted(maps.Keys(v)) {
			dst = appendJSON(appendJSON(dst, name), v[name])
		}
		return append(dst, jsonEnd)
	case types.JsonArray:
		dst = append(dst, jsonArray)
		for _, element := range v {
			dst = appendJSON(dst, element)
		}
		return append(dst, jsonEnd)
	}
	return appendDecimal(append(dst, jsonNumber), convert.Decimal(nil, v, types.Float64))
}

// Keyer makes one key from several expressions.
type Keyer []keyPart

type keyPart struct {
	Domain
	expr       sql.Expression
	typ        sql.Type
	descending bool
}

// NewKeyer returns the Keyer that tells rows apart by exprs.
func NewKeyer(ctx *sql.Context, exprs ...sql.Expression) Keyer {
	k := make(Keyer, len(exprs))
	for i, e := range exprs {
		k[i] = keyPart{Domain: DomainOf(ctx, e), expr: e, typ: e.Type(ctx)}
	}
	return k
}

// NewSortKeyer returns the Keyer whose keys sort as order says.
func NewSortKeyer(ctx *sql.Context, order sql.SortConditions) Keyer {
	k := NewKeyer(ctx, order.ToExpressions()...)
	for i, condition := range order {
		k[i].descending = condition.Order == sql.Descending
	}
	return k
}

// Append appends the key of a row.
func (k Keyer) Append(ctx *sql.Context, dst []byte, row sql.Row) ([]byte, error) {
	for i := range k {
		part, start := &k[i], len(dst)
		v, err := part.expr.Eval(ctx, row)
		if err != nil {
			return nil, err
		}
		if dst = part.AppendKey(ctx, dst, v, part.typ); part.descending {
			Invert(dst[start:])
		}
	}
	return dst, nil
}
