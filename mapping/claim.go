package mapping

import (
	"cmp"
	"slices"
	"strings"

	"hsql/store"
)

// claim is a set of cells, with the columns that say what their values mean.
type claim struct {
	// cell is one cell, or where prefix is set the start of all. Without a family it is every cell.
	cell   store.Column
	prefix bool
	// columns holds one column, or the fields of a packed cell in order.
	columns []*Column
}

// claims lists the cells whose values m reads, sorted, each prefix before what it covers.
func (m *Mapping) claims() []*claim {
	type place struct {
		cell   store.Column
		prefix bool
	}
	var claims []*claim
	byPlace := map[place]*claim{}
	for i := range m.Columns {
		c := &m.Columns[i]
		if kind := c.Source.Kind; kind != FromCell && kind != FromPrefix && kind != FromValue {
			continue
		}
		at := place{c.Source.Cell, c.Source.Kind != FromCell}
		if byPlace[at] == nil {
			byPlace[at] = &claim{cell: at.cell, prefix: at.prefix}
			claims = append(claims, byPlace[at])
		}
		byPlace[at].columns = append(byPlace[at].columns, c)
	}
	for _, cl := range claims {
		slices.SortStableFunc(cl.columns, func(a, b *Column) int { return cmp.Compare(a.Source.Field, b.Source.Field) })
	}
	slices.SortFunc(claims, func(a, b *claim) int {
		return cmp.Or(strings.Compare(a.cell.Family, b.cell.Family), strings.Compare(a.cell.Qualifier, b.cell.Qualifier),
			cmp.Compare(b.columns[0].Source.Kind, a.columns[0].Source.Kind))
	})
	if len(claims) != 1 || claims[0].columns[0].Source.Kind != FromValue || len(m.Scope()) == 0 {
		return claims
	}
	values := claims[0].columns
	claims = nil
	for _, family := range m.Scope() {
		claims = append(claims, &claim{cell: store.Column{Family: family}, prefix: true, columns: values})
	}
	return claims
}

func (cl *claim) packed() bool { return cl.columns[0].Source.Field != 0 }

func (cl *claim) covers(o *claim) bool {
	if !cl.prefix {
		return !o.prefix && cl.cell == o.cell
	}
	return cl.cell.Family == "" || cl.cell.Family == o.cell.Family && strings.HasPrefix(o.cell.Qualifier, cl.cell.Qualifier)
}

func (cl *claim) overlaps(o *claim) bool { return cl.covers(o) || o.covers(cl) }

func (cl *claim) String() string {
	switch {
	case !cl.prefix:
		return "cell " + cl.cell.String()
	case cl.cell.Family == "":
		return "every cell"
	}
	return "the cells under " + cl.cell.String()
}
