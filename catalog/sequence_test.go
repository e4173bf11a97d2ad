package catalog

import (
	"errors"
	"math"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"
)

func take(t *testing.T, s *Sequence, count int) uint64 {
	t.Helper()
	first, err := s.Take(t.Context(), count)
	check(t, err)
	return first
}

func withMapping(t *testing.T, at site) *Catalog {
	c := at.open(t)
	change(t, c, func(d *Draft) error {
		return errors.Join(d.CreateDatabase("db"), d.CreateMapping(define("db.m", "INT")))
	})
	return c
}

func TestSequence(t *testing.T) {
	onBothStores(t, func(t *testing.T, at site) {
		c, name := withMapping(t, at), "m"
		sequence := func() *Sequence { return c.Sequence(c.Snapshot().Mapping("db", name)) }
		next := func(count int, want uint64) {
			t.Helper()
			peeked, err := sequence().Peek(t.Context())
			if got := take(t, sequence(), count); got != want || peeked != want {
				t.Fatalf("peeked %d (%v) and took %d, want %d", peeked, err, got, want)
			}
		}
		next(1, 1)
		next(1, 2)
		next(10, 3)
		next(1, 13)
		check(t, sequence().RaiseTo(t.Context(), 5))
		next(1, 14)
		check(t, sequence().RaiseTo(t.Context(), 1000))
		next(100, 1000)

		change(t, c, func(d *Draft) error { return d.AlterMapping("db", "m", define("db.n", "INT").Mapping) })
		name = "n"
		change(t, c, func(d *Draft) error { return d.ReplaceMapping(define("db.n", "BIGINT")) })
		next(1, 1100)
		c = at.open(t)
		if got := take(t, sequence(), 1); got <= 1100 || got > 1200 {
			t.Errorf("after a restart, took %d", got)
		}

		change(t, c, func(d *Draft) error { return d.ResetSequence("db", "n") })
		next(1, 1)
		check(t, sequence().RaiseTo(t.Context(), math.MaxInt64))
		next(1, math.MaxInt64)
		if _, err := sequence().Take(t.Context(), 1); !errors.Is(err, ErrExhausted) {
			t.Errorf("past the end, got %v", err)
		}
		change(t, c, func(d *Draft) error { return d.DropDatabase("db") })
		if cells := at.cells(t); len(cells) != 1 {
			t.Errorf("want the head alone, got %q", cells)
		}
	})
}

func TestGatewaysNeverShareAValue(t *testing.T) {
	onBothStores(t, func(t *testing.T, at site) {
		gateways := []*Catalog{withMapping(t, at), at.open(t)}
		taken := make([][]uint64, 4)
		var group errgroup.Group
		for worker := range taken {
			c := gateways[worker%2]
			s := c.Sequence(c.Snapshot().Mapping("db", "m"))
			group.Go(func() error {
				for i := range uint64(300) {
					floor := i / 30 * 10_000
					raiseErr := s.RaiseTo(t.Context(), floor)
					first, err := s.Take(t.Context(), 2)
					if err = errors.Join(raiseErr, err); err != nil {
						return err
					}
					if first < floor {
						t.Errorf("took %d after a raise to %d", first, floor)
					}
					taken[worker] = append(taken[worker], first, first+1)
				}
				return nil
			})
		}
		check(t, group.Wait())
		all := slices.Concat(taken...)
		slices.Sort(all)
		if n, highest := len(all), slices.Max(all); len(slices.Compact(all)) != n || highest > 110_000 {
			t.Errorf("a value was taken twice, or the highest, %d, shows that raises added up", highest)
		}
	})
}
