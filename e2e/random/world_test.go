package random

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"

	"hsql/internal/gatewaytest"
	"hsql/internal/mysqltest"
	"hsql/internal/sqlscript"
	"hsql/store"
)

// site is a gateway on one store, and the MySQL that it is compared with.
type site struct {
	store     store.Store
	namespace string
	address   string
	mysql     *mysqltest.Server
	// replayable means that making tables is quick enough to shrink the data of a failure.
	replayable bool
}

func uniqueName() string { return "r" + strings.ToLower(rand.Text()[:10]) }

// plainPlans keeps MySQL from rewriting subqueries and from hashing, which change how it converts values.
const plainPlans = "SET optimizer_switch = 'semijoin=off,materialization=off,block_nested_loop=off,derived_condition_pushdown=off'"

// settings must not change an answer.
var settings = [...]string{"SET hsql_cache = ON", "SET hsql_cache = OFF", "SET hsql_pushdown = OFF"}

// A way is a connection with one of the settings.
type way struct {
	setting string
	*sql.Conn
}

// world is the same tables in hsql and in MySQL.
type world struct {
	*site
	t      *testing.T
	mysql  *sql.Conn
	ways   []way
	tables []*table
	// history is the settings and writes since the tables were filled.
	history  []*node
	database string
}

func (s *site) connect(t *testing.T) *world {
	w := &world{site: s, t: t, mysql: s.mysql.Connect(t)}
	w.exec(w.mysql, plainPlans)
	for _, setting := range settings {
		conn := gatewaytest.Connect(t, s.address)
		w.exec(conn, setting)
		w.ways = append(w.ways, way{setting, conn})
	}
	t.Cleanup(w.drop)
	return w
}

func (w *world) exec(conn *sql.Conn, statement string) {
	w.t.Helper()
	if _, err := conn.ExecContext(context.Background(), statement); err != nil {
		w.t.Fatalf("%s: %v\n%s", statement, err, w.script())
	}
}

func (w *world) hbaseTable(tb *table) store.TableName {
	return store.TableName{Namespace: w.namespace, Name: w.database + tb.name}
}

// build replaces the world's tables.
func (w *world) build(tables []*table) {
	w.drop()
	w.tables, w.database = tables, uniqueName()
	w.exec(w.mysql, "CREATE DATABASE "+w.database)
	w.exec(w.ways[0].Conn, "CREATE DATABASE "+w.database)
	w.set("USE " + w.database)
	w.set(inUTC)
	for _, tb := range tables {
		w.exec(w.mysql, tb.createTable())
		w.exec(w.ways[0].Conn, tb.createMapping(w.hbaseTable(tb).String()))
		if len(tb.rows) > 0 {
			w.exec(w.mysql, tb.insert())
			w.exec(w.ways[0].Conn, tb.insert())
		}
	}
	w.history = nil
}

func (w *world) drop() {
	if w.database == "" {
		return
	}
	w.exec(w.mysql, "DROP DATABASE "+w.database)
	for _, tb := range w.tables {
		w.exec(w.ways[0].Conn, "DROP MAPPING IF EXISTS "+tb.name)
		if err := w.store.DeleteTable(context.Background(), w.hbaseTable(tb)); err != nil {
			w.t.Error(err)
		}
	}
	w.exec(w.ways[0].Conn, "DROP DATABASE "+w.database)
}

// set changes a setting on all connections.
func (w *world) set(statement string) {
	w.history = append(w.history, leaf(statement))
	w.exec(w.mysql, statement)
	for _, way := range w.ways {
		w.exec(way.Conn, statement)
	}
}

// write runs a statement on both sides, and says how their counts of rows differ.
func (w *world) write(statement *node) string {
	w.history = append(w.history, statement)
	outcome := func(conn *sql.Conn, text string) string {
		result, err := conn.ExecContext(context.Background(), text)
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(must(result.RowsAffected()), " rows")
	}
	if got, want := outcome(w.ways[0].Conn, statement.String()), outcome(w.mysql, statement.forMySQL()); got != want {
		return fmt.Sprintf("the last write gave %s, and in MySQL %s", got, want)
	}
	return ""
}

// answer is rows as a script spells them, or an error's number.
type answer struct {
	lines []string
	err   error
}

func (w way) ask(q *node, prepared bool) answer {
	if prepared {
		statement, parameters := q.prepared()
		return ask(sqlscript.Prepared(context.Background(), w.Conn, parameters...), statement)
	}
	return ask(sqlscript.Text(context.Background(), w.Conn), q.String())
}

func ask(run sqlscript.Runner, statement string) answer {
	lines, err := run(statement)
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return answer{[]string{fmt.Sprint("ERROR ", refusal.Number)}, err}
	} else if err != nil {
		return answer{[]string{err.Error()}, err}
	}
	for i, line := range lines { // -0 equals 0, so either may stand for a group
		if strings.Contains(line, "-0") {
			lines[i] = strings.Join(each(strings.Split(line, "|"), func(v string) string {
				if v == "-0" {
					return "0"
				}
				return v
			}), "|")
		}
	}
	return answer{lines: sqlscript.Statement{SQL: statement}.Arrange(lines)}
}

// check returns MySQL's answer, and says how hsql's differs. One of the ways uses a prepared statement.
func (w *world) check(q *node, preparing int) (want answer, difference string) {
	want = ask(sqlscript.Text(context.Background(), w.mysql), q.forMySQL())
	for i, way := range w.ways {
		if got := way.ask(q, i == preparing); !slices.Equal(got.lines, want.lines) {
			difference += fmt.Sprintf("with %s, prepared %t: %s\n", way.setting, i == preparing, got)
		}
	}
	return want, difference
}

func (a answer) String() string {
	if a.err != nil {
		return a.err.Error()
	}
	return fmt.Sprintf("%d rows %.400s", len(a.lines), fmt.Sprintf("%q", a.lines[:min(len(a.lines), 30)]))
}

// script spells the world in the form of the files in testdata/sql.
func (w *world) script() string {
	var statements []string
	for _, tb := range w.tables {
		statements = append(statements, tb.createMapping("{ns}:"+tb.name))
		if len(tb.rows) > 0 {
			statements = append(statements, tb.insert())
		}
	}
	return "> " + strings.Join(append(statements, each(w.history, (*node).String)...), "\n> ")
}
