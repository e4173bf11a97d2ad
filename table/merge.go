package table

import (
	"context"
	"errors"
	"io"
	"slices"
	"sort"

	"golang.org/x/sync/errgroup"

	"hsql/store"
)

const (
	// mergeRows is how many rows all lanes of a merge hold at a time, which bounds its memory.
	mergeRows = 1 << 14
	// mergedChunk is the most rows in a merged chunk.
	mergedChunk = 1024
)

// merger interleaves the sorted lanes of a plan.
type merger struct {
	*job
	all []*lane
	// ready are the lanes that have a row at hand, the one to take next last. The others are either
	// finished or stale, which means due to be read.
	ready, stale []*lane
	// positions are those of the order's columns in a chunk.
	positions []int
	out       *chunk
}

// lane is a cursor, and the position in its chunk.
type lane struct {
	*cursor
	row int
}

func newMerger(ctx context.Context, j *job, regions []store.Region) *merger {
	m := &merger{job: j, out: j.newChunk()}
	for _, planned := range j.plan.Lanes {
		c := j.newCursor(ctx, j.scanTasks(planned, regions))
		c.batchRows, c.own = mergeRows/len(j.plan.Lanes), j.newChunk()
		m.all = append(m.all, &lane{cursor: c})
	}
	m.stale = slices.Clone(m.all)
	for _, o := range j.plan.Order {
		m.positions = append(m.positions, slices.Index(j.plan.Columns, o.Column))
	}
	return m
}

// next stops when a lane runs dry, so that it is read only if more rows are wanted.
func (m *merger) next() (*chunk, error) {
	m.out.reset()
	if err := m.refill(); err != nil {
		return nil, err
	}
	if len(m.ready)+len(m.stale)+len(m.out.warnings) == 0 {
		return nil, io.EOF
	}
	for len(m.stale) == 0 && len(m.ready) > 0 && m.out.Len < mergedChunk {
		last := len(m.ready) - 1
		l := m.ready[last]
		m.ready = m.ready[:last]
		m.out.AppendRows(l.own.Batch, []int{l.row})
		l.row++
		m.place(l)
	}
	return m.out, nil
}

// refill reads one reply of each stale lane, several at once at the start.
func (m *merger) refill() error {
	lanes := m.stale
	errs := make([]error, len(lanes))
	var group errgroup.Group
	group.SetLimit(maxWorkers)
	for i, l := range lanes {
		read := func() error { return l.fill(l.own) }
		if len(lanes) == 1 {
			errs[i] = read()
			break
		}
		group.Go(func() error {
			if errs[i] = guarded(read); errors.Is(errs[i], io.EOF) {
				return nil
			}
			return errs[i]
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	m.stale = nil
	for i, l := range lanes {
		switch {
		case errs[i] == nil:
			m.out.warnings, l.row = append(m.out.warnings, l.own.warnings...), 0
			m.place(l)
		case !errors.Is(errs[i], io.EOF):
			return errs[i]
		}
	}
	return nil
}

func (m *merger) place(l *lane) {
	if l.row == l.own.Len {
		m.stale = append(m.stale, l)
		return
	}
	m.ready = slices.Insert(m.ready, sort.Search(len(m.ready), func(i int) bool { return m.before(m.ready[i], l) }), l)
}

func (m *merger) before(a, b *lane) bool {
	for i, o := range m.plan.Order {
		x, y := &a.own.Columns[m.positions[i]], &b.own.Columns[m.positions[i]]
		if c := o.Compare(x.Type.Class(), x.At(a.row), y.At(b.row)); c != 0 {
			return c < 0
		}
	}
	return false
}

func (m *merger) close() {
	for _, l := range m.all {
		l.close()
	}
}
