package cache

import "hsql/store"

// maxWasted is how many states of a region may go by unused before it has to hold still first.
const maxWasted = 2

// region is one state of a region. The next state is another value.
type region struct {
	store.Stamp
	// gone means that a later state has been seen.
	gone bool
	// wasted counts the states before this one, in a row, that served no read.
	wasted int
	// steady means that two views have seen this state, and served that a read has gained from it.
	steady, served bool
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
