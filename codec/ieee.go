package codec

import (
	"fmt"
	"math"

	"hsql/value"
)

var negativeZero = value.FromFloat(math.Copysign(0, -1))

// ieee stores a float as its IEEE 754 bits, big-endian.
type ieee struct {
	fixed
	t *value.Type
	// sorts flips the sign bit of a positive number and every bit of a negative one.
	sorts bool
	// offset is added last. Phoenix adds 1.
	offset uint64
	// nonNegative admits nothing below -0.
	nonNegative bool
}

func newIEEE(t *value.Type) *ieee {
	if t.Kind == value.Float {
		return &ieee{fixed: fixed{4}, t: t}
	}
	return &ieee{fixed: fixed{8}, t: t}
}

func (c ieee) sortable() *ieee {
	c.sorts = true
	return &c
}

func (c *ieee) Append(dst []byte, v value.Value) ([]byte, error) {
	if c.nonNegative && v.Float() < 0 {
		return dst, c.negativeError(v)
	}
	return c.put(dst, v), nil
}

func (c *ieee) negativeError(v value.Value) error {
	return fmt.Errorf("an unsigned encoding cannot hold %s", c.t.Literal(v))
}

func (c *ieee) put(dst []byte, v value.Value) []byte {
	bits := v.Uint()
	if c.width == 4 {
		bits = uint64(math.Float32bits(float32(v.Float())))
	}
	if c.sorts {
		bits ^= c.flips(bits&c.topBit() != 0)
	}
	return appendBigEndian(dst, bits+c.offset, c.width)
}

func (c *ieee) flips(negative bool) uint64 {
	if negative {
		return math.MaxUint64
	}
	return c.topBit()
}

func (c *ieee) Decode(b []byte) (value.Value, error) {
	w, ok := c.DecodeWord(b)
	switch v := (value.Value{Word: w}); {
	case ok:
		return v, nil
	case len(b) != c.width:
		return value.Value{}, widthError(c.t, c.width, b)
	case c.t.Check(v) != nil:
		return checked(c.t, v)
	default:
		return value.Value{}, c.negativeError(v)
	}
}

func (c *ieee) DecodeWord(b []byte) (int64, bool) {
	if len(b) != c.width {
		return 0, false
	}
	bits := bigEndian(b) - c.offset
	if c.sorts {
		bits ^= c.flips(bits&c.topBit() == 0)
	}
	f := floatOf(bits, c.width)
	return value.FromFloat(f).Word, math.Abs(f) <= math.MaxFloat64 && (f >= 0 || !c.nonNegative)
}

func floatOf(bits uint64, width int) float64 {
	if width == 4 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// Ranges splits plain bits at zero: negative numbers sort last, and backwards.
func (c *ieee) Ranges(iv value.Interval) ([]Range, bool) {
	low, high, ok := c.t.Closed(iv)
	zero := value.FromFloat(0)
	if !ok || c.nonNegative && high.Float() < 0 {
		return nil, true
	}
	if low.Float() == 0 || c.nonNegative && low.Float() < 0 {
		low = negativeZero
	}
	if high.Float() == 0 {
		high = zero
	}
	span := func(low, high value.Value) Range {
		return closedRange(c.put(nil, low), c.put(nil, high), !c.sorts && low.Float() < 0)
	}
	if !c.sorts && low.Word < 0 && high.Word >= 0 {
		return []Range{span(low, negativeZero), span(zero, high)}, true
	}
	return []Range{span(low, high)}, true
}
