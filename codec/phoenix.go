package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"hsql/value"
)

// newPhoenix picks the layouts of Apache Phoenix. No bytes are NULL, but for a key part of fixed width.
func newPhoenix(spec Spec) (Codec, error) {
	c, err := phoenixValue(spec)
	if err != nil || spec.Place != InCell && c.Traits().Delimited {
		return c, err
	}
	return nullable{Codec: c}, nil
}

func phoenixValue(spec Spec) (Codec, error) {
	unsigned := spec.Encoding.Variant == "unsigned"
	switch t := spec.Type; {
	case spec.Format != "":
		return newPhoenixArray(spec)
	case t.Kind == value.Char:
		return newPhoenixChar(t, spec.Place), nil
	case isString(t):
		return newString(t, InCell), nil
	case t.Kind == value.Boolean:
		return newWord(t, ""), nil
	case t.Kind == value.Decimal:
		return newPhoenixDecimal(t), nil
	case t.Class() == value.Real:
		c := newIEEE(t)
		if c.nonNegative = unsigned; !unsigned {
			c.sorts, c.offset = true, 1
		}
		return c, nil
	case t.Kind == value.Timestamp, t.Kind == value.DateTime && t.Scale > 3:
		return newPhoenixTimestamp(t, unsigned), nil
	default:
		return phoenixWord(t, unsigned), nil
	}
}

func phoenixWord(t *value.Type, unsigned bool) *word {
	if unsigned {
		return primitiveWord(t).nonNegative()
	}
	return primitiveWord(t).sortable()
}

// phoenixDescending ends a part of variable width in ff. Its NULL is a lone 00.
func phoenixDescending(c Codec, t *value.Type) (Codec, error) {
	switch {
	case t.Kind.IsBinary():
		return nil, fmt.Errorf("a %s of Phoenix cannot be descending", t.Kind)
	case t.Bounded() && t.Kind != value.Decimal:
		return nil, errors.New("only key parts are descending in Phoenix")
	}
	return nullable{Codec: inverted{terminated{c}}, null: "\x00", distinct: true}, nil
}

// newPhoenixChar pads with spaces wherever the value stands.
func newPhoenixChar(t *value.Type, place Place) Codec {
	if place == InCell {
		return singleByte{newPaddedText(t), t}
	}
	return singleByte{newString(t, BeforeKeyPart), t}
}

// singleByte confines text to ASCII.
type singleByte struct {
	Codec
	t *value.Type
}

func (c singleByte) check(b []byte) error {
	if slices.ContainsFunc(b, func(c byte) bool { return c >= utf8.RuneSelf }) {
		return fmt.Errorf("a %s of Phoenix holds only ASCII, not %s", c.t, excerpt(b))
	}
	return nil
}

func (c singleByte) Append(dst []byte, v value.Value) ([]byte, error) {
	if err := c.check(v.Bytes); err != nil {
		return dst, err
	}
	return c.Codec.Append(dst, v)
}

func (c singleByte) Decode(b []byte) (value.Value, error) {
	if err := c.check(b); err != nil {
		return value.Value{}, err
	}
	return c.Codec.Decode(b)
}

// newPhoenixTimestamp stores milliseconds, and then the nanoseconds within the last of them.
func newPhoenixTimestamp(t *value.Type, unsigned bool) Codec {
	const width, nanosPerMicro = 12, 1000
	millis := phoenixWord(&value.Type{Kind: t.Kind, Scale: 3}, unsigned)
	micros := newCounter(t, 1).within(millis.lowest*microsPerMilli, math.MaxInt64)
	c := &custom{t: t, width: width}
	c.write = func(dst []byte, v value.Value) ([]byte, error) {
		if _, err := micros.count(v); err != nil {
			return dst, err
		}
		n := floorDiv(v.Word, microsPerMilli)
		return binary.BigEndian.AppendUint32(millis.put(dst, n), uint32(v.Word-n*microsPerMilli)*nanosPerMicro), nil
	}
	c.floor = func(v value.Value) ([]byte, bool) {
		b, err := c.write(nil, v)
		return b, err == nil
	}
	c.read = func(b []byte) (value.Value, error) {
		if len(b) != width {
			return value.Value{}, widthError(t, width, b)
		}
		v, err := millis.Decode(b[:millis.width])
		if err != nil {
			return v, err
		}
		rest := int64(bigEndian(b[millis.width:])) / nanosPerMicro
		if rest >= microsPerMilli {
			return value.Value{}, notA("a Phoenix TIMESTAMP", b)
		}
		return micros.value(v.Word + rest)
	}
	return c
}

// The bytes of a DECIMAL are an exponent and base-100 digits, all falling for a negative number.
const (
	phoenixPrecision   = 38
	phoenixMostDigits  = 20
	phoenixZero        = 0x80
	phoenixPositive    = 192
	phoenixNegative    = 63
	phoenixDigitTop    = 101
	phoenixNegativeEnd = 102
)

func newPhoenixDecimal(t *value.Type) Codec {
	return &custom{
		t:     t,
		write: withPrecision(t, phoenixPrecision, appendPhoenixDecimal),
		read:  func(b []byte) (value.Value, error) { return decodePhoenixDecimal(t, b) },
		floor: func(v value.Value) ([]byte, bool) {
			d := t.Decimal(v)
			_, power := significantDigits(d)
			below := d.RoundFloor(int32(phoenixPrecision - power))
			return appendPhoenixDecimal(nil, below), below.Equal(d)
		},
	}
}

func appendPhoenixDecimal(dst []byte, d decimal.Decimal) []byte {
	c := toCentimal(d)
	switch {
	case len(c.digits) == 0:
		return append(dst, phoenixZero)
	case !c.negative:
		dst = append(dst, byte(phoenixPositive+c.exponent))
		for _, digit := range c.digits {
			dst = append(dst, digit+1)
		}
		return dst
	}
	dst = append(dst, byte(phoenixNegative-c.exponent))
	for _, digit := range c.digits {
		dst = append(dst, phoenixDigitTop-digit)
	}
	if len(c.digits) < phoenixMostDigits {
		dst = append(dst, phoenixNegativeEnd)
	}
	return dst
}

func decodePhoenixDecimal(t *value.Type, b []byte) (value.Value, error) {
	const kind = "a Phoenix DECIMAL"
	switch {
	case len(b) == 1 && b[0] == phoenixZero:
		return fromScaled(t, 0, 0)
	case len(b) < 2 || len(b) > 1+phoenixMostDigits:
		return value.Value{}, notA(kind, b)
	}
	c := centimal{negative: b[0] < phoenixZero, digits: make([]byte, 0, phoenixMostDigits)}
	if !c.negative {
		c.exponent = int(b[0]) - phoenixPositive
		for _, stored := range b[1:] {
			c.digits = append(c.digits, stored-1)
		}
		return c.value(t, kind, b)
	}
	digits, ended := bytes.CutSuffix(b[1:], []byte{phoenixNegativeEnd})
	if !ended && len(digits) < phoenixMostDigits {
		return value.Value{}, notA(kind, b)
	}
	c.exponent = phoenixNegative - int(b[0])
	for _, stored := range digits {
		c.digits = append(c.digits, phoenixDigitTop-stored)
	}
	return c.value(t, kind, b)
}

// PhoenixQualifier returns the qualifier of a Phoenix column from its number and the table's
// COLUMN_ENCODED_BYTES. Columns count from 11; number 0 is the marker cell that every row has.
func PhoenixQualifier(number, encodedBytes int) ([]byte, error) {
	const firstColumn = 11
	switch {
	case encodedBytes < 1 || encodedBytes > 4:
		return nil, fmt.Errorf("COLUMN_ENCODED_BYTES must be from 1 to 4 for numbered qualifiers, not %d", encodedBytes)
	case number < 0 || number > math.MaxInt32 || int64(number)>>(8*encodedBytes) != 0:
		return nil, fmt.Errorf("COLUMN_ENCODED_BYTES = %d has no column number %d", encodedBytes, number)
	case number < firstColumn:
		return appendBigEndian(nil, uint64(number), 4), nil
	case encodedBytes <= 2:
		return appendBigEndian(nil, uint64(number)^fixed{encodedBytes}.topBit(), encodedBytes), nil
	}
	return appendBigEndian(nil, uint64(number), encodedBytes), nil
}
