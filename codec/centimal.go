package codec

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/shopspring/decimal"

	"hsql/value"
)

// centimal is a number in base 100, as Phoenix and OrderedBytes store it: ±0.digits × 100^exponent.
// Neither its first nor its last digit is zero, and zero has no digits.
type centimal struct {
	negative bool
	digits   []byte
	exponent int
}

// significantDigits returns the digits and the power for which |d| is 0.digits × 10^power.
func significantDigits(d decimal.Decimal) (digits string, power int) {
	digits = d.Abs().Coefficient().String()
	return strings.TrimRight(digits, "0"), len(digits) + int(d.Exponent())
}

func toCentimal(d decimal.Decimal) centimal {
	digits, power := significantDigits(d)
	if digits == "" {
		return centimal{}
	}
	if power%2 != 0 {
		digits, power = "0"+digits, power+1
	}
	c := centimal{negative: d.Sign() < 0, exponent: power / 2}
	for digits += "0"; len(digits) > 1; digits = digits[2:] {
		c.digits = append(c.digits, 10*(digits[0]-'0')+digits[1]-'0')
	}
	return c
}

// value returns c as a value of a number type, or an error about b, the bytes it came from.
func (c centimal) value(t *value.Type, kind string, b []byte) (value.Value, error) {
	if len(c.digits) == 0 || len(c.digits) > maxNumberBytes {
		return value.Value{}, notA(kind, b)
	}
	var small int64
	for _, digit := range c.digits {
		if digit > 99 {
			return value.Value{}, notA(kind, b)
		}
		small = 100*small + int64(digit)
	}
	scale, sign := int32(2*(len(c.digits)-c.exponent)), int64(1)
	if c.negative {
		sign = -1
	}
	if len(c.digits) <= 9 {
		return fromScaled(t, sign*small, scale)
	}
	n, hundred := new(big.Int), big.NewInt(100)
	for _, digit := range c.digits {
		n.Add(n.Mul(n, hundred), big.NewInt(sign*int64(digit)))
	}
	return fromDecimal(t, decimal.NewFromBigInt(n, -scale))
}

// withPrecision makes a writer that refuses numbers of more than precision significant digits.
func withPrecision(t *value.Type, precision int, write func([]byte, decimal.Decimal) []byte) appendFunc {
	return func(dst []byte, v value.Value) ([]byte, error) {
		d := toDecimal(t, v)
		if digits, _ := significantDigits(d); len(digits) > precision {
			return dst, fmt.Errorf("%s has %d significant digits, and the encoding keeps %d", d, len(digits), precision)
		}
		return write(dst, d), nil
	}
}
