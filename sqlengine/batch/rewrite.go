package batch

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"hsql/sqlengine/scan"
)

// Rewrite puts batch operators into a plan that has its scans, and still the engine's comparisons.
func Rewrite(ctx *sql.Context, root sql.Node) (sql.Node, error) { return place{}.rewrite(ctx, root) }

// place is what the nodes above want of a node.
type place struct {
	// limited means that they may stop early, so rows beyond those that they ask for must not be evaluated.
	limited bool
	// wanted is the most rows that they take, if that is known.
	wanted int64
}

func (p place) rewrite(ctx *sql.Context, node sql.Node) (_ sql.Node, err error) {
	if replaced := p.replace(ctx, node); replaced != nil {
		return replaced, nil
	}
	if children := slices.Clone(node.Children()); len(children) > 0 && !plan.IsShowNode(node) {
		below := p.below(ctx, node)
		for i, child := range children {
			if children[i], err = below.rewrite(ctx, child); err != nil {
				return nil, err
			}
		}
		if node, err = node.WithChildren(ctx, children...); err != nil {
			return nil, err
		}
	}
	node, _, err = transform.OneNodeExpressions(ctx, node, rewriteSubquery)
	return node, err
}

func rewriteSubquery(ctx *sql.Context, e sql.Expression) (sql.Expression, transform.TreeIdentity, error) {
	subquery, ok := e.(*plan.Subquery)
	if !ok || !subquery.CanCacheResults() {
		return e, transform.SameTree, nil
	}
	query, err := place{limited: true}.rewrite(ctx, subquery.Query) // EXISTS stops at the first row
	return subquery.WithQuery(query), transform.NewTree, err
}

func (p place) below(ctx *sql.Context, node sql.Node) place {
	switch n := node.(type) {
	case *plan.Limit:
		if rows, ok := scan.Count(ctx, n.Limit); ok && !n.CalcFoundRows {
			return place{true, rows}
		}
	case *plan.Offset:
		if rows, ok := scan.Count(ctx, n.Offset); ok && p.wanted > 0 {
			return place{true, p.wanted + rows}
		}
	case *plan.Project:
		return p
	case *plan.Sort, *plan.TopN, *plan.GroupBy, *plan.Window:
		return place{}
	}
	return place{limited: p.limited}
}

// replace returns what takes the place of a node and all below it, or nil.
func (p place) replace(ctx *sql.Context, original sql.Node) sql.Node {
	switch n := original.(type) {
	case *plan.GroupBy:
		return group(ctx, n)
	case *plan.Distinct:
		if r := unordered(ctx, n.Child); r != nil && !p.limited {
			return newNode(ctx, n, r, &grouping{r, r.outputs, r.outputs}, scan.FilteredShare)
		}
	case *plan.Sort:
		return top(ctx, n, n.SortConditions, p.wanted)
	case *plan.TopN:
		if rows, ok := scan.Count(ctx, n.Limit); ok && !n.CalcFoundRows {
			return top(ctx, n, n.SortConditions, rows)
		}
	case *plan.Filter:
		return p.list(ctx, n)
	default:
		if scan.IsJoin(n) {
			return p.list(ctx, n)
		}
	}
	return nil
}

func newNode(ctx *sql.Context, original sql.Node, r *relation, op operator, share float64) sql.Node {
	return &node{op, r, original.Schema(ctx), func(ctx *sql.Context) float64 { return share * r.estimate(ctx) }}
}

// unordered is flatten for an operator that takes rows in any order.
func unordered(ctx *sql.Context, node sql.Node) *relation {
	if r := flatten(ctx, node); r != nil && !r.ordered() && !r.short() {
		return r
	}
	return nil
}

func (r *relation) ordered() bool {
	return slices.ContainsFunc(r.inputs, func(in *input) bool { return in.scan.Ordered() })
}

// short reports whether the relation is a few gets, for which operators are not worth setting up.
func (r *relation) short() bool { return len(r.inputs) == 1 && r.inputs[0].scan.Short() }

func group(ctx *sql.Context, n *plan.GroupBy) sql.Node {
	if r := unordered(ctx, n.Child); r != nil {
		if g := newGrouping(ctx, r, n.GroupByExprs, n.SelectDeps); g != nil {
			return newNode(ctx, n, r, g, scan.FilteredShare)
		}
	}
	return nil
}

// top puts a shortlist below a sorting node.
func top(ctx *sql.Context, sorter sql.Node, order sql.SortConditions, rows int64) sql.Node {
	if rows == 0 {
		return nil
	}
	child := sorter.Children()[0]
	if r := unordered(ctx, child); r != nil {
		if s := newShortlist(ctx, r, order, rows); s != nil {
			sorter, _ = sorter.WithChildren(ctx, newNode(ctx, child, r, s, 1)) // it takes any one child
			return sorter
		}
	}
	return nil
}

func (p place) list(ctx *sql.Context, original sql.Node) sql.Node {
	r := flatten(ctx, original)
	if r == nil || r.short() || len(r.inputs) == 1 && p.limited || len(r.inputs) > 1 && r.ordered() {
		return nil
	}
	return newNode(ctx, original, r, listing{r}, 1)
}
