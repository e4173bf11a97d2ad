package codec

import (
	"bytes"

	"hsql/value"
)

// newSortable picks layouts whose bytes sort like their values.
func newSortable(spec Spec) (Codec, error) {
	switch t := spec.Type; {
	case isString(t) && t.Kind != value.Binary && spec.Encoding.Variant == "escaped":
		return escaped{&verbatim{t}}, nil
	case isString(t):
		return newString(t, spec.Place), nil
	case t.Class() == value.Real:
		return newIEEE(t).sortable(), nil
	case t.Class() == value.String:
		lowest, _ := t.Limits()
		return &sized{fixed{len(lowest.Bytes)}, t}, nil
	default:
		return newWord(t, spec.Encoding.Variant).sortable(), nil
	}
}

// newReversed picks the layout of keys that put the newest or the largest first.
func newReversed(spec Spec) (Codec, error) {
	if t := spec.Type; isWhole(t) || isTime(t) {
		return newWord(t, spec.Encoding.Variant).reversed(), nil
	}
	return nil, nil
}

// escaped ends any bytes with 00 01, and keeps their order by writing each 00 as 00 ff.
type escaped struct{ Codec }

var (
	zeroByte    = []byte{0}
	escapedZero = []byte{0, 0xff}
	escapedEnd  = []byte{0, 1}
)

func appendEscaped(dst []byte, v value.Value) []byte {
	b := v.Bytes
	if bytes.Contains(b, zeroByte) {
		b = bytes.ReplaceAll(b, zeroByte, escapedZero)
	}
	return append(append(dst, b...), escapedEnd...)
}

func (escaped) Append(dst []byte, v value.Value) ([]byte, error) { return appendEscaped(dst, v), nil }

func (c escaped) Decode(b []byte) (value.Value, error) {
	if err := whole(b, c.Cut); err != nil {
		return value.Value{}, err
	}
	if b = b[:len(b)-len(escapedEnd)]; bytes.Contains(b, zeroByte) {
		b = bytes.ReplaceAll(b, escapedZero, zeroByte)
	}
	return c.Codec.Decode(b)
}

func (c escaped) Traits() Traits { return delimited(c.Codec) }

func (escaped) Cut(b []byte) (int, error) {
	for rest := b; ; rest = rest[1:] {
		_, rest, _ = bytes.Cut(rest, zeroByte)
		switch {
		case len(rest) == 0:
			return 0, errNoEnd
		case rest[0] == escapedEnd[1]:
			return len(b) - len(rest) + 1, nil
		case rest[0] != escapedZero[1]:
			return 0, notA("an escaped string", b)
		}
	}
}

func (escaped) Ranges(iv value.Interval) ([]Range, bool) {
	return rising(iv, exactly(appendEscaped)), true
}
