package schema

import (
	"cmp"
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/catalog"
	"hsql/mapping"
	"hsql/sqlengine/dialect/sqlerr"
)

// HideInvisible spells out the columns wherever a statement leaves them to the table and the table
// has INVISIBLE ones, which the engine does not know: in * and in an INSERT without a column list.
func (p *Provider) HideInvisible(statement ast.Statement, database string) error {
	s := p.snapshot()
	if !s.anyInvisible {
		return nil
	}
	h := hider{snapshot: s.Snapshot, database: database}
	return ast.Walk(h.visit, statement)
}

func hasInvisible(entry *catalog.Entry) bool {
	return entry != nil && entry.Err == nil && slices.ContainsFunc(entry.Mapping.Columns, func(c mapping.Column) bool { return c.Invisible })
}

type hider struct {
	snapshot *catalog.Snapshot
	database string
	// ctes are the names that WITH has given so far, which hide tables.
	ctes []string
}

func (h *hider) visit(node ast.SQLNode) (descend bool, err error) {
	switch n := node.(type) {
	case *ast.Insert:
		if err = h.with(n.With); len(n.Columns) == 0 && !hasEmptyRow(n) {
			n.Columns = h.visible(n.Table)
		}
	case *ast.Load:
		if len(n.Columns) == 0 {
			n.Columns = h.visible(n.Table)
		}
	case *ast.SetOp:
		err = h.with(n.With)
	case *ast.Select:
		if err = h.with(n.With); err == nil {
			err = h.expandStars(n)
		}
	case *ast.Explain:
		return false, ast.Walk(h.visit, n.Statement)
	case *ast.DDL:
		if n.ViewSpec != nil {
			return false, ast.Walk(h.visit, n.ViewSpec.ViewExpr)
		} else if n.OptSelect != nil {
			return false, ast.Walk(h.visit, n.OptSelect.Select)
		}
	case ast.InjectedExpr:
		return false, ast.Walk(h.visit, n.Children)
	}
	return true, err
}

func hasEmptyRow(insert *ast.Insert) bool {
	rows, ok := insert.Rows.(*ast.AliasedValues)
	return ok && len(rows.Values) > 0 && len(rows.Values[0]) == 0
}

func (h *hider) with(with *ast.With) error {
	if with == nil {
		return nil
	}
	for _, cte := range with.Ctes {
		if with.Recursive {
			h.ctes = append(h.ctes, strings.ToLower(cte.As.String()))
		}
		if err := ast.Walk(h.visit, cte.Expr); err != nil {
			return err
		}
		h.ctes = append(h.ctes, strings.ToLower(cte.As.String()))
	}
	return nil
}

// visible returns a table's visible columns, or nil if it has no others.
func (h *hider) visible(table ast.TableName) ast.Columns {
	database, name := table.DbQualifier.String(), table.Name.String()
	if database == "" {
		if slices.Contains(h.ctes, strings.ToLower(name)) {
			return nil
		}
		database = h.database
	}
	entry := h.snapshot.Mapping(database, name)
	if !hasInvisible(entry) {
		return nil
	}
	var columns ast.Columns
	for _, c := range entry.Mapping.Columns {
		if !c.Invisible {
			columns = append(columns, ast.NewColIdent(c.Name))
		}
	}
	return columns
}

// source is one table of a FROM clause.
type source struct {
	name    ast.TableName
	visible ast.Columns
}

// sources lists the tables, and reports whether a join merges their columns by name.
func (h *hider) sources(from ...ast.TableExpr) (all []source, using, natural bool) {
	for _, table := range from {
		var inner []ast.TableExpr
		switch t := table.(type) {
		case *ast.AliasedTableExpr:
			s := source{name: ast.TableName{Name: t.As}}
			if name, ok := t.Expr.(ast.TableName); ok {
				if s.visible = h.visible(name); t.As.IsEmpty() {
					s.name = name
				}
			}
			all = append(all, s)
		case *ast.JSONTableExpr:
			all = append(all, source{name: ast.TableName{Name: t.Alias}})
		case *ast.TableFuncExpr:
			all = append(all, source{name: ast.TableName{Name: ast.NewTableIdent(cmp.Or(t.Alias.String(), t.Name))}})
		case *ast.ParenTableExpr:
			inner = t.Exprs
		case *ast.JoinTableExpr:
			inner = []ast.TableExpr{t.LeftExpr, t.RightExpr}
			using, natural = using || len(t.Condition.Using) > 0, natural || strings.HasPrefix(t.Join, "natural")
		}
		more, innerUsing, innerNatural := h.sources(inner...)
		all, using, natural = append(all, more...), using || innerUsing, natural || innerNatural
	}
	return all, using, natural
}

func (h *hider) expandStars(query *ast.Select) error {
	sources, using, natural := h.sources(query.From...)
	if !slices.ContainsFunc(sources, func(s source) bool { return s.visible != nil }) {
		return nil
	}
	if natural {
		return sqlerr.Unsupported("NATURAL JOIN of a table with INVISIBLE columns; join it with ON")
	}
	var expanded ast.SelectExprs
	for _, e := range query.SelectExprs {
		star, ok := e.(*ast.StarExpr)
		if !ok {
			expanded = append(expanded, e)
			continue
		}
		if using && star.TableName.IsEmpty() {
			return sqlerr.Unsupported("* after USING with a table that has INVISIBLE columns; name the columns, or join with ON")
		}
		before := len(expanded)
		for _, s := range sources {
			if star.TableName.IsEmpty() || strings.EqualFold(star.TableName.Name.String(), s.name.Name.String()) {
				expanded = s.appendColumns(expanded)
			}
		}
		if len(expanded) == before { // the engine will say that there is no such table
			expanded = append(expanded, e)
		}
	}
	query.SelectExprs = expanded
	return nil
}

func (s source) appendColumns(list ast.SelectExprs) ast.SelectExprs {
	if s.visible == nil {
		return append(list, &ast.StarExpr{TableName: s.name})
	}
	for _, column := range s.visible {
		list = append(list, &ast.AliasedExpr{Expr: &ast.ColName{Qualifier: s.name, Name: column}})
	}
	return list
}
