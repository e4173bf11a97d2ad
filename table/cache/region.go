package cache

import (
	"errors"
	"slices"
	"time"

	"hsql/store"
)

// The obstacles that the cache itself finds, as EXPLAIN gives them.
var (
	errKeepsChanging = errors.New("a region keeps changing")
	errExpiresSoon   = errors.New("cells are about to expire")
	errDoesNotFit    = errors.New("the columns do not fit in --cache-size")
	errBadBytes      = errors.New("some stored bytes do not fit their column")
	errWideRows      = errors.New("the rows are wide, and HBase can leave out most of their bytes")
	errHugeRows      = errors.New("the rows are too large")
)

const (
	// maxWasted is how many states of a region may go by unused before it has to hold still first.
	maxWasted = 2
	// restFactor makes fruitless work wait that many times its own length, which bounds its share of all time.
	restFactor = 20
	// minRefusal is the least time for which a load that was given up is not tried again.
	minRefusal = time.Minute
)

// region is one state of a region. The next state is another value.
type region struct {
	store.Stamp
	// gone means that a later state has been seen.
	gone bool
	// wasted counts the states before this one, in a row, that served no read.
	wasted int
	// steady means that two views have seen this state, and served that a read has gained from it.
	steady, served bool
	refusals       []refusal
}

// refusal keeps a load that was given up from being repeated.
type refusal struct {
	span    store.Span
	columns []int
	// filtered limits it to reads for which HBase would have left something out.
	filtered bool
	reason   string
	until    time.Time
}

// obstacle says why columns of a span should not be loaded, or returns "".
func (r *region) obstacle(span store.Span, columns []int, filtered bool) string {
	switch {
	case r.Doubt != "":
		return r.Doubt
	case r.gone, r.wasted >= maxWasted && !r.steady:
		return errKeepsChanging.Error()
	}
	r.refusals = slices.DeleteFunc(r.refusals, func(f refusal) bool { return time.Now().After(f.until) })
	for _, f := range r.refusals {
		lacks := func(id int) bool { return !slices.Contains(columns, id) }
		if span.Covers(f.span) && !slices.ContainsFunc(f.columns, lacks) && (filtered || !f.filtered) {
			return f.reason
		}
	}
	return ""
}

// observe returns the states that the stamps, which are of adjacent regions, stand for. It drops
// what they show to be out of date.
func (c *Cache) observe(t *table, stamps []store.Stamp) []*region {
	current := make([]*region, len(stamps))
	seen := store.Span{Start: stamps[0].Region.Span.Start, Stop: stamps[len(stamps)-1].Region.Span.Stop}
	before := map[string]*region{}
	for start, r := range t.regions {
		if !r.Region.Span.Intersect(seen).IsEmpty() {
			before[start] = r
			delete(t.regions, start)
		}
	}
	for i, stamp := range stamps {
		start := string(stamp.Region.Span.Start)
		switch old := before[start]; {
		case old != nil && old.matches(stamp):
			current[i], old.steady = old, true
			delete(before, start)
		case old != nil && !old.served:
			current[i] = &region{Stamp: stamp, wasted: old.wasted + 1}
		default:
			current[i] = &region{Stamp: stamp}
		}
		t.regions[start] = current[i]
	}
	for _, r := range before {
		r.gone = true
	}
	c.dropIf(t, func(s *segment) bool { return s.region.gone || s.load == nil && s.expired() })
	return current
}

func (r *region) matches(stamp store.Stamp) bool {
	return r.Token == stamp.Token && r.Doubt == stamp.Doubt
}
