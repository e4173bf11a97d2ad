package hbase

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"hsql/store"
)

// A server works through one call on one thread, so its share of a batch is cut into lanes that
// run side by side. A lane is cut into calls that stay clear of the server's limits.
const (
	maxLanes     = 8
	minLaneRows  = 64
	maxCallRows  = 1000
	maxCallBytes = 4 << 20
)

// task is one row of a batch.
type task struct {
	index int // in the caller's list
	key   []byte
	size  int // of its part of a request, roughly

	region *region
	rank   int // of the region in its layout
	err    error
}

// sender makes one call for tasks of one server, and sets the error of those that fail.
type sender func(tasks []task)

// spread sends each task to the server of its row, and again for as long as it fails in a way that
// may pass. It reorders the tasks, and leaves each with its final error.
func (s *Store) spread(ctx context.Context, table store.TableName, tasks []task, send sender) {
	var p patience
	var stale *layout
	for pending := tasks; len(pending) > 0; {
		l, err := s.layoutOf(ctx, table, stale)
		if err == nil {
			sendAll(route(l, pending), send)
			before := len(pending)
			if pending = keepRetriable(pending); len(pending) == 0 {
				return
			}
			if len(pending) < before {
				p = patience{}
			}
			if slices.ContainsFunc(pending, func(t task) bool { return troubleOf(t.err).misdirects() }) {
				stale = l
			}
			err = pending[0].err
		}
		if err = s.await(ctx, &p, err); err != nil {
			for i := range pending {
				pending[i].err = err
			}
			return
		}
	}
}

// route finds the tasks' regions, and returns those that have one, by server and region.
func route(l *layout, tasks []task) []task {
	routed := 0
	for i := range tasks {
		t := &tasks[i]
		if t.rank, t.err = l.holding(t.key); t.err == nil {
			t.region = &l.regions[t.rank]
			tasks[i], tasks[routed] = tasks[routed], tasks[i]
			routed++
		}
	}
	slices.SortFunc(tasks[:routed], func(a, b task) int {
		if a.rank == b.rank {
			return cmp.Compare(a.index, b.index)
		}
		return cmp.Or(cmp.Compare(a.region.Server, b.region.Server), cmp.Compare(a.rank, b.rank))
	})
	return tasks[:routed]
}

// keepRetriable moves the tasks that are worth another try to the front, and returns them.
func keepRetriable(tasks []task) []task {
	kept := 0
	for i := range tasks {
		switch err := tasks[i].err; {
		case err == nil:
		case troubleOf(err) == fatal:
			tasks[i].err = explain(err)
		default:
			tasks[i], tasks[kept] = tasks[kept], tasks[i]
			kept++
		}
	}
	return tasks[:kept]
}

// sendAll runs the last lane, which may be the only one, on the caller's goroutine.
func sendAll(tasks []task, send sender) {
	var others sync.WaitGroup
	defer others.Wait()
	for len(tasks) > 0 {
		share := 1
		for share < len(tasks) && tasks[share].region.Server == tasks[0].region.Server {
			share++
		}
		for lanes := min(max(share/minLaneRows, 1), maxLanes); lanes > 0; lanes-- {
			lane := tasks[:share/lanes]
			if tasks, share = tasks[len(lane):], share-len(lane); len(tasks) == 0 {
				sendLane(lane, send)
			} else {
				others.Go(func() { sendLane(lane, send) })
			}
		}
	}
}

func sendLane(lane []task, send sender) {
	for len(lane) > 0 {
		rows, size := 1, lane[0].size
		for rows < min(len(lane), maxCallRows) && size+lane[rows].size <= maxCallBytes {
			rows, size = rows+1, size+lane[rows].size
		}
		call := lane[:rows]
		if err := guarded(func() error { send(call); return nil }); err != nil {
			fail(call, err)
		}
		lane = lane[rows:]
	}
}

func fail(tasks []task, err error) {
	for i := range tasks {
		tasks[i].err = err
	}
}
