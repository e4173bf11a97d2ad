// Package enginetest runs go-mysql-server's own query suite against hsql's tables, over the wire.
package enginetest
