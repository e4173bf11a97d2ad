package codec

import (
	"fmt"

	"github.com/shopspring/decimal"

	"hsql/codec/mask"
	"hsql/value"
)

// newMasked picks the text layout for a FORMAT.
func newMasked(spec Spec) (Codec, error) {
	var (
		c   Codec
		err error
	)
	switch {
	case isNumber(spec.Type):
		c, err = newNumberMask(spec)
	case isTime(spec.Type):
		c, err = newDateMask(spec)
	default:
		return nil, fmt.Errorf("FORMAT goes with numbers, dates and times, not with %s", spec.Type)
	}
	if err != nil {
		return nil, formatError(spec, err)
	}
	return c, nil
}

// isLenient reports whether to parse as Java does. A key part must read back the same, so it never is.
func isLenient(spec Spec) bool { return spec.Encoding.Variant == "lenient" && spec.Place == InCell }

func maskError(spec Spec, b []byte, err error) error {
	if len(b) == 0 {
		return notA("text in the FORMAT "+value.Quote(spec.Format), b)
	}
	return fmt.Errorf("%s under FORMAT %s: %w", excerpt(b), value.Quote(spec.Format), err)
}

// readsBack reports whether b decodes to v.
func (c *custom) readsBack(b []byte, v value.Value) bool {
	back, err := c.read(b)
	return err == nil && c.t.Class().Compare(back, v) == 0
}

// lossless makes a writer that refuses the values which format would change.
func (c *custom) lossless(spec Spec, format func(dst []byte, v value.Value) []byte) appendFunc {
	return func(dst []byte, v value.Value) ([]byte, error) {
		out := format(dst, v)
		if b := out[len(dst):]; !c.readsBack(b, v) {
			return dst, fmt.Errorf("FORMAT %s cannot hold %s: it gives %s", value.Quote(spec.Format), c.t.Literal(v), excerpt(b))
		}
		return out, nil
	}
}

func newNumberMask(spec Spec) (Codec, error) {
	m, err := mask.NewNumber(spec.Format)
	if err != nil {
		return nil, err
	}
	t, lenient := spec.Type, isLenient(spec)
	c := &custom{t: t}
	c.write = c.lossless(spec, func(dst []byte, v value.Value) []byte { return m.Append(dst, toDecimal(t, v)) })
	c.read = func(b []byte) (value.Value, error) {
		parse := m.Parse
		if lenient {
			parse = m.ParseLenient
		}
		numeral, err := parse(make([]byte, 0, 32), b)
		if err != nil {
			return value.Value{}, maskError(spec, b, err)
		}
		return parseNumber(t, numeral)
	}
	if m.Zeros() > 0 && spec.Place != InCell {
		confine(c, m, spec)
	}
	return c, nil
}

// confine keeps a key part under a mask of n zeros within [0, 10^n), where it has one width and sorts.
func confine(c *custom, m *mask.Number, spec Spec) {
	highest := decimal.New(1, int32(m.Zeros())).Sub(decimal.NewFromInt(1))
	c.width = len(m.Append(nil, highest))
	c.floor = func(v value.Value) ([]byte, bool) {
		d := toDecimal(c.t, v)
		if d.Sign() < 0 {
			return nil, false
		}
		below := decimal.Min(d.Floor(), highest)
		return m.Append(nil, below), below.Equal(d)
	}
	c.write = func(dst []byte, v value.Value) ([]byte, error) {
		b, exact := c.floor(v)
		if !exact {
			return dst, fmt.Errorf("in a key, FORMAT %s holds the whole numbers from 0 to %s, not %s",
				value.Quote(spec.Format), highest, c.t.Literal(v))
		}
		return append(dst, b...), nil
	}
}

func newDateMask(spec Spec) (Codec, error) {
	m, err := mask.NewDate(spec.Format)
	if err != nil {
		return nil, err
	}
	parse := m.Parse
	if isLenient(spec) {
		parse = m.ParseLenient
	}
	c := &custom{t: spec.Type}
	c.write = c.lossless(spec, func(dst []byte, v value.Value) []byte { return m.Append(dst, v.Time()) })
	c.read = func(b []byte) (value.Value, error) {
		instant, err := parse(b)
		if err != nil {
			return value.Value{}, maskError(spec, b, err)
		}
		return checked(c.t, value.FromTime(instant))
	}
	if spec.Place == InCell {
		return c, nil
	}
	if c.width = m.Width(); m.Sorts() && c.t.Kind.IsInstant() {
		c.floor = func(v value.Value) ([]byte, bool) {
			b := m.Append(nil, v.Time())
			return b, c.readsBack(b, v)
		}
	}
	return c, nil
}
