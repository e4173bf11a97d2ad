package change

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"hsql/store"
)

// Cells are live cells of one row, in HBase's order: by family, by qualifier, newest first.
type Cells []store.Cell

// CellsOf indexes a row's block. The cells point into it.
func CellsOf(row store.Block) Cells {
	count := 0
	for range row.Cells() {
		count++
	}
	return slices.AppendSeq(make(Cells, 0, count), row.Cells())
}

// Sort puts cells that were gathered from several reads of one row in order.
func (cs Cells) Sort() {
	slices.SortStableFunc(cs, func(a, b store.Cell) int {
		return cmp.Or(bytes.Compare(a.Family, b.Family), bytes.Compare(a.Qualifier, b.Qualifier), cmp.Compare(b.Timestamp, a.Timestamp))
	})
}

// AppendTo adds the cells to a block.
func (cs Cells) AppendTo(b store.Block) store.Block {
	for i := range cs {
		b = b.Append(&cs[i])
	}
	return b
}

// Column returns the versions of one column.
func (cs Cells) Column(column store.Column) Cells {
	return cs.from(column).while(func(c *store.Cell) bool { return isIn(c, column) })
}

// Prefixed returns the cells of prefix's family whose qualifier starts with prefix's.
func (cs Cells) Prefixed(prefix store.Column) Cells {
	start := []byte(prefix.Qualifier)
	return cs.from(prefix).while(func(c *store.Cell) bool {
		return string(c.Family) == prefix.Family && bytes.HasPrefix(c.Qualifier, start)
	})
}

// Find returns the column's cell with that timestamp, or its newest for store.Now, or nil.
func (cs Cells) Find(column store.Column, version int64) *store.Cell {
	for rest := cs.from(column); len(rest) > 0 && isIn(&rest[0], column); rest = rest[1:] {
		if version == store.Now || rest[0].Timestamp == version {
			return &rest[0]
		}
	}
	return nil
}

// Newest drops, in place, all but the newest versions of each column.
func (cs Cells) Newest(versions int) Cells {
	kept, run := cs[:0], 0
	for _, c := range cs {
		if last := len(kept) - 1; last < 0 || !bytes.Equal(c.Family, kept[last].Family) || !bytes.Equal(c.Qualifier, kept[last].Qualifier) {
			run = 0
		}
		if run++; run <= max(versions, 1) {
			kept = append(kept, c)
		}
	}
	return kept
}

// anyIn reports whether a cell lies in the scope.
func (cs Cells) anyIn(scope []string) bool {
	return slices.ContainsFunc(cs, func(c store.Cell) bool { return inScope(scope, string(c.Family)) })
}

func (cs Cells) from(column store.Column) Cells {
	return cs[sort.Search(len(cs), func(i int) bool {
		if string(cs[i].Family) != column.Family {
			return string(cs[i].Family) > column.Family
		}
		return string(cs[i].Qualifier) >= column.Qualifier
	}):]
}

func (cs Cells) while(holds func(*store.Cell) bool) Cells {
	n := 0
	for n < len(cs) && holds(&cs[n]) {
		n++
	}
	return cs[:n:n]
}

// ColumnOf returns the column that c is a version of.
func ColumnOf(c *store.Cell) store.Column {
	return store.Column{Family: string(c.Family), Qualifier: string(c.Qualifier)}
}

func isIn(c *store.Cell, column store.Column) bool {
	return string(c.Family) == column.Family && string(c.Qualifier) == column.Qualifier
}

// inScope reports whether the scope, which is all families if it is nil, holds the family.
func inScope(scope []string, family string) bool {
	return scope == nil || slices.Contains(scope, family)
}
