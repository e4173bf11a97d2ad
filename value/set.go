package value

import (
	"slices"
	"sort"
)

// Edge says how a Bound limits its interval.
type Edge uint8

// The edges.
const (
	Unbounded Edge = iota
	Inclusive
	Exclusive
)

// Bound is one end of an Interval. The zero Bound is no limit.
type Bound struct {
	Value Value
	Edge  Edge
}

// Including returns the bound at v that admits v.
func Including(v Value) Bound { return Bound{v, Inclusive} }

// Excluding returns the bound at v that shuts v out.
func Excluding(v Value) Bound { return Bound{v, Exclusive} }

// opposite returns the bound of the interval on b's other side.
func (b Bound) opposite() Bound {
	if b.Edge == Inclusive {
		return Excluding(b.Value)
	}
	return Including(b.Value)
}

// Interval is the values between two bounds. The zero Interval is all values.
type Interval struct{ Low, High Bound }

// Point returns the interval that holds v alone.
func Point(v Value) Interval { return Interval{Including(v), Including(v)} }

// Prefixed returns the interval of the strings that start with prefix.
func Prefixed(prefix []byte) Interval {
	iv := Interval{Low: Including(FromBytes(prefix))}
	if end := PrefixEnd(prefix); end != nil {
		iv.High = Excluding(FromBytes(end))
	}
	return iv
}

// PrefixEnd returns the first string after all that start with prefix, or nil if there is none.
func PrefixEnd(prefix []byte) []byte {
	for i, b := range slices.Backward(prefix) {
		if b != 0xff {
			return append(prefix[:i:i], b+1)
		}
	}
	return nil
}

// IsPoint reports whether iv holds one value, given as both of its bounds.
func (c Class) IsPoint(iv Interval) bool {
	return iv.Low.Edge == Inclusive && iv.High.Edge == Inclusive && c.Compare(iv.Low.Value, iv.High.Value) == 0
}

// The two sides of an interval, as the direction in which they are unbounded.
const (
	lowSide  = -1
	highSide = 1
)

// compareBounds orders two bounds as cuts of the line: a cut lies just before or just after its value.
func (c Class) compareBounds(a Bound, aSide int, b Bound, bSide int) int {
	switch {
	case a.Edge == Unbounded && b.Edge == Unbounded:
		return aSide - bSide
	case a.Edge == Unbounded:
		return aSide
	case b.Edge == Unbounded:
		return -bSide
	}
	if order := c.Compare(a.Value, b.Value); order != 0 {
		return order
	}
	if a.Edge == Exclusive {
		aSide = -aSide
	}
	if b.Edge == Exclusive {
		bSide = -bSide
	}
	return aSide - bSide
}

// Set is an immutable set of values of one class. The zero Set is empty.
type Set struct {
	class     Class
	intervals []Interval
}

// NewSet returns the union of the intervals, and takes over their slice.
func NewSet(class Class, intervals ...Interval) Set {
	slices.SortFunc(intervals, func(a, b Interval) int { return class.compareBounds(a.Low, lowSide, b.Low, lowSide) })
	merged := intervals[:0]
	for _, iv := range intervals {
		last := len(merged) - 1
		switch {
		case class.compareBounds(iv.Low, lowSide, iv.High, highSide) >= 0:
		case last < 0 || class.compareBounds(merged[last].High, highSide, iv.Low, lowSide) < 0:
			merged = append(merged, iv)
		case class.compareBounds(merged[last].High, highSide, iv.High, highSide) < 0:
			merged[last].High = iv.High
		}
	}
	return Set{class, merged}
}

// All returns the set of every value of the class.
func All(class Class) Set { return NewSet(class, Interval{}) }

// Intervals returns the set as sorted intervals that do not touch. The caller must not change them.
func (s Set) Intervals() []Interval { return s.intervals }

// IsEmpty reports whether s has no intervals.
func (s Set) IsEmpty() bool { return len(s.intervals) == 0 }

// IsAll reports whether s is one interval without bounds.
func (s Set) IsAll() bool {
	return len(s.intervals) == 1 && s.intervals[0].Low.Edge == Unbounded && s.intervals[0].High.Edge == Unbounded
}

// Contains reports whether v is in s.
func (s Set) Contains(v Value) bool {
	if v.Null {
		return false
	}
	at := Including(v)
	i := sort.Search(len(s.intervals), func(i int) bool {
		return s.class.compareBounds(s.intervals[i].High, highSide, at, highSide) >= 0
	})
	return i < len(s.intervals) && s.class.compareBounds(s.intervals[i].Low, lowSide, at, lowSide) <= 0
}

// Meets reports whether s holds some of the values in iv, and whether it holds all.
func (s Set) Meets(iv Interval) (some, all bool) {
	c := s.class
	i := sort.Search(len(s.intervals), func(i int) bool { return c.compareBounds(s.intervals[i].High, highSide, iv.Low, lowSide) > 0 })
	if i == len(s.intervals) || c.compareBounds(s.intervals[i].Low, lowSide, iv.High, highSide) >= 0 {
		return false, false
	}
	first := s.intervals[i]
	return true, c.compareBounds(first.Low, lowSide, iv.Low, lowSide) <= 0 && c.compareBounds(first.High, highSide, iv.High, highSide) >= 0
}

// Union returns the values that are in any of the sets, all of the given class.
func Union(class Class, sets ...Set) Set {
	var intervals []Interval
	for _, s := range sets {
		intervals = append(intervals, s.intervals...)
	}
	return NewSet(class, intervals...)
}

// Intersection returns the values that are in all of the sets, all of the given class.
func Intersection(class Class, sets ...Set) Set {
	outside := make([]Set, len(sets))
	for i, s := range sets {
		outside[i] = s.Complement(class)
	}
	return Union(class, outside...).Complement(class)
}

// Complement returns the values of the class that are not in s.
func (s Set) Complement(class Class) Set {
	gaps := make([]Interval, 0, len(s.intervals)+1)
	var low Bound
	for _, iv := range s.intervals {
		if iv.Low.Edge != Unbounded {
			gaps = append(gaps, Interval{low, iv.Low.opposite()})
		}
		if iv.High.Edge == Unbounded {
			return Set{class, gaps}
		}
		low = iv.High.opposite()
	}
	return Set{class, append(gaps, Interval{Low: low})}
}
