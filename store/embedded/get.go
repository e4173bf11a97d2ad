package embedded

import (
	"context"
	"errors"
	"fmt"

	"hsql/store"
)

// Get implements store.Reader.
func (s *Store) Get(ctx context.Context, get store.Get) (store.Block, error) {
	if len(get.Keys) == 0 {
		return nil, nil
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	t, err := s.table(ctx, get.Table)
	if err != nil {
		return nil, err
	}
	r, err := newReader(t, &get.Selection, false, s.now())
	if err != nil {
		return nil, err
	}
	if r.iter, err = s.db.NewIter(nil); err != nil {
		return nil, err
	}
	block, rows, err := getRows(ctx, r, get.Keys)
	if err := errors.Join(err, r.iter.Close()); err != nil {
		return nil, fmt.Errorf("reading table %s: %w", t.Name, err)
	}
	store.MeterOf(ctx).CountRPC(rows, len(block))
	return block, nil
}

func getRows(ctx context.Context, r *reader, keys [][]byte) (block store.Block, rows int, err error) {
	for _, key := range keys {
		if len(key) == 0 {
			return nil, 0, errors.New("HBase has no row with an empty key")
		}
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		start := len(block)
		if block, err = r.appendRowAt(block, key); err != nil {
			return nil, 0, err
		}
		if len(block) > start {
			rows++
		}
	}
	return block, rows, nil
}
