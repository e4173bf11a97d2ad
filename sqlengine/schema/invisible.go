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
//
// Since it knows which names WITH has given, it also refuses AS OF on one, which the engine would ignore.
func (p *Provider) HideInvisible(statement ast.Statement, database string) error {
	h := hider{snapshot: p.snapshot(), database: database}
	return ast.Walk(h.visit, statement)
}

func hasInvisible(entry *catalog.Entry) bool {
	return entry != nil && entry.Err == nil && slices.ContainsFunc(entry.Mapping.Columns, func(c mapping.Column) bool { return c.Invisible })
}

type hider struct {
	snapshot *snapshot
	database string
	// ctes are the names that WITH has given around the present node, which hide tables.
	ctes []string
}

func (h *hider) visit(node ast.SQLNode) (descend bool, err error) {
	if with := withOf(node); with != nil && *with != nil {
		return false, h.under(with, node)
	}
	switch n := node.(type) {
	case *ast.Insert:
		if len(n.Columns) == 0 && !hasEmptyRow(n) {
			n.Columns = h.visible(n.Table)
		}
	case *ast.Load:
		if len(n.Columns) == 0 {
			n.Columns = h.visible(n.Table)
		}
	case *ast.Select:
		if h.snapshot.anyInvisible {
			h.expandStars(n)
		}
	case *ast.AliasedTableExpr:
		if name, ok := n.Expr.(ast.TableName); ok && n.AsOf != nil && h.isCTE(name) {
			err = sqlerr.Unsupported("AS OF on a name that WITH gives; put it on the tables inside")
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

// withOf returns the place of a statement's WITH clause, or nil.
func withOf(node ast.SQLNode) **ast.With {
	switch n := node.(type) {
	case *ast.Select:
		return &n.With
	case *ast.SetOp:
		return &n.With
	case *ast.Insert:
		return &n.With
	case *ast.Update:
		return &n.With
	case *ast.Delete:
		return &n.With
	}
	return nil
}

// under walks a WITH clause, and then the rest of its statement, which alone sees those names.
func (h *hider) under(place **ast.With, statement ast.SQLNode) error {
	with, outer := *place, h.ctes
	*place = nil
	defer func() { *place, h.ctes = with, outer }()
	for _, cte := range with.Ctes {
		named := append(slices.Clip(h.ctes), strings.ToLower(cte.As.String()))
		if with.Recursive {
			h.ctes = named
		}
		if err := ast.Walk(h.visit, cte.Expr); err != nil {
			return err
		}
		h.ctes = named
	}
	return ast.Walk(h.visit, statement)
}

func (h *hider) isCTE(table ast.TableName) bool {
	return table.DbQualifier.IsEmpty() && slices.Contains(h.ctes, strings.ToLower(table.Name.String()))
}

// visible returns a table's visible columns, or nil if it has no others.
func (h *hider) visible(table ast.TableName) ast.Columns {
	if !h.snapshot.anyInvisible || h.isCTE(table) {
		return nil
	}
	entry := h.snapshot.Mapping(cmp.Or(table.DbQualifier.String(), h.database), table.Name.String())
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
	table   *ast.AliasedTableExpr
}

// sources lists the tables, and reports whether a join merges their columns by name.
func (h *hider) sources(from ...ast.TableExpr) (all []source, using, natural bool) {
	for _, table := range from {
		var inner []ast.TableExpr
		switch t := table.(type) {
		case *ast.AliasedTableExpr:
			s := source{name: ast.TableName{Name: t.As}, table: t}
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

func (h *hider) expandStars(query *ast.Select) {
	sources, using, natural := h.sources(query.From...)
	if !slices.ContainsFunc(sources, func(s source) bool { return s.visible != nil }) {
		return
	}
	if natural || using && slices.ContainsFunc(query.SelectExprs, isBareStar) {
		// Only the engine knows which columns such a join merges, so it must not see the invisible ones.
		for _, s := range sources {
			s.narrow()
		}
		return
	}
	var expanded ast.SelectExprs
	for _, e := range query.SelectExprs {
		star, ok := e.(*ast.StarExpr)
		if !ok {
			expanded = append(expanded, e)
			continue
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
}

func isBareStar(e ast.SelectExpr) bool {
	star, ok := e.(*ast.StarExpr)
	return ok && star.TableName.IsEmpty()
}

// narrow replaces a table by a query for its visible columns, under the same name.
func (s source) narrow() {
	if s.visible == nil {
		return
	}
	query := &ast.Select{SelectExprs: s.appendColumns(nil), From: ast.TableExprs{new(*s.table)}}
	*s.table = ast.AliasedTableExpr{
		Expr: &ast.Subquery{Select: query}, As: s.name.Name, Auth: ast.AuthInformation{AuthType: ast.AuthType_IGNORE},
	}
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
