package enginetest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dolthub/go-mysql-server/enginetest/queries"
	"github.com/dolthub/go-mysql-server/enginetest/scriptgen/setup"

	"hsql/internal/gatewaytest"
	"hsql/internal/mysqltest"
	"hsql/internal/sqlscript"
	"hsql/store/embedded"
)

// The ways in which a query passes.
const (
	asBoth     = "gives the suite's answer, which is MySQL's"
	asSuite    = "gives the suite's answer, where MySQL refuses it"
	asMySQL    = "gives MySQL's answer, where the suite expects another"
	bothRefuse = "is refused, as by MySQL, where the suite expects rows"
)

// TestSuite asks MySQL too, because the suite records what the engine does. Where those two differ,
// hsql must side with MySQL.
func TestSuite(t *testing.T) {
	reference := mysqltest.Start(t).Connect(t)
	s, err := embedded.OpenMemory()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	gateway := gatewaytest.Connect(t, gatewaytest.Start(t, s, "t"+strings.ToLower(rand.Text())))
	load(t, gateway, reference)

	outcomes := map[string]int{}
	for _, test := range slices.Concat(queries.QueryTests, queries.FunctionQueryTests, queries.KeylessQueries, queries.JoinQueryTests) {
		t.Run(strings.Join(strings.Fields(test.Query), " "), func(t *testing.T) {
			outcome, passed := run(t, gateway, reference, test)
			if passed {
				outcomes[outcome]++
			} else if !t.Failed() {
				outcomes["is skipped: "+outcome]++
				t.Skip(outcome)
			}
		})
	}
	for _, outcome := range slices.Sorted(maps.Keys(outcomes)) {
		t.Logf("%5d %s", outcomes[outcome], outcome)
	}
}

// run returns how a query passed, or why it is skipped.
func run(t *testing.T, gateway, reference *sql.Conn, test queries.QueryTest) (outcome string, passed bool) {
	if test.Skip || test.SkipServerEngine {
		return "the suite itself skips it, at least over the wire", false
	}
	got, err := ask(gateway, test.Query)
	want, mysqlErr := ask(reference, test.Query)
	expected := err == nil && matches(got, test)
	same := err == nil && mysqlErr == nil && slices.Equal(lines(got, test.Query), lines(want, test.Query))
	switch {
	case expected && (same || mysqlErr == nil && matches(want, test)):
		return asBoth, true
	case same:
		return asMySQL, true
	case expected && mysqlErr != nil:
		return asSuite, true
	case err != nil && mysqlErr != nil:
		return bothRefuse, true
	}
	if reason := excuse(test.Query, err); reason != "" {
		return reason, false
	}
	t.Errorf("%s\n hsql: %.300s %v\nMySQL: %.300s %v\nsuite: %.300s", test.Query,
		fmt.Sprint(lines(got, test.Query)), err, fmt.Sprint(lines(want, test.Query)), mysqlErr, fmt.Sprint(test.Expected))
	return "", false
}

// row has nil for NULL.
type row = [][]byte

func ask(conn *sql.Conn, query string) ([]row, error) {
	return sqlscript.Rows(conn.QueryContext(context.Background(), query))
}

func lines(rows []row, query string) []string {
	var all []string
	for _, r := range rows {
		all = append(all, sqlscript.Line(r))
	}
	return sqlscript.Statement{SQL: query}.Arrange(all)
}

type rewrite struct {
	pattern *regexp.Regexp
	by      string
}

// fixtureRewrites make the suite's tables ones that both hsql and MySQL create.
var fixtureRewrites = []rewrite{
	// hsql has no secondary indexes and no foreign keys, and they change no answer.
	{regexp.MustCompile(`(?is)^\s*(create (unique |vector )?index|alter table \w+ add constraint|analyze).*`), "SELECT 0"},
	{regexp.MustCompile(`(?i),\s*(unique )?(index|key) \w*\s*\(([^()]|\(\d+\))*\)`), ""},
	// It has no SET and no VECTOR type.
	{regexp.MustCompile(`(?i)\bset\('[^)]*\)`), "varchar(20)"},
	{regexp.MustCompile(`(?is).*comp_vector_index.*`), "SELECT 0"},
	// MySQL takes no Z after a time.
	{regexp.MustCompile(`(\d)T([\d:.]+)Z'`), "$1 $2'"},
	// The suite's default collation is hsql's.
	{regexp.MustCompile(`(?i)^\s*create database if not exists \w+`), "$0 COLLATE utf8mb4_0900_bin"},
}

func load(t *testing.T, conns ...*sql.Conn) {
	statements := []string{"SET NAMES utf8mb4 COLLATE utf8mb4_0900_bin", "SET time_zone = '+00:00'"}
	for _, database := range []string{"mydb", "foo"} { // on a server that outlives tests, another run may have left them
		statements = append(statements, "DROP DATABASE IF EXISTS "+database)
	}
	for _, script := range slices.Concat(append(slices.Clip(setup.SimpleSetup), setup.Comp_index_tablesData)...) {
		statements = append(statements, script...)
	}
	for _, statement := range append(statements, "USE mydb") {
		for _, r := range fixtureRewrites {
			statement = r.pattern.ReplaceAllString(statement, r.by)
		}
		for _, conn := range conns {
			if _, err := conn.ExecContext(context.Background(), statement); err != nil {
				t.Fatalf("%.400s: %v", statement, err)
			}
		}
	}
}
