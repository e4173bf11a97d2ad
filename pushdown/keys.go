package pushdown

import (
	"bytes"
	"math"
	"slices"

	"hsql/store"
	"hsql/value"
)

// longestKey is HBase's own limit, which is above what hsql writes.
const longestKey = math.MaxInt16

// planRows chooses the keys to get or the spans to scan, and their order.
func (p *planner) planRows() {
	grids := p.gridsFor(p.boxes(p.where))
	p.notes.grids = grids
	row := make(value.Row, len(p.Layout.Mapping.Columns))
	// A get returns a row whole, which a per-cell row is too wide for, and cannot show history.
	isPartial := func(g grid) bool { return g.depth < len(p.parts) }
	if len(p.parts) > 0 && !p.Layout.PerCell && p.Query.AsOf == nil && !slices.ContainsFunc(grids, isPartial) {
		p.planGets(grids, row)
		return
	}
	var all []store.Span
	for i := range grids {
		all = p.appendSpans(all, &grids[i], row, max(1, p.budget()/len(grids)))
	}
	spans := unite(all)
	if p.notes.spans = spans; len(spans) == 0 {
		p.Sorted = true
		return
	}
	if !p.planOrder(spans, row) {
		p.Lanes = []Lane{{{Spans: spans}}}
	}
	p.Sparse = slices.ContainsFunc(p.tested, func(column int) bool {
		part := p.Layout.Key.PartOf(column)
		return part < 0 || slices.ContainsFunc(grids, func(g grid) bool { return part > g.depth && g.box[part].bound })
	})
	p.planSkipScan()
}

// gridsFor gives each box a grid. Once they have spent the budget, each of the rest gets its share of
// a second one.
func (p *planner) gridsFor(boxes []box) []grid {
	grids, left := make([]grid, len(boxes)), p.budget()
	for i, b := range boxes {
		grids[i] = p.gridFor(b, max(1, left, p.budget()/len(boxes)))
		left -= grids[i].size
	}
	return grids
}

func (p *planner) planGets(grids []grid, row value.Row) {
	type entry struct {
		key    []byte
		values int // where its values of the order's columns start
	}
	order := p.Query.Order
	if len(order) > 0 {
		order = p.essentialOrder()
	}
	p.Sorted = !slices.ContainsFunc(order, func(o Order) bool { return p.Layout.Key.PartOf(o.Column) < 0 || !p.sortable(o.Column) })
	if p.Sorted {
		p.Order = order
	}
	size := 0
	for i := range grids {
		size += grids[i].size
	}
	entries := make([]entry, 0, size)
	var values []value.Value
	for i := range grids {
		for start := range p.starts(&grids[i], row) {
			if start.end > 0 && start.end <= longestKey {
				entries = append(entries, entry{start.bytes[:start.end], len(values)})
				values = appendOrderValues(values, p.Order, row)
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if c := p.compareValues(p.Order, values[a.values:], values[b.values:]); c != 0 {
			return c
		}
		return bytes.Compare(a.key, b.key)
	})
	p.Keys = make([][]byte, len(entries))
	for i, e := range entries {
		p.Keys[i] = e.key
	}
	p.Keys = slices.CompactFunc(p.Keys, bytes.Equal)
	p.Sorted = p.Sorted || len(p.Keys) < 2
}

// appendSpans appends spans that hold the keys of a grid's box.
func (p *planner) appendSpans(spans []store.Span, g *grid, row value.Row, budget int) []store.Span {
	tails := p.nextTails(g, budget)
	for start := range p.starts(g, row) {
		spans = tails.appendUnder(spans, start.bytes)
		if key, ok := p.trimmedKey(g.depth, start); ok && len(p.parts) > 0 && (g.depth == len(p.parts) || g.box[g.depth].allowsNull()) {
			spans = append(spans, key)
		}
	}
	return spans
}

// nextTails returns how the keys of a grid can go on after their starts.
func (p *planner) nextTails(g *grid, budget int) Spans {
	everything := Spans{{}}
	switch {
	case len(p.parts) == 0:
		return everything
	case g.depth == len(p.parts):
		return nil
	}
	c := g.box[g.depth]
	if !c.narrows() {
		return everything
	}
	intervals := c.intervals()
	if len(intervals) > 1 && g.size*len(intervals) > budget {
		intervals, g.capped = c.extent(), true
	}
	var tails []store.Span
	if c.null {
		tails = p.nullTails(g.depth)
	}
	for _, iv := range intervals {
		ranges, ok := p.parts[g.depth].Codec.Ranges(iv)
		if !ok {
			p.notes.scattered = &p.parts[g.depth]
			return everything
		}
		for _, r := range ranges {
			tails = append(tails, p.tails(g.depth, r.Bytes)...)
		}
	}
	return unite(tails)
}

// maxPatterns caps a skip scan, whose filter compares each row with every pattern.
const maxPatterns = 64

// planSkipScan lets HBase seek from match to match where a key part is known but an earlier one is
// not. That needs each part up to the known one to start at a fixed offset.
func (p *planner) planSkipScan() {
	isReversed := func(l Lane) bool { return slices.ContainsFunc(l, func(r Run) bool { return r.Reverse }) }
	if !p.Sparse || len(p.parts) < 2 || p.Query.AsOf != nil || slices.ContainsFunc(p.Lanes, isReversed) {
		return
	}
	b, shallowest := p.enclose(p.where), len(p.parts)
	for i := range p.notes.grids {
		shallowest = min(shallowest, p.notes.grids[i].depth)
	}
	patterns := []store.RowPattern{extend(store.RowPattern{}, p.Layout.Key.Prefix, false)}
	var known []int
	for i := range p.parts {
		part := &p.parts[i]
		choices := p.patternChoices(b, i, i > shallowest && b[i].bound, maxPatterns/len(patterns))
		free := len(choices) == 0
		if free {
			if part.Traits.Width == 0 {
				break
			}
			choices = [][]byte{make([]byte, part.Traits.Width)}
		}
		var longer []store.RowPattern
		for _, pattern := range patterns {
			for _, choice := range choices {
				longer = append(longer, extend(pattern, choice, free))
			}
		}
		if patterns = longer; !free && i > shallowest {
			known = append(known, i)
			p.patterns, p.notes.skipped = slices.Clone(patterns), describedParts{b, known}
		}
		for j := range patterns {
			patterns[j] = extend(patterns[j], part.Separator, false)
		}
	}
}

// patternChoices returns the encodings that a part can have, if they are few and of one length.
func (p *planner) patternChoices(b box, part int, spread bool, most int) [][]byte {
	values, _ := p.pointsOf(b, part, spread, most)
	var choices [][]byte
	for _, v := range values {
		if v.Null {
			return nil
		}
		if p.parts[part].Type.Check(v) != nil {
			continue
		}
		choice, err := p.parts[part].Codec.Append(nil, v)
		if err != nil || len(choice) == 0 || len(choices) > 0 && len(choice) != len(choices[0]) {
			return nil
		}
		choices = append(choices, choice)
	}
	return choices
}

func extend(pattern store.RowPattern, key []byte, free bool) store.RowPattern {
	return store.RowPattern{
		Key:  slices.Concat(pattern.Key, key),
		Free: slices.Concat(pattern.Free, slices.Repeat([]bool{free}, len(key))),
	}
}
