package table

import (
	"context"
	"errors"
	"io"
	"runtime"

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
	rows := Read(ctx, reader, plan, options)
	defer rows.Close()
	for {
		batch, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(0, batch)
		}
		if err != nil {
			return err
		}
	}
}
