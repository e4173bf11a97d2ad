package codec

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"hsql/value"
)

// isString reports whether the values of t are text, bytes or JSON.
func isString(t *value.Type) bool { return !t.Bounded() }

// newString returns the layout that stores a string as its own bytes.
func newString(t *value.Type, place Place) Codec {
	switch {
	case t.Kind == value.Binary:
		return &sized{fixed{int(t.Length)}, t}
	case t.Kind == value.Char && place == BeforeKeyPart:
		return &padded{fixed{int(t.Length)}, t}
	}
	return &verbatim{t}
}

// verbatim stores a string of any length as it is.
type verbatim struct{ t *value.Type }

func (*verbatim) Append(dst []byte, v value.Value) ([]byte, error) {
	return append(dst, v.Bytes...), nil
}

func (c *verbatim) Decode(b []byte) (value.Value, error) {
	t := c.t
	if t.Kind == value.Char {
		b = trimPadding(b)
	}
	if int64(len(b)) <= t.Length && (t.Kind.IsText() && utf8.Valid(b) || t.Kind == value.VarBinary || t.Kind == value.Blob) {
		return value.FromBytes(b), nil
	}
	return checked(t, value.FromBytes(b))
}

func (c *verbatim) Traits() Traits { return Traits{Canonical: c.t.Kind != value.Char, Sorted: true} }

func (*verbatim) Cut([]byte) (int, error) { return 0, errNotDelimited }

func (*verbatim) Ranges(iv value.Interval) ([]Range, bool) { return between(iv.Low, iv.High), true }

func trimPadding(b []byte) []byte { return bytes.TrimRight(b, " ") }

func appendRepeated(dst []byte, c byte, n int) []byte {
	for range n {
		dst = append(dst, c)
	}
	return dst
}

// sized stores a value whose Bytes have one length and sort like it: BINARY(n), or a wide decimal.
type sized struct {
	fixed
	t *value.Type
}

func (*sized) Append(dst []byte, v value.Value) ([]byte, error) { return append(dst, v.Bytes...), nil }

func (c *sized) Decode(b []byte) (value.Value, error) {
	switch {
	case len(b) != c.width:
		return value.Value{}, fmt.Errorf("%s needs %d bytes, found %d; map it as VARBINARY", c.t, c.width, len(b))
	case c.t.Kind == value.Decimal:
		return checked(c.t, value.FromBytes(b))
	}
	return value.FromBytes(b), nil
}

func (c *sized) Ranges(iv value.Interval) ([]Range, bool) {
	return rising(iv, func(v value.Value) ([]byte, bool) {
		if len(v.Bytes) >= c.width {
			return v.Bytes[:c.width:c.width], len(v.Bytes) == c.width
		}
		// Just below a short string lies its predecessor, filled up with ff.
		before := bytes.Clone(bytes.TrimRight(v.Bytes, "\x00"))
		if len(before) == 0 {
			return nil, false
		}
		before[len(before)-1]--
		return appendRepeated(before, 0xff, c.width-len(before)), false
	}), true
}

// padded stores a CHAR(n) in n bytes, filled up with spaces. It has no place for control
// characters: "a" would sort after "a\t".
type padded struct {
	fixed
	t *value.Type
}

func controlIndex(b []byte) int { return slices.IndexFunc(b, func(c byte) bool { return c < ' ' }) }

func (c *padded) check(b []byte) error {
	switch {
	case len(b) > c.width:
		return fmt.Errorf("%s takes %d bytes, and this %s has room for %d", excerpt(b), len(b), c.t, c.width)
	case controlIndex(b) >= 0:
		return fmt.Errorf("%s has a control character, which a padded %s cannot hold; map it as BINARY(%d)", excerpt(b), c.t, c.width)
	}
	return nil
}

func (c *padded) Append(dst []byte, v value.Value) ([]byte, error) {
	if err := c.check(v.Bytes); err != nil {
		return dst, err
	}
	return c.put(dst, v.Bytes), nil
}

func (c *padded) put(dst, b []byte) []byte {
	return appendRepeated(append(dst, b...), ' ', c.width-len(b))
}

func (c *padded) Decode(b []byte) (value.Value, error) {
	if len(b) != c.width {
		return value.Value{}, widthError(c.t, c.width, b)
	}
	if err := c.check(b); err != nil {
		return value.Value{}, err
	}
	return (&verbatim{c.t}).Decode(b)
}

func (c *padded) Ranges(iv value.Interval) ([]Range, bool) {
	return rising(iv, func(v value.Value) ([]byte, bool) {
		b := v.Bytes[:min(len(v.Bytes), c.width)]
		if i := controlIndex(b); i >= 0 {
			b = b[:i]
		}
		b = trimPadding(b)
		return c.put([]byte{}, b), len(b) == len(v.Bytes)
	}), true
}

// newPaddedText writes a CHAR(n) filled up to n characters, and reads it with or without the spaces.
func newPaddedText(t *value.Type) Codec {
	return &custom{t: t, read: (&verbatim{t}).Decode, write: always(func(dst []byte, v value.Value) []byte {
		return appendRepeated(append(dst, v.Bytes...), ' ', int(t.Length)-utf8.RuneCount(v.Bytes))
	})}
}
