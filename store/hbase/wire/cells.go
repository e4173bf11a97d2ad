package wire

import (
	"encoding/binary"

	"github.com/tsuna/gohbase/pb"

	"hsql/store"
)

// cutCells splits b after n cells, having checked every length that store.Block relies on.
func cutCells(b []byte, n int) (cells store.Block, rest []byte, err error) {
	const lengths, shortestKey = 4 + 4 + 4, 2 + 1 + 8 + 1
	for rest = b; n > 0; n-- {
		if len(rest) < lengths+shortestKey {
			return nil, nil, ErrMalformed
		}
		size := 4 + uint64(binary.BigEndian.Uint32(rest))
		key := uint64(binary.BigEndian.Uint32(rest[4:]))
		value := uint64(binary.BigEndian.Uint32(rest[8:]))
		row := uint64(binary.BigEndian.Uint16(rest[lengths:]))
		if size > uint64(len(rest)) || lengths+key+value > size || shortestKey+row > key ||
			shortestKey+row+uint64(rest[lengths+2+row]) > key {
			return nil, nil, ErrMalformed
		}
		rest = rest[size:]
	}
	end := len(b) - len(rest)
	return b[:end:end], rest, nil
}

// cutResult returns the cells of a result, which are either inside it or at the start of b.
func cutResult(b []byte, result *pb.Result) (cells store.Block, rest []byte, err error) {
	if cells, rest, err = cutCells(b, int(result.GetAssociatedCellCount())); err != nil {
		return nil, nil, err
	}
	for _, c := range result.GetCell() {
		if len(c.Row) > MaxRowBytes || len(c.Family) > maxFamilyBytes {
			return nil, nil, ErrMalformed
		}
		cells = cells.Append(&store.Cell{
			Row: c.Row, Family: c.Family, Qualifier: c.Qualifier, Value: c.Value,
			Timestamp: int64(c.GetTimestamp()), Kind: store.CellKind(c.GetCellType()),
		})
	}
	return cells, rest, nil
}
