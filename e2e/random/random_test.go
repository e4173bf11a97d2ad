package random

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"hsql/internal/gatewaytest"
	"hsql/internal/hbasetest"
	"hsql/internal/mysqltest"
	"hsql/sqlengine"
	"hsql/store"
	"hsql/store/embedded"
	"hsql/store/hbase"
)

var (
	long      = flag.Bool("long", false, "run 100,000 queries, and show that planted bugs are caught")
	firstSeed = flag.Uint64("seed", 1, "the first world's seed")
	worlds    = flag.Int("worlds", 0, "how many worlds to run on each store, instead of the usual number")
	avoid     = flag.String("avoid", "", "leave out the queries that match this regular expression, to look past a known difference")
)

const (
	rounds          = 10
	queriesPerRound = 25
	usualRows       = 30
	inUTC           = "SET time_zone = '+00:00'"
	differs         = "hsql differs from MySQL"
)

type counts struct {
	queries, withRows, refused, partitions, writes atomic.Int64
	// fetched counts the rows that the store sent, for each of the settings.
	fetched [len(settings)]atomic.Int64
}

// report prints the counts, and fails a run that has proved little.
func (c *counts) report(t *testing.T, took time.Duration) {
	cached, uncached, plain := c.fetched[0].Load(), c.fetched[1].Load(), c.fetched[2].Load()
	fmt.Printf("%s: %d queries (%d with rows, %d refused by both), %d partitions and %d writes in %s\n", t.Name(),
		c.queries.Load(), c.withRows.Load(), c.refused.Load(), c.partitions.Load(), c.writes.Load(), took.Round(time.Second))
	fmt.Printf("%s: %d rows fetched, %d without the cache, %d without pushdown\n", t.Name(), cached, uncached, plain)
	switch {
	case t.Failed(), *worlds > 0:
	case c.withRows.Load() < c.queries.Load()/3:
		t.Error("few queries gave any rows")
	case cached >= uncached, uncached >= plain:
		t.Error("the cache or pushdown saved nothing, so turning it off has tested nothing")
	}
}

// TestRandom runs worlds of 250 queries. The subtest's name is the seed.
func TestRandom(t *testing.T) {
	reference := mysqltest.Start(t)
	for _, s := range []struct {
		name        string
		short, long int
		open        func(*testing.T) store.Store
	}{
		{"embedded", 24, 360, func(*testing.T) store.Store { return must(embedded.OpenMemory()) }},
		{"hbase", 2, 40, func(t *testing.T) store.Store {
			return must(hbase.Open(hbase.Config{Quorum: hbasetest.Cluster(t).Quorum}))
		}},
	} {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			count, first := s.short, *firstSeed
			if *long {
				count = s.long
			}
			if *worlds > 0 {
				count = *worlds
			} else if s.name == "hbase" {
				first += 1000 // other worlds than the embedded store's
			}
			at := &site{store: s.open(t), namespace: uniqueName(), mysql: reference, replayable: s.name == "embedded"}
			t.Cleanup(func() { _ = at.store.Close() })
			at.address = gatewaytest.Start(t, at.store, at.namespace, func(c *sqlengine.Config) { c.Cache.MinRows = 1 })
			var c counts
			start, failed := time.Now(), t.Failed
			t.Cleanup(func() { c.report(t, time.Since(start)) })
			for seed := first; seed < first+uint64(count); seed++ {
				t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
					t.Parallel()
					if failed() && flag.Lookup("test.failfast").Value.String() == "true" {
						t.SkipNow() // -failfast alone lets parallel tests go on
					}
					if at.connect(t).run(seed, &c); t.Failed() {
						t.Logf("to repeat: go test -tags gms_pure_go ./e2e/random -run TestRandom/%s -seed %d -worlds 1", s.name, seed)
					}
				})
			}
		})
	}
}

// run stops at the first difference.
func (w *world) run(seed uint64, c *counts) {
	g := &generator{dice: dice{rand.New(rand.NewPCG(seed, 0))}}
	palette := make([]*sqlType, 5)
	for i := range palette {
		palette[i] = pick(g.dice, types...)
	}
	for i, size := range []int{pick(g.dice, usualRows, usualRows, usualRows, 300), usualRows / 2, pick(g.dice, 1, 5, usualRows)} {
		g.tables = append(g.tables, newTable(w.t, g.dice, fmt.Sprint("t", i), palette, size))
	}
	w.build(g.tables)
	w.set("SET NAMES utf8mb4 COLLATE " + g.one("utf8mb4_0900_bin", "utf8mb4_0900_ai_ci"))
	for round := range rounds {
		if round > 0 && !w.change(g, c) {
			return
		}
		w.set(g.one(inUTC, inUTC, "SET time_zone = '+05:30'", "SET time_zone = '-08:00'"))
		for left := queriesPerRound; left > 0; left-- {
			if left >= 4 && g.oneIn(12) {
				if left -= 3; !w.partitions(g, c) {
					return
				}
			} else if _, ok := w.agrees(g, g.query(), c); !ok {
				return
			}
		}
	}
	for i, way := range w.ways {
		status := way.ask(leaf("SHOW SESSION STATUS LIKE 'Hsql_rows_fetched'"), false).lines[0]
		c.fetched[i].Add(must(strconv.ParseInt(strings.TrimPrefix(status, "Hsql_rows_fetched|"), 10, 64)))
	}
}

// change writes to one table, or fills it anew.
func (w *world) change(g *generator, c *counts) bool {
	w.set(inUTC)
	tb := pick(g.dice, g.tables...)
	statements := []*node{g.write(tb)}
	if !tb.dated && g.oneIn(4) {
		statements = []*node{leaf("DELETE FROM " + tb.name), leaf(tb.insert())}
	}
	for _, statement := range statements {
		if difference := w.write(statement); difference != "" {
			w.t.Errorf(differs+"\n%s\n\n%s", w.script(), difference)
			return false
		}
		c.writes.Add(1)
	}
	return true
}

func (w *world) agrees(g *generator, q *node, c *counts) (answer, bool) {
	preparing := g.IntN(len(w.ways))
	if *avoid != "" && regexp.MustCompile(*avoid).MatchString(q.String()) {
		return answer{err: errors.ErrUnsupported}, true
	}
	want, difference := w.check(q, preparing)
	if difference != "" {
		w.report(q, preparing, want, difference)
		return want, false
	}
	c.queries.Add(1)
	if want.err != nil {
		c.refused.Add(1)
		w.t.Logf("both refuse %s: %v", q, want.err)
	} else if len(want.lines) > 0 {
		c.withRows.Add(1)
	}
	return want, true
}

// partitions checks that each row satisfies exactly one of p, NOT p and p IS NULL.
func (w *world) partitions(g *generator, c *counts) bool {
	whole, parts := g.partition()
	all, ok := w.agrees(g, whole, c)
	var together []string
	for _, part := range parts {
		if !ok {
			return false
		}
		var a answer
		a, ok = w.agrees(g, part, c)
		together, all.err = append(together, a.lines...), cmp.Or(all.err, a.err)
	}
	if slices.Sort(together); ok && all.err == nil && !slices.Equal(together, all.lines) {
		w.t.Errorf("the last three queries do not partition the rows\n%s\n> %s\n> %s\n> %s", w.script(), parts[0], parts[1], parts[2])
		return false
	}
	c.partitions.Add(1)
	return ok
}
