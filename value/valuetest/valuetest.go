// Package valuetest makes types and values for tests.
package valuetest

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"pgregory.net/rapid"

	"hsql/value"
)

var typeName = regexp.MustCompile(`^(\w+)(?:\((\d+)(?:,(\d+))?\))?( UNSIGNED)?$`)

// Type returns the type that String spells as name. TEXT and BLOB are the longest of their kind,
// and ENUM has the labels new, paid, a and ab.
func Type(name string) *value.Type {
	parts := typeName.FindStringSubmatch(name)
	t := &value.Type{Kind: value.Boolean, Unsigned: parts[4] != ""}
	for t.Kind.String() != parts[1] {
		t.Kind++
	}
	first, _ := strconv.Atoi(parts[2])
	switch t.Kind {
	case value.Time, value.DateTime, value.Timestamp:
		t.Scale = first
	case value.Text, value.Blob:
		t.Length = value.LongLength
	case value.Enum:
		t.Labels = []string{"new", "paid", "a", "ab"}
	default:
		t.Length = int64(first)
		t.Scale, _ = strconv.Atoi(parts[3])
	}
	return t
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// Parse returns the value of t that text spells, or panics.
func Parse(t *value.Type, text string) value.Value {
	switch {
	case t.Kind == value.Float:
		return value.FromFloat(must(strconv.ParseFloat(text, 32)))
	case t.Kind == value.Double:
		return value.FromFloat(must(strconv.ParseFloat(text, 64)))
	case t.Kind == value.Decimal:
		return must(t.FromDecimal(decimal.RequireFromString(text)))
	case t.Kind.IsInstant():
		text = strings.TrimSuffix(strings.Replace(text, "T", " ", 1), "Z")
		return value.FromTime(must(time.Parse(time.DateTime[:min(len(text), len(time.DateTime))], text)))
	case t.Kind == value.Time:
		text = strings.Replace(strings.Replace(text, ":", "h", 1), ":", "m", 1) + "s"
		return value.FromInt(must(time.ParseDuration(text)).Microseconds())
	case t.Class() == value.String:
		return value.FromString(text)
	case t.Class() == value.Unsigned:
		return value.FromUint(must(strconv.ParseUint(text, 10, 64)))
	}
	return value.FromInt(must(strconv.ParseInt(text, 10, 64)))
}

// Bytes generates short strings of the bytes that encodings treat specially.
func Bytes(shortest, longest int) *rapid.Generator[[]byte] {
	return rapid.SliceOfN(rapid.SampledFrom([]byte("\x00\x01\t ab\x7f\x80\xfe\xff")), shortest, longest)
}

// Values generates values of t, often extreme or close to one another.
func Values(t *value.Type) *rapid.Generator[value.Value] {
	return rapid.Custom(func(r *rapid.T) value.Value {
		switch {
		case t.Kind == value.JSON:
			return value.FromString(rapid.SampledFrom([]string{`1`, `null`, `"é"`, `{"a": [1.5]}`}).Draw(r, "json"))
		case t.Kind == value.Binary:
			return value.FromBytes(Bytes(int(t.Length), int(t.Length)).Draw(r, "bytes"))
		case t.Kind.IsBinary():
			return value.FromBytes(Bytes(0, int(min(t.Length, 9))).Draw(r, "bytes"))
		case t.Kind.IsText():
			return drawText(r, t)
		case t.Class() == value.Real:
			return drawReal(r, t)
		case t.Kind == value.Decimal:
			return drawDecimal(r, t)
		}
		return drawWord(r, t)
	})
}

func drawText(r *rapid.T, t *value.Type) value.Value {
	text := []byte(rapid.StringOfN(rapid.RuneFrom([]rune("ab \x00\t\\Né😀")), 0, int(min(t.Length, 4)), -1).Draw(r, "text"))
	if t.Kind == value.Char {
		text = bytes.TrimRight(text, " ")
	}
	return value.FromBytes(text)
}

func drawReal(r *rapid.T, t *value.Type) value.Value {
	switch {
	case rapid.Bool().Draw(r, "plain"):
		return value.FromFloat(rapid.SampledFrom([]float64{0, math.Copysign(0, -1), 1, -1, 1.5, 42}).Draw(r, "float"))
	case t.Kind == value.Float:
		return value.FromFloat(float64(rapid.Float32().Draw(r, "float")))
	}
	return value.FromFloat(rapid.Float64().Draw(r, "float"))
}

func drawDecimal(r *rapid.T, t *value.Type) value.Value {
	zeros := rapid.IntRange(0, int(t.Length)-1).Draw(r, "zeros")
	length := rapid.IntRange(1, int(t.Length)-zeros).Draw(r, "length")
	digits := rapid.StringOfN(rapid.RuneFrom([]rune("0195")), length, length, -1).Draw(r, "digits")
	sign := rapid.SampledFrom([]string{"", "-"}).Draw(r, "sign")
	n, _ := new(big.Int).SetString(fmt.Sprint(sign, digits, strings.Repeat("0", zeros)), 10)
	return t.FromUnscaled(n)
}

func drawWord(r *rapid.T, t *value.Type) value.Value {
	lowest, highest := t.Limits()
	if t.Class() == value.Unsigned {
		return value.FromUint(rapid.Uint64().Draw(r, "word"))
	}
	if t.Kind == value.Year {
		return value.FromInt(rapid.OneOf(rapid.Just[int64](0), rapid.Int64Range(1901, highest.Word)).Draw(r, "year"))
	}
	step := t.Step()
	if t.Kind.IsInstant() || t.Kind == value.Time {
		step = max(step, rapid.SampledFrom([]int64{1, 1000, value.MicrosPerSecond, value.MicrosPerDay}).Draw(r, "step"))
	}
	return value.FromInt(step * rapid.Int64Range(lowest.Word/step, highest.Word/step).Draw(r, "word"))
}

// Intervals generates intervals with bounds from the given values. Many are points.
func Intervals(values *rapid.Generator[value.Value]) *rapid.Generator[value.Interval] {
	return rapid.Custom(func(r *rapid.T) value.Interval {
		if rapid.IntRange(0, 3).Draw(r, "shape") == 3 {
			return value.Point(values.Draw(r, "point"))
		}
		bound := func() value.Bound {
			edge := rapid.SampledFrom([]value.Edge{value.Inclusive, value.Exclusive, value.Unbounded}).Draw(r, "edge")
			return value.Bound{Value: values.Draw(r, "bound"), Edge: edge}
		}
		return value.Interval{Low: bound(), High: bound()}
	})
}

// Holds reports whether v lies in iv, without the help of a Set.
func Holds(class value.Class, iv value.Interval, v value.Value) bool {
	admits := func(edge value.Edge, order int) bool {
		return edge == value.Unbounded || order < 0 || order == 0 && edge == value.Inclusive
	}
	return admits(iv.Low.Edge, class.Compare(iv.Low.Value, v)) && admits(iv.High.Edge, class.Compare(v, iv.High.Value))
}
