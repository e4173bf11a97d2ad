package codec

import (
	"encoding/binary"
	"fmt"
	"math/big"

	"hsql/value"
)

// newJava picks the layouts of HBase's Bytes class.
func newJava(spec Spec) (Codec, error) {
	switch t := spec.Type; {
	case isString(t):
		return newString(t, spec.Place), nil
	case t.Class() == value.Real:
		return newIEEE(t), nil
	case t.Kind == value.Decimal:
		return newBigDecimal(t), nil
	case t.Kind == value.Boolean:
		return newJavaBoolean(t), nil
	default:
		return newWord(t, spec.Encoding.Variant), nil
	}
}

// newJavaBoolean also reads 01, which many writers use. Java reads any byte but 00 as true, but
// that would make true of the texts "0" and "N".
func newJavaBoolean(t *value.Type) Codec {
	return &custom{t: t, width: 1, write: spelled("\x00", "\xff"), read: func(b []byte) (value.Value, error) {
		switch {
		case len(b) != 1:
			return value.Value{}, widthError(t, 1, b)
		case b[0] > 1 && b[0] != 0xff:
			return value.Value{}, fmt.Errorf("BOOLEAN needs the byte 00, 01 or ff, found %02x; try ENCODING text, or TINYINT", b[0])
		}
		return fromBool(b[0] != 0), nil
	}}
}

// bigDecimal stores a four-byte scale and then the unscaled number. It reads any scale.
type bigDecimal struct {
	custom
	// narrow counts the values of a type that fits a Word, and is nil for a wider one.
	narrow *counter
}

const scaleWidth = 4

func newBigDecimal(t *value.Type) Codec {
	c := &bigDecimal{custom: custom{t: t, write: always(func(dst []byte, v value.Value) []byte {
		return appendTwosComplement(binary.BigEndian.AppendUint32(dst, uint32(t.Scale)), t.Unscaled(v))
	})}}
	if t.Class() == value.Signed {
		c.narrow = new(newCounter(t, 1))
	}
	return c
}

func (c *bigDecimal) Decode(b []byte) (value.Value, error) {
	if len(b) <= scaleWidth || b[0] != 0 && b[0] != 0xff {
		return value.Value{}, notA("a Java BigDecimal", b)
	}
	scale, unscaled := int32(binary.BigEndian.Uint32(b)), b[scaleWidth:]
	if c.narrow != nil && int(scale) == c.t.Scale && len(unscaled) <= 8 {
		if n := signExtend(bigEndian(unscaled), len(unscaled)); c.narrow.holds(n) {
			return value.Value{Word: n}, nil
		}
	}
	return fromTwosComplement(c.t, unscaled, scale)
}

// appendTwosComplement appends n in the fewest bytes, as Java's BigInteger does.
func appendTwosComplement(dst []byte, n *big.Int) []byte {
	if n.Sign() >= 0 {
		return append(dst, n.FillBytes(make([]byte, n.BitLen()/8+1))...)
	}
	start := len(dst)
	dst = appendTwosComplement(dst, new(big.Int).Not(n))
	invert(dst[start:])
	return dst
}

// javaTrim drops the bytes up to 20 from both ends, as String.trim does.
func javaTrim(b []byte) []byte {
	for len(b) > 0 && b[0] <= ' ' {
		b = b[1:]
	}
	for len(b) > 0 && b[len(b)-1] <= ' ' {
		b = b[:len(b)-1]
	}
	return b
}
