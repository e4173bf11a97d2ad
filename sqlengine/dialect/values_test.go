package dialect_test

import (
	"bytes"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"
	"pgregory.net/rapid"

	"hsql/sqlengine/dialect/compare"
	"hsql/sqlengine/dialect/convert"
	"hsql/value"
)

var columnTypes = []*value.Type{
	{Kind: value.TinyInt}, {Kind: value.TinyInt, Length: 1}, {Kind: value.SmallInt, Unsigned: true}, {Kind: value.MediumInt},
	{Kind: value.Int}, {Kind: value.BigInt}, {Kind: value.BigInt, Unsigned: true}, {Kind: value.Float}, {Kind: value.Double},
	{Kind: value.Decimal, Length: 5, Scale: 2}, {Kind: value.Decimal, Length: 40, Scale: 10}, {Kind: value.Year},
	{Kind: value.Date}, {Kind: value.DateTime, Scale: 3}, {Kind: value.Timestamp}, {Kind: value.Time, Scale: 1},
	{Kind: value.Char, Length: 30}, {Kind: value.VarChar, Length: 30}, {Kind: value.Text, Length: value.PlainLength},
	{Kind: value.Text, Length: value.LongLength}, {Kind: value.VarChar, Length: 30, Collation: "utf8mb4_0900_ai_ci"},
	{Kind: value.Binary, Length: 4}, {Kind: value.VarBinary, Length: 30}, {Kind: value.Blob, Length: value.MediumLength},
	{Kind: value.Enum, Labels: []string{"b", "a", "1"}}, {Kind: value.JSON},
}

// spellings lie on and beside the edges of the types, so that constants and stored values often meet.
var spellings = []string{
	"0", "-0.0", "1", "2", "-1", "0.1", "1.5", "-0.5", "1.005", "24", "127", "128", "999.99", "999.995", "2024", "65536", "16777217",
	"9007199254740992", "9007199254740993", "9223372036854775807", "9223372036854775808", "-9223372036854775808",
	"18446744073709551615", "18446744073709551616", "1e30", "-1e300", "1e-50", "", "a", "A", "a ", "a\x00", "b", "1x",
	"2024-01-01", "2024-01-01 00:00:00.0004", "2024-01-01 00:00:00.001", "2024-01-01 05:30:00", "20240101", "1969-12-31 23:59:59.5",
	"2024-10-27 02:30:00", "2024-10-27 01:59:59", "2024-10-29 00:00:00", "2024-03-31 02:30:00", "0001-01-02", "9999-12-30 23:59:59.999999",
	"10:00:00", "10:00:00.05", "-838:59:59",
}

func drawConstant(t *rapid.T) sql.Expression {
	text := rapid.SampledFrom(spellings).Draw(t, "constant")
	switch rapid.IntRange(0, 5).Draw(t, "kind") {
	case 0:
		return expression.NewLiteral(convert.Int(nil, text, types.LongText), types.Int64)
	case 1:
		return expression.NewLiteral(convert.Float(nil, text, types.LongText), types.Float64)
	case 2:
		return expression.NewLiteral(convert.Decimal(nil, text, types.LongText), types.InternalDecimalType)
	case 3:
		return expression.NewLiteral(uint64(math.MaxUint64), types.Uint64)
	}
	return expression.NewLiteral(text, types.LongText)
}

// samples returns the values of t that the spellings come to.
func samples(ctx *sql.Context, t *value.Type) (values []value.Value) {
	for _, text := range spellings {
		if v, err := (convert.Target{Type: t, Lenient: true}).Store(ctx, text, types.LongText); err == nil {
			values = append(values, v)
		}
	}
	return values
}

func sqlType(t interface{ Fatal(...any) }, of *value.Type) sql.Type {
	converted, err := convert.SQLType(of)
	if err != nil {
		t.Fatal(of, err)
	}
	return converted
}

func TestValuesAgreesWithComparison(t *testing.T) {
	ctx := newEngine().context()
	answered := 0
	rapid.Check(t, func(t *rapid.T) {
		if err := ctx.SetSessionVariable(ctx, "time_zone", rapid.SampledFrom([]string{"SYSTEM", "+05:30", "Europe/Berlin"}).Draw(t, "zone")); err != nil {
			t.Fatal(err)
		}
		constant := drawConstant(t)
		for _, typ := range columnTypes {
			column := expression.NewGetField(0, sqlType(t, typ), "c", true)
			for _, op := range []compare.Op{compare.Equal, compare.Less, compare.LessOrEqual, compare.Greater, compare.GreaterOrEqual} {
				set, answer := compare.Values(ctx, column, typ, op, constant)
				if answer != compare.Exactly {
					continue
				}
				answered++
				test, err := compare.New(ctx, op, column, constant)
				if err != nil {
					t.Fatal(err)
				}
				for _, v := range append(samples(ctx, typ), besideBounds(t, typ, set)...) {
					cell := convert.GoValue(typ, v)
					if typ.Kind == value.Timestamp {
						cell = convert.Local(cell.(time.Time), convert.Zone(ctx))
					}
					if want, err := test.Eval(ctx, sql.Row{cell}); want != set.Contains(v) || err != nil {
						t.Fatalf("%s: %s %s %s is %v (%v), but the set is %v", typ, typ.Literal(v), op, constant, want, err, set.Intervals())
					}
				}
			}
		}
	})
	if answered == 0 {
		t.Error("Values never gave a set")
	}
}

// besideBounds returns the ends of the set and of its complement, where a mistake would show.
func besideBounds(t *rapid.T, typ *value.Type, set value.Set) (values []value.Value) {
	if !typ.Bounded() {
		return nil
	}
	for _, s := range []value.Set{set, set.Complement(typ.Class())} {
		for _, iv := range s.Intervals() {
			if low, high, ok := typ.Closed(iv); ok {
				if typ.Kind == value.Year { // its values have a gap, in which a bound may lie
					values = append(values, slices.DeleteFunc([]value.Value{low, high}, func(v value.Value) bool { return typ.Check(v) != nil })...)
					continue
				}
				if typ.Check(low) != nil || typ.Check(high) != nil {
					t.Fatalf("%v has a bound that is no %s", iv, typ)
				}
				values = append(values, low, high)
			}
		}
	}
	return values
}

func TestKeysSortAsValuesCompare(t *testing.T) {
	ctx := newEngine().context()
	for _, typ := range columnTypes {
		as := sqlType(t, typ)
		domain := compare.DomainOf(ctx, expression.NewGetField(0, as, "c", true))
		for _, a := range samples(ctx, typ) {
			for _, b := range samples(ctx, typ) {
				x, y := convert.GoValue(typ, a), convert.GoValue(typ, b)
				xKey, yKey := domain.AppendKey(ctx, nil, x, as), domain.AppendKey(ctx, nil, y, as)
				want := domain.Compare(ctx, x, as, y, as)
				if typ.Collation == "" && typ.Kind != value.JSON {
					want = typ.Class().Compare(a, b)
				}
				if bytes.Compare(xKey, yKey) != want || domain.Compare(ctx, x, as, y, as) != want || want != 0 && bytes.HasPrefix(xKey, yKey) {
					t.Errorf("%s: %s and %s compare as %d, but their keys are %x and %x", typ, typ.Literal(a), typ.Literal(b), want, xKey, yKey)
				}
			}
		}
	}
}

func TestTypesAndValuesComeBack(t *testing.T) {
	ctx := newEngine().context()
	for _, typ := range columnTypes {
		as := sqlType(t, typ)
		if back, err := convert.ValueType(as); err != nil || !back.Equal(typ) {
			t.Errorf("%s came back as %s (%v)", typ, back, err)
		}
		for _, v := range samples(ctx, typ) {
			if typ.Kind == value.JSON {
				break // its text is normalised
			}
			cell := convert.GoValue(typ, v)
			if back, err := (convert.Target{Type: typ}).Store(ctx, cell, as); err != nil || !back.Identical(v) {
				t.Errorf("%s: %s came back as %s (%v)", typ, typ.Literal(v), typ.Literal(back), err)
			}
			if got, want := convert.Text(cell, as), string(typ.AppendText(nil, v)); got != want {
				t.Errorf("%s: %q prints as %q", typ, want, got)
			}
		}
	}
}

func TestClockChanges(t *testing.T) {
	berlin, _ := convert.ParseZone("Europe/Berlin")
	for wall, want := range map[string]string{
		"2024-07-01 12:00:00": "2024-07-01 10:00:00",
		"2024-03-31 02:30:00": "2024-03-31 01:00:00", // skipped
		"2024-10-27 02:30:00": "2024-10-27 00:30:00", // repeated
		"2024-10-27 03:00:00": "2024-10-27 02:00:00",
		"2100-12-31 12:00:00": "2100-12-31 11:00:00",
	} {
		at, _ := time.Parse(time.DateTime, wall)
		if got := convert.Universal(at, berlin).Format(time.DateTime); got != want {
			t.Errorf("%s in Berlin: got %s UTC, want %s", wall, got, want)
		}
	}
}
