package dialect_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
	"github.com/go-sql-driver/mysql"

	"hsql/sqlengine/dialect"
	"hsql/sqlengine/dialect/sqlerr"
)

func mustRun(t testing.TB, e *engine, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if _, err := e.run(statement); err != nil {
			t.Fatalf("%.200s: %v", statement, err)
		}
	}
}

// The refusals of docs/sql.md that are the dialect's own.
func TestRefusals(t *testing.T) {
	e := newEngine()
	mustRun(t, e, "create table t (a int, b int)", "insert into t values (1, 2)", "with t as (select a from db.t) select a from t")
	for query, want := range map[string]uint16{
		"select a, (select max(t.b) from t u) from t group by a":                                          1235,
		"select (a, b) < (select 1, 2) from t":                                                            1235,
		"select * from t group by a, b with rollup":                                                       1235,
		"select b from t group by a with rollup":                                                          1055,
		"with t as (select 5 a) select a from db.t":                                                       1235,
		"with t as (select 5 a), u as (select a from db.t) select a from u":                               1235,
		"with t as (select 5 a) select 1 union select 2 from t x join t y on exists (select 1 from db.t)": 1235,
		"select year(0)":                                                     1235,
		"select date_format('2024-00-00', '%Y')":                             1235,
		"select from_days(1)":                                                1235,
		"select dayofweek('0000-01-01')":                                     1235,
		"select '0001-01-01' - interval 1 day":                               1235,
		"select json_array(x'61')":                                           1235,
		"select cast(curdate() as json)":                                     1235,
		"select * from json_table('[1]', '$[*]' columns(c json path '$')) x": 1235,
		"select _latin1'a'":                                                  1235,
		"select point(1, 2)":                                                 1235,
		"select format(1, 2, 'de_DE')":                                       1235,
		"select binary 'a' | binary 'b'":                                     1235,
		"select cast('a' as char character set latin1)":                      1235,
		"select x'61' regexp 'a'":                                            1235,
		"select 'a' regexp '[a-z&&[^b]]'":                                    1235,
		"select 'a' regexp '('":                                              3688,
		"select concat(repeat('a', 60), '!') regexp '^(a|aa|\\\\1)+(?<!b)$'": 3699,
	} {
		_, err := e.run(query)
		if refusal, ok := errors.AsType[*mysql.MySQLError](err); !ok || refusal.Number != want {
			t.Errorf("%s: got %v, want error %d", query, err, want)
		}
	}
}

func TestErrorStates(t *testing.T) {
	for want, err := range map[string]error{
		"1062 23000": sql.NewUniqueKeyErr("[1]", true, nil),
		"1142 42000": sql.ErrPrivilegeCheckFailed.New("ann"),
		"1146 42S02": sql.ErrTableNotFound.New("t"),
		"1264 22003": fmt.Errorf("row 3: %w", sqlerr.OutOfRange.New("too large")),
		"1105 HY000": errors.New("anything else"),
	} {
		if e := dialect.Error(err); fmt.Sprint(e.Num, " ", e.State) != want {
			t.Errorf("%v: got %d %s, want %s", err, e.Num, e.State, want)
		}
	}
}

func TestEscalate(t *testing.T) {
	e := newEngine()
	for query, fails := range map[string]bool{"select 'ann' = 0": true, "select 1/0": true, "select '0' = 0": false} {
		mustRun(t, e, query)
		if err := sqlerr.Escalate(e.context()); (err != nil) != fails {
			t.Errorf("after %s: got %v", query, err)
		}
	}
}

func TestRespeltStatementEndsWhereItWasWritten(t *testing.T) {
	const first, second = `select 'a\_\%' from t group by a with rollup;`, ` select '\_'`
	_, end, err := dialect.NewParser().ParseOneWithOptions(t.Context(), first+second, ast.ParserOptions{})
	if err != nil || strings.TrimSpace((first + second)[end:]) != strings.TrimSpace(second) {
		t.Errorf("ends at %d (%v), want %d", end, err, len(first))
	}
}

func BenchmarkLongInList(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			e := newEngine()
			mustRun(b, e, "create table t (a bigint, b int)", "insert into t values (1, 2)")
			keys := make([]string, n)
			for i := range keys {
				keys[i] = fmt.Sprint(i)
			}
			query := "select a from t where a in (" + strings.Join(keys, ",") + ") and b <> 1 order by b"
			for b.Loop() {
				mustRun(b, e, query)
			}
		})
	}
}
