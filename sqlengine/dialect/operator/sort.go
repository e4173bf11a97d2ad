package operator

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"

	"hsql/sqlengine/dialect/compare"
)

// keyed is the key of the row at an index.
type keyed struct {
	key   []byte
	index int
}

// sortKeys returns the rows' keys in order, and equal ones in the order of their rows.
func sortKeys(ctx *sql.Context, keyer compare.Keyer, rows []sql.Row) ([]keyed, error) {
	const chunkSize, room = 64 << 10, 256
	keys := make([]keyed, len(rows))
	var chunk []byte
	for i, row := range rows {
		if cap(chunk) < room {
			if chunk = make([]byte, 0, min(chunkSize, room*len(rows))); ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
		key, err := keyer.Append(ctx, chunk, row)
		if err != nil {
			return nil, err
		}
		keys[i], chunk = keyed{key, i}, key[len(key):]
	}
	slices.SortFunc(keys, func(a, b keyed) int {
		if order := bytes.Compare(a.key, b.key); order != 0 {
			return order
		}
		return cmp.Compare(a.index, b.index)
	})
	return keys, ctx.Err()
}

func sorted(ctx *sql.Context, order sql.SortConditions, in sql.RowIter) sql.RowIter {
	keyer := compare.NewSortKeyer(ctx, order)
	return &blocking{in: in, compute: func(ctx *sql.Context) ([]sql.Row, error) {
		rows, err := collect(ctx, in)
		if err != nil {
			return nil, err
		}
		keys, err := sortKeys(ctx, keyer, rows)
		out := make([]sql.Row, len(keys))
		for i, k := range keys {
			out[i] = rows[k.index]
		}
		return out, err
	}}
}

// top is the first rows of sorted. It holds twice as many at most, and keeps the better half when full.
func top(ctx *sql.Context, order sql.SortConditions, limit int, in sql.RowIter) sql.RowIter {
	type candidate struct {
		key string
		row sql.Row
	}
	keyer := compare.NewSortKeyer(ctx, order)
	var best []candidate
	var key []byte
	full := false
	prune := func() {
		slices.SortStableFunc(best, func(a, b candidate) int { return cmp.Compare(a.key, b.key) })
		best = best[:min(limit, len(best))]
	}
	return &blocking{in: in, compute: func(ctx *sql.Context) (rows []sql.Row, err error) {
		if limit == 0 {
			return nil, nil
		}
		err = drain(ctx, in, func(row sql.Row) (err error) {
			if key, err = keyer.Append(ctx, key[:0], row); err != nil || full && string(key) >= best[limit-1].key {
				return err
			}
			if best = append(best, candidate{string(key), row}); len(best)/2 == limit {
				prune()
				full = true
			}
			return nil
		})
		prune()
		for _, c := range best {
			rows = append(rows, c.row)
		}
		return rows, err
	}}
}
