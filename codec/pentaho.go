package codec

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"

	"hsql/codec/javaobj"
	"hsql/value"
)

// newPentaho picks the layouts of the HBase steps of Pentaho Data Integration.
func newPentaho(spec Spec) (Codec, error) {
	switch t := spec.Type; {
	case spec.Place != InCell:
		return newPentahoKey(spec), nil
	case spec.Encoding.Variant == "serializable":
		return newSerialized(t), nil
	case isString(t):
		return newString(t, InCell), nil
	case isTime(t):
		return pentahoWord(t), nil
	case isWhole(t):
		return reading{pentahoWord(t), func(b []byte) (value.Value, error) { return decodePentahoInteger(t, b) }}, nil
	case t.Class() == value.Real:
		return reading{newIEEE(t), func(b []byte) (value.Value, error) { return decodePentahoFloat(t, b) }}, nil
	case t.Kind == value.Boolean:
		return &custom{t: t, write: spelled("N", "Y"), read: decodePentahoBoolean}, nil
	default:
		return &custom{
			t:     t,
			write: always(func(dst []byte, v value.Value) []byte { return appendBigDecimalText(dst, t.Decimal(v)) }),
			read:  func(b []byte) (value.Value, error) { return decodeBigNumber(t, b) },
		}, nil
	}
}

func newPentahoKey(spec Spec) Codec {
	switch t := spec.Type; {
	case isString(t):
		return newString(t, spec.Place)
	case !isWhole(t) && !isTime(t):
		return nil
	case spec.Encoding.Variant == "unsigned":
		return pentahoWord(t).nonNegative()
	default:
		return pentahoWord(t).sortable()
	}
}

// pentahoWord is an Integer, a Long or a Date: Pentaho writes nothing narrower than four bytes.
func pentahoWord(t *value.Type) *word {
	if c := primitiveWord(t); c.width > 4 {
		return c
	}
	return signedWord(t, 1, 4)
}

func decodePentahoInteger(t *value.Type, b []byte) (value.Value, error) {
	if len(b) != 2 && len(b) != 4 && len(b) != 8 {
		return value.Value{}, fmt.Errorf("%s needs 2, 4 or 8 bytes, found %d%s", t, len(b), widthAdvice(t, b))
	}
	return fromTwosComplement(t, b, 0)
}

func decodePentahoFloat(t *value.Type, b []byte) (value.Value, error) {
	if len(b) != 4 && len(b) != 8 {
		return value.Value{}, fmt.Errorf("%s needs 4 or 8 bytes, found %d%s", t, len(b), widthAdvice(t, b))
	}
	return checked(t, value.FromFloat(floatOf(bigEndian(b), len(b))))
}

// decodePentahoBoolean reads a word, or else a 0 or 1 in any of Java's number types.
func decodePentahoBoolean(b []byte) (value.Value, error) {
	if v, ok := parseBoolean(b); ok {
		return v, nil
	}
	if width := len(b); width == 1 || width == 2 || width == 4 || width == 8 {
		bits := bigEndian(b)
		if bits <= 1 {
			return fromBool(bits == 1), nil
		}
		if f := floatOf(bits, width); width >= 4 && (f == 0 || f == 1) {
			return fromBool(f == 1), nil
		}
	}
	if string(b) == "\xff" {
		return value.Value{}, errors.New("the byte ff is Java's true, not Pentaho's; use ENCODING java")
	}
	return value.Value{}, notA("one of Pentaho's booleans", b)
}

// appendBigDecimalText appends d as BigDecimal.toString does.
func appendBigDecimalText(dst []byte, d decimal.Decimal) []byte {
	digits := d.Abs().Coefficient().String()
	power := int64(len(digits)) - 1 + int64(d.Exponent())
	if d.Exponent() <= 0 && power >= -6 {
		return append(dst, d.StringFixed(-d.Exponent())...)
	}
	if d.Sign() < 0 {
		dst = append(dst, '-')
	}
	dst = append(append(dst, strings.TrimSuffix(digits[:1]+"."+digits[1:], ".")...), 'E')
	if power > 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, power, 10)
}

func decodeBigNumber(t *value.Type, b []byte) (value.Value, error) {
	if o, ok := javaobj.Decode(b); ok && o.Class == javaobj.BigDecimal {
		return t.FromDecimal(o.Decimal)
	}
	v, err := parseNumber(t, b)
	if err != nil && len(b) <= maxNumberBytes {
		if v, again := parseNumber(t, bytes.Map(asciiDigit, b)); again == nil {
			return v, nil
		}
	}
	return v, err
}

// asciiDigit turns the digit of any script into its ASCII form. Unicode keeps them in runs of ten.
func asciiDigit(r rune) rune {
	for _, digits := range unicode.Nd.R16 {
		if rune(digits.Lo) <= r && r <= rune(digits.Hi) {
			return '0' + (r-rune(digits.Lo))%10
		}
	}
	return r
}
