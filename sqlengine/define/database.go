package define

import (
	"errors"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/catalog"
	"hsql/mapping"
	"hsql/sqlengine/dialect/sqlerr"
	"hsql/store"
)

func (r run) databaseStatement(s *ast.DBDDL) (types.OkResult, error) {
	if strings.EqualFold(s.DBName, "mysql") || strings.EqualFold(s.DBName, sql.InformationSchemaDatabaseName) {
		return types.OkResult{}, databaseDenied.New("Access to system schema '%s' is rejected", s.DBName)
	}
	switch strings.ToLower(s.Action) {
	case ast.CreateStr:
		return types.NewOkResult(1), r.excuse(r.createDatabase(s.DBName), s.IfNotExists, catalog.ErrDatabaseExists, databaseExists)
	case ast.DropStr:
		err := r.excuse(r.dropDatabase(s.DBName), s.IfExists, catalog.ErrNoDatabase, noDatabaseToDrop)
		if errors.Is(err, catalog.ErrNoDatabase) {
			err = noDatabaseToDrop.New("Can't drop database '%s'; database doesn't exist", s.DBName)
		}
		return types.OkResult{}, err
	}
	return types.OkResult{}, sqlerr.Unsupported("ALTER DATABASE; a collation belongs to a column")
}

func (r run) createDatabase(database string) error {
	if err := mapping.CheckName(database); err != nil {
		return wrongDatabaseName.New("Incorrect database name: %v", err)
	}
	if err := r.authorize(name{Database: database}, sql.PrivilegeType_Create); err != nil {
		return err
	}
	return r.change(func(d *catalog.Draft) error { return d.CreateDatabase(database) })
}

// dropDatabase deletes the tables that hsql owns in it. Mapped tables only lose their mappings.
func (r run) dropDatabase(database string) error {
	if err := r.authorize(name{Database: database}, sql.PrivilegeType_Drop); err != nil {
		return err
	}
	var doomed []store.TableName
	err := r.change(func(d *catalog.Draft) error {
		if err := d.DropDatabase(database); err != nil {
			return err
		}
		doomed = nil
		for _, e := range d.Base().Database(database).Mappings() {
			if e.Err != nil || !e.Mapping.Owned {
				continue
			}
			if err := r.checkWritable(e); err != nil {
				return err
			}
			doomed = append(doomed, e.Mapping.Table)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if strings.EqualFold(r.ctx.GetCurrentDatabase(), database) {
		r.ctx.SetCurrentDatabase("")
	}
	return r.deleteTables(doomed...)
}
