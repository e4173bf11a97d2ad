package codec

import (
	"encoding/binary"
	"math"

	"hsql/value"
)

// fixed is the part of a codec whose encodings all have one length.
type fixed struct{ width int }

func (f fixed) Traits() Traits {
	return Traits{Width: f.width, Delimited: true, Canonical: true, Sorted: true}
}

func (f fixed) Cut(b []byte) (int, error) {
	if len(b) < f.width {
		return 0, errNoEnd
	}
	return f.width, nil
}

// topBit returns the sign bit of a number that is as wide as f.
func (f fixed) topBit() uint64 { return 1 << (8*f.width - 1) }

func appendBigEndian(dst []byte, bits uint64, width int) []byte {
	var b [8]byte
	binary.BigEndian.PutUint64(b[:], bits)
	return append(dst, b[8-width:]...)
}

// bigEndian reads up to eight bytes.
func bigEndian(b []byte) (bits uint64) {
	switch len(b) {
	case 8:
		return binary.BigEndian.Uint64(b)
	case 4:
		return uint64(binary.BigEndian.Uint32(b))
	}
	for _, c := range b {
		bits = bits<<8 | uint64(c)
	}
	return bits
}

// signExtend reads the low bytes of bits as two's complement.
func signExtend(bits uint64, width int) int64 {
	unused := uint(64-8*width) & 63
	return int64(bits<<unused) >> unused
}

// word stores a count as a big-endian integer, with some of its bits flipped.
type word struct {
	fixed
	counter
	signed bool
	flip   uint64
}

var integerWidths = map[value.Kind]int{
	value.Boolean: 1, value.TinyInt: 1, value.SmallInt: 2, value.Year: 2, value.MediumInt: 3, value.Int: 4, value.BigInt: 8,
	value.Decimal: 8,
}

// newWord returns the plain layout of a type of the Signed or Unsigned class.
func newWord(t *value.Type, variant string) *word {
	if isTime(t) {
		unit, width := timeUnit(t, variant)
		return signedWord(t, unit, width)
	}
	if t.Unsigned && t.Kind.IsInteger() || t.Kind == value.Boolean {
		return &word{fixed: fixed{integerWidths[t.Kind]}, counter: newCounter(t, 1)}
	}
	return signedWord(t, 1, integerWidths[t.Kind])
}

// primitiveWord returns the layout of the Java primitive for an integer or a time. Java has no
// unsigned integers, and none of three bytes.
func primitiveWord(t *value.Type) *word {
	switch {
	case isTime(t):
		return newWord(t, "")
	case t.Kind == value.MediumInt:
		return signedWord(t, 1, 4)
	}
	return signedWord(t, 1, integerWidths[t.Kind])
}

func signedWord(t *value.Type, unit int64, width int) *word {
	highest := int64(math.MaxInt64) >> (64 - 8*width)
	return &word{fixed: fixed{width}, counter: newCounter(t, unit).within(^highest, highest), signed: true}
}

// sortable flips the sign bit, which puts negative numbers first.
func (c word) sortable() *word {
	if c.signed {
		c.flip = c.topBit()
	}
	return &c
}

// reversed stores the largest number minus the count, which is the sortable form inverted.
func (c word) reversed() *word { return c.sortable().inverted() }

func (c word) inverted() *word {
	c.flip ^= c.topBit()<<1 - 1
	return &c
}

// nonNegative is the "unsigned" of Phoenix and Pentaho: a signed number that is never below zero.
func (c word) nonNegative() *word {
	c.counter = c.within(0, math.MaxInt64)
	return &c
}

func (c *word) Append(dst []byte, v value.Value) ([]byte, error) {
	n, err := c.count(v)
	if err != nil {
		return dst, err
	}
	return c.put(dst, n), nil
}

func (c *word) put(dst []byte, n int64) []byte {
	return appendBigEndian(dst, uint64(n)^c.flip, c.width)
}

func (c *word) Decode(b []byte) (value.Value, error) {
	switch w, ok := c.DecodeWord(b); {
	case ok:
		return value.Value{Word: w}, nil
	case len(b) != c.width:
		return value.Value{}, widthError(c.t, c.width, b)
	}
	return value.Value{}, c.refusal(c.get(b))
}

func (c *word) DecodeWord(b []byte) (int64, bool) {
	if len(b) != c.width {
		return 0, false
	}
	n := c.get(b)
	return n * c.unit, c.isValue(n)
}

func (c *word) get(b []byte) int64 {
	bits := bigEndian(b) ^ c.flip
	if c.signed {
		return signExtend(bits, c.width)
	}
	return int64(bits)
}

// Ranges splits at zero unless the sign bit is flipped apart from the rest: two's complement puts
// negative numbers last.
func (c *word) Ranges(iv value.Interval) ([]Range, bool) {
	first, last, ok := c.counts(iv)
	descending, signFlipped := c.flip&1 != 0, c.flip&c.topBit() != 0
	span := func(first, last int64) Range { return closedRange(c.put(nil, first), c.put(nil, last), descending) }
	switch {
	case !ok:
		return nil, true
	case c.signed && signFlipped == descending && first < 0 && last >= 0:
		return []Range{span(first, -1), span(0, last)}, true
	}
	return []Range{span(first, last)}, true
}
