package define

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/catalog"
	"hsql/mapping"
	"hsql/sqlengine/dialect"
	"hsql/sqlengine/dialect/sqlerr"
)

func (r run) createView(s *ast.DDL, bound sql.Node) error {
	n, err := r.resolve(s.ViewSpec.ViewName, creating(sql.PrivilegeType_CreateView, s.OrReplace)...)
	if err != nil {
		return err
	}
	if err := r.checkView(n, s.ViewSpec); err != nil {
		return err
	}
	create, ok := bound.(*plan.CreateView)
	if !ok {
		return sqlerr.Unsupported("this form of CREATE VIEW")
	}
	if err := checkViewColumns(create.Definition.Schema(r.ctx), s.ViewSpec.Columns); err != nil {
		return err
	}
	text, client := r.Text(), r.ctx.Client()
	view := catalog.View{
		Database: n.Database, Name: n.Name,
		Select: create.Definition.TextDefinition, Create: strings.Trim(text, "; \t\r\n"),
		SQLMode: sql.LoadSqlMode(r.ctx).String(), Definer: client.User + "@" + client.Address, Created: time.Now().UTC().Truncate(time.Second),
	}
	err = r.change(func(d *catalog.Draft) error {
		put := d.CreateView
		if s.OrReplace {
			if d.Mapping(n.Database, n.Name) != nil {
				return wrongObject.New("%s is not a view", n)
			}
			put = d.ReplaceView
		}
		if err := put(view); err != nil {
			return err
		}
		if made := d.View(n.Database, n.Name); r.reaches(d, made, made, map[*catalog.View]bool{}) {
			return viewRecursion.New("view %s would read from itself", n)
		}
		return nil
	})
	return r.excuse(err, s.IfNotExists, catalog.ErrExists, tableExists)
}

func (r run) checkView(n name, spec *ast.ViewSpec) error {
	if spec.CheckOption != ast.ViewCheckOptionUnspecified {
		return sqlerr.Unsupported("WITH CHECK OPTION: views are read-only")
	}
	if len(find[ast.TableFuncExpr](spec.ViewExpr)) > 0 { // AS OF on the view would not reach it
		return sqlerr.Unsupported("a table function in a view; a mapping with one row per cell shows the same")
	}
	if strings.EqualFold(n.Database, r.ctx.GetCurrentDatabase()) {
		return nil
	}
	// MySQL looks for a bare name in the current database; the engine will look in the view's.
	ctes := find[ast.CommonTableExpr](spec.ViewExpr)
	for _, table := range tablesIn(spec.ViewExpr, "") {
		isCTE := slices.ContainsFunc(ctes, func(cte ast.CommonTableExpr) bool { return strings.EqualFold(cte.As.String(), table.Name) })
		if table.Database == "" && !isCTE && !strings.EqualFold(table.Name, "dual") {
			return sqlerr.Unsupported("a view in another database that names " + table.Name + " without its database; qualify it")
		}
	}
	return nil
}

// checkViewColumns refuses two columns of one name, unless the view renames them.
func checkViewColumns(selected sql.Schema, renamed ast.Columns) error {
	seen := map[string]bool{}
	for i, column := range selected {
		name := column.Name
		if i < len(renamed) {
			name = renamed[i].String()
		}
		if seen[mapping.Fold(name)] {
			return errDuplicateColumn(name)
		}
		seen[mapping.Fold(name)] = true
	}
	return nil
}

// tablesIn returns what a statement reads from, taking bare names to be in database.
func tablesIn(statement ast.SQLNode, database string) (names []name) {
	for _, source := range find[ast.AliasedTableExpr](statement) {
		if table, ok := source.Expr.(ast.TableName); ok {
			names = append(names, name{cmp.Or(table.DbQualifier.String(), database), table.Name.String()})
		}
	}
	return names
}

// reaches reports whether from reads target, through any number of views. The engine would recurse
// on such a cycle until its stack overflows.
func (r run) reaches(d *catalog.Draft, from, target *catalog.View, seen map[*catalog.View]bool) bool {
	if from == nil || seen[from] {
		return false
	}
	seen[from] = true
	statement, err := dialect.ParseWritten(r.ctx, from.Create, sql.NewSqlModeFromString(from.SQLMode).ParserOptions())
	return err == nil && slices.ContainsFunc(tablesIn(statement, from.Database), func(n name) bool {
		next := d.View(n.Database, n.Name)
		return next == target || r.reaches(d, next, target, seen)
	})
}

func (r run) dropViews(s *ast.DDL) error {
	names, err := r.resolveAll(s.FromViews, sql.PrivilegeType_Drop)
	if err != nil {
		return err
	}
	return r.dropAll(names, s.IfExists, func(d *catalog.Draft, n name) error {
		if d.Mapping(n.Database, n.Name) != nil {
			return wrongObject.New("%s is not a view", n)
		}
		return d.DropView(n.Database, n.Name)
	})
}
