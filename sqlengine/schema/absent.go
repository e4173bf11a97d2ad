package schema

import (
	"time"

	"github.com/dolthub/go-mysql-server/sql"
)

var (
	_ sql.TriggerDatabase         = (*database)(nil)
	_ sql.StoredProcedureDatabase = (*database)(nil)
	_ sql.EventDatabase           = (*database)(nil)
)

// The engine's listings fail unless a database says that it has no triggers, procedures or events.

func (d *database) GetTriggers(*sql.Context) ([]sql.TriggerDefinition, error) { return nil, nil }
func (d *database) CreateTrigger(*sql.Context, sql.TriggerDefinition) error   { return errNotHere }
func (d *database) DropTrigger(*sql.Context, string) error                    { return errNotHere }

func (d *database) GetStoredProcedure(*sql.Context, string) (sql.StoredProcedureDetails, bool, error) {
	return sql.StoredProcedureDetails{}, false, nil
}

func (d *database) GetStoredProcedures(*sql.Context) ([]sql.StoredProcedureDetails, error) {
	return nil, nil
}

func (d *database) SaveStoredProcedure(*sql.Context, sql.StoredProcedureDetails) error {
	return errNotHere
}

func (d *database) DropStoredProcedure(*sql.Context, string) error { return errNotHere }

func (d *database) GetEvent(*sql.Context, string) (sql.EventDefinition, bool, error) {
	return sql.EventDefinition{}, false, nil
}

func (d *database) GetEvents(*sql.Context) ([]sql.EventDefinition, any, error) { return nil, nil, nil }
func (d *database) NeedsToReloadEvents(*sql.Context, any) (bool, error)        { return false, nil }
func (d *database) SaveEvent(*sql.Context, sql.EventDefinition) (bool, error) {
	return false, errNotHere
}
func (d *database) DropEvent(*sql.Context, string) error                     { return errNotHere }
func (d *database) UpdateLastExecuted(*sql.Context, string, time.Time) error { return errNotHere }

func (d *database) UpdateEvent(*sql.Context, string, sql.EventDefinition) (bool, error) {
	return false, errNotHere
}
