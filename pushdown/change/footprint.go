package change

import (
	"slices"

	"hsql/store"
)

// Footprint is the cells of a row that have to be read before it is written. The zero Footprint
// is none. Copies share memory that is never changed.
type Footprint struct {
	AllFamilies bool
	Families    []string
	Columns     []store.Column
	Versions    int
}

// IsEmpty reports whether nothing has to be read.
func (f Footprint) IsEmpty() bool {
	return !f.AllFamilies && len(f.Families) == 0 && len(f.Columns) == 0
}

// Union returns the cells that are in f or in one of the others.
func (f Footprint) Union(others ...Footprint) Footprint {
	f.Families, f.Columns = slices.Clip(f.Families), slices.Clip(f.Columns)
	listed := map[store.Column]bool{}
	for _, column := range f.Columns {
		listed[column] = true
	}
	for _, o := range others {
		f.AllFamilies, f.Versions = f.AllFamilies || o.AllFamilies, max(f.Versions, o.Versions)
		for _, family := range o.Families {
			if !slices.Contains(f.Families, family) {
				f.Families = append(f.Families, family)
			}
		}
		for _, column := range o.Columns {
			if !listed[column] {
				f.Columns, listed[column] = append(f.Columns, column), true
			}
		}
	}
	return f
}

// Selection returns the read that fetches f, which is not empty.
func (f Footprint) Selection() store.Selection {
	s := store.Selection{Versions: f.Versions}
	if !f.AllFamilies {
		s.Families, s.Columns = f.Families, f.Columns
	}
	if len(s.Families) > 0 && len(s.Columns) > 0 {
		s.Columns = slices.DeleteFunc(slices.Clone(s.Columns), func(c store.Column) bool { return slices.Contains(s.Families, c.Family) })
	}
	return s
}
