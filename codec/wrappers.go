package codec

import (
	"bytes"
	"fmt"

	"hsql/value"
)

// inverted flips every bit of a Delimited codec, which reverses its order.
type inverted struct{ Codec }

func invert(b []byte) []byte {
	for i := range b {
		b[i] = ^b[i]
	}
	return b
}

func (c inverted) Append(dst []byte, v value.Value) ([]byte, error) {
	start := len(dst)
	dst, err := c.Codec.Append(dst, v)
	invert(dst[start:])
	return dst, err
}

func (c inverted) Decode(b []byte) (value.Value, error) {
	return c.Codec.Decode(invert(bytes.Clone(b)))
}

func (c inverted) Cut(b []byte) (int, error) {
	if width := c.Traits().Width; width > 0 {
		return fixed{width}.Cut(b)
	}
	return c.Codec.Cut(invert(bytes.Clone(b)))
}

func (c inverted) Ranges(iv value.Interval) ([]Range, bool) {
	rs, ok := c.Codec.Ranges(iv)
	for i, r := range rs {
		low, high := r.Bytes.High, r.Bytes.Low
		low.Value.Bytes, high.Value.Bytes = invert(bytes.Clone(low.Value.Bytes)), invert(bytes.Clone(high.Value.Bytes))
		rs[i] = Range{value.Interval{Low: low, High: high}, !r.Descending, r.Exact}
	}
	return rs, ok
}

func delimited(c Codec) Traits {
	traits := c.Traits()
	traits.Width, traits.Delimited = 0, true
	return traits
}

// whole checks that b is one encoding and no more.
func whole(b []byte, cut func([]byte) (int, error)) error {
	n, err := cut(b)
	if err == nil && n < len(b) {
		return fmt.Errorf("%d more bytes follow the value's end", len(b)-n)
	}
	return err
}

// terminated ends a codec's bytes with 00, so they cannot hold one.
type terminated struct{ Codec }

func (c terminated) Append(dst []byte, v value.Value) ([]byte, error) {
	out, err := c.Codec.Append(dst, v)
	if err != nil {
		return dst, err
	}
	if b := out[len(dst):]; bytes.IndexByte(b, 0) >= 0 {
		return dst, fmt.Errorf("%s has a zero byte, which would end the value early; sortable(escaped) can hold it", excerpt(b))
	}
	return append(out, 0), nil
}

func (c terminated) Decode(b []byte) (value.Value, error) {
	if err := whole(b, c.Cut); err != nil {
		return value.Value{}, err
	}
	return c.Codec.Decode(b[:len(b)-1])
}

func (c terminated) Traits() Traits { return delimited(c.Codec) }

func (terminated) Cut(b []byte) (int, error) {
	if i := bytes.IndexByte(b, 0); i >= 0 {
		return i + 1, nil
	}
	return 0, errNoEnd
}

func (c terminated) Ranges(iv value.Interval) ([]Range, bool) {
	rs, ok := c.Codec.Ranges(iv)
	return mapRanges(rs, func(v value.Value) ([]byte, bool) {
		b, _, cut := bytes.Cut(v.Bytes, []byte{0})
		return append(bytes.Clone(b), 0), !cut
	}), ok
}

// reading gives a codec a decoder that accepts more than it writes.
type reading struct {
	Codec
	read decodeFunc
}

func (c reading) Decode(b []byte) (value.Value, error) { return c.read(b) }

func (c reading) Traits() Traits {
	traits := c.Codec.Traits()
	return Traits{Sorted: traits.Sorted, Nullable: traits.Nullable}
}

// nullable adds bytes that stand for NULL. It refuses a value that has those same bytes.
type nullable struct {
	Codec
	null string
	// distinct says that null is not the start of any other encoding, so it can be cut.
	distinct bool
}

func (c nullable) Append(dst []byte, v value.Value) ([]byte, error) {
	if v.Null {
		return append(dst, c.null...), nil
	}
	out, err := c.Codec.Append(dst, v)
	if err == nil && string(out[len(dst):]) == c.null {
		return dst, fmt.Errorf("the value would be stored as %s, which this encoding reads as NULL", value.Quote(c.null))
	}
	return out, err
}

func (c nullable) Decode(b []byte) (value.Value, error) {
	if string(b) == c.null {
		return value.Null, nil
	}
	return c.Codec.Decode(b)
}

func (c nullable) Traits() Traits {
	traits := c.Codec.Traits()
	traits.Width, traits.Delimited, traits.Nullable = 0, traits.Delimited && c.distinct, true
	return traits
}

func (c nullable) Cut(b []byte) (int, error) {
	if c.distinct && bytes.HasPrefix(b, []byte(c.null)) {
		return len(c.null), nil
	}
	return c.Codec.Cut(b)
}

func (c nullable) Ranges(iv value.Interval) ([]Range, bool) {
	rs, ok := c.Codec.Ranges(iv)
	for i, r := range rs {
		rs[i].Exact = r.Exact && !value.NewSet(value.String, r.Bytes).Contains(value.FromString(c.null))
	}
	return rs, ok
}
