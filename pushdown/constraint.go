package pushdown

import (
	"math"
	"slices"
	"sort"

	"hsql/value"
)

// constraint is the values that one column may have. The zero constraint allows all, and NULL.
type constraint struct {
	bound  bool
	null   bool
	values value.Set
}

func (in In) constraint() constraint {
	return constraint{bound: !in.OrNull || !in.Values.IsAll(), null: in.OrNull, values: in.Values}
}

func (c constraint) isEmpty() bool    { return c.bound && !c.null && c.values.IsEmpty() }
func (c constraint) allowsNull() bool { return !c.bound || c.null }

// narrows reports whether c shuts out any value besides NULL.
func (c constraint) narrows() bool { return c.bound && !c.values.IsAll() }

func (c constraint) allows(v value.Value) bool {
	return !c.bound || v.Null && c.null || c.values.Contains(v)
}

func (c constraint) intervals() []value.Interval {
	if !c.bound {
		return []value.Interval{{}}
	}
	return c.values.Intervals()
}

// extent returns the one interval around all of c's values, or none if it has none.
func (c constraint) extent() []value.Interval {
	intervals := c.intervals()
	if len(intervals) < 2 {
		return intervals
	}
	return []value.Interval{{Low: intervals[0].Low, High: intervals[len(intervals)-1].High}}
}

// and returns the values that both allow. Against a long list it takes time for the overlap only.
func (c constraint) and(class value.Class, o constraint) constraint {
	switch {
	case !c.bound:
		return o
	case !o.bound:
		return c
	case len(c.intervals()) > len(o.intervals()):
		c, o = o, c
	}
	c.null = c.null && o.null
	if extent := c.extent(); len(extent) > 0 {
		long, low, high := o.intervals(), extent[0].Low, extent[0].High
		long = long[sort.Search(len(long), func(i int) bool { return !endsBefore(class, long[i].High, low) }):]
		long = long[:sort.Search(len(long), func(i int) bool { return endsBefore(class, high, long[i].Low) })]
		c.values = value.Intersection(class, c.values, value.NewSet(class, slices.Clone(long)...))
	}
	return c
}

func endsBefore(class value.Class, high, low value.Bound) bool {
	return high.Edge != value.Unbounded && low.Edge != value.Unbounded && class.Compare(high.Value, low.Value) < 0
}

// points lists c's values if they are all given singly, or are at most spare more in ranges of
// whole steps. A real zero counts twice, as -0 has bytes of its own.
func (c constraint) points(t *value.Type, spare int) ([]value.Value, bool) {
	if !c.bound && spare == 0 {
		return nil, false
	}
	class := t.Class()
	points := make([]value.Value, 0, min(len(c.intervals()), 1024))
	if c.allowsNull() {
		points = append(points, value.Null)
	}
	for _, iv := range c.intervals() {
		low, high := iv.Low.Value, iv.High.Value
		if !class.IsPoint(iv) {
			if class != value.Signed && class != value.Unsigned {
				return nil, false
			}
			var some bool
			if low, high, some = t.Closed(iv); !some {
				continue
			}
			steps := uint64(high.Word-low.Word) / uint64(t.Step())
			if steps > uint64(spare) {
				return nil, false
			}
			for spare -= int(steps); low.Word != high.Word; low.Word += t.Step() {
				points = append(points, low)
			}
		}
		if class == value.Real && high.Float() == 0 {
			points = append(points, value.FromFloat(0))
			high = value.FromFloat(math.Copysign(0, -1))
		}
		points = append(points, high)
	}
	return points, true
}

// allowed returns the values that a column may have in a wanted row.
func (p *planner) allowed(column int) constraint {
	c, known := p.projected[column]
	if !known {
		if p.projected == nil {
			p.projected = map[int]constraint{}
		}
		c = project(p.where, column, p.Layout.Type(column).Class())
		c.null = c.null && !p.Layout.NeverNull(column)
		p.projected[column] = c
	}
	return c
}

// project returns what a predicate says about one column, whatever the others are.
func project(where Predicate, column int, class value.Class) constraint {
	var c constraint
	switch where := where.(type) {
	case In:
		if where.Column == column {
			c = where.constraint()
		}
	case And:
		var others []value.Set
		for _, child := range where {
			if one := project(child, column, class); !c.bound {
				c = one
			} else if one.bound {
				others, c.null = append(others, one.values), c.null && one.null
			}
		}
		if others != nil {
			c.values = value.Intersection(class, append(others, c.values)...)
		}
	case Or:
		var intervals []value.Interval
		for _, child := range where {
			one := project(child, column, class)
			if !one.bound {
				return one
			}
			if intervals == nil {
				intervals = make([]value.Interval, 0, len(where))
			}
			intervals, c.null = append(intervals, one.intervals()...), c.null || one.null
		}
		c.bound, c.values = true, value.NewSet(class, intervals...)
	}
	return c
}

// box has a constraint for each key part. It stands for the keys that meet them all.
type box []constraint

func (b box) isEverything() bool {
	return !slices.ContainsFunc(b, func(c constraint) bool { return c.bound })
}

// maxBoxes caps the product of ORs under an AND.
const maxBoxes = 4096

// enclose returns one box around the keys of the rows that a predicate wants.
func (p *planner) enclose(where Predicate) box {
	b := make(box, len(p.parts))
	for i := range b {
		b[i] = project(where, p.parts[i].Column, p.parts[i].Type.Class())
	}
	return b
}

// boxes returns boxes that together hold the keys of the rows that a predicate wants.
func (p *planner) boxes(where Predicate) []box {
	switch where := where.(type) {
	case Or:
		boxes := make([]box, 0, len(where))
		for _, child := range where {
			some := p.boxes(child)
			if len(some) == 1 && some[0].isEverything() {
				return some
			}
			boxes = append(boxes, some...)
		}
		return boxes
	case And:
		return p.boxesOfAll(where)
	case In:
		return p.boxesOfAll(And{where})
	}
	return []box{make(box, len(p.parts))}
}

func (p *planner) boxesOfAll(where And) []box {
	boxes := []box{make(box, len(p.parts))}
	var nested []Predicate
	var repeated bool
	for _, child := range where {
		in, isLeaf := child.(In)
		if !isLeaf {
			nested = append(nested, child)
		} else if i := p.Layout.Key.PartOf(in.Column); i >= 0 {
			repeated = repeated || boxes[0][i].bound
			boxes[0][i] = in.constraint()
		}
	}
	if repeated {
		boxes[0] = p.enclose(where) // in one pass, where pair by pair would be quadratic
	}
	if slices.ContainsFunc(boxes[0], constraint.isEmpty) {
		return nil
	}
	for _, child := range nested {
		others := p.boxes(child)
		if len(others) == 1 && others[0].isEverything() {
			continue
		}
		if len(boxes) == 1 && boxes[0].isEverything() {
			boxes = others
			continue
		}
		if len(boxes)*len(others) > max(maxBoxes, len(boxes), len(others)) {
			others, p.notes.widened = []box{p.enclose(child)}, true
		}
		// Many products in a row are quadratic too. Leaving a condition out keeps a superset.
		if p.products += len(boxes) * len(others); p.products > p.budget() {
			p.notes.widened = true
			break
		}
		boxes = p.product(boxes, others)
	}
	return boxes
}

func (p *planner) product(left, right []box) []box {
	var boxes []box
	for _, a := range left {
		for _, b := range right {
			both := make(box, len(a))
			for i := range both {
				both[i] = a[i].and(p.parts[i].Type.Class(), b[i])
			}
			if !slices.ContainsFunc(both, constraint.isEmpty) {
				boxes = append(boxes, both)
			}
		}
	}
	return boxes
}
