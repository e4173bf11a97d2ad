package formula

import (
	endian "encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"unicode/utf16"

	"hsql/value"
)

// digest builds a function that gives a checksum as lower-case hex.
func digest(sum func([]byte) []byte) func(*parser, []*node) (*node, error) {
	return pure(func(a []*node) *node {
		return stringOf(textType, a[0], func(b []byte) []byte { return hex.AppendEncode(nil, sum(b)) }).
			spelled(lowerHex, 2*len(sum(nil)))
	})
}

// hash builds a function that gives a number, with an optional seed as its second argument.
func hash(defaultSeed int64, sum func(b []byte, seed uint32) int64) func(*parser, []*node) (*node, error) {
	return pure(func(a []*node) *node {
		seed := defaultSeed
		if len(a) > 1 {
			seed = a[1].constant()
		}
		return unary(integerType, a[0], func(v value.Value) value.Value { return value.FromInt(sum(a[0].text(v), uint32(seed))) })
	})
}

// javaHash is hashCode() of the Java class that holds the argument's type.
func javaHash(_ *parser, a []*node) (*node, error) {
	fold := func(n int64) int32 { return int32(n ^ n>>32) }
	var hashCode func(v value.Value) int32
	switch kind := a[0].typ.Kind; {
	case kind.IsText():
		hashCode = func(v value.Value) (h int32) {
			for _, unit := range utf16.Encode([]rune(string(v.Bytes))) {
				h = 31*h + int32(unit)
			}
			return h
		}
	case kind.IsBinary():
		hashCode = func(v value.Value) int32 { return hashBytes(v.Bytes) }
	case kind == value.BigInt, kind == value.Double:
		hashCode = func(v value.Value) int32 { return fold(v.Word) }
	case kind.IsInteger():
		hashCode = func(v value.Value) int32 { return int32(v.Word) }
	case kind == value.Float:
		hashCode = func(v value.Value) int32 { return int32(math.Float32bits(float32(v.Float()))) }
	case kind.IsInstant():
		hashCode = func(v value.Value) int32 { return fold(v.Time().UnixMilli()) }
	default:
		return nil, fmt.Errorf("JAVA_HASH does not take %s; hash its text with CONCAT() or its bytes with ENCODED()", a[0].typ)
	}
	return unary(integerType, a[0], func(v value.Value) value.Value { return value.FromInt(int64(hashCode(v))) }), nil
}

// hashBytes is Java's Arrays.hashCode, which HBase's Bytes.hashCode and Phoenix's salt repeat.
func hashBytes(b []byte) int32 {
	h := int32(1)
	for _, c := range b {
		h = 31*h + int32(int8(c))
	}
	return h
}

// phoenixSalt hashes the bytes of the key after the salt.
func phoenixSalt(p *parser, a []*node) (*node, error) {
	buckets, encodeRest := a[0].constant(), p.scope.EncodeRest
	if buckets > 256 || encodeRest == nil || len(p.scope.Rest) == 0 {
		return nil, errors.New("PHOENIX_SALT takes 1 to 256 buckets, and needs key parts after it that are not computed")
	}
	p.inputs = append(p.inputs, p.scope.Rest...)
	n := &node{typ: integerType, eval: func(row value.Row) (value.Value, error) {
		rest, err := encodeRest(nil, row)
		salt := int64(hashBytes(rest)) % buckets
		return value.FromInt(max(salt, -salt)), err
	}}
	return n.within(0, buckets-1), nil
}

// murmur2 is HBase's MurmurHash. It departs from other ports in taking the last bytes as signed.
func murmur2(b []byte, seed uint32) int32 {
	const m = 0x5bd1e995
	h := seed ^ uint32(len(b))
	for ; len(b) >= 4; b = b[4:] {
		k := endian.LittleEndian.Uint32(b) * m
		h = h*m ^ (k^k>>24)*m
	}
	if len(b) > 0 {
		for i, c := range b {
			h ^= uint32(int8(c)) << (8 * i)
		}
		h *= m
	}
	h = (h ^ h>>13) * m
	return int32(h ^ h>>15)
}
