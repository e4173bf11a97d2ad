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

// whole checks that b is one encoding of c and no more.
func whole(c Codec, b []byte) error {
	n, err := c.Cut(b)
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
	if err := whole(c, b); err != nil {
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
