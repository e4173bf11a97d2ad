package pushdown

import (
	"bytes"
	"slices"

	"hsql/codec"
	"hsql/store"
	"hsql/value"
)

// maxLanes is the most scans that are merged, and as many salt buckets as Phoenix allows.
const maxLanes = 256

// Compare orders two values of the column, of the given class.
func (o Order) Compare(class value.Class, a, b value.Value) int {
	if o.Descending {
		a, b = b, a
	}
	switch {
	case a.Null && b.Null:
		return 0
	case a.Null:
		return -1
	case b.Null:
		return 1
	}
	return class.Compare(a, b)
}

func appendOrderValues(dst []value.Value, order []Order, row value.Row) []value.Value {
	for _, o := range order {
		dst = append(dst, row[o.Column])
	}
	return dst
}

func (p *planner) compareValues(order []Order, a, b []value.Value) int {
	for i, o := range order {
		if c := o.Compare(p.Layout.Type(o.Column).Class(), a[i], b[i]); c != 0 {
			return c
		}
	}
	return 0
}

// sortable reports whether the column's class sorts as SQL does.
func (p *planner) sortable(column int) bool {
	t := p.Layout.Type(column)
	return t.Kind != value.JSON && t.Collation == ""
}

// isConstant reports whether all wanted rows have one value, bit for bit, in the column.
func (p *planner) isConstant(column int) bool {
	if column == p.Layout.Family && len(p.Layout.Scope) == 1 {
		return true
	}
	c := p.allowed(column)
	if len(c.intervals()) > 1 {
		return false
	}
	points, ok := c.points(p.Layout.Type(column), 0)
	return ok && len(points) < 2
}

// essentialOrder returns the query's order without the columns that cannot break a tie.
func (p *planner) essentialOrder() []Order {
	var order []Order
	identity := p.Layout.Identity()
	// 0 and -0 are two keys that tie, as may two keys under a collation.
	unique := identity != nil && !slices.ContainsFunc(identity, func(column int) bool {
		return p.Layout.Type(column).Class() == value.Real || !p.sortable(column)
	})
	open := slices.DeleteFunc(identity, p.isConstant)
	for _, o := range p.Query.Order {
		if unique && len(open) == 0 {
			break
		}
		if !slices.ContainsFunc(order, func(seen Order) bool { return seen.Column == o.Column }) && !p.isConstant(o.Column) {
			order = append(order, o)
			open = slices.DeleteFunc(open, func(column int) bool { return column == o.Column })
		}
	}
	return order
}

// planOrder arranges the spans in lanes that are each in the query's order, and reports whether it
// has. It lists the values of as few leading parts as it takes for the bytes of the rest to sort.
func (p *planner) planOrder(spans Spans, row value.Row) bool {
	if len(p.Query.Order) == 0 {
		return false
	}
	order := p.essentialOrder()
	if p.Sorted = len(order) == 0; p.Sorted || len(p.parts) == 0 ||
		slices.ContainsFunc(order, func(o Order) bool { return !p.sortable(o.Column) }) {
		return false
	}
	b := make(box, len(p.parts))
	for i := range b {
		b[i] = p.allowed(p.parts[i].Column)
	}
	for depth := range len(p.parts) + 1 {
		g := grid{box: b, size: 1}
		for g.depth < depth {
			if !p.deepen(&g, p.budget(), p.parts[g.depth].Formula != nil, depth) {
				return false
			}
		}
		if lanes, ok := p.lanesFor(&g, order, spans, row); ok {
			p.Lanes, p.Order, p.Sorted = lanes, order, true
			if len(lanes) > 1 {
				for _, o := range order {
					p.decode(o.Column)
				}
			}
			return true
		}
	}
	return false
}

// stretch is keys that are in order when read in one direction.
type stretch struct {
	tails   Spans
	reverse bool
	// null marks the stretch in which the next part is NULL.
	null bool
}

// lanesFor sorts the starts of a grid by the columns that lead the order. Starts that tie on those
// go to different lanes; under each, the stretches sort by the other columns.
func (p *planner) lanesFor(g *grid, order []Order, spans Spans, row value.Row) ([]Lane, bool) {
	inStart := func(o Order) bool { part := p.Layout.Key.PartOf(o.Column); return 0 <= part && part < g.depth }
	lead := order
	if i := slices.IndexFunc(order, func(o Order) bool { return !inStart(o) }); i >= 0 {
		lead = order[:i]
	}
	rest := slices.DeleteFunc(slices.Clone(order), inStart)
	stretches, ok := p.stretches(g, rest, order[0].Descending)
	if !ok {
		return nil, false
	}
	type entry struct {
		keyStart
		values []value.Value
	}
	var entries []entry
	for start := range p.starts(g, row) {
		entries = append(entries, entry{start, appendOrderValues(nil, lead, row)})
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return p.compareValues(lead, a.values, b.values) })

	var lanes []Lane
	next := 0
	for i, e := range entries {
		if len(rest) == 0 || i > 0 && p.compareValues(lead, entries[i-1].values, e.values) != 0 {
			next = 0
		}
		runs := p.runsUnder(g.depth, e.keyStart, stretches, spans)
		switch {
		case len(runs) == 0:
			continue
		case next == maxLanes:
			return nil, false
		case next == len(lanes):
			lanes = append(lanes, nil)
		}
		for _, run := range runs {
			lanes[next] = lanes[next].append(run)
		}
		next++
	}
	for _, lane := range lanes {
		for _, run := range lane {
			if run.Reverse {
				slices.Reverse(run.Spans)
			}
		}
	}
	return lanes, true
}

// runsUnder returns the parts of the spans that lie in each stretch under a start.
func (p *planner) runsUnder(depth int, start keyStart, stretches []stretch, spans Spans) []Run {
	var runs []Run
	for _, s := range stretches {
		windows := s.tails.appendUnder(nil, start.bytes)
		if key, ok := p.trimmedKey(depth, start); ok && s.null {
			windows = append(windows, key)
		}
		var inside Spans
		for _, window := range unite(windows) {
			inside = append(inside, spans.Clip(window)...)
		}
		if len(inside) > 0 {
			runs = append(runs, Run{inside, s.reverse})
		}
	}
	return runs
}

// append adds a run to a lane under construction, in which reversed runs hold their spans last first.
// A run that goes on where the last one stops joins it, so that one scan reads both.
func (l Lane) append(run Run) Lane {
	if run.Reverse {
		slices.Reverse(run.Spans)
	}
	if len(l) == 0 || l[len(l)-1].Reverse != run.Reverse {
		return append(l, run)
	}
	last := &l[len(l)-1]
	end := &last.Spans[len(last.Spans)-1]
	below, above := *end, run.Spans[0]
	if run.Reverse {
		below, above = above, below
	}
	if !precedes(below, above) {
		return append(l, run)
	}
	if bytes.Equal(below.Stop, above.Start) {
		*end, run.Spans = store.Span{Start: below.Start, Stop: above.Stop}, run.Spans[1:]
	}
	last.Spans = append(last.Spans, run.Spans...)
	return l
}

// stretches returns, in order, how to read the keys under one start of a grid. Where either
// direction will do, it takes reverse.
func (p *planner) stretches(g *grid, order []Order, reverse bool) ([]stretch, bool) {
	switch {
	case g.depth == len(p.parts):
		return []stretch{{reverse: reverse, null: true}}, p.cellsSort(order)
	case len(order) == 0:
		return []stretch{{tails: Spans{{}}, reverse: reverse, null: true}}, true
	case order[0].Column != p.parts[g.depth].Column || !p.partSorts(g.depth, len(order) > 1):
		return nil, false
	}
	reverse, forced, ok := p.laterPartsSort(g, order[1:])
	if !ok {
		return nil, false
	}
	var stretches []stretch
	c := g.box[g.depth]
	if c.allowsNull() && p.parts[g.depth].Nullable {
		stretches = append(stretches, stretch{p.nullTails(g.depth), reverse || !forced && order[0].Descending, true})
	}
	var taken Spans
	for _, iv := range c.extent() {
		ranges, ok := p.parts[g.depth].Codec.Ranges(iv)
		if !ok {
			return nil, false
		}
		for _, r := range ranges {
			s := stretch{tails: p.tails(g.depth, r.Bytes), reverse: r.Descending != order[0].Descending}
			overlaps := slices.ContainsFunc(s.tails, func(tail store.Span) bool { return len(taken.Clip(tail)) > 0 })
			if overlaps || forced && s.reverse != reverse {
				return nil, false
			}
			stretches, taken = append(stretches, s), unite(append(taken, s.tails...))
		}
	}
	if order[0].Descending {
		slices.Reverse(stretches)
	}
	return stretches, true
}

// partSorts reports whether keys sort by a part as its bytes do, and, if they must, keep rows that
// tie on it together. A separator above 00 spoils the first: 'abc|' sorts before 'ab|'.
func (p *planner) partSorts(part int, tiesMatter bool) bool {
	pt := &p.parts[part]
	endsLow := part == len(p.parts)-1 || pt.SelfEnding() || string(pt.Separator) == "\x00"
	return pt.Traits.Sorted && endsLow && (!tiesMatter || pt.Type.Class() != value.Real)
}

// laterPartsSort reports whether keys that agree up to the part after a grid are in order when read
// in one direction, and whether that direction is forced.
func (p *planner) laterPartsSort(g *grid, order []Order) (reverse, forced, ok bool) {
	for i := g.depth + 1; i < len(p.parts) && len(order) > 0; i++ {
		part := &p.parts[i]
		if part.Column != order[0].Column {
			if p.isConstant(part.Column) {
				continue
			}
			return false, false, false
		}
		descending, single := singleRange(part.Codec, g.box[i])
		wanted := descending != order[0].Descending
		// The bytes of NULL are the lowest, which is its place only if the others ascend.
		nullStrays := descending && part.Nullable && g.box[i].allowsNull()
		if !single || nullStrays || !p.partSorts(i, len(order) > 1) || forced && wanted != reverse {
			return false, false, false
		}
		reverse, forced, order = wanted, true, order[1:]
	}
	return reverse, forced, p.cellsSort(order)
}

// singleRange reports whether the bytes of all values in c lie in one range, and its direction.
// Those of a signed Java number do only on one side of zero.
func singleRange(of codec.Codec, c constraint) (descending, ok bool) {
	extent := c.extent()
	if len(extent) == 0 || !of.Traits().Sorted {
		return false, false
	}
	ranges, ok := of.Ranges(extent[0])
	return len(ranges) > 0 && ranges[0].Descending, ok && len(ranges) < 2
}

// cellsSort reports whether the SQL rows of one HBase row are in order. Cells come by family, then
// qualifier, then newest first, whichever way the rows are read.
func (p *planner) cellsSort(order []Order) bool {
	l := p.Layout
	for i, column := range []int{l.Family, l.Qualifier, l.Timestamp} {
		switch {
		case len(order) == 0:
			return true
		case i == 0 && len(l.Scope) == 1, column >= 0 && p.isConstant(column):
			continue
		case column != order[0].Column:
			return false
		}
		descending, ok := true, true
		if column != l.Timestamp {
			descending, ok = singleRange(l.Codec(column), p.allowed(column))
		}
		if !ok || descending != order[0].Descending || len(order) > 1 && l.Type(column).Class() == value.Real {
			return false
		}
		order = order[1:]
	}
	return len(order) == 0
}
