package codec

import "hsql/value"

type (
	appendFunc func(dst []byte, v value.Value) ([]byte, error)
	decodeFunc func(b []byte) (value.Value, error)
)

// custom is a codec made of functions. Only t, write and read are required.
type custom struct {
	t     *value.Type
	write appendFunc
	read  decodeFunc
	// width or cut makes it Delimited.
	width int
	cut   func(b []byte) (int, error)
	// floor says that the bytes rise with the values.
	floor     floorFunc
	canonical bool
}

func (c *custom) Append(dst []byte, v value.Value) ([]byte, error) { return c.write(dst, v) }

func (c *custom) Decode(b []byte) (value.Value, error) { return c.read(b) }

func (c *custom) Traits() Traits {
	return Traits{
		Width:     c.width,
		Delimited: c.width > 0 || c.cut != nil,
		Canonical: c.canonical,
		Sorted:    c.floor != nil || c.t.Kind == value.Boolean,
	}
}

func (c *custom) Cut(b []byte) (int, error) {
	switch {
	case c.cut != nil:
		return c.cut(b)
	case c.width > 0:
		return fixed{c.width}.Cut(b)
	}
	return 0, errNotDelimited
}

func (c *custom) Ranges(iv value.Interval) ([]Range, bool) {
	if c.floor == nil {
		return pointRanges(c, c.t, iv)
	}
	if c.t.Bounded() {
		low, high, ok := c.t.Closed(iv)
		if !ok {
			return nil, true
		}
		iv = value.Interval{Low: value.Including(low), High: value.Including(high)}
	}
	return rising(iv, c.floor), true
}

// always adapts a writer that cannot fail.
func always(write func(dst []byte, v value.Value) []byte) appendFunc {
	return func(dst []byte, v value.Value) ([]byte, error) { return write(dst, v), nil }
}

// exactly is the floorFunc of a writer that takes every value.
func exactly(write func(dst []byte, v value.Value) []byte) floorFunc {
	return func(v value.Value) ([]byte, bool) { return write([]byte{}, v), true }
}

// spelled writes a boolean as one of two texts.
func spelled(no, yes string) appendFunc {
	spellings := [2]string{no, yes}
	return always(func(dst []byte, v value.Value) []byte { return append(dst, spellings[v.Word]...) })
}

func fromBool(b bool) value.Value {
	if b {
		return value.FromInt(1)
	}
	return value.FromInt(0)
}
