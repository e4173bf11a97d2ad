package catalog

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"hsql/mapping"
	"hsql/store"
)

// Snapshot is the catalog at one moment. It is immutable, as is all that it returns.
type Snapshot struct {
	head head
	// headCell is the stored form of head, which a change must still find in place.
	headCell      string
	stored, local map[key]*item
	// The index is built when first needed, so that a run of changes does not pay for it each time.
	index     func() *index
	conflicts sync.Map // *Entry to []mapping.Conflict
}

// Database is a named group of mappings and views.
type Database struct {
	Name     string
	mappings []*Entry
	views    []*View
}

// Mappings returns the database's mappings, sorted by name.
func (d *Database) Mappings() []*Entry { return d.mappings }

// Views returns the database's views, sorted by name.
func (d *Database) Views() []*View { return d.views }

type index struct {
	databases map[string]*Database
	sorted    []*Database
	byTable   map[store.TableName][]*Entry
}

func newSnapshot(h head, headCell string, stored, local map[key]*item) *Snapshot {
	s := &Snapshot{head: h, headCell: headCell, stored: stored, local: local}
	s.index = sync.OnceValue(s.buildIndex)
	return s
}

// Version counts the changes that the catalog has had.
func (s *Snapshot) Version() int64 { return s.head.Version }

// Databases returns all databases, sorted by name.
func (s *Snapshot) Databases() []*Database { return s.index().sorted }

// Database returns the database of that name, or nil.
func (s *Snapshot) Database(name string) *Database { return s.index().databases[mapping.Fold(name)] }

// Mapping returns the mapping of that name, or nil.
func (s *Snapshot) Mapping(database, name string) *Entry {
	k := keyOf(mappingKind, database, name)
	if it := s.local[k]; it != nil {
		return it.entry
	}
	if it := s.stored[k]; it != nil {
		return it.entry
	}
	return nil
}

// View returns the view of that name, or nil.
func (s *Snapshot) View(database, name string) *View {
	if it := s.stored[keyOf(viewKind, database, name)]; it != nil && !s.hides(it) {
		return it.view
	}
	return nil
}

// Accounts returns the bytes last given to Draft.SetAccounts.
func (s *Snapshot) Accounts() []byte {
	if it := s.stored[key{kind: accountsKind}]; it != nil {
		return []byte(it.value)
	}
	return nil
}

// MappingsOn returns the usable mappings of one HBase table, sorted by database and name. It
// includes stored ones that a local mapping hides, since other gateways still serve them.
func (s *Snapshot) MappingsOn(table store.TableName) []*Entry { return s.index().byTable[table] }

// Conflicts returns the columns of e that may not be written, because another mapping would
// misread them. The Writer of each is e's mapping.
func (s *Snapshot) Conflicts(e *Entry) []mapping.Conflict {
	if known, ok := s.conflicts.Load(e); ok {
		return known.([]mapping.Conflict)
	}
	if e.Err != nil {
		return nil
	}
	var conflicts []mapping.Conflict
	for _, other := range s.MappingsOn(e.Mapping.Table) {
		if other != e {
			conflicts = append(conflicts, mapping.WriteConflicts(e.Mapping, other.Mapping)...)
		}
	}
	s.conflicts.Store(e, conflicts)
	return conflicts
}

// hides reports whether a local mapping has the name of a stored mapping or view.
func (s *Snapshot) hides(stored *item) bool {
	return s.local[key{mappingKind, stored.key.database, stored.key.name}] != nil
}

func (s *Snapshot) buildIndex() *index {
	x := &index{databases: map[string]*Database{}, byTable: map[store.TableName][]*Entry{}}
	items := slices.AppendSeq(slices.Collect(maps.Values(s.stored)), maps.Values(s.local))
	// A database's own item has no name, so it comes before its contents and gives the spelling.
	slices.SortStableFunc(items, func(a, b *item) int {
		if a.key.database != b.key.database {
			return strings.Compare(a.key.database, b.key.database)
		}
		return strings.Compare(a.key.name, b.key.name)
	})
	for _, it := range items {
		if it.key.kind != databaseKind && it.entry == nil && it.view == nil {
			continue
		}
		d := x.databases[it.key.database]
		if d == nil {
			d = &Database{Name: it.database}
			x.databases[it.key.database], x.sorted = d, append(x.sorted, d)
		}
		switch e := it.entry; {
		case e != nil && (e.Local || !s.hides(it)):
			d.mappings = append(d.mappings, e)
		case it.view != nil && !s.hides(it):
			d.views = append(d.views, it.view)
		}
		if e := it.entry; e != nil && e.Err == nil {
			x.byTable[e.Mapping.Table] = append(x.byTable[e.Mapping.Table], e)
		}
	}
	return x
}
