package write_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"hsql/mapping/counter"
	"hsql/store"
	"hsql/table/write"
)

const counterColumns = "k VARCHAR(20) KEY, n BIGINT FROM 'b:n' COUNTER READLESS"

func (m mapped) add(verb write.Verb, amount int) write.Result {
	m.t.Helper()
	result, err := m.run(write.Statement{Verb: verb, Source: m.source(row{"k", amount}), Assigns: []int{1}})
	if err != nil {
		m.t.Fatal(err)
	}
	return result
}

// crowd puts enough deltas of one amount for a fold to take them.
func (m mapped) crowd(amount int) (total int) {
	m.t.Helper()
	put := store.Mutation{Key: m.key("k")}
	for range counter.Crowd {
		delta := counter.NewDelta(store.Column{Family: "b", Qualifier: "n"})
		put.Edits = append(put.Edits, store.Edit{Kind: store.Put, Column: delta, Value: counter.Delta(int64(amount)), Timestamp: store.Now})
	}
	if err := m.store.Mutate(m.ctx, m.table, []store.Mutation{put})[0].Err; err != nil {
		m.t.Fatal(err)
	}
	return amount * counter.Crowd
}

func (m mapped) fold() {
	m.t.Helper()
	if err := m.writer.Fold(m.ctx, m.layout, m.key("k")); err != nil {
		m.t.Fatal(err)
	}
}

// counterModel is the one row of a mapping of counterColumns.
type counterModel struct {
	mapped
	random *rand.Rand
	exists bool
	total  int
}

// step does something to both the row and the model. Above depth 0, other gateways may take steps
// between its read and its write.
func (c *counterModel) step(depth int) {
	raced := c.interrupted(func() {
		for range depth * c.random.IntN(3) {
			c.step(depth - 1)
		}
	})
	amount := c.random.IntN(5) - 2 // sums of zero and repeated totals are what a weak guard lets through
	switch c.random.IntN(10) {
	case 0:
		if added := c.add(write.Add, amount)[write.Updated] == 1; added != c.exists {
			c.t.Fatalf("added: %t, but the row exists: %t", added, c.exists)
		} else if added {
			c.total += amount
		}
	case 1:
		c.add(write.AddOrCreate, amount)
		c.exists, c.total = true, c.total+amount
	case 2, 3:
		c.exists, c.total = true, c.total+c.crowd(amount)
	case 4, 5:
		raced.fold()
	case 6:
		if _, err := raced.run(adding(c.source(row{"k"}), 1)); err != nil {
			c.t.Fatal(err)
		} else if c.exists {
			c.total++
		}
	case 7:
		if _, err := c.set(row{"k"}, "n", amount); err != nil {
			c.t.Fatal(err)
		} else if c.exists {
			c.total = amount
		}
	case 8:
		c.must(write.Replace, row{"k", amount})
		c.exists, c.total = true, amount
	case 9:
		c.must(write.Delete, row{"k"})
		c.exists, c.total = false, 0
	}
}

func (c *counterModel) check() {
	if c.exists {
		c.wantRows(fmt.Sprint("k ", c.total))
	} else {
		c.wantRows()
	}
}

func TestReadlessCounters(t *testing.T) {
	onBothStores(t, scenarios{
		"interleavings keep the total": func(t *testing.T, f *fixture) {
			seeds := uint64(20)
			if f.cluster != nil {
				seeds = 4
			}
			for seed := range seeds {
				t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
					c := counterModel{mapped: f.mapping(t, counterColumns), random: rand.New(rand.NewPCG(seed, 0))}
					defer c.writer.Close()
					for range 50 {
						c.step(2)
						c.check()
					}
				})
			}
		},
		"a fold leaves the base and the token": func(t *testing.T, f *fixture) {
			m := f.mapping(t, counterColumns)
			m.crowd(2)
			m.fold()
			m.wantRows("k 128")
			m.wantCells("k b:n", "k b:n\x00_hsql:1token")
		},
		"a first fold does not undo a delete": func(t *testing.T, f *fixture) {
			m := f.mapping(t, counterColumns)
			m.crowd(1)
			m.interrupted(func() {
				m.must(write.Delete, row{"k"})
				m.crowd(2)
			}).fold()
			m.wantRows("k 128")
		},
		"a fold does not undo an assignment of the old base": func(t *testing.T, f *fixture) {
			m := f.mapping(t, counterColumns)
			m.must(write.Insert, row{"k", 5})
			m.crowd(1)
			m.interrupted(func() { m.mustSet(row{"k"}, "n", 5) }).fold()
			m.wantRows("k 5")
		},
		"an increment that races with an assignment comes after it": func(t *testing.T, f *fixture) {
			m := f.mapping(t, counterColumns)
			defer m.writer.Close()
			m.crowd(1)
			m.interrupted(func() { m.add(write.Add, 3) }).mustSet(row{"k"}, "n", 10)
			m.wantRows("k 13")
		},
	})
}
