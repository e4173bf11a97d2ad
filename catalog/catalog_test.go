package catalog

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"hsql/store"
)

// formatOne is a catalog as the first release stores it. It must always open.
var formatOne = map[string]string{
	"head":               `{"format":1,"version":7,"timestamp":1700000000000,"changes":["B","A"]}`,
	"database/Shop":      `{}`,
	"mapping/Shop/a%2Fb": `{"ddl":"CREATE MAPPING Shop.` + "`a/b`" + ` ON 't' (\n  k INT KEY,\n  v INT FROM 'f:v'\n)","owned":true,"read_only_reason":"why","sequence":"S"}`,
	"view/Shop/unpaid":   `{"select":"SELECT 1 < 2","create":"CREATE VIEW unpaid AS SELECT 1 < 2","sql_mode":"ANSI","definer":"root@%","created":"2024-03-01T12:00:00Z"}`,
	"accounts":           "\x00\xff",
}

var unpaid = View{
	Database: "Shop", Name: "unpaid", Select: "SELECT 1 < 2", Create: "CREATE VIEW unpaid AS SELECT 1 < 2", SQLMode: "ANSI",
	Definer: "root@%", Created: time.Date(2024, 3, 1, 12, 0, 0, 0, time.UTC),
}

func TestReadsFormatOne(t *testing.T) {
	at := inMemory(t)
	at.put(t, formatOne)
	counter := store.Mutation{Key: []byte("sequence/S"), Edits: []store.Edit{
		{Kind: store.Put, Column: store.Column{Family: "catalog", Qualifier: "last"}, Value: []byte{0, 0, 0, 0, 0, 0, 1, 0}},
	}}
	check(t, at.Mutate(t.Context(), at.table, []store.Mutation{counter})[0].Err)
	c := at.open(t)
	s := c.Snapshot()
	wantOutline(t, s, "Shop(a/b unpaid)")
	want := define("Shop.`a/b`", "INT")
	want.Mapping.Owned, want.ReadOnlyReason = true, "why"
	e := s.Mapping("SHOP", "A/B")
	if !reflect.DeepEqual(want, e.Definition) {
		t.Errorf("got %+v, read-only because %q", e.Mapping, e.ReadOnlyReason)
	}
	if diff := cmp.Diff(&unpaid, s.View("shop", "Unpaid")); diff != "" {
		t.Error(diff)
	}
	if s.Version() != 7 || string(s.Accounts()) != "\x00\xff" || e.Layout.Mapping != e.Mapping || take(t, c.Sequence(e), 1) != 257 {
		t.Errorf("got version %d and accounts %q, or the wrong layout or sequence", s.Version(), s.Accounts())
	}
}

func TestWritesFormatOne(t *testing.T) {
	at := inMemory(t)
	c := at.open(t)
	c.now = func() time.Time { return time.UnixMilli(1700000000000) }
	def := define("shop.`a/b`", "INT")
	def.Mapping.Owned, def.ReadOnlyReason = true, "why"
	change(t, c, func(d *Draft) error {
		d.SetAccounts([]byte("\x00\xff"))
		return errors.Join(d.CreateDatabase("Shop"), d.CreateMapping(def), d.CreateView(unpaid))
	})
	s, want := c.Snapshot(), map[string]string{}
	for qualifier, value := range formatOne {
		want["catalog "+qualifier] = strings.NewReplacer(`:7,`, `:1,`, `"B","A"`, `"`+s.head.Changes[0]+`"`,
			`"S"`, `"`+s.Mapping("shop", "a/b").sequence+`"`).Replace(value)
	}
	if diff := cmp.Diff(want, at.cells(t)); diff != "" {
		t.Error(diff)
	}
}

func TestRefusesOtherFormats(t *testing.T) {
	for cell, want := range map[string]string{`{"format":2,"version":"x"}`: "upgrade hsql", `hello`: `"hello"`} {
		at := inMemory(t)
		at.put(t, map[string]string{"head": cell})
		if _, err := Open(t.Context(), at, Config{Table: at.table}); !errors.Is(err, ErrFormat) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", cell, err)
		}
	}
	at := inMemory(t)
	check(t, at.CreateTable(t.Context(), store.Descriptor{Name: at.table, Families: []store.Family{{Name: "d"}}}, nil))
	if _, err := Open(t.Context(), at, Config{Table: at.table}); err == nil || !strings.Contains(err.Error(), "not an hsql catalog") {
		t.Errorf("on a user's table, got %v", err)
	}
}

func TestDamageStaysInItsEntry(t *testing.T) {
	at := inMemory(t)
	at.put(t, formatOne)
	at.put(t, map[string]string{
		"mapping/Shop/bad1": `{"ddl":"CREATE MAPPING m ON"}`, "mapping/Shop/bad2": `{"ddl":"SELECT 1"}`, "mapping/Shop/bad3": "?",
		"view/Shop/bad4": "?", "novelty/Shop/x": "kept",
	})
	c := at.open(t)
	s := c.Snapshot()
	for i, err := range []error{s.Mapping("shop", "bad1").Err, s.Mapping("shop", "bad2").Err, s.Mapping("shop", "bad3").Err, s.View("shop", "bad4").Err} {
		if err == nil || !strings.Contains(err.Error(), fmt.Sprint("bad", i+1)) {
			t.Errorf("entry %d: got %v", i+1, err)
		}
	}
	check(t, s.Mapping("shop", "a/b").Err)
	change(t, c, func(d *Draft) error {
		return errors.Join(d.ReplaceMapping(define("shop.bad1", "INT")), d.DropMapping("shop", "bad2"))
	})
	s = at.open(t).Snapshot()
	wantOutline(t, s, "Shop(a/b bad1 bad3 bad4 unpaid)")
	check(t, s.Mapping("shop", "bad1").Err)
	if at.cells(t)["catalog novelty/Shop/x"] != "kept" {
		t.Error("a cell of an unknown kind was lost")
	}
}

func TestGatewaysStartAndChangeAtOnce(t *testing.T) {
	onBothStores(t, func(t *testing.T, at site) {
		const gateways, changes = 3, 15
		var group errgroup.Group
		for g := range gateways {
			group.Go(func() error {
				c, err := Open(t.Context(), at, Config{Table: at.table})
				if err != nil {
					return err
				}
				defer c.Close()
				for i := 0; i < changes && err == nil; i++ {
					err = c.Change(t.Context(), func(d *Draft) error {
						d.SetAccounts(append(d.Accounts(), 'x'))
						return d.CreateDatabase(fmt.Sprint(g, "_", i))
					})
				}
				return err
			})
		}
		check(t, group.Wait())
		s := at.open(t).Snapshot()
		if n := gateways * changes; len(s.Databases()) != n || len(s.Accounts()) != n || s.Version() != int64(n) {
			t.Errorf("after %d changes: %d databases, %d account bytes, version %d", n, len(s.Databases()), len(s.Accounts()), s.Version())
		}
	})
}

func TestClocksDoNotMatter(t *testing.T) {
	onBothStores(t, func(t *testing.T, at site) {
		ahead, stopped := at.open(t), at.open(t)
		ahead.now = func() time.Time { return time.Now().Add(time.Hour) }
		stopped.now = func() time.Time { return time.UnixMilli(5) }
		change(t, stopped, func(d *Draft) error { return d.CreateDatabase("db") })
		for _, dropper := range []*Catalog{stopped, ahead, stopped} {
			change(t, stopped, func(d *Draft) error { return d.CreateMapping(define("db.m", "INT")) })
			wantOutline(t, refreshed(t, ahead), "db(m)")
			change(t, dropper, func(d *Draft) error { return d.DropMapping("db", "m") })
			wantOutline(t, at.open(t).Snapshot(), "db()")
		}
	})
}

func TestOthersSeeAChangeUnasked(t *testing.T) {
	at := inMemory(t)
	writer, reader := at.open(t), at.open(t)
	change(t, writer, func(d *Draft) error {
		return errors.Join(d.CreateDatabase("db"), d.CreateMapping(define("db.a", "INT")))
	})
	first := refreshed(t, reader)
	change(t, writer, func(d *Draft) error { return d.CreateMapping(define("db.b", "INT")) })
	wantOutline(t, writer.Snapshot(), "db(a b)")
	for deadline := time.Now().Add(30 * time.Second); reader.Snapshot() == first && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	wantOutline(t, reader.Snapshot(), "db(a b)")
	wantOutline(t, first, "db(a)")
	if first.Mapping("db", "a") != reader.Snapshot().Mapping("db", "a") {
		t.Error("an unchanged mapping was compiled again")
	}
}

func TestErasedCatalogIsNotTakenForANewOne(t *testing.T) {
	at := inMemory(t)
	c := at.open(t)
	change(t, c, func(d *Draft) error { return d.CreateDatabase("db") })
	check(t, at.TruncateTable(t.Context(), at.table))
	if err := c.Change(t.Context(), func(d *Draft) error { return d.CreateDatabase("new") }); err == nil || !strings.Contains(err.Error(), "erased") {
		t.Errorf("got %v", err)
	}
	wantOutline(t, c.Snapshot(), "db()")
}

// lossy is a store whose next writes go through the given faults.
type lossy struct {
	store.Store
	faults []func(apply func() store.Outcome) store.Outcome
}

func (l *lossy) Mutate(ctx context.Context, table store.TableName, mutations []store.Mutation) []store.Outcome {
	if len(l.faults) == 0 {
		return l.Store.Mutate(ctx, table, mutations)
	}
	fault := l.faults[0]
	l.faults = l.faults[1:]
	return []store.Outcome{fault(func() store.Outcome { return l.Store.Mutate(ctx, table, mutations)[0] })}
}

func TestUnknownOutcome(t *testing.T) {
	type apply = func() store.Outcome
	type fault = func(apply) store.Outcome
	unknown := store.Outcome{Err: store.ErrUnknownOutcome}
	var other *Catalog
	var delayed apply
	rival := func() {
		change(t, other, func(d *Draft) error { d.SetAccounts(append(d.Accounts(), 'r')); return nil })
	}
	lost := func(apply) store.Outcome { return unknown }
	for name, c := range map[string]struct {
		faults []fault
		want   string
		err    error
	}{
		"reply lost":            {[]fault{func(a apply) store.Outcome { a(); return unknown }}, "x", nil},
		"request lost":          {[]fault{lost}, "x", nil},
		"applied, then a rival": {[]fault{func(a apply) store.Outcome { a(); rival(); return unknown }}, "xr", nil},
		"a rival, then refused": {[]fault{func(a apply) store.Outcome { rival(); a(); return unknown }}, "rx", nil},
		"applied late": {[]fault{
			func(a apply) store.Outcome { delayed = a; return unknown },
			func(a apply) store.Outcome { delayed(); return a() },
		}, "x", nil},
		"never answered": {[]fault{lost, lost, lost, lost}, "", ErrInDoubt},
		"denied":         {[]fault{func(apply) store.Outcome { return store.Outcome{Err: store.ErrDenied} }}, "", store.ErrDenied},
	} {
		at := inMemory(t)
		other = at.open(t)
		gateway := site{&lossy{at.Store, c.faults}, at.table}.open(t)
		err := gateway.Change(t.Context(), func(d *Draft) error { d.SetAccounts(append(d.Accounts(), 'x')); return nil })
		if own, stored := string(gateway.Snapshot().Accounts()), string(refreshed(t, other).Accounts()); !errors.Is(err, c.err) || own != c.want || stored != c.want {
			t.Errorf("%s: the gateway has %q and the store %q, with %v; want %q, with %v", name, own, stored, err, c.want, c.err)
		}
	}
}

// getOnly panics on any other call.
type getOnly struct {
	store.Store
	real store.Store
}

func (g getOnly) Get(ctx context.Context, get store.Get) (store.Block, error) {
	return g.real.Get(ctx, get)
}

func TestReadOnly(t *testing.T) {
	at := inMemory(t)
	c := site{getOnly{real: at.Store}, at.table}.openWith(t, Config{ReadOnly: true})
	wantOutline(t, c.Snapshot(), "")
	at.put(t, formatOne)
	wantOutline(t, refreshed(t, c), "Shop(a/b unpaid)")
	sequence := c.Sequence(c.Snapshot().Mapping("shop", "a/b"))
	_, err := sequence.Take(t.Context(), 1)
	for _, err := range []error{err, sequence.RaiseTo(t.Context(), 5), c.Change(t.Context(), func(d *Draft) error { return d.CreateDatabase("x") })} {
		if !errors.Is(err, ErrReadOnly) {
			t.Errorf("got %v", err)
		}
	}
}

// BenchmarkChange has one gateway change a mapping, and another read the change.
func BenchmarkChange(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n, " mappings"), func(b *testing.B) {
			at := inMemory(b)
			writer, reader := at.open(b), at.open(b)
			change(b, writer, func(d *Draft) error {
				err := d.CreateDatabase("db")
				for i := 0; i < n && err == nil; i++ {
					err = d.CreateMapping(define(fmt.Sprint("db.m", i), "INT"))
				}
				return err
			})
			refreshed(b, reader)
			for b.Loop() {
				change(b, writer, func(d *Draft) error { return d.ResetSequence("db", "m0") })
				s := refreshed(b, reader)
				s.Conflicts(s.Mapping("db", "m0"))
			}
		})
	}
}
