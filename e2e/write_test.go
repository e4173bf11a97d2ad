package e2e

import (
	"context"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"

	"hsql/store"
)

// affects demands the count of affected rows and the insert id that the reply carries.
func (c *client) affects(rows, insertID int64, statement string, args ...any) {
	c.t.Helper()
	result, err := c.ExecContext(c.t.Context(), statement, args...)
	if err != nil {
		c.t.Fatalf("%.300s: %v", statement, err)
	}
	if gotRows, gotID := must(result.RowsAffected()), must(result.LastInsertId()); gotRows != rows || gotID != insertID {
		c.t.Errorf("%.300s: %d rows and id %d, want %d and %d", statement, gotRows, gotID, rows, insertID)
	}
}

func valuesList(count int, format string) string {
	rows := make([]string, count)
	for i := range rows {
		rows[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(rows, ",")
}

func TestWriteReplies(t *testing.T) {
	g := embeddedSite(t).gateway(t)
	c, found := g.root(t), g.root(t, func(config *mysql.Config) { config.ClientFoundRows, config.MultiStatements = true, true })
	c.exec("CREATE TABLE t (id INT PRIMARY KEY AUTO_INCREMENT, n BIGINT)")
	c.affects(2, 1, "INSERT INTO t (n) VALUES (?), (?)", 5, nil)
	c.affects(1, 9, "INSERT INTO t VALUES (9, 0)")
	c.affects(1, 10, "INSERT IGNORE INTO t VALUES (9, 0), (NULL, 0)")
	c.affects(0, 0, "UPDATE t SET n = ? WHERE id = ?", 5, 1)
	found.affects(1, 0, "UPDATE t SET n = 5 WHERE id = 1")
	c.affects(0, 0, "INSERT INTO t VALUES (1, 5) ON DUPLICATE KEY UPDATE n = 5")
	found.affects(1, 0, "INSERT INTO t VALUES (1, 5) ON DUPLICATE KEY UPDATE n = 5")
	c.affects(2, 1, "INSERT INTO t VALUES (1, 5) ON DUPLICATE KEY UPDATE n = 6")
	c.affects(1, 7, "UPDATE t SET n = LAST_INSERT_ID(n + 1) WHERE id = 1")
	c.affects(1, 0, "DELETE FROM t WHERE n < ? LIMIT ?", 1, 1)
	c.fails("INSERT INTO t VALUES (1, 1)", 1062, "Duplicate entry '1' for key 't.PRIMARY'")
	c.fails("INSERT INTO t VALUES (50, 1), (51, 'x')", 1366, "column 'n' at row 2")

	found.exec("INSERT INTO t (n) VALUES " + valuesList(100, "(10%02d)") + "; DELETE FROM t WHERE n >= 1010")
	c.want("SELECT COUNT(*) FROM t WHERE n >= 1000", "10")
}

func TestWritesAreBatched(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		c := s.gateway(t).root(t)
		c.exec("CREATE TABLE t (id INT PRIMARY KEY, n INT)", "CREATE TABLE u (id INT PRIMARY KEY, n INT)")
		rows := valuesList(1000, "(%d, 1)")
		const batched = 40 // a store may spread a batch over several calls
		for _, step := range []struct {
			statement string
			most      int
		}{
			{"REPLACE INTO t VALUES (-1, 1)", 1},
			{"INSERT INTO t VALUES (-2, 1)", 2},
			{"UPDATE t SET n = n + 1 WHERE id = -1", 2},
			{"INSERT INTO t VALUES (-1, 1) ON DUPLICATE KEY UPDATE n = n + 1", 2},
			{"DELETE FROM t WHERE id = -2", 2},
			{"INSERT INTO t VALUES " + rows, batched},
			{"INSERT IGNORE INTO t VALUES " + rows, batched},
			{"REPLACE INTO t VALUES " + rows, batched},
			{"INSERT INTO t VALUES " + rows + " ON DUPLICATE KEY UPDATE n = n + VALUES(n)", batched},
			{"INSERT INTO u SELECT * FROM t", batched},
			{"UPDATE t SET n = n + 1", batched},
			{"UPDATE t JOIN u USING (id) SET t.n = t.n + u.n", batched},
			{"UPDATE u SET id = id + 5000", 2 * batched},
			{"DELETE FROM u", batched},
		} {
			if _, rpcs := c.cost(func() { c.exec(step.statement) }); rpcs == 0 || rpcs > step.most {
				t.Errorf("%.60s took %d RPCs, want at most %d", step.statement, rpcs, step.most)
			}
		}
		c.want("SELECT COUNT(*), SUM(n) FROM t", "1001|5007")
		if fetched, _ := c.cost(func() { c.exec("DELETE FROM t ORDER BY id LIMIT 3") }); fetched > 10 {
			t.Errorf("deleting three rows fetched %d", fetched)
		}
	})
}

func TestTransactionsBetweenConnections(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		g := s.gateway(t)
		a, b := g.root(t), g.root(t)
		a.exec("CREATE TABLE t (id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (1, 10), (2, 20)")

		a.exec("BEGIN", "UPDATE t SET n = n + 1 WHERE id = 1", "INSERT INTO t VALUES (3, 30)")
		b.want("SELECT SUM(n) FROM t", "30")
		b.exec("UPDATE t SET n = 21 WHERE id = 2")
		a.want("SELECT SUM(n) FROM t", "62")
		b.exec("UPDATE t SET n = 100 WHERE id = 1")
		a.fails("COMMIT", 1213)
		a.want("SELECT * FROM t ORDER BY id", "1|100", "2|21")

		a.exec("BEGIN")
		a.want("SELECT n FROM t WHERE id = 1 FOR UPDATE", "100")
		a.exec("UPDATE t SET n = 100 WHERE id = 2")
		b.exec("DELETE FROM t WHERE id = 1")
		a.fails("COMMIT", 1213)

		a.exec("BEGIN")
		a.want("SELECT n FROM t WHERE id = 2", "21")
		b.exec("UPDATE t SET n = 22")
		a.exec("UPDATE t SET n = n + 1", "COMMIT")
		b.want("SELECT * FROM t", "2|23")
	})
}

func TestWorkersShareCountersAndJobs(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		const workers, each = 16, 10
		c := s.gateway(t).root(t)
		c.exec("CREATE TABLE hits (k INT PRIMARY KEY, n BIGINT)", "CREATE TABLE jobs (id INT PRIMARY KEY, rank_ INT, owner INT)",
			"INSERT INTO jobs VALUES "+valuesList(workers*each, "(%[1]d, -%[1]d, NULL)"))
		gateways := []*gateway{s.gateway(t), s.gateway(t)}
		var running sync.WaitGroup
		for worker := range workers {
			w := gateways[worker%2].root(t)
			order := []string{"", "ORDER BY id", "ORDER BY rank_"}[worker%3]
			running.Go(func() {
				for range each {
					w.exec("INSERT INTO hits VALUES (1, 1) ON DUPLICATE KEY UPDATE n = n + 1", "UPDATE hits SET n = n + 1 WHERE n > 0")
					w.affects(1, 0, fmt.Sprintf("UPDATE jobs SET owner = %d WHERE owner IS NULL %s LIMIT 1", worker, order))
				}
			})
		}
		running.Wait()
		c.want("SELECT n FROM hits", fmt.Sprint(2*workers*each))
		c.want("SELECT DISTINCT COUNT(*) FROM jobs GROUP BY owner", fmt.Sprint(each))
	})
}

func TestWritesNeedTheirPrivileges(t *testing.T) {
	g := embeddedSite(t).gateway(t)
	root := g.root(t)
	root.exec("CREATE TABLE t (id INT PRIMARY KEY, n INT)", "CREATE TABLE secret (id INT PRIMARY KEY)", "INSERT INTO t VALUES (-1, 1)")
	as := func(privileges string) *client {
		user := uniqueName()
		root.exec("CREATE USER "+user+" IDENTIFIED BY 'pw'", "GRANT "+privileges+" ON hsql.t TO "+user)
		return must(g.logIn(t, user, "pw"))
	}
	inserter, updater, deleter := as("INSERT"), as("UPDATE"), as("DELETE")
	inserter.exec("INSERT INTO t VALUES " + valuesList(100, "(%d, 0)"))
	for _, statement := range []string{
		"REPLACE INTO t VALUES (-1, 2)",
		"INSERT INTO t VALUES (-1, 2) ON DUPLICATE KEY UPDATE n = 2",
		"INSERT INTO t VALUES (500, 2) RETURNING n",
		"INSERT INTO t SELECT id, 1 FROM secret",
		"INSERT INTO t VALUES (500, (SELECT MAX(id) FROM secret))",
		"UPDATE t SET n = 2", "DELETE FROM t",
	} {
		inserter.fails(statement, 1142)
	}
	updater.fails("INSERT INTO t VALUES "+valuesList(100, "(10%d, 0)"), 1142)
	updater.fails("UPDATE t SET n = (SELECT MAX(id) FROM secret)", 1142)
	updater.fails("UPDATE t SET n = 2 WHERE n = 1", 1142)
	deleter.fails("DELETE FROM t WHERE n = 1", 1142)
	deleter.fails("REPLACE INTO t VALUES (-1, 2)", 1142)

	root.exec("CREATE USER joiner IDENTIFIED BY 'pw'", "GRANT SELECT, UPDATE, DELETE ON hsql.t TO joiner", "GRANT SELECT ON hsql.secret TO joiner")
	joiner := must(g.logIn(t, "joiner", "pw"))
	joiner.exec("UPDATE t JOIN secret USING (id) SET n = 2", "DELETE t FROM t JOIN secret USING (id)",
		"DELETE FROM t WHERE id IN (SELECT id FROM secret)", "UPDATE t SET n = 2 WHERE id IN (SELECT id FROM secret)")
	joiner.fails("UPDATE t, secret SET secret.id = 1", 1142)
	joiner.fails("DELETE secret FROM t, secret", 1142)
	root.want("SELECT n FROM t WHERE id = -1", "1")
}

func TestLoadData(t *testing.T) {
	g := embeddedSite(t).gateway(t)
	c := g.root(t)
	load := func(file, clauses string) string {
		name := uniqueName()
		mysql.RegisterReaderHandler(name, func() io.Reader { return strings.NewReader(file) })
		t.Cleanup(func() { mysql.DeregisterReaderHandler(name) })
		return "LOAD DATA LOCAL INFILE 'Reader::" + name + "' " + clauses
	}
	const csv = ` FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' `
	c.exec("CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(9), n INT DEFAULT 7)")
	c.affects(2, 0, load("1\ta\\tb\t1\n2\t\\N\t2\n1\ttwice\t0\n", "INTO TABLE t"))
	c.want("SHOW WARNINGS", "Warning|1062|Duplicate entry '1' for key 't.PRIMARY'")
	c.affects(2, 0, load("\xef\xbb\xbfs,id\r\n\"x,y\",3\r\n\"é\",4\r\n\r\n", "INTO TABLE t"+csv+"IGNORE 1 LINES (s, id)"))
	c.affects(1, 0, load("1,skipped,20\n", "REPLACE INTO TABLE t"+csv+"(id, @unused, @n) SET n = @n * 2 + id"))
	c.affects(1, 0, load("5,caf\xe9,5\n", "INTO TABLE t CHARACTER SET latin1"+csv))
	c.affects(2, 0, load("6,far too long,x\n7\n", "IGNORE INTO TABLE t"+csv))
	c.want("SELECT * FROM t ORDER BY id", "1|NULL|41", "2|NULL|2", "3|x,y|7", "4|é|7", "5|café|5", "6|far too l|0", "7|NULL|7")

	// The driver closes a connection whose upload has failed.
	g.root(t).fails(load("10,a,1\n11;b;2\n", "INTO TABLE t"+csv), 1261, "Row 2", "FIELDS TERMINATED BY")
	g.root(t).fails(load("10,a,1,\n", "INTO TABLE t"+csv), 1262)
	g.root(t).fails(load("id,s,n\n10,a,1\n", "INTO TABLE t"+csv), 1366, "'id' at row 1")
	g.root(t).fails(load("10,caf\xe9,1\n", "INTO TABLE t"+csv), 1366, "column 's'")
	g.root(t).fails(load("10,a,1\n\\N,a,1\n"+strings.Repeat("12,a,1\n", 100_000), "INTO TABLE t"+csv), 1048)
	c.want("SELECT COUNT(*) FROM t", "7")

	// This is more than is checked at once, so the error says what stays.
	many := strings.ReplaceAll(valuesList(100_000, "1%05d\ta\t1\n"), ",", "")
	g.root(t).fails(load(many+"oops\ta\t1\n", "REPLACE INTO TABLE t"), 1366, "at row 100001", "already written")
}

// The statements of the manual's table run in order, and take the round trips that it states.
func TestKeyValueTableOfTheManual(t *testing.T) {
	c := embeddedSite(t).gateway(t).root(t)
	c.exec("CREATE MAPPING made ON 'users' (id VARCHAR(40) KEY) WITH (families = 'd', create_table = true)")
	page := string(must(os.ReadFile("../docs/writing.md")))
	c.exec(regexp.MustCompile(`CREATE MAPPING[^;]+`).FindAllString(page, -1)...)
	for _, row := range regexp.MustCompile("(?m)^\\| [a-z].* \\| `(.+)` \\| (\\d)").FindAllStringSubmatch(page, -1) {
		if _, rpcs := c.cost(func() { c.rows(row[1]) }); rpcs > must(strconv.Atoi(row[2])) {
			t.Errorf("%s took %d round trips", row[1], rpcs)
		}
	}
	c.want("SELECT * FROM users", "a|Anne|3|6")
}

func TestManyWarningsDoNotEndStrictMode(t *testing.T) {
	g := embeddedSite(t).gateway(t)
	c := g.root(t)
	c.exec("CREATE TABLE t (id INT PRIMARY KEY, n INT)")
	name, file := uniqueName(), strings.Repeat("1\t1\n", 100_000)+"2\t0\n"
	mysql.RegisterReaderHandler(name, func() io.Reader { return strings.NewReader(file) })
	defer mysql.DeregisterReaderHandler(name)
	c.fails("LOAD DATA LOCAL INFILE 'Reader::"+name+"' INTO TABLE t (id, @n) SET n = 1 / @n", 1365)
}

func TestCommitNoticesANewMember(t *testing.T) {
	g := embeddedSite(t).gateway(t)
	a, b := g.root(t), g.root(t)
	a.exec("CREATE MAPPING m ON 'm' (id INT KEY, n INT FROM 'd:n', tags JSON FROM PREFIX 't:') WITH (create_table = true)",
		`INSERT INTO m VALUES (1, 1, '{"a": "1"}')`,
		"BEGIN", `UPDATE m SET tags = '{"a": "2", "b": "2"}'`, `UPDATE m SET tags = '{"b": "3"}'`, "COMMIT",
		"BEGIN", `UPDATE m SET n = JSON_LENGTH(tags) + 1`)
	b.exec(`UPDATE m SET tags = JSON_SET(tags, '$.c', '4')`)
	a.fails("COMMIT", 1213)
	a.want("SELECT n, tags FROM m", `1|{"b": "3", "c": "4"}`)
}

// pausing holds up the next write once it is armed, until its context ends or a while has passed.
type pausing struct {
	store.Store
	armed chan func()
}

func (p pausing) Mutate(ctx context.Context, table store.TableName, mutations []store.Mutation) []store.Outcome {
	select {
	case act := <-p.armed:
		act()
		select {
		case <-ctx.Done():
		case <-time.After(3 * time.Second):
		}
	default:
	}
	return p.Store.Mutate(ctx, table, mutations)
}

func TestHangingUpDoesNotCutACommitShort(t *testing.T) {
	t.Parallel()
	s := embeddedSite(t)
	paused := pausing{s.store, make(chan func(), 1)}
	s.store = paused
	g := s.gateway(t)
	c, other := g.root(t), g.root(t)
	c.exec("CREATE TABLE a (id INT PRIMARY KEY)", "CREATE TABLE b (id INT PRIMARY KEY)",
		"BEGIN", "INSERT INTO a VALUES (1)", "INSERT INTO b VALUES (1)")
	ctx, hangUp := context.WithCancel(t.Context())
	paused.armed <- hangUp
	if _, err := c.ExecContext(ctx, "COMMIT"); err == nil {
		t.Fatal("the client did not hang up")
	}
	// These wait for the commit's locks.
	other.fails("INSERT INTO a VALUES (1)", 1062)
	other.fails("INSERT INTO b VALUES (1)", 1062)
}
