package define

import (
	"errors"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"
	"golang.org/x/sync/errgroup"

	"hsql/catalog"
	"hsql/mapping/ddl"
	"hsql/sqlengine/dialect/compare"
	"hsql/sqlengine/dialect/convert"
	"hsql/store"
)

// Schema returns the columns of a statement's result, or nil if it has none.
func Schema(statement ddl.Statement) sql.Schema {
	switch statement.(type) {
	case *ddl.ShowMappings:
		return textColumns("Mapping", "HBase_table", "Kind", "Access", "Comment")
	case *ddl.ShowCreateMapping:
		return textColumns("Mapping", "Create Mapping")
	case *ddl.ShowHBaseTables:
		return slices.Insert(textColumns("HBase_table", "Families", "Mappings"), 2,
			&sql.Column{Name: "Regions", Type: types.Int64, Nullable: true})
	}
	return nil
}

func textColumns(names ...string) (schema sql.Schema) {
	for _, name := range names {
		schema = append(schema, &sql.Column{Name: name, Type: types.LongText, Nullable: true})
	}
	return schema
}

var tablePrivileges = []sql.PrivilegeType{
	sql.PrivilegeType_Select, sql.PrivilegeType_Insert, sql.PrivilegeType_Update, sql.PrivilegeType_Delete,
	sql.PrivilegeType_Create, sql.PrivilegeType_Alter, sql.PrivilegeType_Drop,
}

// maySee checks that the user has some privilege on n, as MySQL does before it shows a table.
func (r run) maySee(n name) error {
	if slices.ContainsFunc(tablePrivileges, func(p sql.PrivilegeType) bool { return r.authorize(n, p) == nil }) {
		return nil
	}
	return r.authorize(n, sql.PrivilegeType_Select)
}

// matcher returns the test of LIKE, in any letter case. Without a pattern, everything passes.
func (r run) matcher(pattern *string) (func(string) bool, error) {
	if pattern == nil {
		return func(string) bool { return true }, nil
	}
	like, err := compare.Like.Bind(r.ctx, []sql.Expression{
		expression.NewGetField(0, types.LongText, "name", false), expression.NewLiteral(strings.ToLower(*pattern), types.LongText),
	})
	return func(s string) bool {
		matches, err := like.Eval(r.ctx, sql.Row{strings.ToLower(s)})
		return err == nil && convert.Truth(r.ctx, matches, like.Type)
	}, err
}

func (r run) showMappings(s *ddl.ShowMappings) (rows []sql.Row, err error) {
	snapshot := r.Catalog().Snapshot()
	database := snapshot.Database(s.Database)
	if database == nil {
		if err := r.maySee(name{Database: s.Database}); err != nil {
			return nil, err
		}
		return nil, unknownDatabase.New("Unknown database '%s'", s.Database)
	}
	matches, err := r.matcher(s.Like)
	if err != nil {
		return nil, err
	}
	for _, e := range database.Mappings() {
		if matches(e.Name) && r.maySee(name{e.Database, e.Name}) == nil {
			rows = append(rows, mappingRow(snapshot, e))
		}
	}
	return rows, nil
}

func mappingRow(snapshot *catalog.Snapshot, e *catalog.Entry) sql.Row {
	if e.Err != nil {
		return sql.Row{e.Name, nil, "damaged", "none", e.Err.Error()}
	}
	kind, access := "mapping", "read-write"
	switch {
	case e.Local:
		kind = "local"
	case e.Mapping.Owned:
		kind = "table"
	}
	if e.Mapping.Options.ReadOnly || e.ReadOnlyReason != "" {
		access = "read-only"
	} else if conflicts := snapshot.Conflicts(e); len(conflicts) > 0 {
		var columns []string
		for _, conflict := range conflicts {
			if column := e.Mapping.Columns[conflict.Column].Name; !slices.Contains(columns, column) {
				columns = append(columns, column)
			}
		}
		access = "read-write except " + strings.Join(columns, ", ")
	}
	return sql.Row{e.Name, e.Mapping.Table.String(), kind, access, e.Mapping.Options.Comment}
}

func (r run) showCreateMapping(n name) ([]sql.Row, error) {
	if err := r.maySee(n); err != nil {
		return nil, err
	}
	e := r.Catalog().Snapshot().Mapping(n.Database, n.Name)
	switch {
	case e == nil:
		return nil, noSuchTable.New("Mapping %s doesn't exist", n)
	case e.Err != nil:
		return []sql.Row{{e.Name, e.Text}}, nil
	}
	// As in SHOW CREATE TABLE, the text can be run in any database.
	unqualified := *e.Mapping
	unqualified.Database = ""
	return []sql.Row{{e.Name, ddl.Print(&unqualified)}}, nil
}

func (r run) showHBaseTables(s *ddl.ShowHBaseTables) ([]sql.Row, error) {
	const describedAtOnce = 8
	if err := r.mayMap(); err != nil {
		return nil, err
	}
	matches, err := r.matcher(s.Like)
	if err != nil {
		return nil, err
	}
	tables, err := r.Store().Tables(r.ctx)
	if err != nil {
		return nil, err
	}
	tables = slices.DeleteFunc(tables, func(t store.TableName) bool { return t == r.Catalog().Table() || !matches(t.String()) })
	rows := make([]sql.Row, len(tables))
	var group errgroup.Group
	group.SetLimit(describedAtOnce)
	for i, table := range tables {
		group.Go(func() (err error) {
			rows[i], err = r.tableRow(table)
			return err
		})
	}
	return rows, group.Wait()
}

// tableRow shows NULL for what HBase will not tell of one table.
func (r run) tableRow(table store.TableName) (sql.Row, error) {
	var mappings, families []string
	for _, e := range r.Catalog().Snapshot().MappingsOn(table) {
		mappings = append(mappings, e.Database+"."+e.Name)
	}
	row := sql.Row{table.String(), nil, nil, strings.Join(mappings, ", ")}
	descriptor, err := r.Store().Describe(r.ctx, table)
	if err == nil {
		for _, family := range descriptor.Families {
			families = append(families, strings.ToValidUTF8(family.Name, "\uFFFD"))
		}
		row[1] = strings.Join(families, ", ")
		var regions []store.Region
		if regions, err = r.Store().Regions(r.ctx, table); err == nil {
			row[2] = int64(len(regions))
		}
	}
	if errors.Is(err, store.ErrDenied) || errors.Is(err, store.ErrNoTable) || errors.Is(err, store.ErrTableDisabled) {
		err = nil
	}
	return row, err
}
