package pushdown

import (
	"bytes"
	"iter"
	"slices"

	"hsql/value"
)

// grid lists all the ways in which the keys of a box can start, over its first depth parts.
type grid struct {
	box   box
	depth int
	// size is the product of the axes' lengths.
	size int
	axes []axis
	// derived are the parts that are computed from the axes.
	derived []int
	// capped means that the next part has a list of values too, but too long a one.
	capped bool
}

// axis is the values to try for one key part.
type axis struct {
	part   int
	values []value.Value
	// fanned means that they are all that a computed part can be.
	fanned bool
}

// maxSpread is the most values that a range is spread into, where a list of them reads less.
const maxSpread = 256

// gridFor returns the deepest grid that reads less for each part that it takes in, within a budget.
func (p *planner) gridFor(b box, budget int) grid {
	g := grid{box: b, size: 1}
	for g.depth < len(p.parts) {
		next := g.depth + 1
		for next < len(p.parts) && p.parts[next].Formula != nil {
			next++
		}
		if !p.deepen(&g, budget, next < len(p.parts) && b[next].narrows(), len(p.parts)) {
			break
		}
	}
	return g
}

// deepen takes the next part into g, if its values can be listed. With spread, it tries all values of
// a short range or a small domain. Inputs of a formula that lie beyond reach need to have one value.
func (p *planner) deepen(g *grid, budget int, spread bool, reach int) bool {
	i := g.depth
	part := &p.parts[i]
	switch {
	case g.has(i):
	case part.Formula != nil && p.addInputs(g, budget, reach):
		g.derived = append(g.derived, i)
	default:
		a := axis{part: i}
		var ok bool
		if part.Formula != nil && spread && part.Formula.Domain() != nil {
			a.values = slices.DeleteFunc(slices.Clone(part.Formula.Domain()), func(v value.Value) bool { return !g.box[i].allows(v) })
			a.fanned, ok = !g.box[i].narrows(), true
		} else {
			a.values, ok = p.pointsOf(g.box, i, spread || !part.Traits.Sorted && g.box[i].narrows(), g.room(budget))
		}
		if g.capped = ok && !g.add(a, budget); g.capped || !ok {
			return false
		}
	}
	g.depth++
	return true
}

// addInputs gives g an axis for every input of its next part, or else for none.
func (p *planner) addInputs(g *grid, budget, reach int) bool {
	formula, with := p.parts[g.depth].Formula, *g
	for _, column := range formula.Inputs() {
		i := p.Layout.Key.PartOf(column)
		if with.has(i) {
			continue
		}
		values, ok := p.pointsOf(g.box, i, formula.Domain() == nil && g.box[i].narrows(), with.room(budget))
		if !ok || i >= reach && len(values) > 1 || !with.add(axis{part: i, values: values}, budget) {
			return false
		}
	}
	*g = with
	return true
}

// pointsOf lists the values of a part, unless that plainly takes more than the budget.
func (p *planner) pointsOf(b box, part int, spread bool, budget int) ([]value.Value, bool) {
	if len(b[part].values.Intervals()) > budget {
		return nil, false
	}
	spare := 0
	if spread {
		spare = min(maxSpread, budget)
	}
	values, ok := b[part].points(p.parts[part].Type, spare)
	if len(values) > 0 && values[0].Null && !p.parts[part].Nullable {
		values = values[1:]
	}
	if pt := &p.parts[part]; pt.Type.Class() == value.Real {
		// Some encodings write -0 as 0, which is then one key and not two.
		values = slices.CompactFunc(values, func(a, b value.Value) bool {
			if a.Null || b.Null || a.Float() != b.Float() {
				return false
			}
			x, errX := pt.Codec.Append(nil, a)
			y, errY := pt.Codec.Append(nil, b)
			return errX == nil && errY == nil && bytes.Equal(x, y)
		})
	}
	return values, ok
}

func (g *grid) has(part int) bool {
	return slices.ContainsFunc(g.axes, func(a axis) bool { return a.part == part })
}

// room is the length that one more axis may have.
func (g *grid) room(budget int) int { return budget / max(1, g.size) }

func (g *grid) add(a axis, budget int) bool {
	if len(a.values) > g.room(budget) {
		return false
	}
	g.axes, g.size = append(g.axes, a), g.size*len(a.values)
	return true
}

// keyStart is the bytes of a key's first parts. A key whose other parts vanish stops at end.
type keyStart struct {
	bytes []byte
	end   int
}

// starts yields each start that a key of the grid can have, with its values in row. Values that
// cannot be encoded are in no key.
func (p *planner) starts(g *grid, row value.Row) iter.Seq[keyStart] {
	return func(yield func(keyStart) bool) {
		var buffer []byte
		for n := range g.size {
			for i := len(g.axes) - 1; i >= 0; i-- {
				a := &g.axes[i]
				row[p.parts[a.part].Column], n = a.values[n%len(a.values)], n/len(a.values)
			}
			if !p.derive(g, row) {
				continue
			}
			if cap(buffer) < 64 {
				buffer = make([]byte, 0, min(64*(g.size-n), 1<<14))
			}
			start, end, err := p.Layout.AppendKeyStart(buffer, row, g.depth)
			if err != nil {
				continue
			}
			if buffer = start[len(start):]; !yield(keyStart{slices.Clip(start), end}) {
				return
			}
		}
	}
}

func (p *planner) derive(g *grid, row value.Row) bool {
	for _, i := range g.derived {
		v, err := p.parts[i].Formula.Eval(row)
		if err != nil || !g.box[i].allows(v) {
			return false
		}
		row[p.parts[i].Column] = v
	}
	return true
}
