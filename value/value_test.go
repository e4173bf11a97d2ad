package value_test

import (
	"bytes"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"pgregory.net/rapid"

	"hsql/value"
	"hsql/value/valuetest"
)

var boundedTypes = []string{
	"BOOLEAN", "TINYINT", "MEDIUMINT UNSIGNED", "BIGINT", "BIGINT UNSIGNED", "FLOAT", "DOUBLE", "DECIMAL(3,1)",
	"DECIMAL(18,18)", "DECIMAL(65,30)", "DATE", "TIME(2)", "DATETIME", "TIMESTAMP(6)", "YEAR", "ENUM",
}

func drawType(r *rapid.T, more ...string) *value.Type {
	return valuetest.Type(rapid.SampledFrom(append(more, boundedTypes...)).Draw(r, "type"))
}

func TestTextIsMySQLs(t *testing.T) {
	file, err := os.ReadFile("testdata/mysql-text.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(file)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		typ := valuetest.Type(fields[0])
		if got := string(typ.AppendText([]byte("+"), valuetest.Parse(typ, fields[1]))); got != "+"+fields[2] {
			t.Errorf("%s %s: got %s, want %s", typ, fields[1], got[1:], fields[2])
		}
		if typ.String() != fields[0] {
			t.Errorf("%s is spelled %s", fields[0], typ)
		}
	}
}

func TestLiteral(t *testing.T) {
	for _, c := range []struct{ typ, text, want string }{
		{"INT", "-1", "-1"},
		{"DATE", "2024-02-29", "'2024-02-29'"},
		{"TEXT", `it's a \`, `'it''s a \\'`},
		{"TEXT", "a\x1b\n", "x'611b0a'"},
		{"BLOB", "\xff", "x'ff'"},
		{"ENUM", "2", "'paid'"},
	} {
		typ := valuetest.Type(c.typ)
		if got := typ.Literal(valuetest.Parse(typ, c.text)); got != c.want {
			t.Errorf("%s %q: got %s, want %s", c.typ, c.text, got, c.want)
		}
	}
}

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		typ  string
		v    value.Value
		want string
	}{
		{"TINYINT", value.FromInt(128), "out of range"},
		{"INT UNSIGNED", value.FromInt(-1), "out of range"},
		{"DECIMAL(3,1)", value.FromInt(-1000), "out of range"},
		{"ENUM", value.FromInt(0), "out of range"},
		{"DOUBLE", value.FromFloat(math.NaN()), "no value for NaN"},
		{"FLOAT", value.FromFloat(0.1), "map it as DOUBLE"},
		{"FLOAT", value.FromFloat(1e300), "map it as DOUBLE"},
		{"DATE", value.FromInt(-1000), "map it as DATETIME(3)"},
		{"TIME(3)", value.FromInt(1), "map it as TIME(6)"},
		{"VARCHAR(2)", value.FromString("ééé"), "3 characters are too long"},
		{"VARBINARY(2)", value.FromString("éé"), "4 bytes are too long"},
		{"TEXT", value.FromString("\xff"), "not UTF-8"},
		{"CHAR(2)", value.FromString("a "), "end in a space"},
		{"BINARY(2)", value.FromString("a"), "needs 2 bytes"},
		{"JSON", value.FromString("{"), "not a JSON document"},
	} {
		if err := valuetest.Type(c.typ).Check(c.v); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %v: got %v, want %q", c.typ, c.v, err, c.want)
		}
	}
}

func TestClosedHoldsTheSameValues(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		typ := drawType(r)
		values := rapid.SliceOfN(valuetest.Values(typ), 1, 5).Draw(r, "values")
		iv := valuetest.Intervals(rapid.SampledFrom(values)).Draw(r, "interval")
		low, high, ok := typ.Closed(iv)
		if ok {
			values = append(values, low, high)
		}
		closed := value.Interval{Low: value.Including(low), High: value.Including(high)}
		for _, v := range values {
			if err := typ.Check(v); err != nil {
				r.Fatal(err)
			}
			if got := ok && valuetest.Holds(typ.Class(), closed, v); got != valuetest.Holds(typ.Class(), iv, v) {
				r.Fatalf("%v is in %v: got %t", v, closed, got)
			}
		}
	})
}

func TestNoYearLiesBetweenZeroAndTheFirst(t *testing.T) {
	between := value.Interval{
		Low:  value.Bound{Value: value.FromInt(0), Edge: value.Exclusive},
		High: value.Bound{Value: value.FromInt(1901), Edge: value.Exclusive},
	}
	if low, high, ok := valuetest.Type("YEAR").Closed(between); ok {
		t.Errorf("got %d to %d", low.Word, high.Word)
	}
}

func TestSetsFollowLogic(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		typ := drawType(r, "VARBINARY(3)")
		class := typ.Class()
		values := rapid.SliceOfN(valuetest.Values(typ), 1, 6).Draw(r, "values")
		intervals := rapid.SliceOfN(valuetest.Intervals(rapid.SampledFrom(values)), 3, 3).Draw(r, "intervals")
		x, y, z := intervals[0], intervals[1], intervals[2]
		a, b := value.NewSet(class, x, y), value.NewSet(class, z)
		for _, v := range values {
			inA, inB := valuetest.Holds(class, x, v) || valuetest.Holds(class, y, v), valuetest.Holds(class, z, v)
			if a.Contains(v) != inA || a.Complement(class).Contains(v) == inA ||
				value.Union(class, a, b).Contains(v) != (inA || inB) || value.Intersection(class, a, b).Contains(v) != (inA && inB) {
				r.Fatalf("wrong for %v", v)
			}
		}
		if !value.Union(class, a, a.Complement(class)).IsAll() || !value.Intersection(class, a, a.Complement(class)).IsEmpty() {
			r.Fatal("a set and its complement do not part the line")
		}
	})
}

func TestPrefixed(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		prefix, s := valuetest.Bytes(0, 2).Draw(r, "prefix"), valuetest.Bytes(0, 3).Draw(r, "string")
		if got := valuetest.Holds(value.String, value.Prefixed(prefix), value.FromBytes(s)); got != bytes.HasPrefix(s, prefix) {
			r.Fatalf("got %t", got)
		}
	})
}

func TestDecimalsSortAndConvert(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		typ := valuetest.Type(rapid.SampledFrom([]string{"DECIMAL(5,2)", "DECIMAL(18,0)", "DECIMAL(19,4)", "DECIMAL(65,30)"}).Draw(r, "type"))
		a, b := valuetest.Values(typ).Draw(r, "a"), valuetest.Values(typ).Draw(r, "b")
		if typ.Class().Compare(a, b) != typ.Decimal(a).Cmp(typ.Decimal(b)) {
			r.Fatal("the order differs from that of the numbers")
		}
		n, scale := rapid.Int64().Draw(r, "n"), rapid.IntRange(-20, 20).Draw(r, "scale")
		d := decimal.New(n, int32(-scale))
		fits := d.Equal(d.Round(int32(typ.Scale))) && d.Abs().LessThan(decimal.New(1, int32(int(typ.Length)-typ.Scale)))
		v, err := typ.FromDecimal(d)
		if (err == nil) != fits || fits && !typ.Decimal(v).Equal(d) {
			r.Fatalf("FromDecimal(%s) = %v, %v", d, v, err)
		}
		if quick, ok := typ.FromScaled(n, scale); ok && (!fits || !quick.Identical(v)) {
			r.Fatalf("FromScaled = %v", quick)
		}
	})
}

func TestBatchKeepsItsRows(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		types := []*value.Type{drawType(r, "BLOB", "TEXT")}
		values := rapid.SliceOfN(rapid.OneOf(valuetest.Values(types[0]), rapid.Just(value.Null)), 1, 8).Draw(r, "values")
		from, to := value.NewBatch(types), value.NewBatch(types)
		for _, v := range values {
			from.Columns[0].Append(v)
		}
		rows := rapid.SliceOf(rapid.IntRange(0, len(values)-1)).Draw(r, "rows")
		kept := rapid.IntRange(0, len(rows)).Draw(r, "kept")
		to.AppendRows(from, rows)
		to.Truncate(kept)
		to.AppendRows(from, rows[kept:])
		for i, row := range rows {
			if got := to.Columns[0].At(i); to.Len != len(rows) || !got.Identical(values[row]) {
				r.Fatalf("row %d of %d is %v", i, to.Len, got)
			}
		}
	})
}
