package storetest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"hsql/store"
)

// Compare gives two stores the same random mutations and reads, and demands the same answers.
// The work is fixed by a seed, which HSQL_TEST_SEED can change.
func Compare(t *testing.T, a, b store.Store) {
	seed := uint64(1)
	if text := os.Getenv("HSQL_TEST_SEED"); text != "" {
		var err error
		seed, err = strconv.ParseUint(text, 10, 64)
		must(t, err)
	}
	var sides [2]fixture
	for i, s := range []store.Store{a, b} {
		sides[i] = fixture{T: t, store: s, table: createTable(t, s, randomFamilies, randomSplits)}
	}
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	for round := 0; round < 100 && !t.Failed(); round++ {
		agree := func(what string, answer func(fixture) []string) {
			equal(t, fmt.Sprintf("seed %d, round %d, %s, with a as wanted", seed, round, what), answer(sides[1]), answer(sides[0]))
		}
		g.clock = int64(round / 4)
		mutations := g.mutations()
		agree(fmt.Sprintf("mutations %+v", mutations), func(f fixture) []string { return f.outcomes(mutations) })
		for range 20 {
			scan := g.scan()
			agree(fmt.Sprintf("scan %+v", scan), func(f fixture) []string { return show(f.scan(scan), "") })
		}
		for range 5 {
			rows, selection := g.rows(), g.selection(false)
			agree(fmt.Sprintf("get %q of %+v", rows, selection), func(f fixture) []string { return show(f.get(selection, rows...), "") })
		}
	}
}

func (f fixture) outcomes(mutations []store.Mutation) []string {
	var lines []string
	for _, o := range f.store.Mutate(f.Context(), f.table, mutations) {
		must(f.T, o.Err)
		lines = append(lines, fmt.Sprint(o.Applied, show(o.Incremented, "")))
	}
	return lines
}
