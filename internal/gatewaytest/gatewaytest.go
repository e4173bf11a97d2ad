// Package gatewaytest starts gateways inside a test's process.
package gatewaytest

import (
	"database/sql"
	"log/slog"
	"net"
	"testing"

	"github.com/go-sql-driver/mysql"

	"hsql/catalog"
	"hsql/internal/mysqltest"
	"hsql/sqlengine"
	"hsql/store"
	"hsql/table/cache"
)

// RootPassword is root's password on every gateway.
const RootPassword = "test-root"

// Start serves a store until the test ends, and returns the address. The catalog lies in namespace.
func Start(t testing.TB, s store.Store, namespace string, adjust ...func(*sqlengine.Config)) string {
	t.Helper()
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	c, err := catalog.Open(t.Context(), s, catalog.Config{Table: store.TableName{Namespace: namespace, Name: "catalog"}, Log: log})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	config := sqlengine.Config{Store: s, Catalog: c, RootPassword: RootPassword, Log: log}
	config.Cache.Size = cache.DefaultSize
	for _, change := range adjust {
		change(&config)
	}
	server, err := sqlengine.NewServer(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		server.Serve(listener)
	}()
	t.Cleanup(func() {
		_ = listener.Close()
		<-stopped
	})
	return listener.Addr().String()
}

// Connect returns root's connection to a gateway, which lasts as long as the test.
func Connect(t testing.TB, address string) *sql.Conn {
	t.Helper()
	config := mysql.NewConfig()
	config.Net, config.Addr, config.User, config.Passwd = "tcp", address, "root", RootPassword
	conn, err := mysqltest.Dial(t, config)
	if err != nil {
		t.Fatal(err)
	}
	return conn
}
