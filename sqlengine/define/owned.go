package define

import (
	"crypto/rand"
	"regexp"
	"slices"
	"strings"

	"hsql/codec"
	"hsql/mapping"
	"hsql/mapping/layout"
	"hsql/store"
	"hsql/value"
)

// The layout of a table that hsql owns: one family, a cell per column, and bytes that sort like
// their values. Each mapping records it in full, so this file can change without breaking a table.
const (
	ownedNamespace = "hsql"
	ownedFamily    = "d"
)

var notPlain = regexp.MustCompile(`[^A-Za-z0-9]+`)

// uniqueSuffix keeps a new table or column from meeting the cells of an old one of the same name.
func uniqueSuffix() string { return strings.ToLower(rand.Text()[:8]) }

// newOwned returns a mapping without columns, on an HBase table that is yet to be made.
func newOwned(n name) *mapping.Mapping {
	table := notPlain.ReplaceAllString(n.Database+"_"+n.Name+"_"+uniqueSuffix(), "_")
	return &mapping.Mapping{
		Database: n.Database, Name: n.Name, Table: store.TableName{Namespace: ownedNamespace, Name: table}, Owned: true,
		Options: mapping.Options{Encoding: codec.Encoding{Name: "sortable"}, Families: []string{ownedFamily}},
	}
}

// keyPart is one column of a PRIMARY KEY.
type keyPart struct {
	column     string
	descending bool
}

// layOut gives each column of a new table its place.
func layOut(m *mapping.Mapping, key []keyPart) error {
	for i := range m.Columns {
		c := &m.Columns[i]
		if m.ColumnIndex(c.Name) != i {
			return errDuplicateColumn(c.Name)
		}
		qualifier := c.Name
		if qualifier == layout.Marker {
			qualifier += "." + uniqueSuffix()
		}
		placeInCell(c, qualifier)
	}
	var order []int
	for _, part := range key {
		column := m.ColumnIndex(part.column)
		switch {
		case column < 0:
			return noKeyColumn.New("Key column %s doesn't exist in table", value.QuoteName(part.column))
		case slices.Contains(order, column):
			return errDuplicateColumn(part.column)
		}
		order = append(order, column)
		c := &m.Columns[column]
		c.Source, c.NotNull = mapping.Source{Kind: mapping.FromKey, Descending: part.descending}, true
		// Escaping ends a string before the next part, and keeps '' from making an empty key.
		if kind := c.Type.Kind; kind.IsText() || kind.IsBinary() || kind == value.Enum {
			c.Encoding = codec.Encoding{Name: "sortable", Variant: "escaped"}
		}
	}
	if !slices.IsSorted(order) {
		for i, column := range order {
			m.Columns[column].Source.Part = i + 1
		}
	}
	return nil
}

func placeInCell(c *mapping.Column, qualifier string) {
	c.Source = mapping.Source{Kind: mapping.FromCell, Cell: store.Column{Family: ownedFamily, Qualifier: qualifier}}
	if c.Type.Kind != value.Decimal && c.Type.Scale > 3 {
		c.Encoding = codec.Encoding{Name: "sortable", Variant: "micros"}
	}
}
