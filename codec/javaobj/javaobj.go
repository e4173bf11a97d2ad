// Package javaobj reads and writes single boxed values in Java's object serialization format.
//
// It knows each class by the exact bytes that describe it, and interprets nothing else.
package javaobj

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"
	"slices"

	"github.com/shopspring/decimal"
)

// Class is one of the Java classes that this package knows.
type Class string

// The classes, with the field of Object that holds their value.
const (
	Boolean    Class = "Boolean"    // Word: 0 or 1
	Byte       Class = "Byte"       // Word
	Short      Class = "Short"      // Word
	Integer    Class = "Integer"    // Word
	Long       Class = "Long"       // Word
	Float      Class = "Float"      // Word: the bits of a float32
	Double     Class = "Double"     // Word: the bits of a float64
	Date       Class = "Date"       // Word: milliseconds from 1970
	String     Class = "String"     // Bytes: UTF-8
	ByteArray  Class = "byte[]"     // Bytes
	BigDecimal Class = "BigDecimal" // Decimal
)

// Object is one value.
type Object struct {
	Class   Class
	Word    int64
	Bytes   []byte
	Decimal decimal.Decimal
}

// Header starts every stream, and Null is the stream of Java's null.
const (
	Header = "\xac\xed\x00\x05"
	Null   = Header + tagNull
)

// The tags and flags of the stream grammar.
const (
	tagNull       = "p"
	tagReference  = "q"
	tagClass      = "r"
	tagObject     = "s"
	tagString     = "t"
	tagArray      = "u"
	tagBlock      = "w"
	tagEnd        = "x"
	tagLongString = "|"

	plainFields  = "\x02"
	customFields = "\x03"
)

func counted(s string) string { return string(binary.BigEndian.AppendUint16(nil, uint16(len(s)))) + s }

// describe spells a class, up to where its superclass follows.
func describe(name string, version uint64, flags string, fields ...string) string {
	b := binary.BigEndian.AppendUint64([]byte(tagClass+counted(name)), version)
	b = binary.BigEndian.AppendUint16(append(b, flags...), uint16(len(fields)))
	for _, f := range fields {
		b = append(b, f...)
	}
	return string(b) + tagEnd
}

var (
	numberClass    = describe("java.lang.Number", 0x86ac951d0b94e08b, plainFields) + tagNull
	byteArrayStart = tagArray + describe("[B", 0xacf317f8060854e0, plainFields) + tagNull

	bigDecimalStart = tagObject + describe("java.math.BigDecimal", 0x54c71557f981284f, customFields,
		"I"+counted("scale"), "L"+counted("intVal")+tagString+counted("Ljava/math/BigInteger;")) + numberClass
	bigIntegerStart = tagObject + describe("java.math.BigInteger", 0x8cfc9f1fa93bfb1d, customFields,
		"I"+counted("bitCount"), "I"+counted("bitLength"), "I"+counted("firstNonzeroByteNum"), "I"+counted("lowestSetBit"),
		"I"+counted("signum"), "["+counted("magnitude")+tagString+counted("[B")) + tagReference + "\x00\x7e\x00\x02"
)

// unusedCaches are the four fields that BigInteger still writes and no longer reads.
const unusedCaches = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff\xfe"

// box is a class whose stream is a big-endian number between constant bytes.
type box struct {
	class      Class
	start, end string
	width      int
}

func boxed(class Class, version uint64, code string, width int, superclass string) box {
	start := tagObject + describe("java.lang."+string(class), version, plainFields, code+counted("value")) + superclass
	return box{class: class, start: start, width: width}
}

var boxes = []box{
	boxed(Boolean, 0xcd207280d59cfaee, "Z", 1, tagNull),
	boxed(Byte, 0x9c4e6084ee50f51c, "B", 1, numberClass),
	boxed(Short, 0x684d37133460da52, "S", 2, numberClass),
	boxed(Integer, 0x12e2a0a4f7818738, "I", 4, numberClass),
	boxed(Long, 0x3b8be490cc8f23df, "J", 8, numberClass),
	boxed(Float, 0xdaedc9a2db3cf0ec, "F", 4, numberClass),
	boxed(Double, 0x80b3c24a296bfb04, "D", 8, numberClass),
	{Date, tagObject + describe("java.util.Date", 0x686a81014b597419, customFields) + tagNull + tagBlock + "\x08", tagEnd, 8},
}

// Append appends the stream that holds o alone.
func Append(dst []byte, o Object) []byte {
	dst = append(dst, Header...)
	switch o.Class {
	case String:
		text := toModifiedUTF8(o.Bytes)
		if len(text) > math.MaxUint16 {
			return append(appendNumber(append(dst, tagLongString...), int64(len(text)), 8), text...)
		}
		return append(appendNumber(append(dst, tagString...), int64(len(text)), 2), text...)
	case ByteArray:
		return appendByteArray(dst, o.Bytes)
	case BigDecimal:
		dst = appendNumber(append(dst, bigDecimalStart...), -int64(o.Decimal.Exponent()), 4)
		dst = appendNumber(append(dst, bigIntegerStart+unusedCaches...), int64(o.Decimal.Sign()), 4)
		return append(appendByteArray(dst, o.Decimal.Coefficient().Bytes()), tagEnd+tagEnd...)
	}
	b := boxes[slices.IndexFunc(boxes, func(b box) bool { return b.class == o.Class })]
	return append(appendNumber(append(dst, b.start...), o.Word, b.width), b.end...)
}

func appendNumber(dst []byte, n int64, width int) []byte {
	return append(dst, binary.BigEndian.AppendUint64(nil, uint64(n))[8-width:]...)
}

func appendByteArray(dst, b []byte) []byte {
	return append(appendNumber(append(dst, byteArrayStart...), int64(len(b)), 4), b...)
}

// Decode reads a stream that holds one object of a known class, and reports false for any other.
func Decode(stream []byte) (Object, bool) {
	r := reader{rest: stream}
	r.expect(Header)
	o := r.object()
	return o, !r.failed && len(r.rest) == 0
}

// reader consumes a stream. Once a step fails, the result is worthless.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) skip(s string) (ok bool) {
	r.rest, ok = bytes.CutPrefix(r.rest, []byte(s))
	return ok
}

func (r *reader) require(ok bool) { r.failed = r.failed || !ok }

func (r *reader) expect(s string) { r.require(r.skip(s)) }

func (r *reader) take(n int64) (b []byte) {
	if r.require(0 <= n && n <= int64(len(r.rest))); !r.failed {
		b, r.rest = r.rest[:n], r.rest[n:]
	}
	return b
}

func (r *reader) number(width int) (n int64) {
	for _, c := range r.take(int64(width)) {
		n = n<<8 | int64(c)
	}
	unused := 64 - 8*width
	return n << unused >> unused
}

func (r *reader) object() Object {
	switch {
	case r.skip(tagString):
		return r.text(r.number(2) & math.MaxUint16)
	case r.skip(tagLongString):
		return r.text(r.number(8))
	case r.skip(byteArrayStart):
		return Object{Class: ByteArray, Bytes: r.take(r.number(4))}
	case r.skip(bigDecimalStart):
		return r.bigDecimal()
	}
	for _, b := range boxes {
		if r.skip(b.start) {
			o := Object{Class: b.class, Word: r.number(b.width)}
			r.require(r.skip(b.end) && (b.class != Boolean || o.Word&^1 == 0))
			return o
		}
	}
	r.failed = true
	return Object{}
}

func (r *reader) text(length int64) Object {
	text, ok := fromModifiedUTF8(r.take(length))
	r.require(ok)
	return Object{Class: String, Bytes: text}
}

// maxMagnitude bounds the bytes of a BigDecimal, whose digits take quadratic time to find.
const maxMagnitude = 1024

func (r *reader) bigDecimal() Object {
	scale := r.number(4)
	r.expect(bigIntegerStart)
	r.take(int64(len(unusedCaches)))
	sign := r.number(4)
	r.expect(byteArrayStart)
	magnitude := r.take(r.number(4))
	r.require(r.skip(tagEnd+tagEnd) && len(magnitude) <= maxMagnitude && scale > math.MinInt32)
	n := new(big.Int).SetBytes(magnitude)
	if sign < 0 {
		n.Neg(n)
	}
	r.require(int64(n.Sign()) == sign)
	return Object{Class: BigDecimal, Decimal: decimal.NewFromBigInt(n, int32(-scale))}
}
