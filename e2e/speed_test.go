package e2e

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"testing"
)

// BenchmarkShortStatements is for profiling the gateway's own work. bench/ has the figures that count.
func BenchmarkShortStatements(b *testing.B) {
	c := embeddedSite(b).gateway(b).root(b)
	fill(c, 10_000)
	for _, bench := range []struct {
		name, statement string
		params          int
	}{
		{"one", "SELECT 1", 0},
		{"variable", "SELECT @@session.transaction_read_only", 0},
		{"set", "SET autocommit = 1", 0},
		{"point", "SELECT * FROM big WHERE k = ?", 1},
		{"last", "SELECT * FROM big WHERE k < ? ORDER BY k DESC LIMIT 10", 1},
		{"in", "SELECT * FROM big WHERE k IN (?" + strings.Repeat(", ?", 999) + ")", 1000},
		{"replace", "REPLACE INTO big VALUES (?, 1, 'text')", 1},
		{"replaces", "REPLACE INTO big VALUES (?, ?, ?)" + strings.Repeat(", (?, ?, ?)", 999), 3000},
		{"update", "UPDATE big SET g = g + 1 WHERE k = ?", 1},
	} {
		params := make([]any, bench.params)
		for i := range params {
			params[i] = 5000 + i
		}
		run := func(name string, query func() (*sql.Rows, error)) {
			b.Run(bench.name+"/"+name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := must(query()).Close(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		text := fmt.Sprintf(strings.ReplaceAll(bench.statement, "?", "%d"), params...)
		run("text", func() (*sql.Rows, error) { return c.QueryContext(context.Background(), text) })
		prepared := must(c.PrepareContext(context.Background(), bench.statement))
		run("prepared", func() (*sql.Rows, error) { return prepared.Query(params...) })
	}
}
