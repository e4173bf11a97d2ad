package table

import (
	"bytes"
	"context"
	"errors"
	"io"

	"hsql/mapping/layout"
	"hsql/pushdown"
	"hsql/store"
	"hsql/value"
)

const (
	// maxKeys is the most keys in one get.
	maxKeys = 1024
	// Once a limited request has given too few wanted rows, the next asks for growth times as many,
	// and at least minRetry. Past maxRetry it asks for all.
	growth   = 8
	minRetry = 64
	maxRetry = 1 << 16
)

// task is keys to get, or else a run that one scan can read.
type task struct {
	keys [][]byte
	run  pushdown.Run
}

// cursor reads tasks one after another.
//
// Under a limit it asks the store for only the rows still wanted. If the gateway then drops some, it
// goes on after the last key with a larger request. So a limit never rests on a filter being exact.
type cursor struct {
	*job
	ctx     context.Context
	decoder *layout.Decoder
	tasks   []task
	// batchRows, if set, caps a reply further than the plan does.
	batchRows int

	// found counts the wanted rows, and atLeast is the size that requests have grown to.
	found, atLeast int64

	scanner store.Scanner
	// asked is the open scan's limit. With one, seen counts its rows and lastKey is the latest.
	asked, seen int64
	lastKey     []byte

	own, filling *chunk
	spare        *value.Batch
	wanted       []int
	past         store.Block
}

func (j *job) newCursor(ctx context.Context, tasks []task) *cursor {
	c := &cursor{job: j, ctx: ctx, tasks: tasks, decoder: j.plan.Layout.NewDecoder(j.plan.Columns)}
	if j.warns && j.plan.Layout.Mapping.Options.NullOnError {
		c.decoder.Warn = func(err error) { c.filling.warnings = append(c.filling.warnings, err) }
	}
	return c
}

func (c *cursor) next() (*chunk, error) {
	if c.own == nil {
		c.own = c.newChunk()
	}
	return c.own, c.fill(c.own)
}

// fill replaces a chunk with the wanted rows of the next reply, which may be none.
func (c *cursor) fill(into *chunk) error {
	into.reset()
	block, err := c.fetch()
	if err != nil {
		return err
	}
	if c.plan.Query.AsOf != nil {
		if c.past, err = c.plan.Rewind(c.past[:0], block, c.decoder); err != nil {
			return err
		}
		block = c.past
	}
	c.filling = into
	if err := c.decoder.Decode(block, into.Batch); err != nil {
		return err
	}
	if c.matches != nil {
		c.keepWanted(into)
	}
	c.found += int64(into.Len)
	return nil
}

func (c *cursor) keepWanted(rows *chunk) {
	if c.wanted = c.matches.Select(c.wanted[:0], rows.Batch); len(c.wanted) == rows.Len {
		return
	}
	if c.spare == nil {
		c.spare = c.newChunk().Batch
	}
	c.spare.Truncate(0)
	c.spare.AppendRows(rows.Batch, c.wanted)
	rows.Batch, c.spare = c.spare, rows.Batch
}

// fetch returns the next reply, or io.EOF once the tasks are done or the limit is met.
func (c *cursor) fetch() (store.Block, error) {
	for len(c.tasks) > 0 && (c.plan.Limit == 0 || c.found < c.plan.Limit) {
		if err := c.ctx.Err(); err != nil {
			return nil, err
		}
		if c.tasks[0].keys != nil {
			return c.get(&c.tasks[0])
		}
		if block, err := c.scan(&c.tasks[0]); !errors.Is(err, io.EOF) {
			return block, err
		}
	}
	return nil, io.EOF
}

// request returns how many rows to ask for, or zero for all.
func (c *cursor) request() int64 {
	if c.plan.Limit == 0 || c.atLeast > maxRetry {
		return 0
	}
	return max(c.plan.Limit-c.found, c.atLeast)
}

func (c *cursor) grow(from int64) { c.atLeast = max(minRetry, growth*from) }

func (c *cursor) get(t *task) (store.Block, error) {
	keys := t.keys
	if n := c.request(); 0 < n && n < int64(len(keys)) {
		keys, t.keys = keys[:n], keys[n:]
		c.grow(n)
	} else {
		c.tasks = c.tasks[1:]
	}
	return c.reader.Get(c.ctx, c.plan.Get(keys))
}

// scan returns the next reply of a task, or io.EOF when a scanner has ended.
func (c *cursor) scan(t *task) (store.Block, error) {
	if c.scanner == nil {
		scan := c.plan.Scan(t.run)
		scan.Limit = c.request()
		if c.batchRows > 0 && (scan.BatchRows == 0 || scan.BatchRows > c.batchRows) {
			scan.BatchRows = c.batchRows
		}
		c.scanner, c.asked, c.seen, c.lastKey = c.reader.Scan(c.ctx, scan), scan.Limit, 0, c.lastKey[:0]
	}
	block, err := c.scanner.Next()
	switch {
	case err == nil && c.asked > 0:
		c.countRows(block)
	case errors.Is(err, io.EOF):
		c.close()
		if c.asked > 0 && c.seen >= c.asked {
			c.grow(c.asked)
			if t.run = t.run.After(bytes.Clone(c.lastKey)); len(t.run.Spans) > 0 {
				break
			}
		}
		c.tasks = c.tasks[1:]
	}
	return block, err
}

func (c *cursor) countRows(block store.Block) {
	for row := range block.Rows() {
		// The first row may be the rest of the last block's.
		if key := row.FirstKey(); !bytes.Equal(key, c.lastKey) {
			c.seen, c.lastKey = c.seen+1, append(c.lastKey[:0], key...)
		}
	}
}

func (c *cursor) close() {
	if c.scanner != nil {
		c.scanner.Close()
		c.scanner = nil
	}
}
