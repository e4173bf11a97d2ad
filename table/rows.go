// Package table runs planned reads against a store, and hands out their rows in column batches.
//
//   - A task is what one scan, or one list of keys, reads.
//   - A cursor works through tasks on the goroutine that calls it: it fetches, decodes and filters.
//   - A pool runs cursors ahead of the consumer, and a merger interleaves sorted ones.
//
// Short reads are one cursor and start no goroutine.
package table

import (
	"context"
	"fmt"
	"io"
	"slices"

	"hsql/pushdown"
	"hsql/store"
	"hsql/value"
)

// Options are the settings of one read.
type Options struct {
	// Warn hears of each value that on_error = 'null' turns into NULL. It is called within Next.
	Warn func(error)
}

// Rows is the result of a read: exactly the rows that its query wants. One goroutine uses it.
type Rows struct {
	job
	ctx     context.Context
	options Options
	source  source
	out     value.Batch
	count   int64
	err     error
}

// job is what all cursors of a read share.
type job struct {
	reader  store.Reader
	plan    *pushdown.Read
	matches pushdown.Matcher // nil if all rows are wanted
	warns   bool
}

// chunk is rows in the plan's columns, and the warnings from reading them.
type chunk struct {
	*value.Batch
	warnings []error
}

func (j *job) newChunk() *chunk { return &chunk{Batch: j.plan.Layout.NewBatch(j.plan.Columns)} }

func (c *chunk) reset() {
	c.Truncate(0)
	c.warnings = c.warnings[:0]
}

// source yields chunks, which may be empty and are valid until the next call, and then io.EOF.
type source interface {
	next() (*chunk, error)
	close()
}

// Read returns the rows of a plan. It does no I/O before the first Next.
func Read(ctx context.Context, reader store.Reader, plan *pushdown.Read, options Options) *Rows {
	return &Rows{job: job{reader: reader, plan: plan, warns: options.Warn != nil}, ctx: ctx, options: options}
}

// Next returns some rows in the query's columns, valid until the next call. After the last it returns
// io.EOF. It repeats any error, and has by then freed all that the read held.
func (r *Rows) Next() (*value.Batch, error) {
	if r.source == nil && r.err == nil {
		r.source, r.err = r.open()
	}
	for r.err == nil {
		var c *chunk
		if c, r.err = r.source.next(); r.err != nil {
			break
		}
		for _, warning := range c.warnings {
			r.options.Warn(warning)
		}
		if limit := r.plan.Limit; limit > 0 && int64(c.Len) >= limit-r.count {
			c.Truncate(int(limit - r.count))
			r.err = io.EOF
		}
		if c.Len > 0 {
			r.count += int64(c.Len)
			r.out = value.Batch{Len: c.Len, Columns: slices.Clip(c.Columns[:len(r.plan.Query.Columns)])}
			return &r.out, nil
		}
	}
	r.Close()
	return nil, r.err
}

// Close ends the read, closes its scanners and waits for its goroutines. It may be repeated.
func (r *Rows) Close() {
	if r.source != nil {
		r.source.close()
		r.source = nil
	}
	if r.err == nil {
		r.err = io.EOF
	}
}

// shortRead is the largest limit for which one region after another beats all at once.
const shortRead = 10_000

func (r *Rows) open() (source, error) {
	plan := r.plan
	if plan.Query.Where != nil {
		r.matches = pushdown.NewMatcher(plan.Layout, plan.Query.Where, plan.Columns)
	}
	if len(plan.Lanes) > 1 {
		return newMerger(r.ctx, &r.job), nil
	}
	isShort := 0 < plan.Limit && plan.Limit <= shortRead && !plan.Sparse
	var tasks []task
	for keys := range slices.Chunk(plan.Keys, maxKeys) {
		tasks = append(tasks, task{keys: keys})
	}
	if len(plan.Lanes) == 1 {
		var regions []store.Region
		if !isShort {
			var err error
			if regions, err = r.reader.Regions(r.ctx, plan.Layout.Mapping.Table); err != nil {
				return nil, err
			}
		}
		tasks = r.scanTasks(plan.Lanes[0], regions)
	}
	if isShort || len(tasks) < 2 {
		return r.newCursor(r.ctx, tasks), nil
	}
	return newPool(r.ctx, &r.job, tasks), nil
}

func (j *job) scanTasks(lane pushdown.Lane, regions []store.Region) []task {
	var tasks []task
	for _, run := range lane {
		for _, piece := range j.plan.Pieces(run, regions) {
			tasks = append(tasks, task{run: piece})
		}
	}
	return tasks
}

// guarded turns a panic in f into an error, so that a bug in a goroutine fails one query only.
func guarded(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error while reading: %v", cause)
		}
	}()
	return f()
}
