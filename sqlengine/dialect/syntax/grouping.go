package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/sqlengine/dialect/aggregate"
	"hsql/sqlengine/dialect/sqlerr"
)

func isAggregate(e ast.Expr) bool {
	if f, ok := e.(*ast.FuncExpr); ok && f.Over == nil {
		is, _ := planbuilder.IsMySQLAggregateFuncName(nil, f.Name.Lowered())
		return is
	}
	_, ok := e.(*ast.GroupConcatExpr)
	return ok
}

func isWindowed(e ast.Expr) bool { f, ok := e.(*ast.FuncExpr); return ok && f.Over != nil }

func isSubquery(e ast.Expr) bool {
	switch e.(type) {
	case *ast.Subquery, *ast.ExistsExpr:
		return true
	}
	return false
}

func isColumn(e ast.Expr) bool {
	c, ok := e.(*ast.ColName)
	return ok && !strings.HasPrefix(c.Name.String(), "@") && !isMark(c, anyMark) && !isMark(c, allMark)
}

func outputsContain(s *ast.Select, f func(ast.Expr) bool) (found bool) {
	eachOutput(s, func(e ast.Expr) ast.Expr {
		found = found || !isColumn(e) && contains(e, f)
		return e
	})
	return found
}

// splitGrouping moves the grouping of a query into a derived table, if windows, ROLLUP or a HAVING come
// after it. The binder lacks the first two, and in a HAVING mistakes columns that share a name:
//
//	SELECT a, RANK() OVER (ORDER BY SUM(b)) FROM t GROUP BY a
//	SELECT #1 AS a, RANK() OVER (ORDER BY #2) FROM (SELECT a AS #1, SUM(b) AS #2 FROM t GROUP BY a) AS #rows
func splitGrouping(s *ast.Select) {
	g := &split{outer: s, columns: map[string]int{}, keys: s.GroupBy}
	if n := len(g.keys); n > 1 && isMark(g.keys[n-1], rollupMark) {
		g.rollup, g.keys = true, g.keys[:n-1]
	}
	hasStar := len(arguments(s.SelectExprs)) < len(s.SelectExprs)
	windowed := outputsContain(s, isWindowed)
	grouped := len(g.keys) > 0 || (windowed || s.Having != nil) && outputsContain(s, isAggregate)
	needed := g.rollup || windowed && (grouped || s.Having != nil)
	if needed && hasStar {
		s.Where = ast.NewWhere(ast.WhereStr, refuse(integer(0), sqlerr.Unsupported("* in a query that has ROLLUP, or both windows and a grouping")))
	}
	if hasStar || !needed && (!grouped || s.Having == nil) {
		return
	}
	g.keys = mapList(g.keys, g.resolveKey)
	inner := &ast.Select{From: s.From, Where: s.Where, GroupBy: g.keys, Comments: s.Comments}
	var having *ast.Where
	if s.Having != nil {
		having = ast.NewWhere(ast.WhereStr, g.lift(g.withoutAliases(s.Having.Expr)))
	}
	for _, key := range s.OrderBy {
		if c, ok := key.Expr.(*ast.ColName); !ok || g.aliased(c) == nil {
			key.Expr = g.lift(g.withoutAliases(key.Expr))
		}
	}
	lifted := make(ast.SelectExprs, len(s.SelectExprs))
	for i, item := range s.SelectExprs {
		lifted[i] = edit(item.(*ast.AliasedExpr), func(item *ast.AliasedExpr) {
			if c, ok := item.Expr.(*ast.ColName); ok && item.As.IsEmpty() {
				item.As = c.Name
			}
			item.Expr = g.lift(item.Expr)
		})
	}
	if g.rollup {
		g.level()
	} else {
		g.column(integer(1))
	}
	inner.SelectExprs = g.items
	s.SelectExprs, s.From, s.Where, s.GroupBy, s.Having, s.Comments = lifted, derived(inner), having, nil, nil, nil
}

// split is the state of splitGrouping.
type split struct {
	outer  *ast.Select
	keys   []ast.Expr
	rollup bool
	// items is the select list of the derived table, and columns finds its expressions by their text.
	items   ast.SelectExprs
	columns map[string]int
}

// aliased returns the expression that has c as its alias, if any.
func (g *split) aliased(c *ast.ColName) ast.Expr {
	for _, item := range g.outer.SelectExprs {
		if item, ok := item.(*ast.AliasedExpr); ok && c.Qualifier.IsEmpty() && item.As.Equal(c.Name) {
			return item.Expr
		}
	}
	return nil
}

// resolveKey replaces a position or an alias in the GROUP BY. A name that its own expression mentions
// is a column, which MySQL prefers.
func (g *split) resolveKey(key ast.Expr) ast.Expr {
	if n := ordinal(key); 0 < n && n <= len(g.outer.SelectExprs) {
		key = arguments(g.outer.SelectExprs)[n-1]
	} else if c, ok := key.(*ast.ColName); ok {
		if e := g.aliased(c); e != nil && !contains(e, func(part ast.Expr) bool { return same(part, c) }) {
			key = e
		}
	} else {
		return key
	}
	if _, literal := key.(*ast.SQLVal); literal {
		return &ast.ParenExpr{Expr: key} // which is not taken for a position
	}
	return key
}

// withoutAliases replaces the aliases in a HAVING or ORDER BY, outside aggregates.
func (g *split) withoutAliases(e ast.Expr) ast.Expr {
	return replace(e, func(part ast.Expr) ast.Expr {
		if c, ok := part.(*ast.ColName); ok && g.keyIndex(c) < 0 {
			return g.aliased(c)
		} else if isAggregate(part) {
			return part
		}
		return nil
	})
}

// same reports whether two expressions are alike but for parentheses, the case of names and omitted qualifiers.
func same(a, b ast.Expr) bool {
	spell := func(e ast.Expr) (text string, tables []string) {
		text = ast.String(replace(unparenthesized(e), func(part ast.Expr) ast.Expr {
			switch part := part.(type) {
			case *ast.ColName:
				tables = append(tables, part.Qualifier.Name.String())
				return &ast.ColName{Name: ast.NewColIdent(part.Name.Lowered())}
			case *ast.FuncExpr:
				part.Name = ast.NewColIdent(part.Name.Lowered())
			}
			return nil
		}))
		return text, tables
	}
	aText, aTables := spell(a)
	bText, bTables := spell(b)
	return aText == bText && slices.EqualFunc(aTables, bTables, func(x, y string) bool { return x == "" || y == "" || strings.EqualFold(x, y) })
}

func (g *split) keyIndex(e ast.Expr) int {
	return slices.IndexFunc(g.keys, func(key ast.Expr) bool { return same(key, e) })
}

// lift rewrites an expression over the grouped rows as one over the derived table.
func (g *split) lift(e ast.Expr) ast.Expr {
	return replace(e, func(part ast.Expr) ast.Expr {
		if ordinal(part) != 0 {
			return part
		}
		if at := g.keyIndex(part); at >= 0 && g.rollup {
			return call("if", g.isRolledUp(at), &ast.NullVal{}, g.column(g.keys[at]))
		} else if at >= 0 {
			return g.column(g.keys[at])
		}
		switch f, isCall := part.(*ast.FuncExpr); {
		case isCall && g.rollup && f.Name.Lowered() == "grouping":
			return g.groupingBits(f)
		case !g.rollup && contains(part, isSubquery) && !contains(part, isWindowed):
			return g.column(part) // where the columns that it may refer to are
		case isColumn(part) && g.rollup:
			return refuse(part, sqlerr.NotGrouped.New("%s is not in the GROUP BY, nor in an aggregate", ast.String(part)))
		case isColumn(part), isAggregate(part):
			return g.column(part)
		}
		return nil
	})
}

// column makes e a column of the derived table, and returns a reference to that.
func (g *split) column(e ast.Expr) ast.Expr {
	text := ast.String(e)
	n, ok := g.columns[text]
	if !ok {
		n = len(g.items) + 1
		g.columns[text] = n
		g.items = append(g.items, &ast.AliasedExpr{Expr: e, As: ast.NewColIdent(fmt.Sprint("#", n))})
	}
	return &ast.ColName{Name: ast.NewColIdent(fmt.Sprint("#", n)), Qualifier: ast.TableName{Name: ast.NewTableIdent(derivedName)}}
}

func (g *split) level() ast.Expr { return g.column(call(aggregate.RollupLevel)) }

func (g *split) isRolledUp(key int) ast.Expr {
	return &ast.ComparisonExpr{Left: g.level(), Operator: ast.LessEqualStr, Right: integer(key)}
}

func (g *split) groupingBits(f *ast.FuncExpr) ast.Expr {
	bits := integer(0)
	for _, arg := range arguments(f.Exprs) {
		at := g.keyIndex(g.withoutAliases(arg))
		if at < 0 {
			return f
		}
		doubled := &ast.BinaryExpr{Left: bits, Operator: ast.MultStr, Right: integer(2)}
		bits = &ast.BinaryExpr{Left: doubled, Operator: ast.PlusStr, Right: g.isRolledUp(at)}
	}
	return bits
}
