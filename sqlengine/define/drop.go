package define

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
	"golang.org/x/sync/errgroup"

	"hsql/catalog"
	"hsql/sqlengine/dialect/sqlerr"
	"hsql/store"
)

// owned returns a table that CREATE TABLE made. For a mere mapping, the error ends with the advice.
func (r run) owned(d *catalog.Draft, n name, advice string) (*catalog.Entry, error) {
	e, err := usable(d, n)
	if err != nil {
		return nil, err
	}
	if !e.Mapping.Owned {
		return nil, prevented.New("%s maps HBase table %s, which hsql does not own; %s", n, e.Mapping.Table, advice)
	}
	return e, r.checkWritable(e)
}

// checkWritable comes before the change to the catalog, which may be writable when HBase is not.
func (r run) checkWritable(e *catalog.Entry) error {
	if e.Mapping.Options.ReadOnly {
		return tableReadOnly.New("Table %s is read only; ALTER MAPPING ... SET (read_only = false) lifts that", name{e.Database, e.Name})
	}
	return store.CheckWritable(r.Store())
}

// dropTables changes the catalog first, so that no gateway goes on to use a half-deleted table.
func (r run) dropTables(s *ast.DDL) error {
	names, err := r.resolveAll(s.FromTables, sql.PrivilegeType_Drop)
	if err != nil {
		return err
	}
	var base *catalog.Snapshot
	err = r.dropAll(names, s.IfExists, func(d *catalog.Draft, n name) error {
		if base = d.Base(); d.Mapping(n.Database, n.Name) != nil {
			if _, err := r.owned(d, n, "DROP MAPPING removes the mapping and keeps the data"); err != nil {
				return err
			}
		}
		return d.DropMapping(n.Database, n.Name)
	})
	if err != nil {
		return err
	}
	var doomed []store.TableName
	for _, n := range names {
		if e := base.Mapping(n.Database, n.Name); e != nil && !slices.Contains(doomed, e.Mapping.Table) {
			doomed = append(doomed, e.Mapping.Table)
		}
	}
	return r.deleteTables(doomed...)
}

func (r run) truncateTable(table ast.TableName) error {
	n, err := r.resolve(table, sql.PrivilegeType_Drop)
	if err != nil {
		return err
	}
	var e *catalog.Entry
	err = r.rehearse(func(d *catalog.Draft) (err error) {
		e, err = r.owned(d, n, "DELETE removes the cells that it maps")
		return err
	})
	if err != nil {
		return err
	}
	if err := r.Store().TruncateTable(r.ctx, e.Mapping.Table); err != nil {
		return err
	}
	return r.change(func(d *catalog.Draft) error {
		if now := d.Mapping(n.Database, n.Name); now == nil || now.Err != nil || now.Mapping.Table != e.Mapping.Table {
			return nil
		}
		return d.ResetSequence(n.Database, n.Name)
	})
}

// uncancelled is for cleaning up, which KILL or a disconnect must not cut short. The store still
// bounds each call in time.
func (r run) uncancelled() run {
	r.ctx = r.ctx.WithContext(context.WithoutCancel(r.ctx))
	return r
}

// deleteTables deletes HBase tables whose mappings are gone.
func (r run) deleteTables(tables ...store.TableName) error {
	const deletedAtOnce = 4
	r = r.uncancelled()
	failures := make([]error, len(tables))
	var group errgroup.Group
	group.SetLimit(deletedAtOnce)
	for i, table := range tables {
		group.Go(func() error {
			if err := r.Store().DeleteTable(r.ctx, table); err != nil && !errors.Is(err, store.ErrNoTable) {
				failures[i] = fmt.Errorf("HBase table %s is left behind, so drop it in the HBase shell: %w", table, err)
			}
			return failures[i]
		})
	}
	if group.Wait() != nil {
		return errors.Join(failures...)
	}
	return nil
}

// abandon deletes the HBase table that a failed statement has made, and returns the cause. A table
// that a mapping has come to use, or may have, stays.
func (r run) abandon(table store.TableName, cause error) error {
	r = r.uncancelled()
	snapshot, err := r.Catalog().Refresh(r.ctx)
	if err != nil || errors.Is(cause, catalog.ErrInDoubt) {
		return alsoFailed(cause, "HBase table "+table.String()+" may be left behind", cmp.Or(err, catalog.ErrInDoubt))
	}
	if len(snapshot.MappingsOn(table)) > 0 {
		return cause
	}
	if err := r.deleteTables(table); err != nil {
		return alsoFailed(cause, "cleaning up failed too", err)
	}
	return cause
}

func alsoFailed(cause error, consequence string, err error) error {
	return sqlerr.Unknown.New("%s; %s: %s", message(cause), consequence, message(err))
}
