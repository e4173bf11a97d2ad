package gatewaytest

import "github.com/dolthub/go-mysql-server/sql"

// Each new engine resets the process's status variables, which races with the test's other gateways.
func init() { sql.StatusVariables = neverReset{sql.StatusVariables} }

type neverReset struct{ sql.StatusVariableRegistry }

func (neverReset) SetGlobal(string, any) error { return nil }
