package pushdown

import (
	"bytes"
	"math"
	"sort"
	"sync"

	"hsql/value"
)

// fewRows is the most rows for which a tight loop is not worth setting up.
const fewRows = 16

// leaf tests one column of batches.
type leaf struct {
	In
	position int
	class    value.Class

	once sync.Once
	// ranges are the Values of a class other than String.
	ranges []rankRange
}

// rankRange is the ranks from low to high, both included.
type rankRange struct{ low, high int64 }

// rank maps the words of a class to integers in the same order. Zero and minus zero are one.
func rank(class value.Class, word int64) int64 {
	switch {
	case class == value.Unsigned:
		return word ^ math.MinInt64
	case class == value.Real && word < 0:
		return math.MinInt64 - word
	}
	return word
}

func (l *leaf) keep(b *value.Batch, rows []int) []int {
	v := &b.Columns[l.position]
	if len(rows) <= fewRows {
		return keepIf(rows, func(row int) bool { return l.holds(v.At(row)) })
	}
	if s := v.Summary; s != nil {
		switch some, all := l.meets(s); {
		case !some && (!s.HasNulls || !l.OrNull):
			return rows[:0]
		case all && (!s.HasNulls || l.OrNull):
			return rows
		}
	}
	intervals := l.Values.Intervals()
	switch {
	case l.class != value.String:
		return l.keepWords(v, rows)
	case v.Dictionary != nil && v.Dictionary.Len() < len(rows):
		wanted := make([]bool, v.Dictionary.Len())
		for code := range wanted {
			wanted[code] = l.Values.Contains(v.Dictionary.At(code))
		}
		return l.keepValues(v, rows, func(row int) bool { return wanted[v.Codes[row]] })
	case len(intervals) == 1 && l.class.IsPoint(intervals[0]):
		point := intervals[0].Low.Value.Bytes
		return l.keepValues(v, rows, func(row int) bool { return bytes.Equal(v.BytesAt(row), point) })
	}
	return keepIf(rows, func(row int) bool { return l.holds(v.At(row)) })
}

// meets reports whether Values has some, and all, of what lies between a vector's bounds.
func (l *leaf) meets(s *value.Summary) (some, all bool) {
	if s.Min.Null {
		return false, true
	}
	return l.Values.Meets(value.Interval{Low: value.Including(s.Min), High: value.Including(s.Max)})
}

func (l *leaf) keepWords(v *value.Vector, rows []int) []int {
	l.once.Do(l.rankValues)
	words, class, ranges := v.Words, l.class, l.ranges
	if len(ranges) != 1 {
		return l.keepValues(v, rows, func(row int) bool {
			r := rank(class, words[row])
			i := sort.Search(len(ranges), func(i int) bool { return ranges[i].high >= r })
			return i < len(ranges) && ranges[i].low <= r
		})
	}
	low, width := ranges[0].low, uint64(ranges[0].high-ranges[0].low)
	if class == value.Signed && !v.HasNulls() {
		return keepIf(rows, func(row int) bool { return uint64(words[row]-low) <= width })
	}
	return l.keepValues(v, rows, func(row int) bool { return uint64(rank(class, words[row])-low) <= width })
}

func (l *leaf) rankValues() {
	for _, iv := range l.Values.Intervals() {
		r := rankRange{math.MinInt64, math.MaxInt64}
		if iv.Low.Edge != value.Unbounded {
			r.low = rank(l.class, iv.Low.Value.Word)
		}
		if iv.High.Edge != value.Unbounded {
			r.high = rank(l.class, iv.High.Value.Word)
		}
		if iv.Low.Edge == value.Exclusive && r.low < r.high {
			r.low++
		} else if iv.Low.Edge == value.Exclusive {
			continue
		}
		if iv.High.Edge == value.Exclusive && r.low < r.high {
			r.high--
		} else if iv.High.Edge == value.Exclusive {
			continue
		}
		l.ranges = append(l.ranges, r)
	}
}

// keepValues is keepIf with a test for the rows that are not NULL.
func (l *leaf) keepValues(v *value.Vector, rows []int, wants func(row int) bool) []int {
	nulls, orNull := v.Nulls, l.OrNull
	return keepIf(rows, func(row int) bool {
		if nulls[row] {
			return orNull
		}
		return wants(row)
	})
}

// keepIf is small enough to be inlined with its test, which leaves a loop without a jump to mispredict.
func keepIf(rows []int, wants func(row int) bool) []int {
	n := 0
	for _, row := range rows {
		rows[n] = row
		if wants(row) {
			n++
		}
	}
	return rows[:n]
}
