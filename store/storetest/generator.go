package storetest

import (
	"math/rand/v2"
	"slices"

	"hsql/store"
)

// Some of HBase's answers depend on when it last flushed: whether a version beyond the family's
// limit shows in a time range or under a deleted version, and whether a raw scan still finds a
// deleted cell. So only families that never reach their limit get those reads and deletes.
var (
	randomFamilies = []store.Family{
		{Name: "deep", Versions: 1000},
		{Name: "kept", Versions: 1000, KeepDeletedCells: true},
		{Name: "one"},
		{Name: "two", Versions: 2},
	}
	unlimitedFamilies = []string{"deep", "kept"}
	allFamilies       = []string{"deep", "kept", "one", "two"}

	randomSplits     = []string{"\x00\xff", "a", "a\x00\x00", "\xff\xff"}
	randomQualifiers = []string{"", "\x00", "a", "a\x00", "\xff"}
	randomValues     = []string{"", "\x00", "x", "xy", "\xff"}
	randomOps        = []store.Op{store.Less, store.LessOrEqual, store.Equal, store.NotEqual, store.GreaterOrEqual, store.Greater}
)

// generator draws from so few keys, names and times that they often meet.
type generator struct {
	*rand.Rand
	clock int64
}

func pick[T any](g generator, from []T) T { return from[g.IntN(len(from))] }

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g generator) timestamp() int64 { return g.clock + g.Int64N(6) }

func (g generator) key(length int) string {
	key := make([]byte, length)
	for i := range key {
		key[i] = pick(g, []byte{0, 'a', 0xff})
	}
	return string(key)
}

// rows returns distinct keys, none shorter than a pattern.
func (g generator) rows() []string {
	var rows []string
	for range 1 + g.IntN(12) {
		if row := g.key(2 + g.IntN(2)); !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
	}
	return rows
}

func (g generator) column(families []string) store.Column {
	return store.Column{Family: pick(g, families), Qualifier: pick(g, randomQualifiers)}
}

func (g generator) mutations() []store.Mutation {
	var mutations []store.Mutation
	for _, row := range g.rows() {
		m := store.Mutation{Key: []byte(row)}
		if g.oneIn(40) {
			m.Increments = []store.Increment{{Column: column("one:counter"), By: g.Int64()}}
		} else {
			m.Edits = g.edits()
		}
		switch g.IntN(6) {
		case 0:
			m.If = store.CellIs{Column: g.column(allFamilies), Value: []byte(pick(g, randomValues))}
		case 1:
			m.If = matches(g.valueFilter(2), store.Any{store.FamilyIs(pick(g, allFamilies)), store.FamilyIs(pick(g, allFamilies))})
		}
		mutations = append(mutations, m)
	}
	return mutations
}

func (g generator) edits() []store.Edit {
	var edits []store.Edit
	for range 1 + g.IntN(6) {
		e := store.Edit{Column: g.column(allFamilies), Timestamp: g.timestamp()}
		switch g.IntN(12) {
		case 0:
			e.Kind, e.Column.Qualifier = store.DeleteFamily, ""
		case 1:
			e.Kind = store.DeleteColumn
		case 2:
			e.Kind, e.Column = store.DeleteVersion, g.column(unlimitedFamilies)
		default:
			e.Kind, e.Value = store.Put, []byte(pick(g, randomValues))
		}
		if !slices.ContainsFunc(edits, func(o store.Edit) bool { return o.Column == e.Column && o.Timestamp == e.Timestamp && o.Kind == e.Kind }) {
			edits = append(edits, e)
		}
	}
	return edits
}

func (g generator) scan() store.Scan {
	scan := store.Scan{Reverse: g.oneIn(3), SplitRows: g.oneIn(2), BatchRows: pick(g, []int{0, 0, 3})}
	if g.oneIn(2) {
		scan.Span = store.Span{Start: []byte(g.key(g.IntN(4))), Stop: []byte(g.key(g.IntN(4)))}
	}
	if g.oneIn(4) {
		scan.Limit = 1 + g.Int64N(10)
	}
	if scan.Raw = g.oneIn(8); scan.Raw {
		scan.Selection = store.Selection{Families: []string{"kept"}, Versions: pick(g, []int{1, 2, 1000})}
		scan.Since, scan.Before = g.timeRange()
	} else {
		scan.Selection = g.selection(!scan.Reverse)
	}
	return scan
}

func (g generator) timeRange() (since, before int64) {
	since = pick(g, []int64{0, 0, g.timestamp() / 2})
	return since, pick(g, []int64{0, since + 1 + g.Int64N(g.clock+6)})
}

func (g generator) selection(withPatterns bool) store.Selection {
	s := store.Selection{Versions: pick(g, []int{0, 0, 2, 1000})}
	families := allFamilies
	if g.oneIn(3) {
		families = unlimitedFamilies
		s.Families = []string{pick(g, families)}
		s.Since, s.Before = g.timeRange()
	}
	for range g.IntN(3) {
		s.Families = append(s.Families, pick(g, families))
	}
	for range pick(g, []int{0, 0, 1, 4}) {
		s.Columns = append(s.Columns, g.column(families))
	}
	if !g.oneIn(4) {
		s.Filter = g.filter(withPatterns)
	}
	return s
}

// filter puts keys before values before cells, and never drops a cell that a comparison reads.
func (g generator) filter(withPatterns bool) store.Filter {
	var all store.All
	if g.oneIn(3) {
		all = append(all, g.rowRanges())
	} else if withPatterns && g.oneIn(3) {
		all = append(all, store.RowPatterns{g.pattern(), g.pattern()}[:1+g.IntN(2)])
	}
	switch g.IntN(4) {
	case 0:
		all = append(all, g.valueFilter(2))
	case 1:
		all = append(all, g.cellFilter(2))
	case 2:
		values := g.valueFilter(2)
		all = append(all, values, append(store.Any{store.FirstCell{}, g.cellFilter(1)}, testedQualifiers(values)...))
	case 3:
		all = append(all, pick(g, []store.Filter{store.FirstCell{}, store.Any{store.FirstCell{}, g.cellFilter(1)}}))
	}
	if g.oneIn(5) {
		all = append(all, store.NoValues{})
	}
	return all
}

func (g generator) rowRanges() store.RowRanges {
	bounds := []string{g.key(1), g.key(2) + "\x01"}
	for range g.IntN(6) {
		bounds = append(bounds, g.key(g.IntN(4)))
	}
	slices.Sort(bounds)
	var ranges store.RowRanges
	for pair := range slices.Chunk(slices.Compact(bounds), 2) {
		pair = append(pair, "") // an odd bound starts a range without an end
		ranges = append(ranges, store.Span{Start: []byte(pair[0]), Stop: []byte(pair[1])})
	}
	return ranges
}

func (g generator) pattern() store.RowPattern {
	return store.RowPattern{Key: []byte(g.key(2)), Free: []bool{g.oneIn(2), g.oneIn(3)}}
}

// tree returns a leaf, or lists of leaves up to that depth.
func (g generator) tree(depth int, leaf func() store.Filter) store.Filter {
	if depth == 0 || g.oneIn(3) {
		return leaf()
	}
	members := make([]store.Filter, 1+g.IntN(3))
	for i := range members {
		members[i] = g.tree(depth-1, leaf)
	}
	return pick(g, []store.Filter{store.All(members), store.Any(members)})
}

func (g generator) valueFilter(depth int) store.Filter {
	return g.tree(depth, func() store.Filter {
		return store.ColumnValue{Column: g.column(allFamilies), Op: pick(g, randomOps), Value: []byte(pick(g, randomValues)), KeepAbsent: g.oneIn(3)}
	})
}

func (g generator) cellFilter(depth int) store.Filter {
	return g.tree(depth, func() store.Filter {
		from := g.IntN(len(randomQualifiers))
		stop := pick(g, append([]string{""}, randomQualifiers[from+1:]...))
		return pick(g, []store.Filter{
			store.FamilyIs(pick(g, allFamilies)),
			store.QualifierIs(randomQualifiers[from]),
			qualifiers(randomQualifiers[from], stop),
		})
	})
}

func testedQualifiers(f store.Filter) []store.Filter {
	var members, tested []store.Filter
	switch f := f.(type) {
	case store.ColumnValue:
		return []store.Filter{store.QualifierIs(f.Column.Qualifier)}
	case store.All:
		members = f
	case store.Any:
		members = f
	}
	for _, member := range members {
		tested = append(tested, testedQualifiers(member)...)
	}
	return tested
}
