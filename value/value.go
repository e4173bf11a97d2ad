package value

import (
	"bytes"
	"cmp"
	"math"
	"time"
)

// Value is one SQL value. Its Type says which of Word and Bytes holds it.
type Value struct {
	Word  int64
	Bytes []byte
	Null  bool
}

// Null is SQL's NULL.
var Null = Value{Null: true}

// Row holds one value for each column of a mapping, in the mapping's order.
type Row []Value

// FromInt returns n as a value of the Signed class.
func FromInt(n int64) Value { return Value{Word: n} }

// FromUint returns n as a value of the Unsigned class.
func FromUint(n uint64) Value { return Value{Word: int64(n)} }

// FromFloat returns f as a value of the Real class.
func FromFloat(f float64) Value { return Value{Word: int64(math.Float64bits(f))} }

// FromBytes returns a value of the String class that shares b.
func FromBytes(b []byte) Value { return Value{Bytes: b} }

// FromString returns s as a value of the String class.
func FromString(s string) Value { return Value{Bytes: []byte(s)} }

// FromTime returns the instant t, cut to microseconds.
func FromTime(t time.Time) Value { return Value{Word: t.UnixMicro()} }

// Uint reads a value of the Unsigned class.
func (v Value) Uint() uint64 { return uint64(v.Word) }

// Float reads a value of the Real class.
func (v Value) Float() float64 { return math.Float64frombits(uint64(v.Word)) }

// Time reads a Date, DateTime or Timestamp, in UTC.
func (v Value) Time() time.Time { return time.UnixMicro(v.Word).UTC() }

// Clone returns v with bytes of its own.
func (v Value) Clone() Value {
	v.Bytes = bytes.Clone(v.Bytes)
	return v
}

// Identical reports whether v and o are the same bit for bit, so NULL is NULL and 0 is not -0.
func (v Value) Identical(o Value) bool {
	return v.Null == o.Null && v.Word == o.Word && bytes.Equal(v.Bytes, o.Bytes)
}

// Compare orders two values of class c, neither of them NULL.
func (c Class) Compare(a, b Value) int {
	switch c {
	case Signed:
		return cmp.Compare(a.Word, b.Word)
	case Unsigned:
		return cmp.Compare(a.Uint(), b.Uint())
	case Real:
		return cmp.Compare(a.Float(), b.Float())
	}
	return bytes.Compare(a.Bytes, b.Bytes)
}
