package layout

import (
	"bytes"
	"errors"
	"slices"

	"hsql/codec"
	"hsql/value"
)

// phoenixDescending is a variable-width DESC part of a Phoenix key: the ascending bytes and a 00,
// all inverted, so "a" is 9e ff. A lone 00 is NULL.
type phoenixDescending struct{ ascending codec.Codec }

func invert(b []byte) []byte {
	for i := range b {
		b[i] = ^b[i]
	}
	return b
}

func (c phoenixDescending) Append(dst []byte, v value.Value) ([]byte, error) {
	start := len(dst)
	dst, err := c.ascending.Append(dst, v)
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(dst[start:], 0) >= 0 {
		return nil, errors.New("a zero byte would make the key ambiguous")
	}
	dst = append(dst, 0)
	invert(dst[start:])
	return dst, nil
}

func (c phoenixDescending) Cut(b []byte) (int, error) {
	if len(b) > 0 && b[0] == 0 {
		return 1, nil
	}
	if i := bytes.IndexByte(b, 0xff); i >= 0 {
		return i + 1, nil
	}
	return 0, errors.New("a DESC part of a Phoenix key ends in ff, and this one does not")
}

func (c phoenixDescending) Decode(b []byte) (value.Value, error) {
	size, err := c.Cut(b)
	switch {
	case err != nil:
		return value.Value{}, err
	case size < len(b):
		return value.Value{}, errors.New("the key goes on after its last part")
	}
	return c.ascending.Decode(invert(slices.Clone(b[:size-1])))
}

func (c phoenixDescending) Traits() codec.Traits {
	traits := c.ascending.Traits()
	traits.Delimited = true
	return traits
}

func (c phoenixDescending) Ranges(iv value.Interval) ([]codec.Range, bool) {
	ranges, ok := c.ascending.Ranges(iv)
	// No value holds a 00, so a bound with one lies just above what comes before it.
	flip := func(b value.Bound, ifCut value.Edge) value.Bound {
		if b.Edge == value.Unbounded {
			return b
		}
		before, _, isCut := bytes.Cut(b.Value.Bytes, []byte{0})
		if isCut {
			b.Edge = ifCut
		}
		return value.Bound{Value: value.FromBytes(invert(slices.Concat(before, []byte{0}))), Edge: b.Edge}
	}
	flipped := make([]codec.Range, len(ranges))
	for i, r := range ranges {
		flipped[i] = codec.Range{
			Bytes:      value.Interval{Low: flip(r.Bytes.High, value.Inclusive), High: flip(r.Bytes.Low, value.Exclusive)},
			Descending: !r.Descending, Exact: r.Exact,
		}
	}
	return flipped, ok
}
