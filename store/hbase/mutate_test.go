package hbase

import (
	"context"
	"encoding/binary"
	"errors"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"hsql/store"
)

func increment(key string) store.Mutation {
	return store.Mutation{Key: []byte(key), Increments: []store.Increment{{Column: columnA, By: 1}}}
}

func counter(key string, n uint64) []string {
	return []string{key + " d:a=" + string(binary.BigEndian.AppendUint64(nil, n))}
}

func (f fixture) try(ctx context.Context, m store.Mutation) store.Outcome {
	return f.Mutate(ctx, f.table, []store.Mutation{m})[0]
}

func TestMutateThroughProxy(t *testing.T) {
	t.Parallel()
	direct := newFixture(t, "0500", "1000", "1500")

	t.Run("a write whose reply is lost is not repeated", func(t *testing.T) {
		f, p := direct.proxied(t, Config{})
		ifAbsent, countIfAbsent := put("guarded", "1"), increment("guarded counter")
		ifAbsent.If, countIfAbsent.If = store.CellIs{Column: columnA}, store.CellIs{Column: columnA}
		for _, m := range []store.Mutation{put("plain", "1"), ifAbsent, countIfAbsent} {
			p.set(first(1, "Multi", fault{cut: true}))
			wantError(t, f.try(t.Context(), m).Err, store.ErrUnknownOutcome)
			if calls := p.count("Multi"); calls != 1 {
				t.Errorf("row %s was sent %d times", m.Key, calls)
			}
		}
		wantCells(t, f.get(t, "plain", "guarded"), []string{"plain d:a=1", "guarded d:a=1"})
	})

	t.Run("a server that would overlook a condition gets no write", func(t *testing.T) {
		f, p := direct.proxied(t, Config{})
		f.recentServers.Clear()
		p.set(first(1000, "Multi", fault{old: true}))
		m := put("unguarded", "1")
		m.If = store.CellIs{Column: columnA, Value: []byte("0")}
		if err := f.try(t.Context(), m).Err; err == nil || errors.Is(err, store.ErrUnknownOutcome) || !strings.Contains(err.Error(), "2.4") {
			t.Errorf("got %v, want a refusal that names the version", err)
		}
		wantCells(t, f.get(t, "unguarded"), nil)
	})

	t.Run("an increment whose reply is lost counts once", func(t *testing.T) {
		f, p := direct.proxied(t, Config{})
		p.set(first(1, "Multi", fault{cut: true}))
		outcome := f.try(t.Context(), increment("counter"))
		must(t, outcome.Err)
		wantCells(t, describe(outcome.Incremented), counter("counter", 1))

		p.set(first(2, "Multi", fault{cut: true}))
		wantError(t, f.try(t.Context(), increment("counter")).Err, store.ErrUnknownOutcome)
		wantCells(t, f.get(t, "counter"), counter("counter", 2))
	})

	t.Run("a connection closed while idle costs no write", func(t *testing.T) {
		f, p := direct.proxied(t, Config{})
		for range 3 {
			f.write(t, put("idle", "1"))
			p.hangUp()
			p.running.Wait()
		}
		wantCells(t, f.get(t, "idle"), []string{"idle d:a=1"})
	})

	t.Run("a refused write is repeated", func(t *testing.T) {
		f, p := direct.proxied(t, Config{})
		for _, class := range []string{"CallQueueTooBigException", "NotServingRegionException", "ipc.ServerNotRunningYetException"} {
			p.set(first(3, "Multi", fault{throw: class}))
			f.write(t, increment(class))
			wantCells(t, f.get(t, class), counter(class, 1))
		}
	})

	t.Run("refusals end in time, with pauses", func(t *testing.T) {
		f, p := direct.proxied(t, Config{RetryTimeout: time.Second})
		p.set(first(1000, "Multi", fault{throw: "RegionTooBusyException"}))
		err := f.try(t.Context(), put("busy", "1")).Err
		wantError(t, err, store.ErrUnavailable)
		if calls := p.count("Multi"); calls > 20 || errors.Is(err, store.ErrUnknownOutcome) {
			t.Errorf("after %d calls: %v", calls, err)
		}
	})

	t.Run("any other failure of a call may follow a write", func(t *testing.T) {
		f, p := direct.proxied(t, Config{})
		p.set(first(1, "Multi", fault{throw: "DoNotRetryIOException"}))
		wantError(t, f.try(t.Context(), put("failed", "1")).Err, store.ErrUnknownOutcome)
	})

	t.Run("a cancel tells sent from unsent", func(t *testing.T) {
		f, p := direct.proxied(t, Config{})
		ctx, cancel := context.WithCancel(t.Context())
		p.set(func(string) fault { cancel(); return fault{stall: true} })
		wantError(t, f.try(ctx, put("sent", "1")).Err, store.ErrUnknownOutcome)
		err := f.try(ctx, put("unsent", "1")).Err
		wantError(t, err, context.Canceled)
		if errors.Is(err, store.ErrUnknownOutcome) || p.count("Multi") != 1 {
			t.Errorf("after %d calls: %v", p.count("Multi"), err)
		}
	})

	t.Run("what is empty or too large is never sent", func(t *testing.T) {
		f, p := direct.proxied(t, Config{})
		for _, m := range []store.Mutation{{Key: []byte("plain")}, put("huge", strings.Repeat("x", store.MaxCellBytes))} {
			if f.try(t.Context(), m).Err == nil || p.count("Multi") > 0 {
				t.Errorf("row %s was sent", m.Key)
			}
		}
	})

	t.Run("an empty value is written under a condition", func(t *testing.T) {
		m := put("empty", "")
		m.Edits[0].Value, m.If = nil, store.CellIs{Column: columnA}
		direct.write(t, m)
		wantCells(t, direct.get(t, "empty"), []string{"empty d:a="})
	})

	t.Run("batches take few calls, and gets are repeated", func(t *testing.T) {
		f, p := direct.proxied(t, Config{})
		rows := numbered(2000)
		want := f.fill(t, rows...)
		if calls := p.count("Multi"); calls > 2*maxLanes {
			t.Errorf("the batch took %d calls", calls)
		}
		p.set(cutAtRandom(1, 3))
		wantCells(t, f.get(t, inOrder(rows, true)...), inOrder(want, true))
	})
}

func TestLargeRepliesAreFetchedInParts(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	rows, value := numbered(13), strings.Repeat("x", 9<<20) // a server sends at most 100 MB at once
	var want []string
	for _, row := range rows {
		f.write(t, put(row, value))
		want = append(want, describeCell(store.Cell{Row: []byte(row), Family: []byte("d"), Qualifier: []byte("a"), Value: []byte(value)}))
	}
	wantCells(t, f.get(t, rows...), want)
}

func TestIncrementsAreExactWhileRegionsChange(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "0100")
	rows := numbered(200)
	var batch []store.Mutation
	for _, row := range rows {
		batch = append(batch, increment(row))
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var writers errgroup.Group
	rounds := make([]uint64, 3)
	for i := range rounds {
		writers.Go(func() error {
			for ; rounds[i] == 0 || ctx.Err() == nil; rounds[i]++ {
				for _, outcome := range f.Mutate(t.Context(), f.table, batch) {
					if outcome.Err != nil {
						return outcome.Err
					}
				}
			}
			return nil
		})
	}
	f.move(t, "0000")
	f.split(t, "0150")
	f.move(t, "0000")
	stop()
	must(t, writers.Wait())
	var want []string
	for _, row := range rows {
		want = append(want, counter(row, rounds[0]+rounds[1]+rounds[2])...)
	}
	wantCells(t, f.get(t, rows...), want)
}
