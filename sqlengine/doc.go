// Package sqlengine is hsql's MySQL server, and with its sub-packages the only user of
// go-mysql-server ("the engine"), which binds names, plans joins and runs general SQL.
//
// A Server has a connection for each client, and a connection runs statements:
//
//	wire     takes a command off the socket
//	dialect  parses it so that its expressions follow MySQL's rules
//	schema   shows the engine the catalog, to bind names against
//	define   runs DDL, dml runs writes, and account runs grants
//	scan     puts pushed-down reads into the engine's plan for a query
//	batch    runs its joins, groupings and top-N on column batches where it can
//	result   encodes the rows
//
// session holds what a connection keeps in between.
package sqlengine
