package pushdown

import (
	"fmt"
	"math"
	"slices"

	"hsql/mapping"
	"hsql/mapping/layout"
	"hsql/store"
	"hsql/value"
)

const (
	// cellOverhead is about what a cell takes on the wire besides its value.
	cellOverhead = 48
	// worthNarrowing is the bytes per row that picking single cells has to save. HBase sends a few
	// small cells faster than it steps over them.
	worthNarrowing = 1024
)

// planCells chooses the cells to read, and the filters on them.
func (p *planner) planCells() {
	if p.Layout.PerCell {
		p.planOwnCells()
		return
	}
	var rows store.Filter
	// For one row, a filter costs HBase more to set up than it can save.
	if len(p.Keys) != 1 {
		budget := maxComparisons
		rows = p.rowFilter(p.where, &budget)
	}
	p.selection.Filter = allOf(rows, p.narrow())
}

// planCounters asks for all versions where they are CDAP's increments.
func (p *planner) planCounters() error {
	for _, column := range p.Columns {
		if column == layout.RawCells {
			continue
		}
		switch c := &p.Layout.Mapping.Columns[column]; {
		case c.Counter != "" && p.Query.AsOf != nil:
			return fmt.Errorf("%w: counter %s keeps no history, since its increments are merged", ErrNoHistory, value.QuoteName(c.Name))
		case c.Counter == mapping.CDAP:
			p.selection.Versions = math.MaxInt32
		}
	}
	return nil
}

// narrow leaves out cells that no column needs, through the selection or the filter that it returns.
// A row exists as long as it has any cell in the scope, so every row must still send one.
func (p *planner) narrow() store.Filter {
	if slices.Contains(p.Columns, layout.RawCells) {
		return nil
	}
	columns := p.Layout.Mapping.Columns
	needed, saved := 0, 0
	for i := range columns {
		switch {
		case columns[i].Source.Kind == mapping.FromKey:
		case slices.Contains(p.Columns, i):
			needed++
		default:
			saved += estimatedSize(&columns[i])
		}
	}
	if needed == 0 {
		return store.All{store.FirstCell{}, store.NoValues{}}
	}
	singly := saved > worthNarrowing
	if !singly && len(p.Layout.Scope) == 1 {
		return nil
	}
	families, cells := p.neededCells(singly)
	if slices.ContainsFunc(p.tested, func(column int) bool {
		// A readless counter has a value without a cell.
		return columns[column].Source.Kind != mapping.FromKey && columns[column].Counter != mapping.Readless && !p.allowed(column).allowsNull()
	}) {
		// Every wanted row has one of the needed cells, so none can get lost.
		p.selection.Families, p.selection.Columns = families, cells
		return nil
	}
	if !singly || len(families)+len(cells) > maxComparisons {
		return nil
	}
	picks := store.Any{store.FirstCell{}}
	for _, family := range families {
		picks = append(picks, store.FamilyIs(family))
	}
	for _, cell := range cells {
		picks = append(picks, store.QualifierIs(cell.Qualifier))
	}
	return picks
}

// neededCells returns the families to read whole and, if singly, the cells to read alone.
func (p *planner) neededCells(singly bool) (families []string, cells []store.Column) {
	for _, column := range p.Columns {
		switch source := p.Layout.Mapping.Columns[column].Source; {
		case source.Kind == mapping.FromKey:
		case source.Kind == mapping.FromPrefix || slices.Contains(p.Layout.Readless, column) || !singly:
			families = append(families, source.Cell.Family)
		case !slices.Contains(cells, source.Cell):
			cells = append(cells, source.Cell)
		}
	}
	slices.Sort(families)
	families = slices.Compact(families)
	return families, slices.DeleteFunc(cells, func(c store.Column) bool { return slices.Contains(families, c.Family) })
}

// estimatedSize guesses the bytes that a column adds to a row, taking strings to be a quarter full.
func estimatedSize(c *mapping.Column) int {
	switch {
	case c.Source.Kind == mapping.FromCellTimestamp, c.Source.Field > 1:
		return 0
	case c.Type.Kind == value.JSON:
		return cellOverhead + worthNarrowing
	case c.Type.Bounded():
		return cellOverhead + 8
	}
	return cellOverhead + int(min(c.Type.Length/4, worthNarrowing))
}

// planOwnCells narrows a per-cell mapping by family, qualifier and time.
func (p *planner) planOwnCells() {
	l := p.Layout
	filters := []store.Filter{p.narrowFamilies(), p.qualifierFilter()}
	if !slices.ContainsFunc(p.Columns, func(column int) bool {
		return column == layout.RawCells || l.Mapping.Columns[column].Source.Kind == mapping.FromValue
	}) {
		filters = append(filters, store.NoValues{})
	}
	p.selection.Filter = allOf(filters...)
	// Only the lower bound goes to HBase. Under an upper one it would return older versions in the
	// place of the newer ones, which the mapping does not show.
	if l.Timestamp >= 0 {
		if extent := p.allowed(l.Timestamp).extent(); len(extent) > 0 && extent[0].Low.Edge != value.Unbounded {
			since := extent[0].Low.Value.Word
			if l.Type(l.Timestamp).Kind.IsInstant() {
				since /= 1000
			}
			p.selection.Since = min(max(0, since), store.Now-1)
		}
	}
	p.picksCells = filters[0] != nil || filters[1] != nil || p.selection.Since > 0 || len(p.selection.Families) < len(l.Scope)
}

func (p *planner) narrowFamilies() store.Filter {
	l := p.Layout
	if l.Family < 0 || !p.allowed(l.Family).narrows() {
		return nil
	}
	c, of := p.allowed(l.Family), l.Codec(l.Family)
	if l.Scope != nil {
		families := slices.DeleteFunc(slices.Clone(l.Scope), func(family string) bool {
			v, err := of.Decode([]byte(family))
			return err == nil && !c.allows(v)
		})
		if p.selection.Families = families; len(families) == 0 {
			p.Lanes, p.Sorted = nil, true
		}
		return nil
	}
	// A filter, since naming a family that the table lacks is an error.
	points, ok := c.points(l.Type(l.Family), 0)
	if !ok || len(points) > maxIntervals {
		return nil
	}
	var choices []store.Filter
	for _, v := range points {
		if name, err := of.Append(nil, v); err == nil {
			choices = append(choices, store.FamilyIs(name))
		}
	}
	return anyOf(choices...)
}

func (p *planner) qualifierFilter() store.Filter {
	l := p.Layout
	if l.Qualifier < 0 || !p.allowed(l.Qualifier).narrows() {
		return nil
	}
	c := p.allowed(l.Qualifier)
	intervals := c.intervals()
	if len(intervals) > maxIntervals {
		intervals = c.extent()
	}
	var spans []store.Span
	for _, iv := range intervals {
		ranges, ok := l.Codec(l.Qualifier).Ranges(iv)
		if !ok {
			return nil
		}
		for _, r := range ranges {
			spans = append(spans, spansOf(r.Bytes)...)
		}
	}
	var choices []store.Filter
	for _, span := range unite(spans) {
		choices = append(choices, store.QualifierRange(span))
	}
	return anyOf(choices...)
}
