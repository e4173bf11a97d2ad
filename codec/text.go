package codec

import (
	"bytes"
	"fmt"
	"slices"

	"hsql/value"
)

// newText picks layouts that a person can read.
func newText(spec Spec) (Codec, error) {
	switch t := spec.Type; {
	case isTime(t) && slices.Contains(timeVariants, spec.Encoding.Variant) &&
		(spec.Encoding.Variant != "days" || t.Kind == value.Date):
		return newCountedText(spec)
	case spec.Format != "":
		return newMasked(spec)
	case isString(t):
		return newString(t, spec.Place), nil
	case t.Kind == value.Boolean:
		return &custom{t: t, write: spelled("false", "true"), read: decodeBooleanText}, nil
	case isTime(t):
		return newTimeText(t, spec.Place), nil
	default:
		read := func(b []byte) (value.Value, error) { return parseNumber(t, javaTrim(b)) }
		return &custom{t: t, write: numberWriter(t), read: read}, nil
	}
}

// numberWriter writes a number as Java prints it, and a decimal with all of its scale.
func numberWriter(t *value.Type) appendFunc {
	if t.Class() == value.Real {
		return always(func(dst []byte, v value.Value) []byte { return appendJavaFloat(dst, v.Float(), floatBits(t)) })
	}
	return always(t.AppendText)
}

var booleanTexts = [2][]string{{"false", "0", "n", "no", "f"}, {"true", "1", "y", "yes", "t"}}

// parseBoolean reads the usual spellings, in any letter case.
func parseBoolean(b []byte) (value.Value, bool) {
	for truth, texts := range booleanTexts {
		for _, text := range texts {
			if len(b) == len(text) && bytes.EqualFold(b, []byte(text)) {
				return value.FromInt(int64(truth)), true
			}
		}
	}
	return value.Value{}, false
}

func decodeBooleanText(b []byte) (value.Value, error) {
	v, ok := parseBoolean(javaTrim(b))
	if !ok {
		return v, notA("true or false", b)
	}
	return v, nil
}

// newTimeText writes a time as MySQL prints it, and also reads ISO 8601.
func newTimeText(t *value.Type, place Place) Codec {
	c := &custom{t: t, write: always(t.AppendText), read: func(b []byte) (value.Value, error) { return parseTime(t, b) }}
	if t.Kind.IsInstant() {
		c.floor = exactly(t.AppendText)
		if place != InCell {
			c.width = len(t.AppendText(nil, value.Value{}))
		}
	}
	return c
}

func parseTime(t *value.Type, b []byte) (value.Value, error) {
	s := scanner{rest: javaTrim(b)}
	var micros, nanos int64
	if t.Kind == value.Time {
		negative := s.skip('-')
		if nanos = s.clock(999); negative {
			nanos = -nanos
		}
	} else if micros = s.date(); s.skip(' ') || s.skip('T') {
		nanos = s.clock(23)
		micros -= s.zone()
	}
	switch {
	case !s.done():
		return value.Value{}, notA("a valid "+t.Kind.String(), b)
	case nanos%1000 != 0:
		return value.Value{}, fmt.Errorf("%s is finer than SQL's microseconds; map it as VARCHAR", excerpt(b))
	}
	return checked(t, value.FromInt(micros+nanos/1000))
}

// counted stores a time as another codec stores the BIGINT that counts its units.
type counted struct {
	Codec
	counter
}

func newCountedText(spec Spec) (Codec, error) {
	unit, _ := timeUnit(spec.Type, spec.Encoding.Variant)
	times := newCounter(spec.Type, unit)
	spec.Type = &value.Type{Kind: value.BigInt}
	numbers, err := newText(spec)
	if err != nil {
		return nil, err
	}
	return &counted{numbers, times}, nil
}

func (c *counted) Append(dst []byte, v value.Value) ([]byte, error) {
	n, err := c.count(v)
	if err != nil {
		return dst, err
	}
	return c.Codec.Append(dst, value.FromInt(n))
}

func (c *counted) Decode(b []byte) (value.Value, error) {
	n, err := c.Codec.Decode(b)
	if err != nil {
		return n, err
	}
	return c.value(n.Word)
}

func (c *counted) Ranges(iv value.Interval) ([]Range, bool) {
	first, last, ok := c.counts(iv)
	if !ok {
		return nil, true
	}
	return c.Codec.Ranges(value.Interval{Low: value.Including(value.FromInt(first)), High: value.Including(value.FromInt(last))})
}
