package syntax

import (
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// mapOperands returns a copy of e in which f has replaced each operand. It does not enter subqueries.
// Copying lets one expression stand in several places.
func mapOperands(e ast.Expr, f func(ast.Expr) ast.Expr) ast.Expr {
	set := func(slots ...*ast.Expr) {
		for _, slot := range slots {
			if *slot != nil {
				*slot = f(*slot)
			}
		}
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return edit(e, func(c *ast.ParenExpr) { set(&c.Expr) })
	case *ast.AndExpr:
		return edit(e, func(c *ast.AndExpr) { set(&c.Left, &c.Right) })
	case *ast.OrExpr:
		return edit(e, func(c *ast.OrExpr) { set(&c.Left, &c.Right) })
	case *ast.XorExpr:
		return edit(e, func(c *ast.XorExpr) { set(&c.Left, &c.Right) })
	case *ast.NotExpr:
		return edit(e, func(c *ast.NotExpr) { set(&c.Expr) })
	case *ast.IsExpr:
		return edit(e, func(c *ast.IsExpr) { set(&c.Expr) })
	case *ast.ComparisonExpr:
		return edit(e, func(c *ast.ComparisonExpr) { set(&c.Left, &c.Right, &c.Escape) })
	case *ast.RangeCond:
		return edit(e, func(c *ast.RangeCond) { set(&c.Left, &c.From, &c.To) })
	case *ast.BinaryExpr:
		return edit(e, func(c *ast.BinaryExpr) { set(&c.Left, &c.Right) })
	case *ast.UnaryExpr:
		return edit(e, func(c *ast.UnaryExpr) { set(&c.Expr) })
	case *ast.IntervalExpr:
		return edit(e, func(c *ast.IntervalExpr) { set(&c.Expr) })
	case *ast.CollateExpr:
		return edit(e, func(c *ast.CollateExpr) { set(&c.Expr) })
	case *ast.ConvertExpr:
		return edit(e, func(c *ast.ConvertExpr) { set(&c.Expr) })
	case *ast.ConvertUsingExpr:
		return edit(e, func(c *ast.ConvertUsingExpr) { set(&c.Expr) })
	case *ast.ExtractFuncExpr:
		return edit(e, func(c *ast.ExtractFuncExpr) { set(&c.Expr) })
	case *ast.TimestampFuncExpr:
		return edit(e, func(c *ast.TimestampFuncExpr) { set(&c.Expr1, &c.Expr2) })
	case *ast.TrimExpr:
		return edit(e, func(c *ast.TrimExpr) { set(&c.Str, &c.Pattern) })
	case *ast.CharExpr:
		return edit(e, func(c *ast.CharExpr) { c.Exprs = mapItems(c.Exprs, f) })
	case *ast.SubstrExpr:
		return mapOperands(substringCall(e), f)
	case ast.ValTuple:
		return ast.ValTuple(mapList(e, f))
	case *ast.CaseExpr:
		return edit(e, func(c *ast.CaseExpr) {
			set(&c.Expr, &c.Else)
			c.Whens = editEach(c.Whens, func(w *ast.When) { set(&w.Cond, &w.Val) })
		})
	case *ast.GroupConcatExpr:
		return edit(e, func(c *ast.GroupConcatExpr) {
			c.Exprs, c.OrderBy = mapItems(c.Exprs, f), editEach(c.OrderBy, func(o *ast.Order) { set(&o.Expr) })
		})
	case *ast.FuncExpr:
		return edit(e, func(c *ast.FuncExpr) {
			if c.Exprs = mapItems(c.Exprs, f); c.Over != nil {
				c.Over = edit(c.Over, func(w *ast.Over) {
					w.PartitionBy, w.OrderBy = mapList(w.PartitionBy, f), editEach(w.OrderBy, func(o *ast.Order) { set(&o.Expr) })
				})
			}
		})
	}
	return e
}

func edit[T any](original *T, change func(*T)) *T {
	c := *original
	change(&c)
	return &c
}

func editEach[T any](list []*T, change func(*T)) []*T {
	list = slices.Clone(list)
	for i := range list {
		list[i] = edit(list[i], change)
	}
	return list
}

func mapList(list []ast.Expr, f func(ast.Expr) ast.Expr) []ast.Expr {
	out := make([]ast.Expr, len(list))
	for i, e := range list {
		out[i] = f(e)
	}
	return out
}

func mapItems(list ast.SelectExprs, f func(ast.Expr) ast.Expr) ast.SelectExprs {
	list = slices.Clone(list)
	for i, item := range list {
		if item, ok := item.(*ast.AliasedExpr); ok && item.Expr != nil {
			list[i] = &ast.AliasedExpr{Expr: f(item.Expr)}
		}
	}
	return list
}

// replace rewrites e from the top down. Where f returns nil, it goes on to the operands.
func replace(e ast.Expr, f func(ast.Expr) ast.Expr) ast.Expr {
	if replacement := f(e); replacement != nil {
		return replacement
	}
	return mapOperands(e, func(operand ast.Expr) ast.Expr { return replace(operand, f) })
}

// contains reports whether a part of e outside its subqueries satisfies f.
func contains(e ast.Expr, f func(ast.Expr) bool) (found bool) {
	replace(e, func(part ast.Expr) ast.Expr {
		if found = found || f(part); found {
			return part
		}
		return nil
	})
	return found
}

func unparenthesized(e ast.Expr) ast.Expr {
	if paren, ok := e.(*ast.ParenExpr); ok {
		return unparenthesized(paren.Expr)
	}
	return e
}

func call(name string, args ...ast.Expr) *ast.FuncExpr {
	f := &ast.FuncExpr{Name: ast.NewColIdent(name)}
	for _, arg := range args {
		f.Exprs = append(f.Exprs, &ast.AliasedExpr{Expr: arg})
	}
	return f
}

// arguments returns the expressions of a list, leaving out a star.
func arguments(list ast.SelectExprs) (args []ast.Expr) {
	for _, item := range list {
		if item, ok := item.(*ast.AliasedExpr); ok && item.Expr != nil {
			args = append(args, item.Expr)
		}
	}
	return args
}

func substringCall(e *ast.SubstrExpr) ast.Expr {
	args := []ast.Expr{e.StrVal, e.From}
	if e.Name != nil {
		args[0] = e.Name
	}
	if e.To != nil {
		args = append(args, e.To)
	}
	return call("substring", args...)
}
