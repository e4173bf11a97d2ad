package mapping

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/shopspring/decimal"

	"hsql/codec"
	"hsql/value"
)

// Whether two layouts agree is found by experiment: one codec writes sample values and the other
// reads them. So INT ENCODING java agrees with INT ENCODING hive(binary), and no list here has to
// know each encoding. Limits are not layout: VARCHAR(20) agrees with VARCHAR(40).

var (
	anyText  = value.Type{Kind: value.Text, Length: value.LongLength}
	java     = codec.Encoding{Name: "java"}
	plainest = codec.Spec{Type: &anyText, Encoding: java}
)

// spec describes the bytes of one cell, field or qualifier of c.
func (m *Mapping) spec(c *Column) codec.Spec {
	t := &c.Type
	if c.Source.Kind == FromPrefix {
		t = cmp.Or(c.Source.Of, &anyText)
	} else if c.Counter != "" {
		return codec.Spec{Type: t, Encoding: java}
	}
	return codec.Spec{Type: t, Encoding: cmp.Or(c.Encoding, m.Options.Encoding, java), Format: c.Format}
}

// readsAnything reports whether a column shows any bytes as they are.
func readsAnything(reader codec.Spec) bool {
	if kind := reader.Type.Kind; kind != value.VarBinary && kind != value.Blob {
		return false
	}
	c, err := codec.New(reader)
	if err != nil {
		return false
	}
	v, err := c.Decode([]byte{0xfe})
	return err == nil && bytes.Equal(v.Bytes, []byte{0xfe})
}

// readsQualifiers reports whether a FROM QUALIFIER column can read the names of the written cells.
func readsQualifiers(reader codec.Spec, writer *Mapping, written *claim) bool {
	switch qualifier := writer.qualifier(); {
	case readsAnything(reader):
		return true
	case qualifier != nil:
		return reads(reader, writer.spec(qualifier))
	case written.prefix:
		return reads(reader, plainest)
	}
	c, err := codec.New(reader)
	if err == nil {
		_, err = c.Decode([]byte(written.cell.Qualifier))
	}
	return err == nil
}

// reads reports whether reader finds in the bytes of writer the values that were written.
func reads(reader, writer codec.Spec) bool {
	if reader.Type.Equal(writer.Type) && reader.Encoding == writer.Encoding && reader.Format == writer.Format {
		return true
	}
	if reader.Type.Kind.IsText() {
		unlimited := *reader.Type
		unlimited.Length = max(unlimited.Length, value.TinyLength)
		reader.Type = &unlimited
	}
	decoder, err := codec.New(reader)
	if err != nil {
		return false
	}
	encoder, err := codec.New(writer)
	if err != nil {
		return false
	}
	usual, extreme := samples(writer.Type)
	tried := false
	for i, v := range slices.Concat(usual, extreme) {
		encoded, err := encoder.Append(nil, v)
		if err != nil {
			continue
		}
		got, err := decoder.Decode(encoded)
		if err != nil && i >= len(usual) {
			continue // beyond the reader's limits
		}
		if err != nil || got.Null || !sameValue(writer.Type, v, reader.Type, got) && !showsAsIs(reader.Type, got, encoded) {
			return false
		}
		tried = true
	}
	return tried
}

// samples returns values that any like type holds, and values at the limits of t.
func samples(t *value.Type) (usual, extreme []value.Value) {
	switch {
	case t.Kind == value.JSON:
		return []value.Value{value.FromString(`[1]`)}, nil
	case t.Kind.IsText():
		return []value.Value{value.FromString("a"), value.FromString("é")}, nil
	case t.Kind == value.Binary:
		return []value.Value{value.FromBytes(bytes.Repeat([]byte{0xfe}, int(t.Length)))}, nil
	case t.Kind.IsBinary():
		return []value.Value{value.FromBytes([]byte{0xfe})}, nil
	case t.Kind == value.Enum:
		for i := range t.Labels {
			usual = append(usual, value.FromInt(int64(i+1)))
		}
		return usual, nil
	case t.Kind.IsInstant():
		noon := time.Date(2001, 2, 3, 16, 5, 6, 789_012_000, time.UTC).UnixMicro()
		for _, step := range []int64{value.MicrosPerDay, value.MicrosPerSecond, t.Step()} {
			usual = append(usual, value.FromInt(noon-noon%step))
		}
	case t.Kind == value.Time:
		usual = []value.Value{value.FromInt(3723 * value.MicrosPerSecond)}
	case t.Kind == value.Year:
		usual = []value.Value{value.FromInt(2001)}
	case t.Class() == value.Real:
		return []value.Value{value.FromFloat(1), value.FromFloat(-1.5)}, nil
	case t.Kind == value.Decimal:
		for _, n := range []int64{0, 1, -1} {
			usual = append(usual, t.FromUnscaled(decimal.NewFromInt(n).BigInt()))
		}
	default:
		usual = []value.Value{value.FromInt(0), value.FromInt(1), value.FromInt(100)}
		if !t.Unsigned {
			usual = append(usual, value.FromInt(math.MinInt8))
		}
	}
	lowest, highest := t.Limits()
	return slices.DeleteFunc(usual, func(v value.Value) bool { return t.Check(v) != nil }), []value.Value{lowest, highest}
}

func sameValue(t *value.Type, v value.Value, u *value.Type, w value.Value) bool {
	if bytes.Equal(t.AppendText(nil, v), u.AppendText(nil, w)) {
		return true
	}
	a, ok := asNumber(t, v)
	b, alsoOK := asNumber(u, w)
	return ok && alsoOK && a.Equal(b)
}

// asNumber counts a time in milliseconds, so that a BIGINT agrees with the DATETIME(3) that it holds.
func asNumber(t *value.Type, v value.Value) (decimal.Decimal, bool) {
	if t.Kind.IsInstant() || t.Kind == value.Time {
		return decimal.New(v.Word, -3), true
	}
	if t.Kind > value.Decimal {
		return decimal.Zero, false
	}
	n, err := decimal.NewFromString(string(t.AppendText(nil, v)))
	return n, err == nil
}

// showsAsIs reports whether a string column shows the stored bytes themselves, as text if it is text.
func showsAsIs(t *value.Type, v value.Value, stored []byte) bool {
	readable := t.Kind.IsBinary() || t.Kind.IsText() && !strings.ContainsFunc(string(stored), unicode.IsControl)
	return readable && bytes.Equal(v.Bytes, stored)
}
