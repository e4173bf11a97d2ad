// Package counter is the stored form of counters that are added to without being read.
//
// A readless counter with the qualifier q is the sum of its cells, all in one row and family:
//
//	base   q                                        a long
//	token  q 00 "_hsql:1token"                      16 random bytes, which count for nothing
//	delta  q 00 "_hsql:2delta" and 16 random bytes  "XD" and a long
//
// An increment puts a delta under a name that has never been used. Every other write replaces the
// base and the token, and deletes the deltas that it has read. So an unchanged token proves that the
// base and the deltas which were read with it still stand. Another format would get other names.
//
// CDAP stores the same two kinds of value as versions of the one cell q.
package counter

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"

	"hsql/store"
)

const (
	// The tags are too long to turn up in other qualifiers by chance. The token sorts first because a
	// test that the row exists stops at its second live cell, and so never walks the deleted deltas.
	tokenTag    = "\x00_hsql:1token"
	deltaTag    = "\x00_hsql:2delta"
	uniqueBytes = 16

	deltaMagic = "XD"
	longBytes  = 8

	// Crowd is the number of deltas that are worth folding into the base.
	Crowd = 64
)

// Token returns the cell that guards the counter whose base is given.
func Token(base store.Column) store.Column {
	return store.Column{Family: base.Family, Qualifier: base.Qualifier + tokenTag}
}

// NewToken returns a value for that cell.
func NewToken() []byte {
	token := make([]byte, uniqueBytes)
	_, _ = rand.Read(token) // it never fails
	return token
}

// NewDelta returns the cell for one more delta.
func NewDelta(base store.Column) store.Column {
	return store.Column{Family: base.Family, Qualifier: base.Qualifier + deltaTag + string(NewToken())}
}

// IsDeltaOf reports whether a qualifier is that of a delta of the counter with the qualifier base.
func IsDeltaOf[Q string | []byte](base string, qualifier Q) bool {
	return len(qualifier) == len(base)+len(deltaTag)+uniqueBytes && isDelta(qualifier) && string(qualifier[:len(base)]) == base
}

// IsInternal reports whether a qualifier is that of some counter's token or delta.
func IsInternal[Q string | []byte](qualifier Q) bool {
	return endsIn(qualifier, tokenTag, 0) || isDelta(qualifier)
}

func isDelta[Q string | []byte](qualifier Q) bool { return endsIn(qualifier, deltaTag, uniqueBytes) }

// endsIn reports whether a qualifier ends in the tag and that many further bytes.
func endsIn[Q string | []byte](qualifier Q, tag string, further int) bool {
	end := len(qualifier) - further
	return end >= len(tag) && string(qualifier[end-len(tag):end]) == tag
}

// Base returns the value of a base cell.
func Base(n int64) []byte { return binary.BigEndian.AppendUint64(nil, uint64(n)) }

// Delta returns the value of a delta cell.
func Delta(n int64) []byte { return append([]byte(deltaMagic), Base(n)...) }

// HoldsDelta reports whether a value is that of a delta.
func HoldsDelta(value []byte) bool {
	return len(value) == len(deltaMagic)+longBytes && string(value[:len(deltaMagic)]) == deltaMagic
}

// Sum adds up the cells of one counter. It has 128 bits, so their order does not matter. The zero
// Sum is a counter without cells.
type Sum struct {
	// Deltas is how many were added.
	Deltas int

	high, low uint64
	fault     error
}

// Add takes in a cell of a row if it is the base or a delta of the readless counter at base.
func (s *Sum) Add(base store.Column, cell *store.Cell) {
	switch {
	case string(cell.Family) != base.Family:
	case string(cell.Qualifier) == base.Qualifier:
		s.AddBase(cell.Value)
	case IsDeltaOf(base.Qualifier, cell.Qualifier):
		s.AddDelta(cell.Value)
	}
}

// AddBase adds the value of a base cell. An empty one is zero.
func (s *Sum) AddBase(value []byte) {
	if len(value) == longBytes {
		s.add(value)
	} else if len(value) > 0 {
		s.fault = fmt.Errorf("a counter needs %d bytes, found %d; assigning a number to a READLESS one replaces them", longBytes, len(value))
	}
}

// AddDelta adds the value of a delta cell.
func (s *Sum) AddDelta(value []byte) {
	if s.Deltas++; HoldsDelta(value) {
		s.add(value[len(deltaMagic):])
	} else {
		s.fault = errors.New("an increment of the counter is damaged; assigning a number replaces it")
	}
}

func (s *Sum) add(long []byte) {
	n := binary.BigEndian.Uint64(long)
	var carry uint64
	s.low, carry = bits.Add64(s.low, n, 0)
	s.high += signOf(n) + carry
}

// signOf returns the upper half of n as a number of 128 bits.
func signOf(n uint64) uint64 { return uint64(int64(n) >> 63) }

// Total returns the counter's value, or says why it has none.
func (s *Sum) Total() (int64, error) {
	switch {
	case s.fault != nil:
		return 0, s.fault
	case s.high != signOf(s.low):
		return 0, errors.New("the counter's increments add up to a number that is out of range for BIGINT")
	}
	return int64(s.low), nil
}
