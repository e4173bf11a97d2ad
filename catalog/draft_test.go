package catalog

import (
	"errors"
	"strings"
	"testing"
)

func TestEdits(t *testing.T) {
	at := inMemory(t)
	c := at.openWith(t, Config{LocalDatabases: []string{"mine"}, LocalMappings: []Definition{define("near.x", "INT")}})
	other := at.open(t)
	view := func(name string) View { return View{Database: "db", Name: name, Select: "SELECT 1"} }
	stored := ""
	for i, step := range []struct {
		edit func(*Draft) error
		// stored is what other gateways see afterwards. It stays the same after an error.
		stored string
		err    error
	}{
		{func(d *Draft) error { return d.CreateMapping(define("db.a", "INT")) }, "", ErrNoDatabase},
		{func(d *Draft) error { return d.CreateDatabase("Db") }, "Db()", nil},
		{func(d *Draft) error { return d.CreateDatabase("DB") }, "", ErrDatabaseExists},
		{func(d *Draft) error {
			return errors.Join(d.CreateMapping(define("db.É", "INT")), d.CreateView(view("v")))
		}, "Db(É v)", nil},
		{func(d *Draft) error {
			return errors.Join(d.DropView("db", "v"), d.CreateMapping(define("db.é", "INT")))
		}, "", ErrExists},
		{func(d *Draft) error { return d.ReplaceMapping(define("db.V", "INT")) }, "", ErrExists},
		{func(d *Draft) error { return d.ReplaceView(view("é")) }, "", ErrExists},
		{func(d *Draft) error { return d.DropMapping("db", "v") }, "", ErrNotFound},
		{func(d *Draft) error {
			return errors.Join(d.ReplaceMapping(define("db.é", "INT")), d.ReplaceView(view("V")))
		}, "Db(é V)", nil},
		{func(d *Draft) error { return d.AlterMapping("db", "é", define("db.v", "INT").Mapping) }, "", ErrExists},
		{func(d *Draft) error { return d.AlterMapping("db", "é", define("mine.b", "INT").Mapping) }, "Db(V) mine(b)", nil},
		{func(d *Draft) error { return d.DropDatabase("DB") }, "mine(b)", nil},
		{func(d *Draft) error { return d.DropDatabase("db") }, "", ErrNoDatabase},
		{func(d *Draft) error { return d.DropDatabase("near") }, "", ErrLocal},
		{func(d *Draft) error { return d.DropMapping("near", "X") }, "", ErrLocal},
		{func(d *Draft) error { return d.ReplaceMapping(define("near.x", "INT")) }, "", ErrLocal},
		{func(d *Draft) error { return d.AlterMapping("near", "x", define("near.y", "INT").Mapping) }, "", ErrLocal},
	} {
		if err := c.Change(t.Context(), step.edit); !errors.Is(err, step.err) {
			t.Fatalf("step %d: got %v, want %v", i, err, step.err)
		} else if err == nil {
			stored = step.stored
		}
		wantOutline(t, refreshed(t, other), stored)
	}
	wantOutline(t, c.Snapshot(), "mine(b) near(x)")
}

func TestLocalMappingHidesAStoredOne(t *testing.T) {
	at := inMemory(t)
	at.put(t, formatOne)
	s := at.openWith(t, Config{LocalMappings: []Definition{define("shop.`A/B`", "INT"), define("shop.UNPAID", "INT")}}).Snapshot()
	wantOutline(t, s, "Shop(A/B UNPAID)")
	if !s.Mapping("Shop", "a/b").Local || s.View("Shop", "unpaid") != nil {
		t.Error("a lookup found what is stored")
	}
}

func TestRefusesItsOwnTable(t *testing.T) {
	at := inMemory(t)
	def := define("db.m", "INT")
	def.Mapping.Table = at.table
	_, localErr := Open(t.Context(), at, Config{Table: at.table, LocalMappings: []Definition{def}})
	storedErr := at.open(t).Change(t.Context(), func(d *Draft) error { return errors.Join(d.CreateDatabase("db"), d.CreateMapping(def)) })
	for _, err := range []error{localErr, storedErr} {
		if err == nil || !strings.Contains(err.Error(), "cannot be mapped") {
			t.Errorf("got %v", err)
		}
	}
}

func TestConflictsFollowTheSnapshot(t *testing.T) {
	c := inMemory(t).open(t)
	change(t, c, func(d *Draft) error {
		return errors.Join(d.CreateDatabase("db"), d.CreateMapping(define("db.typed", "INT")), d.CreateMapping(define("db.raw", "BLOB")))
	})
	s := c.Snapshot()
	raw := s.Mapping("db", "raw")
	if got := s.Conflicts(raw); len(got) != 1 || got[0].Column != 1 || len(s.Conflicts(s.Mapping("db", "typed"))) != 0 {
		t.Errorf("got %v, want the raw column alone", got)
	}
	change(t, c, func(d *Draft) error { return d.DropMapping("db", "typed") })
	if got := c.Snapshot().Conflicts(raw); got != nil {
		t.Errorf("after the drop, got %v", got)
	}
}
