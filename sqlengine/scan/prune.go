package scan

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
)

// prune stops scans from reading the columns that nothing uses; the engine keeps them all beside an
// alias or a subquery. Rows keep their shape, with NULL in those places.
func prune(ctx *sql.Context, root sql.Node) {
	u := usage{names: map[string]bool{}}
	u.visit(ctx, root, true)
	for _, scan := range u.scans {
		scan.keepColumns(func(at int) bool {
			id := scan.firstID + sql.ColumnId(scan.Columns[at])
			// The engine finds a field by its id, or failing that by its name.
			return scan.Columns[at] < 0 || u.ids.Contains(id) || u.names[strings.ToLower(scan.schema[at].Name)]
		})
	}
}

// usage is the fields that a plan reads, and the scans whose columns are read only through fields.
type usage struct {
	ids   sql.ColSet
	names map[string]bool
	scans []*Scan
}

// visit is told whether the node's parent takes its rows whole.
func (u *usage) visit(ctx *sql.Context, node sql.Node, whole bool) {
	var exprs []sql.Expression
	if n, ok := node.(sql.Expressioner); ok {
		exprs = n.Expressions()
	}
	switch n := node.(type) {
	case *Scan:
		if !whole {
			u.scans = append(u.scans, n)
		}
	case *plan.Project, *plan.Window:
		if !whole { // a field that is only handed on keeps its id and name
			exprs = slices.DeleteFunc(slices.Clone(exprs), isField)
		}
		whole = false
	case *plan.GroupBy:
		whole = false
	case *plan.Filter, *plan.Having, *plan.Sort, *plan.TopN, *plan.Limit, *plan.Offset,
		*plan.JoinNode, *plan.HashLookup, *keyJoin, *keyFilter, *buffered:
	default:
		whole = true
	}
	for _, e := range exprs {
		transform.InspectExpr(ctx, e, func(ctx *sql.Context, e sql.Expression) bool {
			switch e := e.(type) {
			case *expression.GetField:
				u.ids.Add(e.Id())
				u.names[strings.ToLower(e.Name())] = true
			case *plan.Subquery:
				u.visit(ctx, e.Query, true)
			}
			return false
		})
	}
	for _, child := range node.Children() {
		u.visit(ctx, child, whole)
	}
}

func isField(e sql.Expression) bool {
	_, ok := e.(*expression.GetField)
	return ok
}

func (s *Scan) keepColumns(used func(at int) bool) {
	q := s.query
	q.Columns, s.slots = nil, make([]int, len(s.Columns))
	for at, column := range s.Columns {
		if s.slots[at] = -1; used(at) {
			s.slots[at], q.Columns = len(q.Columns), append(q.Columns, column)
		}
	}
	if q.Columns = append(q.Columns, s.query.Columns[len(s.Columns):]...); len(q.Columns) < len(s.query.Columns) {
		s.setQuery(q, nil)
	}
}

// slot returns where a column of the scan's rows stands in its batches, or -1 if it is not read.
func (s *Scan) slot(at int) int {
	if s.slots == nil {
		return at
	}
	return s.slots[at]
}
