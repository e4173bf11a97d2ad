// Package mysqltest gives tests a real MySQL to compare answers with.
package mysqltest

import (
	"cmp"
	"context"
	"database/sql"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"

	"hsql/internal/hbasetest"
)

// Server is a running MySQL. It listens on a socket file and on no port.
type Server struct{ socket string }

// supervisor runs its arguments until standard input closes, as it does however the test binary ends.
const supervisor = `"$@" & read -r _; kill -9 $!; wait`

// Start runs the program in HSQL_TEST_MYSQLD, or the mysqld on the PATH, until the test ends.
// If HSQL_TEST_MYSQL_SOCKET names a throwaway server whose root has no password, it uses that one.
func Start(t testing.TB) *Server {
	t.Helper()
	if socket := os.Getenv("HSQL_TEST_MYSQL_SOCKET"); socket != "" {
		return &Server{socket}
	}
	mysqld, err := exec.LookPath(cmp.Or(os.Getenv("HSQL_TEST_MYSQLD"), "mysqld"))
	if err != nil {
		hbasetest.Skip(t, "this test needs MySQL's mysqld on the PATH or in HSQL_TEST_MYSQLD: %v", err)
	}
	dir, err := os.MkdirTemp("", "hsql-mysql-") // t.TempDir may be too long for a socket's path
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	s, log := &Server{filepath.Join(dir, "socket")}, filepath.Join(dir, "log")
	fail := func(err error) {
		t.Helper()
		text, _ := os.ReadFile(log) // only adds detail
		t.Fatalf("%s: %v\n%s", mysqld, err, text)
	}
	options := []string{
		"--no-defaults", "--datadir=" + filepath.Join(dir, "data"), "--log-error=" + log, "--socket=" + s.socket,
		"--skip-networking", "--mysqlx=OFF", "--secure-file-priv=NULL", "--skip-log-bin", "--performance-schema=OFF",
		"--innodb-flush-method=nosync", "--innodb-flush-log-at-trx-commit=0", "--innodb-file-per-table=OFF",
	}
	if os.Getuid() == 0 {
		options = append(options, "--user=root")
	}
	if err := exec.Command(mysqld, append(slices.Clip(options), "--initialize-insecure")...).Run(); err != nil {
		fail(err)
	}
	server := exec.Command("sh", append([]string{"-c", supervisor, "sh", mysqld}, options...)...)
	input, err := server.StdinPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		fail(err)
	}
	t.Cleanup(func() { _, _ = input.Close(), server.Wait() })
	if err := s.await(); err != nil {
		fail(err)
	}
	return s
}

func (s *Server) await() error {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		conn, err := net.Dial("unix", s.socket)
		if err == nil {
			return conn.Close()
		}
		if time.Now().After(deadline) {
			return err
		}
	}
}

// Connect returns root's connection, which lasts as long as the test.
func (s *Server) Connect(t testing.TB) *sql.Conn {
	t.Helper()
	config := mysql.NewConfig()
	config.Net, config.Addr, config.User = "unix", s.socket, "root"
	conn, err := Dial(t, config)
	if err != nil {
		t.Fatal(err)
	}
	return conn
}

// Dial connects to any server of MySQL's protocol, for as long as the test lasts.
func Dial(t testing.TB, config *mysql.Config) (*sql.Conn, error) {
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector)
	t.Cleanup(func() { _ = db.Close() })
	conn, err := db.Conn(context.Background())
	if err == nil {
		t.Cleanup(func() { _ = conn.Close() })
	}
	return conn, err
}
