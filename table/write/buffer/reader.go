package buffer

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"hsql/pushdown/change"
	"hsql/store"
)

// Over returns a reader that shows base as the buffer's entries would leave it. A row with pending
// edits is returned whatever a read's filter says, and does not count towards its limit; so
// callers must check rows themselves, as they must anyway for filters that are not exact.
func (b *Buffer) Over(base store.Reader) store.Reader { return overlay{base, b} }

type overlay struct {
	store.Reader
	buffer *Buffer
}

func (o overlay) Get(ctx context.Context, get store.Get) (store.Block, error) {
	if !o.buffer.Touches(get.Table) {
		return o.Reader.Get(ctx, get)
	}
	var edited []*Entry
	untouched := get
	untouched.Keys = nil
	for _, key := range get.Keys {
		if e := o.buffer.Find(get.Table, key); e != nil && len(e.Edits) > 0 {
			edited = append(edited, e)
		} else {
			untouched.Keys = append(untouched.Keys, key)
		}
	}
	own, err := o.rowsOf(ctx, edited, get.Selection)
	var stored store.Block
	if err == nil && len(untouched.Keys) > 0 {
		stored, err = o.Reader.Get(ctx, untouched)
	}
	if err != nil {
		return nil, err
	}
	rows := make(store.Block, 0, len(own)+len(stored))
	for _, key := range get.Keys {
		rows = append(append(rows, TakeRow(&own, key)...), TakeRow(&stored, key)...)
	}
	return rows, nil
}

// TakeRow cuts the first row off rows if it has that key, and returns it.
func TakeRow(rows *store.Block, key []byte) (row store.Block) {
	if len(*rows) > 0 && bytes.Equal(rows.FirstKey(), key) {
		row, *rows = rows.CutRow()
	}
	return row
}

// rowsOf returns the rows of some entries of one table, as edited.
func (o overlay) rowsOf(ctx context.Context, entries []*Entry, wanted store.Selection) (store.Block, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	get := store.Get{Table: entries[0].Table, Selection: wanted}
	get.Filter = nil // it would judge the cells that the edits replace
	for _, e := range entries {
		get.Keys = append(get.Keys, e.Key)
	}
	stored, err := o.Reader.Get(ctx, get)
	if err != nil {
		return nil, err
	}
	now := time.Now().UnixMilli()
	var rows store.Block
	for _, e := range entries {
		cells := change.CellsOf(TakeRow(&stored, e.Key))
		if wanted.Before == 0 || wanted.Before > now { // the past knows nothing of pending edits
			cells = slices.DeleteFunc(e.Over(cells, now), func(c store.Cell) bool { return !selects(&wanted, &c) })
		}
		rows = cells.Newest(wanted.Versions).AppendTo(rows)
	}
	return rows, nil
}

func selects(s *store.Selection, c *store.Cell) bool {
	if c.Timestamp < s.Since || s.Before > 0 && c.Timestamp >= s.Before {
		return false
	}
	return len(s.Families)+len(s.Columns) == 0 ||
		slices.Contains(s.Families, string(c.Family)) || slices.Contains(s.Columns, change.ColumnOf(c))
}

func (o overlay) Scan(ctx context.Context, scan store.Scan) store.Scanner {
	edited := slices.DeleteFunc(o.buffer.within(scan.Table, scan.Span), func(e *Entry) bool { return len(e.Edits) == 0 })
	if len(edited) == 0 {
		return o.Reader.Scan(ctx, scan)
	}
	if scan.Reverse {
		slices.Reverse(edited)
	}
	if scan.Limit > 0 {
		scan.Limit += int64(len(edited))
	}
	return &mergingScanner{ctx: ctx, overlay: o, scan: scan, base: o.Reader.Scan(ctx, scan), edited: edited}
}

// mergingScanner drops the edited rows from a scan, and puts their new form in their place.
type mergingScanner struct {
	ctx     context.Context
	overlay overlay
	scan    store.Scan
	base    store.Scanner

	stored   store.Block // from base, not yet merged
	baseDone bool
	baseRows int64
	baseKey  []byte // the last that base returned

	edited  []*Entry    // not yet merged
	own     store.Block // the rows of the first `fetched` of them
	fetched int
	ownKey  []byte // the last that was merged

	out store.Block
	err error
}

const (
	fetchRows  = 1000
	blockBytes = 1 << 20
)

func (s *mergingScanner) Next() (store.Block, error) {
	s.out = s.out[:0]
	for s.err == nil && len(s.out) < blockBytes {
		if len(s.stored) == 0 && !s.baseDone && len(s.out) > 0 {
			break // the caller may have enough
		}
		s.err = s.step()
	}
	if len(s.out) > 0 && (s.err == nil || errors.Is(s.err, io.EOF)) {
		return s.out, nil
	}
	return nil, s.err
}

// step merges one row, or fetches more.
func (s *mergingScanner) step() (err error) {
	switch {
	case len(s.stored) == 0 && !s.baseDone:
		if s.stored, err = s.base.Next(); !errors.Is(err, io.EOF) {
			return err
		}
		s.stored, s.baseDone = nil, true
		if s.scan.Limit > 0 && s.baseRows >= s.scan.Limit {
			s.edited = nil // stored rows that were not fetched may come before them
		}
	case len(s.edited) > 0 && (len(s.stored) == 0 || !s.precedes(s.stored.FirstKey(), s.edited[0].Key)):
		if s.fetched == 0 {
			s.fetched = min(len(s.edited), fetchRows)
			s.own, err = s.overlay.rowsOf(s.ctx, s.edited[:s.fetched], s.scan.Selection)
		}
		s.ownKey, s.edited, s.fetched = s.edited[0].Key, s.edited[1:], s.fetched-1
		s.out = append(s.out, TakeRow(&s.own, s.ownKey)...)
		return err
	case len(s.stored) > 0:
		var row store.Block
		row, s.stored = s.stored.CutRow()
		if key := row.FirstKey(); !bytes.Equal(key, s.baseKey) { // a wide row may come in pieces
			s.baseKey, s.baseRows = append(s.baseKey[:0], key...), s.baseRows+1
		}
		if !bytes.Equal(s.baseKey, s.ownKey) {
			s.out = append(s.out, row...)
		}
	default:
		return io.EOF
	}
	return nil
}

func (s *mergingScanner) precedes(a, b []byte) bool {
	if s.scan.Reverse {
		a, b = b, a
	}
	return bytes.Compare(a, b) < 0
}

func (s *mergingScanner) Close() { s.base.Close() }
