package table_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"hsql/internal/mappingtest"
	"hsql/pushdown"
	"hsql/store"
	"hsql/table"
)

func TestAsOf(t *testing.T) {
	onBothStores(t, func(t *testing.T, s store.Store) {
		name := uniqueName()
		l := mappingtest.Layout(t, name, "(k CHAR(1) KEY, v CHAR(1) FROM 'd:v', w CHAR(1) FROM 'd:w')")
		perCell := mappingtest.Layout(t, name, "(k CHAR(1) KEY, q CHAR(1) FROM QUALIFIER, v CHAR(1) FROM VALUE) WITH (families = 'd', versions = 2)")
		createTable(t, s, l, [][]byte{[]byte("b")}, store.Family{Name: "d", Versions: 3, KeepDeletedCells: true})
		for _, e := range []struct {
			key, qualifier, content string
			kind                    store.CellKind
			at                      int64
		}{
			{"a", "v", "1", store.Put, 10}, {"a", "v", "2", store.Put, 20}, {"a", "w", "x", store.Put, 20},
			{"a", "v", "", store.DeleteColumn, 30},
			{"b", "v", "1", store.Put, 20}, {"b", "", "", store.DeleteFamily, 30}, {"b", "w", "y", store.Put, 40},
			{"c", "v", "1", store.Put, 10}, {"c", "v", "2", store.Put, 20}, {"c", "v", "", store.DeleteVersion, 20},
			{"h", "v", "0", store.Put, 5},
			{"h", "w", "1", store.Put, 10}, {"h", "w", "2", store.Put, 20}, {"h", "w", "3", store.Put, 30}, {"h", "w", "4", store.Put, 40},
		} {
			edit := put("d", e.qualifier, e.content)
			edit.Kind, edit.Timestamp = e.kind, e.at
			write(t, s, l, store.Mutation{Key: []byte(e.key), Edits: []store.Edit{edit}})
		}
		descriptor, err := s.Describe(t.Context(), l.Mapping.Table)
		must(t, err)
		const cutShort = "may have pushed out"
		for _, c := range []struct {
			at          int64
			query, want string
		}{
			{9, "* WHERE k < 'h'", ""},
			{10, "* WHERE k < 'h' ORDER BY k", "a 1 NULL; c 1 NULL"},
			{29, "* ORDER BY k DESC", "h 0 2; c 1 NULL; b 1 NULL; a 2 x"},
			{30, "* WHERE k IN ('a', 'b') ORDER BY k", "a NULL x"},
			{30, "k WHERE k > 'a' ORDER BY k LIMIT 1", "c"},
			{40, "* WHERE w = 'y'", "b NULL y"},
			{15, "w WHERE k = 'h'", cutShort},
			// The row exists through v, whatever w was.
			{15, "v WHERE k = 'h'", "0"},
			{4, "v WHERE k = 'h'", cutShort},
			{25, "q, v WHERE k = 'a'", "v 2; v 1; w x"},
			{25, "q, v WHERE k = 'h'", cutShort},
		} {
			through, at := l, time.UnixMilli(c.at)
			if strings.HasPrefix(c.query, "q") {
				through = perCell
			}
			q := mappingtest.Query(t, through, c.query)
			q.AsOf, q.Descriptor = &at, &descriptor
			lines, err := readAll(t.Context(), s, mustPlan(t, through, q), table.Options{})
			got := strings.NewReplacer("'", "", ",", "").Replace(strings.Join(lines, "; "))
			if errors.Is(err, pushdown.ErrNoHistory) && strings.Contains(err.Error(), cutShort) {
				got, err = cutShort, nil
			}
			if got != c.want || err != nil {
				t.Errorf("%s as of %d: got %q, %v; want %q", c.query, c.at, got, err, c.want)
			}
		}
	})
}

func TestAsOfIsRefusedOnFamiliesThatForget(t *testing.T) {
	l, now := mappingtest.Layout(t, "t", "(k INT KEY, v INT FROM 'd:v')"), time.Now()
	for want, family := range map[string]store.Family{
		"KEEP_DELETED_CELLS": {Name: "d", Versions: 3},
		"VERSIONS":           {Name: "d", Versions: 1, KeepDeletedCells: true},
		"TTL":                {Name: "d", Versions: 3, KeepDeletedCells: true, TTL: time.Hour},
	} {
		descriptor := store.Descriptor{Families: []store.Family{{Name: "a"}, family}}
		_, err := pushdown.PlanRead(l, pushdown.Query{AsOf: &now, Descriptor: &descriptor})
		if !errors.Is(err, pushdown.ErrNoHistory) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal about %s", err, want)
		}
	}
}
