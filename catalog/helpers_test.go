package catalog

import (
	"context"
	"crypto/rand"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"hsql/internal/hbasetest"
	"hsql/mapping/ddl"
	"hsql/store"
	"hsql/store/embedded"
	"hsql/store/hbase"
)

// site is where some gateways keep their catalog.
type site struct {
	store.Store
	table store.TableName
}

func newSite(t testing.TB, s store.Store, err error) site {
	t.Helper()
	check(t, err)
	at := site{s, store.TableName{Namespace: "catalog_test", Name: rand.Text()}}
	t.Cleanup(func() {
		_ = s.DeleteTable(context.Background(), at.table) // some tests make none
		check(t, s.Close())
	})
	return at
}

func inMemory(t testing.TB) site {
	t.Helper()
	s, err := embedded.OpenMemory()
	return newSite(t, s, err)
}

func onBothStores(t *testing.T, test func(*testing.T, site)) {
	t.Run("embedded", func(t *testing.T) { test(t, inMemory(t)) })
	t.Run("hbase", func(t *testing.T) {
		s, err := hbase.Open(hbase.Config{Quorum: hbasetest.Cluster(t).Quorum})
		test(t, newSite(t, s, err))
	})
}

func (s site) open(t testing.TB) *Catalog { return s.openWith(t, Config{}) }

func (s site) openWith(t testing.TB, config Config) *Catalog {
	t.Helper()
	config.Table = s.table
	c, err := Open(t.Context(), s.Store, config)
	check(t, err)
	t.Cleanup(c.Close)
	return c
}

// put writes cells of the catalog's row behind its back.
func (s site) put(t testing.TB, cells map[string]string) {
	t.Helper()
	_ = s.CreateTable(t.Context(), store.Descriptor{Name: s.table, Families: []store.Family{{Name: "catalog"}}}, nil) // it may exist
	m := store.Mutation{Key: []byte("catalog")}
	for qualifier, value := range cells {
		m.Edits = append(m.Edits, store.Edit{Kind: store.Put, Column: store.Column{Family: "catalog", Qualifier: qualifier}, Value: []byte(value), Timestamp: 1})
	}
	check(t, s.Mutate(t.Context(), s.table, []store.Mutation{m})[0].Err)
}

// cells returns the whole table by "row qualifier".
func (s site) cells(t testing.TB) map[string]string {
	t.Helper()
	scanner := s.Scan(t.Context(), store.Scan{Table: s.table})
	defer scanner.Close()
	cells := map[string]string{}
	for block, err := scanner.Next(); err == nil; block, err = scanner.Next() {
		for c := range block.Cells() {
			cells[string(c.Row)+" "+string(c.Qualifier)] = string(c.Value)
		}
	}
	return cells
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func change(t testing.TB, c *Catalog, edit func(*Draft) error) {
	t.Helper()
	check(t, c.Change(t.Context(), edit))
}

func refreshed(t testing.TB, c *Catalog) *Snapshot {
	t.Helper()
	s, err := c.Refresh(t.Context())
	check(t, err)
	return s
}

// define returns a mapping of table t whose one cell has the given type.
func define(name, cellType string) Definition {
	s, _, err := ddl.Parse("CREATE MAPPING "+name+" ON 't' (k INT KEY, v "+cellType+" FROM 'f:v')", ddl.Options{})
	if err != nil {
		panic(err)
	}
	return Definition{Mapping: s.(*ddl.CreateMapping).Mapping}
}

// outline lists a snapshot as "db(mapping view)".
func outline(s *Snapshot) string {
	var databases []string
	for _, d := range s.Databases() {
		var names []string
		for _, e := range d.Mappings() {
			names = append(names, e.Name)
		}
		for _, v := range d.Views() {
			names = append(names, v.Name)
		}
		databases = append(databases, d.Name+"("+strings.Join(names, " ")+")")
	}
	return strings.Join(databases, " ")
}

func wantOutline(t testing.TB, s *Snapshot, want string) {
	t.Helper()
	if got := outline(s); got != want {
		t.Errorf("the catalog holds %s, want %s", got, want)
	}
}

func TestCloseEndsThePoll(t *testing.T) {
	at := inMemory(t)
	at.open(t).Close()
	before := goleak.IgnoreCurrent()
	at.open(t).Close()
	goleak.VerifyNone(t, before)
}
