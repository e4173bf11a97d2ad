package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The doubles are multiples of 1/4, so their sums do not depend on the order of the rows.
const (
	factColumns = `id BIGINT KEY ENCODING sortable, few INT FROM 'd:a', many BIGINT FROM 'd:b', huge BIGINT FROM 'd:c',
		u BIGINT UNSIGNED FROM 'd:d', price DECIMAL(12,2) FROM 'd:e', wide DECIMAL(30,3) FROM 'd:f', x DOUBLE FROM 'd:g',
		city VARCHAR(20) FROM 'd:h', name VARCHAR(20) FROM 'd:i', ci VARCHAR(20) COLLATE utf8mb4_0900_ai_ci FROM 'd:j',
		at DATETIME(3) FROM 'd:k', ts TIMESTAMP FROM 'd:l', kind ENUM('z','a','m') FROM 'd:m'`
	factRows = 12_000
)

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func factRow(r *rand.Rand, id int) string {
	instant := func() string {
		return fmt.Sprintf("'%d-%02d-%02d %02d:%02d:%02d'", 1971+53*r.IntN(2), 1+r.IntN(12), 1+r.IntN(28), r.IntN(24), r.IntN(60), r.IntN(60))
	}
	values := []string{
		fmt.Sprint(r.IntN(12) - 2), fmt.Sprint(r.IntN(3000)),
		pick(r, "9223372036854775807", "-9223372036854775808", "1", fmt.Sprint(r.Int64())),
		pick(r, "18446744073709551615", "9223372036854775808", fmt.Sprint(r.IntN(5))),
		fmt.Sprintf("%d.%02d", r.IntN(2000)-500, r.IntN(100)), fmt.Sprintf("%d00000000000000000000.125", r.IntN(9)-4),
		pick(r, "-0e0", "0e0", fmt.Sprint(float64(r.IntN(400)-200)/4)),
		fmt.Sprintf("'city %d'", id/2000+r.IntN(4)), // so that the regions' dictionaries differ
		fmt.Sprintf("'%x'", r.Uint32()), pick(r, "'a'", "'A'", "'á'", "'b'", "''", "'7'"),
		strings.Replace(instant(), "1971", "1969", 1), instant(), pick(r, "'z'", "'a'", "'m'"),
	}
	for i := range values {
		if r.IntN(12) == 0 {
			values[i] = "NULL"
		}
	}
	return fmt.Sprintf("(%d, %s)", id, strings.Join(values, ", "))
}

func loadFacts(c *client, r *rand.Rand, rows int) {
	c.exec("CREATE MAPPING f ON '{ns}:f' ("+factColumns+") WITH (create_table = true, splits = '[[128,0,0,0,0,0,8],[128,0,0,0,0,0,32]]')",
		"CREATE TABLE d (k INT PRIMARY KEY, label VARCHAR(20), town VARCHAR(20), rate DECIMAL(4,1))",
		`INSERT INTO d VALUES (-1, 'low', 'city 1', 0.5), (0, NULL, 'city 1', 2), (1, 'low', NULL, NULL), (3, 'high', 'city 5', 1.5),
			(4, 'high', 'nowhere', 1), (77, 'none', 'city 2', 3)`)
	for first := 0; first < rows; first += 2000 {
		var tuples []string
		for id := first; id < first+2000; id++ {
			tuples = append(tuples, factRow(r, id))
		}
		c.exec("REPLACE INTO f VALUES " + strings.Join(tuples, ","))
	}
}

// randomReport returns a query whose answer does not depend on the order in which rows are read.
func randomReport(r *rand.Rand) string {
	from, keys := "f", []string{
		"few", "many", "city", "kind", "u", "wide", "x + 0e0 = 0", "UPPER(city)", "few % 3", "DATE(at)", "YEAR(ts)", "HOUR(ts)",
		"DATE_FORMAT(at, '%Y-%m')", "DATE_FORMAT(ts, '%d %H')", "TIMESTAMP(DATE(at), TIME(at)) < '2000-01-01'",
		"CASE WHEN price > 100 THEN 'dear' WHEN price < 0 THEN 'owed' END",
	}
	numbers := []string{
		"few", "many", "huge", "u", "price", "wide", "x", "price * (1 - few)", "price * price + many", "x * few - 1", "ROUND(price / 3, 1)",
		"CASE WHEN city = 'city 2' OR few > 5 THEN price ELSE 0 END", "IF(x > 1.5 AND NOT at < '2000-01-01', x, NULL)",
		"CASE few WHEN 1 THEN many WHEN 2 THEN price END", "IF(huge < 2 AND huge > 0, huge + huge, 0)", "CAST(u AS DECIMAL(25,0)) - 1",
	}
	conditions := []string{
		"id >= 0", "id BETWEEN 1500 AND 9000", "name LIKE '%a%'", "few < many - 2000", "at < ts", "ci = 'A'", "price * 2 > few",
		"(x > few OR city LIKE '%3')", "NOT (few + 1 = 3 AND price IS NULL)", "MONTH(at) IN (2, 3)", "few + many < 0", "id < 0",
		"EXISTS (SELECT 1 FROM d e WHERE e.town = f.city AND e.rate > 1)", "NOT EXISTS (SELECT 1 FROM d e WHERE e.k = f.few)",
		"id IN (SELECT MAX(many) FROM f g GROUP BY city)", "id IN (SELECT many FROM f g GROUP BY many)", "id = (SELECT MAX(k) FROM d e)",
	}
	if r.IntN(3) == 0 {
		from = pick(r, "f JOIN d ON few = k", "d JOIN f ON town = city AND rate > 1", "f LEFT JOIN d ON k = few AND label <> 'low'",
			"f JOIN d ON (few = k AND label = 'low' OR few = k AND many < 100)", "d JOIN f ON id = k",
			"(SELECT f.*, few + 1 AS next FROM f) f LEFT JOIN d ON few = k JOIN (SELECT id AS other FROM f WHERE few = 2) o ON other = many")
		keys, numbers, conditions = append(keys, "label", "label", "town"), append(numbers, "price * rate"), append(conditions, "label IS NULL")
	}
	from += " WHERE " + pick(r, conditions...)
	aggregate := func() string {
		if r.IntN(4) == 0 {
			return pick(r, "COUNT(*)", "COUNT(name)", "COUNT(DISTINCT ci)", "COUNT(DISTINCT x)", "COUNT(DISTINCT city, few)",
				"MIN(name)", "MAX(kind)", "MIN(ts)", "MAX(at)", "COUNT(DISTINCT DATE(ts))")
		}
		template := pick(r, "SUM(%s)", "AVG(%s)", "MIN(%s) + 0", "MAX(%s) + 0", "COUNT(%s)", "COUNT(DISTINCT %s)", "SUM(DISTINCT %s)")
		return fmt.Sprintf(template, pick(r, numbers...))
	}
	key := pick(r, keys...) + pick(r, "", ", "+pick(r, "few + 0", "LEFT(name, 1)"))
	switch r.IntN(8) {
	case 0:
		return fmt.Sprintf("SELECT DISTINCT %s FROM %s", key, from)
	case 1:
		return fmt.Sprintf("SELECT id, city, ts FROM %s ORDER BY %s %s, id %s LIMIT %d OFFSET %d", strings.Replace(from, "town = city", "few = k", 1),
			pick(r, "few", "x", "u", "name", "city", "ts", "wide", "kind", "price"), pick(r, "ASC", "DESC"), pick(r, "ASC", "DESC"), pick(r, 1, 10, 700), r.IntN(3))
	case 2:
		return fmt.Sprintf("SELECT id, name, ts FROM %s AND LENGTH(name) < 8", from)
	case 3:
		return fmt.Sprintf("SELECT %s AS a, %s AS b FROM %s", aggregate(), aggregate(), from)
	case 4:
		return fmt.Sprintf("SELECT %s AS a FROM %s GROUP BY %s", aggregate(), from, pick(r, "ci", "x", "ci, few"))
	}
	return fmt.Sprintf("SELECT %s, %s AS a FROM %s GROUP BY %s%s", key, aggregate(), from, key, pick(r, "", " HAVING COUNT(*) > 3"))
}

// outcome returns a statement's rows, sorted unless it has an order, or its error, and then its count of warnings.
func (c *client) outcome(statement string) []string {
	lines, err := c.runner(statement)
	if err != nil {
		return []string{err.Error()}
	}
	if !strings.Contains(statement, "ORDER BY") {
		slices.Sort(lines)
	}
	return append(lines, fmt.Sprint(len(c.rows("SHOW WARNINGS")), " warnings"))
}

func TestBatchOperatorsAgreeWithRows(t *testing.T) {
	g := embeddedSite(t).gateway(t)
	batches, rows, r := g.root(t), g.root(t), rand.New(rand.NewPCG(1, 2))
	loadFacts(batches, r, factRows)
	batches.exec("SET time_zone = 'Asia/Kolkata'")
	rows.exec("SET time_zone = 'Asia/Kolkata'", "SET hsql_pushdown = OFF")
	agree := func(query string) []string {
		t.Helper()
		got, want := batches.outcome(query), rows.outcome(query)
		if !slices.Equal(got, want) {
			t.Errorf("%s (-rows +batches):\n%.1000s", query, cmp.Diff(want[:min(len(want), 200)], got[:min(len(got), 200)]))
		}
		return got
	}
	const rounds = 100
	used := 0
	for range rounds {
		query := randomReport(r)
		if lines := agree(query); !strings.HasSuffix(lines[len(lines)-1], "warnings") {
			t.Logf("%s: %s", query, lines[0])
		} else if strings.Contains(batches.explain(query), "Batch") {
			used++
		}
	}
	if used < rounds*8/10 {
		t.Errorf("only %d of %d queries ran on batches", used, rounds)
	}

	for query, last := range map[string]string{
		"SELECT SUM(huge + 1) FROM f":                                                                                "BIGINT value is out of range",
		"SELECT SUM(x * 1e308) FROM f":                                                                               "DOUBLE value is out of range",
		"SELECT COUNT(*) FROM f WHERE u - 3 > 0":                                                                     "UNSIGNED value is out of range",
		"SELECT SUM(price / few) FROM f WHERE id < 3000":                                                             " warnings",
		"SELECT COUNT(*) FROM f WHERE id < 500 AND ci + 0 > 1":                                                       " warnings",
		"SELECT 6 DIV few, COUNT(1 / many) FROM f WHERE id < 3000 AND few < 9 GROUP BY 1":                            " warnings",
		"SELECT COUNT(*), COUNT(k) FROM f LEFT JOIN (SELECT * FROM d WHERE NOW() < '2000-01-01') d ON k = few":       "0 warnings",
		"SELECT k FROM d JOIN (SELECT few, SUM(IF(x > 0, x * 2, 0)) s FROM f GROUP BY few) g ON few = k WHERE s > 0": "0 warnings",
		"SELECT k FROM d WHERE k < (SELECT COUNT(*) FROM f WHERE few = 3 AND name LIKE '%a%')":                       "0 warnings",
		"SELECT id FROM f WHERE id = (SELECT k FROM d)":                                                              "more than 1 row",
		"SELECT COUNT(DISTINCT RAND()) > 1000, COUNT(DISTINCT UUID()) FROM f":                                        "0 warnings",
		"SELECT k, (SELECT SUM(price) FROM f WHERE few = k), (SELECT MAX(ts) FROM f WHERE city = town) FROM d":       "0 warnings",
		"SELECT k FROM d WHERE k < (SELECT AVG(few) FROM f JOIN d e ON few = e.k WHERE name LIKE '%a%')":             "0 warnings",
		"SELECT COUNT(*) FROM f WHERE few = 3 AND EXISTS (SELECT 1 FROM f g WHERE g.id = f.many AND g.x > f.x)":      "0 warnings",
	} {
		if lines := agree(query); !strings.Contains(lines[len(lines)-1], last) || last == " warnings" && lines[len(lines)-1] == "0 warnings" {
			t.Errorf("%s ends with %q, want %q", query, lines[len(lines)-1], last)
		}
	}
}

func TestExplainShowsBatchOperators(t *testing.T) {
	c := embeddedSite(t).gateway(t).root(t)
	loadFacts(c, nil, 0)
	for query, operator := range map[string]string{
		"SELECT COUNT(*) FROM f": "BatchAggregate",
		"SELECT DATE(at) AS day, SUM(price) FROM f GROUP BY day HAVING SUM(price) > 0 ORDER BY 1": "BatchGroup",
		"SELECT id FROM f WHERE NOT EXISTS (SELECT 1 FROM d WHERE k = few)":                       "Anti join",
		"SELECT id FROM f WHERE name LIKE '%a%' AND few IN (1, 2) OR LENGTH(name) IN (1, 2)":      "BatchFilter",
		"SELECT DISTINCT city FROM f":                                     "BatchGroup",
		"SELECT id, price FROM f ORDER BY price DESC, id LIMIT 10":        "BatchTop",
		"SELECT name FROM f ORDER BY price LIMIT 10 OFFSET 5":             "BatchTop",
		"SELECT id FROM f WHERE name LIKE '%a%'":                          "BatchFilter",
		"SELECT label, COUNT(*) FROM f JOIN d ON few = k GROUP BY 1":      "BatchJoin",
		"SELECT label, COUNT(*) FROM f LEFT JOIN d ON few = k GROUP BY 1": "BatchJoin",
	} {
		c.exec("SET hsql_pushdown = ON")
		if plan := c.explain(query); !strings.Contains(plan, operator) {
			t.Errorf("%s has no %s:\n%s", query, operator, plan)
		}
		c.exec("SET hsql_pushdown = OFF")
		if plan := c.explain(query); strings.Contains(plan, "Batch") {
			t.Errorf("%s without pushdown:\n%s", query, plan)
		}
	}
}

func TestJoinsAndSubqueriesFetchLittle(t *testing.T) {
	const rows = 4000
	c := embeddedSite(t).gateway(t).root(t)
	loadFacts(c, rand.New(rand.NewPCG(3, 4)), rows)
	c.exec("SET hsql_cache = OFF")
	for query, most := range map[string]int{
		"SELECT name FROM f JOIN d ON id = k":                                 12,
		"SELECT name FROM f WHERE id IN (SELECT MAX(k) FROM d GROUP BY town)": 12,
		"SELECT name FROM f WHERE id = (SELECT MAX(k + 1) FROM d)":            7,
		// The first outer row scans, and the second reads the table for all the rest.
		"SELECT (SELECT COUNT(*) FROM f g WHERE g.many < f.many) FROM f WHERE id < 50": 50 + 2*rows,
		// Gets give way to one scan.
		"SELECT (SELECT MAX(x) FROM f g WHERE g.id = f.id + 0) FROM f": 2*rows + 100,
	} {
		if fetched, rpcs := c.cost(func() { c.rows(query) }); fetched > most || rpcs > 100 {
			t.Errorf("%s fetched %d rows in %d calls, want at most %d in 100", query, fetched, rpcs, most)
		}
	}
}
