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
	errBadBytes      = errors.New("some stored bytes do not fit their column")
	errDoesNotFit    = errors.New("the columns do not fit in --cache-size")
	errWideRows      = errors.New("the rows are wide, and HBase can leave out most of their bytes")
	errHugeRows      = errors.New("the rows are too large")
)

const (
	// restFactor makes fruitless work wait that many times its own length, which bounds its share of all time.
	restFactor = 20
	// minRefusal is the least time for which a load that was given up is not tried again.
	minRefusal = time.Minute
)

// refusal keeps a load that was given up from being repeated, by reads of at least its keys and columns.
type refusal struct {
	// region is the one state that is at fault, or nil if the other regions would fare no better.
	region  *region
	extent  store.Span
	columns []int
	cause   error
	until   time.Time
}

func (l *load) refuse(cause error, took time.Duration) {
	s := l.segment
	f := refusal{extent: l.extent, columns: l.ids, cause: cause, until: time.Now().Add(max(minRefusal, restFactor*took))}
	if errors.Is(cause, errKeepsChanging) || errors.Is(cause, errExpiresSoon) || errors.Is(cause, errBadBytes) {
		f.region, f.extent = s.region, s.span
	}
	s.table.refusals = append(s.table.refusals, f)
}

// obstacleIn says why the view should not load from a region, or returns "". Filtered means that
// its own scan would have HBase leave out more than a load does.
func (v *View) obstacleIn(r *region, filtered bool) string {
	switch {
	case r.Doubt != "":
		return r.Doubt
	case r.gone, r.wasted >= maxWasted && !r.steady:
		return errKeepsChanging.Error()
	}
	t, now := v.table, time.Now()
	t.refusals = slices.DeleteFunc(t.refusals, func(f refusal) bool { return now.After(f.until) })
	lacks := func(id int) bool { return !slices.Contains(v.plan.Columns, id) }
	for _, f := range t.refusals {
		if (f.region == nil || f.region == r) && v.extent.Covers(f.extent) && !slices.ContainsFunc(f.columns, lacks) &&
			(filtered || !errors.Is(f.cause, errWideRows)) {
			return f.cause.Error()
		}
	}
	return ""
}
