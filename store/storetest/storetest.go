// Package storetest holds every store.Store to HBase's behaviour.
//
// Run checks fixed cases whose answers a real HBase gives. Compare checks two stores against each
// other on random work. Both make their own tables and delete them again.
//
// The cases print a cell as "row family:qualifier=value", with "@timestamp" after the qualifier
// if the case chose the timestamp, and a marker with its kind in place of "=value".
package storetest

import (
	"context"
	"crypto/rand"
	"testing"
	"time"

	"hsql/store"
)

// Run checks what package store promises. A table takes HBase a second to make, so cases share them.
func Run(t *testing.T, s store.Store) {
	t.Run("Admin", func(t *testing.T) { testAdmin(t, s) })
	t.Run("Regions", func(t *testing.T) { testRegions(t, s) })

	shared := fixture{store: s, table: createTable(t, s, sharedFamilies, nil)}
	for _, feature := range []struct {
		name  string
		cases []testCase
	}{
		{"Selections", selectionCases},
		{"Versions", versionCases},
		{"Filters", filterCases},
		{"Mutations", mutationCases},
		{"Conditions", conditionCases},
		{"Increments", incrementCases},
		{"Scanners", scannerCases},
	} {
		t.Run(feature.name, func(t *testing.T) { shared.run(t, feature.cases) })
	}
}

var sharedFamilies = []store.Family{
	{Name: "d"},
	{Name: "e"},
	{Name: "hour", TTL: time.Hour, Versions: 3},
	{Name: "kept", Versions: 5, KeepDeletedCells: true},
	{Name: "v", Versions: 3},
}

func newTableName(namespace string) store.TableName {
	return store.TableName{Namespace: namespace, Name: "storetest_" + rand.Text()[:12]}
}

// createTable makes a table that lasts until the end of the test.
func createTable(t *testing.T, s store.Store, families []store.Family, splits []string) store.TableName {
	t.Helper()
	name := newTableName(store.DefaultNamespace)
	must(t, s.CreateTable(t.Context(), store.Descriptor{Name: name, Families: families}, keys(splits...)))
	t.Cleanup(func() {
		if err := s.DeleteTable(context.Background(), name); err != nil {
			t.Errorf("deleting table %s: %v", name, err)
		}
	})
	return name
}
