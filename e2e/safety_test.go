package e2e

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"

	"hsql/sqlengine"
	"hsql/store"
)

// withReader returns root, and an account that may read the table open and nothing else.
func withReader(t *testing.T, g *gateway) (root, reader *client) {
	root = g.root(t)
	root.exec("CREATE MAPPING open ON '{ns}:open' (k INT KEY, v TEXT FROM 'f:v') WITH (create_table = true)",
		"CREATE MAPPING closed ON '{ns}:closed' (k INT KEY, v TEXT FROM 'f:v') WITH (create_table = true)",
		"INSERT INTO open VALUES (1, 'public')", "INSERT INTO closed VALUES (1, 'private')",
		"CREATE USER reader IDENTIFIED BY 'secret'", "GRANT SELECT ON hsql.open TO reader")
	return root, must(g.logIn(t, "reader", "secret"))
}

// eventually waits for something that another gateway or connection does in its own time.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestEveryAccountNeedsItsPassword(t *testing.T) {
	t.Parallel()
	g := embeddedSite(t).gateway(t)
	for _, login := range [][2]string{{"root", ""}, {"root", "wrong"}, {"nobody", ""}, {"nobody", rootPassword}, {"", ""}} {
		_, err := g.logIn(t, login[0], login[1])
		wantError(t, login[0]+"/"+login[1], err, 1045, "Access denied")
	}
	root := g.root(t)
	root.fails("CREATE USER open", 1819, "needs a password")
	root.fails("CREATE USER open IDENTIFIED BY ''", 1819)
	root.fails("CREATE USER fine IDENTIFIED BY 'x', open", 1819)
	root.fails("ALTER USER root IDENTIFIED BY ''", 1819)
	root.exec("CREATE ROLE analysts")
	_, err := g.logIn(t, "analysts", "")
	wantError(t, "a role", err, 1045)
	root.want("SELECT user FROM mysql.user ORDER BY 1", "analysts", "root")

	root.exec("ALTER USER root IDENTIFIED BY 'changed'")
	_, err = g.logIn(t, "root", rootPassword)
	wantError(t, "the old password", err, 1045)
	must(g.logIn(t, "root", "changed"))
}

func TestNoAccountReachesTheGatewaysFiles(t *testing.T) {
	t.Parallel()
	root, reader := withReader(t, embeddedSite(t).gateway(t))
	existing, created := writeFile(t, "rows.txt", "2\tleaked\n"), filepath.Join(t.TempDir(), "out")
	for _, c := range []*client{root, reader} {
		c.fails("SELECT LOAD_FILE('"+existing+"')", 1290)
		c.fails("SELECT * FROM open INTO OUTFILE '"+created+"'", 1290)
		c.fails("SELECT v FROM open INTO DUMPFILE '"+created+"'", 1290)
		c.fails("LOAD DATA INFILE '"+existing+"' INTO TABLE open", 1290)
		c.exec("PREPARE s FROM 'SELECT 1 INTO OUTFILE \"" + created + "\"'")
		c.fails("EXECUTE s", 1290)
	}
	if _, err := os.Stat(created); err == nil {
		t.Error("a file was written")
	}
}

func TestAnOrdinaryAccountHasOnlyItsGrants(t *testing.T) {
	t.Parallel()
	root, reader := withReader(t, embeddedSite(t).gateway(t))
	root.exec("CREATE VIEW peek AS SELECT * FROM closed")
	reader.want("SELECT v FROM open", "public")
	reader.want("SHOW TABLES", "open")
	reader.want("SELECT DISTINCT table_name FROM information_schema.columns WHERE table_schema = 'hsql'", "open")
	reader.denied(
		"SELECT * FROM closed", "SELECT * FROM peek", "EXPLAIN SELECT * FROM closed", "SELECT 1 + (SELECT k FROM closed)",
		"SELECT * FROM open WHERE v IN (SELECT v FROM closed)", "WITH c AS (SELECT * FROM closed) SELECT * FROM c",
		"SHOW CREATE TABLE closed", "SHOW CREATE MAPPING closed", "SHOW COLUMNS FROM closed", "SHOW HBASE TABLES",
		"SELECT * FROM hbase_cells('{ns}:closed')", "SELECT * FROM mysql.user", "SHOW GRANTS FOR root",
		"INSERT INTO open VALUES (2, 'x')", "INSERT INTO open VALUES (2, 'x'), (3, 'y'), (4, 'z')", "REPLACE INTO open VALUES (1, 'x')",
		"UPDATE open SET v = 'x'", "DELETE FROM open", "DROP MAPPING open", "ALTER MAPPING open DROP v", "CREATE TABLE t (k INT)",
		"CREATE MAPPING mine ON '{ns}:closed' (k INT KEY, v TEXT FROM 'f:v')", "CREATE DATABASE mine", "DROP DATABASE hsql",
		"CREATE USER friend IDENTIFIED BY 'x'", "GRANT ALL ON *.* TO reader", "ALTER USER root IDENTIFIED BY 'x'",
		"SET GLOBAL sql_mode = ''", "SET @@global.max_connections = 1", "SET @a = 1, GLOBAL local_infile = 0",
	)
	if listed := strings.Join(reader.rows("SHOW MAPPINGS"), "\n"); strings.Contains(listed, "closed") {
		t.Errorf("SHOW MAPPINGS lists:\n%s", listed)
	}
	reader.want("SELECT DISTINCT user FROM information_schema.processlist", "reader")
	reader.fails("KILL "+root.rows("SELECT CONNECTION_ID()")[0], 1095)
	root.want("SELECT * FROM open UNION ALL SELECT * FROM closed", "1|public", "1|private")

	root.exec("REVOKE SELECT ON hsql.open FROM reader")
	reader.fails("SELECT v FROM open", 1044)
}

func TestNoMappingReachesTheCatalogOrHBasesOwnTables(t *testing.T) {
	t.Parallel()
	root := embeddedSite(t).gateway(t).root(t)
	for _, table := range []string{"{ns}:catalog", "hbase:meta"} {
		for _, statement := range []string{
			"CREATE MAPPING m ON '" + table + "' (k VARBINARY(99) KEY, v LONGBLOB FROM VALUE) WITH (scope = 'row')",
			"SELECT * FROM hbase_cells('" + table + "')",
		} {
			err := root.try(statement)
			if err == nil || !strings.Contains(err.Error(), root.fill(table)) {
				t.Errorf("%s: got %v, want a refusal that names the table", statement, err)
			}
		}
	}
}

// panicking fails as a bug would.
type panicking struct{ store.Store }

func (panicking) Get(context.Context, store.Get) (store.Block, error) { panic("secret detail") }
func (panicking) Scan(context.Context, store.Scan) store.Scanner      { panic("secret detail") }

func TestABugSendsNoStackAndKeepsTheConnection(t *testing.T) {
	t.Parallel()
	root := embeddedSite(t).gateway(t, func(c *sqlengine.Config) { c.Store, c.Log = panicking{c.Store}, slog.New(slog.DiscardHandler) }).root(t)
	root.exec("CREATE MAPPING m ON 'm' (k INT KEY, v INT FROM 'f:v') WITH (create_table = true, regions = 4)")
	for _, statement := range []string{"SELECT * FROM m WHERE k = 1", "SELECT SUM(v) FROM m", "SELECT * FROM m", "DELETE FROM m WHERE v = 1"} {
		err := root.try(statement)
		failure, ok := errors.AsType[*mysql.MySQLError](err)
		if !ok || strings.Contains(failure.Message, ".go") || strings.Contains(failure.Message, "goroutine") {
			t.Errorf("%s: got %v, want an error without a stack", statement, err)
		}
		root.want("SELECT 1", "1")
	}
}

func TestGatewaysShareMappingsAndAccounts(t *testing.T) {
	t.Parallel()
	onBothStores(t, func(t *testing.T, s *site) {
		first, second := s.gateway(t), s.gateway(t)
		root, _ := withReader(t, first)
		var reader *client
		eventually(t, "the account and its grant show on the other gateway", func() bool {
			reader, _ = second.logIn(t, "reader", "secret")
			return reader != nil
		})
		reader.want("SELECT v FROM open", "public")
		root.exec("DROP MAPPING open")
		eventually(t, "the mapping is gone there", func() bool { return reader.try("SELECT v FROM open") != nil })
		reader.fails("SELECT v FROM open", 1146)
		root.want("SELECT value FROM hbase_cells('{ns}:open')", "public")
	})
}
