package value

import (
	"fmt"
	"math/big"

	"github.com/shopspring/decimal"
)

const (
	// MaxDigits is the largest precision of a Decimal.
	MaxDigits = 65
	// narrowDigits is the largest precision whose every value fits in a Word.
	narrowDigits = 18
	wideBytes    = 28
)

// wideBias lifts every wide decimal above zero, so that its bytes sort like its value.
var wideBias = new(big.Int).Lsh(big.NewInt(1), 8*wideBytes-1)

func (t *Type) isWideDecimal() bool { return t.Kind == Decimal && t.Length > narrowDigits }

// FromUnscaled returns the Decimal n × 10^-Scale, where n has at most Length digits. Up to a
// precision of 18 the Word is n itself; above it, Bytes holds n in a form that sorts like n.
func (t *Type) FromUnscaled(n *big.Int) Value {
	if !t.isWideDecimal() {
		return FromInt(n.Int64())
	}
	return FromBytes(new(big.Int).Add(n, wideBias).FillBytes(make([]byte, wideBytes)))
}

// Unscaled is the inverse of FromUnscaled.
func (t *Type) Unscaled(v Value) *big.Int {
	if !t.isWideDecimal() {
		return big.NewInt(v.Word)
	}
	n := new(big.Int).SetBytes(v.Bytes)
	return n.Sub(n, wideBias)
}

// Decimal reads a value of a Decimal type.
func (t *Type) Decimal(v Value) decimal.Decimal {
	return decimal.NewFromBigInt(t.Unscaled(v), -int32(t.Scale))
}

// FromDecimal returns d as a value of a Decimal type, or an error if that would lose a digit.
func (t *Type) FromDecimal(d decimal.Decimal) (Value, error) {
	n := d.Coefficient()
	if n.Sign() == 0 {
		return t.FromUnscaled(n), nil
	}
	// Counting digits first keeps an exponent such as 1E+2147483647 from being expanded.
	digits := int64(len(new(big.Int).Abs(n).Text(10)))
	shift := int64(d.Exponent()) + int64(t.Scale)
	if digits+shift > t.Length {
		return Value{}, fmt.Errorf("a number with %d digits before the point is too large for %s", digits+int64(d.Exponent()), t)
	}
	if shift >= 0 {
		return t.FromUnscaled(n.Mul(n, bigPow10(shift))), nil
	}
	if -shift < digits {
		if _, rest := n.QuoRem(n, bigPow10(-shift), new(big.Int)); rest.Sign() == 0 {
			return t.FromUnscaled(n), nil
		}
	}
	return Value{}, fmt.Errorf("a number with %d digits after the point does not fit %s", -int64(d.Exponent()), t)
}

// FromScaled is the quick way to n × 10^-scale as a value of an integer or Decimal type. It reports
// false if that is no value of t, and also where only FromDecimal can tell.
func (t *Type) FromScaled(n int64, scale int) (Value, bool) {
	if t.Kind.IsInteger() && scale == 0 {
		lowest, highest := t.integerLimits()
		return FromInt(n), n >= lowest && (n <= highest || highest < 0)
	}
	shift := t.Scale - scale
	if t.Kind != Decimal || t.isWideDecimal() || shift < 0 || int64(shift) > t.Length {
		return Value{}, false
	}
	limit := pow10[t.Length-int64(shift)]
	return FromInt(n * pow10[shift]), -limit < n && n < limit
}

func bigPow10(n int64) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(n), nil) }

var pow10 = func() (p [narrowDigits + 1]int64) {
	p[0] = 1
	for i := 1; i < len(p); i++ {
		p[i] = 10 * p[i-1]
	}
	return p
}()
