package syntax

import (
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/sqlengine/dialect/scalar"
	"hsql/sqlengine/dialect/sqlerr"
)

// translate rewrites a statement in place. Column definitions stay as they are.
func translate(statement ast.Statement) {
	switch s := statement.(type) {
	case ast.SelectStatement:
		query(s)
	case *ast.Explain:
		translate(s.Statement)
	case *ast.Insert:
		with(s.With)
		switch rows := s.Rows.(type) {
		case ast.SelectStatement:
			query(rows)
		case *ast.AliasedValues:
			tuples(rows.Values)
		case ast.AliasedValues:
			tuples(rows.Values)
		case ast.Values:
			tuples(rows)
		}
		assignments(ast.AssignmentExprs(s.OnDup))
		items(s.Returning)
	case *ast.Update:
		source(s.With, s.TableExprs, s.Where)
		assignments(s.Exprs)
		ordering(s.OrderBy)
		items(s.Returning)
	case *ast.Delete:
		source(s.With, s.TableExprs, s.Where)
		ordering(s.OrderBy)
		items(s.Returning)
	case *ast.Load:
		assignments(s.SetExprs)
	case *ast.Set:
		for _, assignment := range s.Exprs {
			assignment.Expr = scalarOf(assignment.Expr)
		}
	case *ast.DDL:
		if s.ViewSpec != nil {
			query(s.ViewSpec.ViewExpr)
		}
		if s.OptSelect != nil {
			query(s.OptSelect.Select)
		}
	}
}

func query(statement ast.SelectStatement) {
	switch s := statement.(type) {
	case *ast.ParenSelect:
		query(s.Select)
	case *ast.SetOp:
		with(s.With)
		s.Left = keepLimit(s.Left)
		query(s.Left)
		query(s.Right)
		// The binder panics on a right side that is too narrow.
		if left, right := width(s.Left), width(s.Right); left > right && right > 0 {
			s.Right = &ast.Select{SelectExprs: call("", refuse(integer(0), sqlerr.ColumnCounts.New("The used SELECT statements have a different number of columns"))).Exprs}
		}
		ordering(s.OrderBy)
	case *ast.Select:
		inlineWindows(s)
		nameDistinctKeys(s)
		splitGrouping(s)
		source(s.With, s.From, s.Where)
		items(s.SelectExprs)
		for i, key := range s.GroupBy {
			s.GroupBy[i] = scalarOf(key)
		}
		if s.Having != nil {
			s.Having.Expr = truthOf(scalarOf(s.Having.Expr))
		}
		ordering(s.OrderBy)
	}
}

// nameDistinctKeys turns the positions in the ORDER BY of a SELECT DISTINCT into aliases. The binder would
// compute them again from columns that are gone by then.
func nameDistinctKeys(s *ast.Select) {
	if !s.QueryOpts.Distinct {
		return
	}
	for _, key := range s.OrderBy {
		if n := ordinal(key.Expr); 0 < n && n <= width(s) {
			item := s.SelectExprs[n-1].(*ast.AliasedExpr)
			if item.As.IsEmpty() && !isColumn(item.Expr) {
				item.As = ast.NewColIdent(item.InputExpression)
			}
			if !item.As.IsEmpty() {
				key.Expr = &ast.ColName{Name: item.As}
			}
		}
	}
}

// width counts the columns of a query, or is 0 if it has a star.
func width(statement ast.SelectStatement) int {
	switch s := statement.(type) {
	case *ast.ParenSelect:
		return width(s.Select)
	case *ast.SetOp:
		return width(s.Left)
	case *ast.Select:
		if len(arguments(s.SelectExprs)) == len(s.SelectExprs) {
			return len(s.SelectExprs)
		}
	}
	return 0
}

// keepLimit wraps a set operation that has its own ORDER BY or LIMIT, which the binder would move to the
// one around it.
func keepLimit(left ast.SelectStatement) ast.SelectStatement {
	if paren, ok := left.(*ast.ParenSelect); ok {
		left = paren.Select
	}
	if inner, ok := left.(*ast.SetOp); ok && (inner.Limit != nil || len(inner.OrderBy) > 0) {
		return &ast.Select{SelectExprs: ast.SelectExprs{&ast.StarExpr{}}, From: derived(inner)}
	}
	return left
}

// derivedName is the alias of the derived tables that this package makes.
const derivedName = "#rows"

func derived(s ast.SelectStatement) ast.TableExprs {
	return ast.TableExprs{&ast.AliasedTableExpr{
		Expr: &ast.Subquery{Select: s}, As: ast.NewTableIdent(derivedName), Auth: unchecked,
	}}
}

func source(ctes *ast.With, from ast.TableExprs, where *ast.Where) {
	with(ctes)
	for _, t := range from {
		table(t)
	}
	if where != nil {
		where.Expr = condition(where.Expr, true)
	}
}

func with(w *ast.With) {
	if w != nil {
		for _, cte := range w.Ctes {
			table(cte.AliasedTableExpr)
		}
	}
}

func table(t ast.TableExpr) {
	switch t := t.(type) {
	case *ast.AliasedTableExpr:
		switch inner := t.Expr.(type) {
		case *ast.Subquery:
			query(inner.Select)
		case *ast.ValuesStatement:
			tuples(inner.Rows)
		}
		if t.AsOf != nil && t.AsOf.Time != nil {
			t.AsOf.Time = scalarOf(t.AsOf.Time)
		}
	case *ast.ParenTableExpr:
		source(nil, t.Exprs, nil)
	case *ast.JoinTableExpr:
		table(t.LeftExpr)
		table(t.RightExpr)
		if t.Condition.On != nil {
			t.Condition.On = condition(t.Condition.On, false)
		}
	case *ast.JSONTableExpr:
		t.Data = scalarOf(t.Data)
	}
}

func items(list ast.SelectExprs) {
	for _, item := range list {
		if item, ok := item.(*ast.AliasedExpr); ok {
			item.Expr = scalarOf(item.Expr)
			if v, ok := item.Expr.(*ast.SQLVal); ok && (v.Type == ast.ValArg || v.Type == ast.IntVal && len(v.Val) > 2) {
				item.Expr = inject(v, itself, v)
			}
		}
	}
}

func tuples(rows ast.Values) {
	for _, row := range rows {
		for i, e := range row {
			row[i] = scalarOf(e)
		}
	}
}

func assignments(list ast.AssignmentExprs) {
	for _, assignment := range list {
		assignment.Expr = scalarOf(assignment.Expr)
	}
}

func ordering(order ast.OrderBy) {
	for i, key := range order {
		key.Expr = scalarOf(key.Expr)
		// The binder drops a key that is like an earlier one but for case, even within a string.
		if _, computed := key.Expr.(ast.InjectedExpr); computed {
			for _, earlier := range order[:i] {
				if strings.EqualFold(ast.String(earlier.Expr), ast.String(key.Expr)) {
					key.Expr = inject(key.Expr, scalar.Parenthesized.Call, key.Expr)
				}
			}
		}
	}
}

// inlineWindows spells out each named window where it is used. The binder would let one use change the
// window for the next.
func inlineWindows(s *ast.Select) {
	if len(s.Window) == 0 {
		return
	}
	unknown := false
	inline := func(e ast.Expr) ast.Expr {
		if f, ok := e.(*ast.FuncExpr); ok && f.Over != nil {
			for range s.Window {
				for _, named := range s.Window {
					if strings.EqualFold(named.Name.String(), f.Over.NameRef.String()) {
						inherit(f.Over, named)
					}
				}
			}
			unknown = unknown || !f.Over.NameRef.IsEmpty()
		}
		return nil
	}
	eachOutput(s, func(e ast.Expr) ast.Expr { return replace(e, inline) })
	if !unknown {
		s.Window = nil
	}
}

func inherit(over *ast.Over, named *ast.WindowDef) {
	over.NameRef = named.NameRef
	over.PartitionBy = append(over.PartitionBy, named.PartitionBy...)
	for _, key := range named.OrderBy {
		over.OrderBy = append(over.OrderBy, &ast.Order{Expr: key.Expr, Direction: key.Direction})
	}
	if over.Frame == nil {
		over.Frame = named.Frame
	}
}

// eachOutput replaces the expressions of the select list and the ORDER BY.
func eachOutput(s *ast.Select, f func(ast.Expr) ast.Expr) {
	for _, item := range s.SelectExprs {
		if item, ok := item.(*ast.AliasedExpr); ok {
			item.Expr = f(item.Expr)
		}
	}
	for _, key := range s.OrderBy {
		key.Expr = f(key.Expr)
	}
}
