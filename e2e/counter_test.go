package e2e

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"hsql/mapping/counter"
	"hsql/sqlengine"
	"hsql/store"
)

const createHits = "CREATE MAPPING hits ON '{ns}:hits' (k VARCHAR(9) KEY, body TEXT FROM 'a:body', n BIGINT FROM 'c:n' COUNTER READLESS) " +
	"WITH (create_table = true)"

// putCells writes versions of cells into a table of the site, as another program would.
func (s *site) putCells(t *testing.T, table, key string, edits ...store.Edit) {
	t.Helper()
	name := store.TableName{Namespace: s.namespace, Name: table}
	if err := s.store.Mutate(t.Context(), name, []store.Mutation{{Key: []byte(key), Edits: edits}})[0].Err; err != nil {
		t.Fatal(err)
	}
}

func (s *site) cellCount(t *testing.T, table, key string) (count int) {
	get := store.Get{Table: store.TableName{Namespace: s.namespace, Name: table}, Keys: [][]byte{[]byte(key)}}
	for range must(s.store.Get(t.Context(), get)).Cells() {
		count++
	}
	return count
}

func TestReadlessCounterUnderLoad(t *testing.T) {
	const connections, rounds = 64, 40
	onBothStores(t, func(t *testing.T, s *site) {
		c := s.gateway(t).root(t)
		c.exec(createHits, "INSERT INTO hits (k) VALUES ('hot')")
		gateways := []*gateway{s.gateway(t), s.gateway(t)}
		statements := []string{
			"UPDATE hits SET n = n + 1 WHERE k = 'hot'",
			"INSERT INTO hits (k, n) VALUES ('hot', 1) ON DUPLICATE KEY UPDATE n = n + 1",
		}
		for _, statement := range statements {
			if rows, rpcs := c.cost(func() { c.exec(statement) }); rows != 0 || rpcs != 1 {
				t.Errorf("%s fetched %d rows in %d RPCs, want none in 1", statement, rows, rpcs)
			}
		}
		if _, rpcs := c.cost(func() { c.affects(1, 0, "UPDATE hits SET n = n + ? WHERE k = ?", -2, "hot") }); rpcs != 1 {
			t.Errorf("an increment with parameters took %d RPCs", rpcs)
		}
		var workers sync.WaitGroup
		var rpcs atomic.Int64
		for i := range connections {
			worker := gateways[i%2].root(t)
			workers.Go(func() {
				_, own := worker.cost(func() {
					for range rounds {
						worker.exec(statements[i/2%2])
					}
				})
				rpcs.Add(int64(own))
			})
		}
		// Each of these reads the counter and folds it while the others add.
		for range rounds {
			c.exec("UPDATE hits SET n = LAST_INSERT_ID(n + 1) WHERE k = 'hot'")
		}
		workers.Wait()
		c.want("SELECT n FROM hits", fmt.Sprint((connections+1)*rounds))
		t.Logf("%d increments in %d RPCs", connections*rounds, rpcs.Load())
		if rpcs.Load() > connections*rounds {
			t.Errorf("%d increments took %d RPCs", connections*rounds, rpcs.Load())
		}
	})
}

func TestReadingFoldsACrowdedCounter(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		c := s.gateway(t).root(t)
		c.exec(createHits, "CREATE MAPPING frozen ON '{ns}:hits' (k VARCHAR(9) KEY, n BIGINT FROM 'c:n' COUNTER READLESS) WITH (read_only = true)")
		readOnly := s.gateway(t, func(config *sqlengine.Config) { config.ReadOnly = true }).root(t)
		var deltas []store.Edit
		for range 100 {
			delta := counter.NewDelta(store.Column{Family: "c", Qualifier: "n"})
			deltas = append(deltas, store.Edit{Kind: store.Put, Column: delta, Value: counter.Delta(3), Timestamp: store.Now})
		}
		s.putCells(t, "hits", "kept", deltas...)
		s.putCells(t, "hits", "folded", deltas...)
		s.putCells(t, "hits", "none", store.Edit{Kind: store.Put, Column: store.Column{Family: "a", Qualifier: "body"}, Timestamp: store.Now})
		// The wide body makes these scans pick their cells.
		readOnly.want("SELECT k, n FROM hits WHERE n >= 0 ORDER BY k", "folded|300", "kept|300", "none|0")
		c.want("SELECT n FROM frozen WHERE k = 'kept'", "300")
		c.want("SELECT n FROM hits WHERE k = 'folded'", "300")
		for deadline := time.Now().Add(time.Minute); s.cellCount(t, "hits", "folded") != 2; time.Sleep(100 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("the counter was not folded")
			}
		}
		if got := s.cellCount(t, "hits", "kept"); got != len(deltas) {
			t.Errorf("read-only readers left %d cells of %d", got, len(deltas))
		}
		c.want("SELECT n FROM hits WHERE k = 'folded'", "300")
	})
}

func TestCommitNoticesAnIncrement(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		g := s.gateway(t)
		c, other := g.root(t), g.root(t)
		c.exec(createHits, "INSERT INTO hits (k) VALUES ('a')")
		for _, statement := range []string{"UPDATE hits SET n = 100", "SELECT n FROM hits FOR UPDATE", "REPLACE INTO hits (k) VALUES ('a')", "DELETE FROM hits"} {
			c.exec("BEGIN", statement)
			other.exec("UPDATE hits SET n = n + 1 WHERE k = 'a'")
			c.fails("COMMIT", 1213)
		}
		c.want("SELECT n FROM hits", "4")
	})
}

func TestCDAPCounters(t *testing.T) {
	onBothStores(t, func(t *testing.T, s *site) {
		c := s.gateway(t).root(t)
		c.exec("CREATE MAPPING stats ON '{ns}:stats' (k VARCHAR(9) KEY, n BIGINT FROM 'd:n' COUNTER CDAP, s TEXT FROM 'd:s') " +
			"WITH (create_table = true, max_versions = 100, keep_deleted_cells = true, read_only = true)")
		const zeros = "\x00\x00\x00\x00\x00\x00\x00"
		for key, newestFirst := range map[string][]string{
			"mixed":   {"XD" + zeros + "\x02", "XD" + zeros + "\x03", zeros + "\x0a", "XD" + zeros + "\x63"},
			"deltas":  {"XD" + zeros + "\x01", "XD\xff\xff\xff\xff\xff\xff\xff\xfe"},
			"deleted": {"", zeros + "\x0a"},
			"revived": {"XD" + zeros + "\x04", "", zeros + "\x0a"},
			"lookish": {"XD\x00\x00\x00\x00\x00\x00"},
		} {
			for age, content := range newestFirst {
				at := int64(1_700_000_000_000_000_000 - age)
				s.putCells(t, "stats", key,
					store.Edit{Kind: store.Put, Column: store.Column{Family: "d", Qualifier: "n"}, Value: []byte(content), Timestamp: at},
					store.Edit{Kind: store.Put, Column: store.Column{Family: "d", Qualifier: "s"}, Value: fmt.Append(nil, age), Timestamp: at})
			}
		}
		for _, pushdown := range []string{"ON", "OFF", "ON"} {
			c.exec("SET hsql_pushdown = " + pushdown)
			c.want("SELECT * FROM stats ORDER BY k", "deleted|NULL|0", "deltas|-1|0", "lookish|6360208573753982976|0", "mixed|15|0", "revived|4|0")
			c.want("SELECT k FROM stats WHERE n = 15 AND s = '0'", "mixed")
			c.want("SELECT n FROM stats WHERE s = '1'")
			c.want("SELECT n FROM stats WHERE k = 'mixed'", "15")
		}
		c.fails("UPDATE stats SET n = n + 1 WHERE k = 'mixed'", 1036)
		c.fails("SELECT n FROM stats AS OF '2024-01-01'", 1105, "keeps no history")
	})
}

func TestCounterDefinitions(t *testing.T) {
	c := embeddedSite(t).gateway(t).root(t)
	c.exec("CREATE MAPPING brief ON '{ns}:brief' (k INT KEY, s TEXT FROM 'c:s') WITH (create_table = true, ttl = 60)")
	for definition, phrase := range map[string]string{
		"INT FROM 'c:n' COUNTER READLESS)":                                         "signed BIGINT",
		"BIGINT KEY COUNTER READLESS)":                                             "whole cell",
		"BIGINT FROM 'c:n' COUNTER READLESS ENCODING text)":                        "Java longs",
		"BIGINT FROM 'c:n' COUNTER READLESS NULL)":                                 "never NULL",
		"BIGINT FROM 'c:n' COUNTER READLES)":                                       "READLESS",
		"BIGINT FROM 'c:n' COUNTER CDAP)":                                          "read_only = true",
		"BIGINT FROM 'c:n' COUNTER READLESS, t BIGINT FROM TIMESTAMP 'c:n')":       "many cells",
		"BIGINT FROM 'c:n' COUNTER READLESS) WITH (create_table = true, ttl = 60)": "TTL",
		"BIGINT FROM 'c:n' COUNTER READLESS)":                                      "TTL",
	} {
		statement := "CREATE MAPPING m ON '{ns}:brief' (k INT KEY, n " + definition
		if err := c.try(statement); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%s: got %v, want an error that says %q", statement, err, phrase)
		}
	}
}
