package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"hsql/sqlengine/dialect/compare"
)

// The sides of a join.
const (
	leftSide = iota
	rightSide
)

// narrowable says, for each side, whether a join gives the same rows without those that match nothing.
func narrowable(op plan.JoinType) [2]bool {
	switch op {
	case plan.JoinTypeInner, plan.JoinTypeHash, plan.JoinTypeSemi, plan.JoinTypeSemiHash:
		return [2]bool{true, true}
	case plan.JoinTypeLeftOuter, plan.JoinTypeLeftOuterHash, plan.JoinTypeAntiIncludeNulls, plan.JoinTypeAntiHashIncludeNulls:
		return [2]bool{rightSide: true}
	}
	return [2]bool{}
}

// keyJoin runs one of the engine's joins, after narrowing a scan on one side to the keys on the other.
type keyJoin struct {
	plan.UnaryNode
	routes []*route
}

// route is one way to narrow a join.
type route struct {
	driver int // the side that is read first
	// offset is where that side's columns stand in the rows that the links read.
	offset int
	target *Scan
	links  []link
	taken  bool
}

// planJoin prepares the routes of a join, and keeps its right side from being read for each left row.
func planJoin(ctx *sql.Context, join *plan.JoinNode) (sql.Node, error) {
	if join.Op.IsRange() || join.Op.IsFullOuter() {
		return join, nil
	}
	sides := slices.Clone(join.Children())
	if _, lateral := sides[rightSide].(*plan.JSONTable); lateral {
		return join, nil
	}
	routes := findRoutes(ctx, join)
	if len(routes) > 0 {
		sides[leftSide] = newBuffered(sides[leftSide])
	}
	var err error
	if lookup, hashed := sides[rightSide].(*plan.HashLookup); !hashed {
		sides[rightSide] = newBuffered(sides[rightSide])
	} else if len(routes) > 0 {
		if sides[rightSide], err = lookup.WithChildren(ctx, newBuffered(lookup.Child)); err != nil {
			return nil, err
		}
	}
	node, err := join.WithChildren(ctx, sides...)
	if err != nil || len(routes) == 0 {
		return node, err
	}
	return &keyJoin{plan.UnaryNode{Child: node}, routes}, nil
}

func findRoutes(ctx *sql.Context, join *plan.JoinNode) []*route {
	var routes []*route
	widths := [2]int{len(join.Left().Schema(ctx)), len(join.Right().Schema(ctx))}
	starts := [2]int{rightSide: widths[leftSide]}
	for _, condition := range expression.SplitConjunction(ctx, join.Filter) {
		for _, l := range links(ctx, condition) {
			for side, node := range join.Children() {
				target, at := locate(ctx, node, l.column)
				if target == nil || l.op != compare.Equal || !narrowable(join.Op)[side] {
					continue
				}
				// An enclosing join may put columns of its own before both sides.
				driver := 1 - side
				offset := l.column.Index() - at - starts[side] + starts[driver]
				if offset < 0 || !l.readsOnly(ctx, offset, offset+widths[driver]) {
					continue
				}
				i := slices.IndexFunc(routes, func(r *route) bool { return r.target == target })
				if i < 0 {
					i, routes = len(routes), append(routes, &route{driver: driver, offset: offset, target: target})
				}
				routes[i].links = append(routes[i].links, l)
			}
		}
	}
	return routes
}

// locate finds the scan that has field in its key, and the field's position in node's rows. It only
// looks where dropping a row of the scan drops just the rows of node that hold it.
func locate(ctx *sql.Context, node sql.Node, field *expression.GetField) (*Scan, int) {
	switch n := node.(type) {
	case *Scan:
		if at := n.position(field); at >= 0 && n.layout().Key.PartOf(n.Columns[at]) >= 0 {
			return n, at
		}
	case *plan.Filter, *plan.HashLookup, *buffered, *keyJoin, *keyFilter:
		return locate(ctx, n.Children()[0], field)
	case *plan.JoinNode:
		sides := narrowable(n.Op)
		if scan, at := locate(ctx, n.Left(), field); scan != nil && sides[rightSide] {
			return scan, at
		}
		if scan, at := locate(ctx, n.Right(), field); scan != nil && sides[leftSide] && !n.Op.IsPartial() {
			return scan, len(n.Left().Schema(ctx)) + at
		}
	}
	return nil, 0
}

// BuildRowIter tries the routes from the smallest driver up, now that the joins above have narrowed their
// scans, until one has few enough rows.
func (j *keyJoin) BuildRowIter(ctx *sql.Context, b sql.NodeExecBuilder, row sql.Row) (sql.RowIter, error) {
	sides := j.Child.Children()
	sizes := [2]float64{estimate(ctx, sides[leftSide]), estimate(ctx, sides[rightSide])}
	for _, r := range slices.SortedStableFunc(slices.Values(j.routes), func(a, b *route) int { return cmp.Compare(sizes[a.driver], sizes[b.driver]) }) {
		driver := sides[r.driver]
		if lookup, ok := driver.(*plan.HashLookup); ok {
			driver = lookup.Child
		}
		source := driver.(*buffered)
		if source.filled || sizes[r.driver] > max(MaxLookups, r.target.Estimate(ctx)/FilteredShare) {
			break
		}
		if err := source.fill(ctx, b, make(sql.Row, max(len(row), r.offset))); err != nil {
			return nil, err
		}
		if source.complete {
			if err := r.narrow(ctx, source.rows); err != nil {
				return nil, err
			}
			break
		}
	}
	return b.Build(ctx, j.Child, row)
}

func (r *route) narrow(ctx *sql.Context, rows []sql.Row) error {
	keys, ok, err := r.target.keysOf(ctx, r.links, func(yield func(sql.Row) bool) {
		scope := make(sql.Row, r.offset)
		for _, row := range rows {
			if scope = append(scope[:r.offset], row...); !yield(scope) {
				return
			}
		}
	})
	if ok {
		r.target.narrow(ctx, keys, true)
	}
	return err
}

func (r *route) String() string {
	columns := make([]string, len(r.links))
	for i, l := range r.links {
		columns[i] = l.column.Name()
	}
	return fmt.Sprintf("%s by (%s)", r.target.name, strings.Join(columns, ", "))
}

func (j *keyJoin) String() string {
	var ways []string
	for _, r := range j.routes {
		ways = append(ways, r.String())
	}
	printer := sql.NewTreePrinter()
	_ = printer.WriteNode("KeyJoin: looks up %s if the other side has at most %d rows", strings.Join(ways, " or "), MaxLookups)
	_ = printer.WriteChildren(j.Child.String())
	return printer.String()
}

func (j *keyJoin) Schema(ctx *sql.Context) sql.Schema { return j.Child.Schema(ctx) }
func (j *keyJoin) IsReadOnly() bool                   { return true }

func (j *keyJoin) WithChildren(_ *sql.Context, children ...sql.Node) (sql.Node, error) {
	return &keyJoin{plan.UnaryNode{Child: children[0]}, j.routes}, nil
}
