package table

import (
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"hsql/pushdown"
	"hsql/store"
	"hsql/value"
)

// Workers is the most goroutines from which Each calls its function.
func Workers() int { return runtime.GOMAXPROCS(0) }

// Each passes the rows of a plan to visit, in any order and from several goroutines. Calls with the
// same worker, which is below Workers, never overlap. A batch is not empty, must not be changed, and is
// valid during the call. Each stops at the first error, and returns once no call is running.
// Options.Warn is called by one goroutine at a time.
func Each(ctx context.Context, reader store.Reader, plan *pushdown.Read, options Options, visit func(worker int, batch *value.Batch) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	rows := Read(ctx, reader, plan, options)
	defer rows.Close()
	var (
		mu      sync.Mutex // guards rows
		helpers sync.WaitGroup
		work    func(worker int)
		failure atomic.Pointer[error]
		taken   int
	)
	// take swaps the next chunk for the worker's last, which the source is then free to fill.
	take := func(own *chunk) error {
		mu.Lock()
		defer mu.Unlock()
		c, err := rows.next()
		if err != nil {
			return err
		}
		*own, *c = *c, *own
		// A read of one batch starts no goroutine.
		if worker := taken; 0 < worker && worker < Workers() {
			helpers.Go(func() { work(worker) })
		}
		taken++
		return nil
	}
	work = func(worker int) {
		own, batch := rows.newChunk(), new(value.Batch)
		err := guarded(func() error {
			for failure.Load() == nil {
				if err := take(own); errors.Is(err, io.EOF) {
					break
				} else if err != nil {
					return err
				}
				*batch = rows.output(own)
				if err := visit(worker, batch); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil && failure.CompareAndSwap(nil, &err) {
			cancel()
		}
	}
	work(0)
	helpers.Wait()
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}
