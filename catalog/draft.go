package catalog

import (
	"crypto/rand"
	"fmt"
	"maps"
	"unicode/utf8"

	"hsql/mapping"
	"hsql/store"
	"hsql/value"
)

// Draft is a catalog being edited. Its lookups see its own edits. An edit that fails changes nothing.
type Draft struct {
	base *Snapshot
	// now is the only Snapshot that changes. Its index is never used.
	now *Snapshot
	// table is the catalog's own, which no mapping may name.
	table store.TableName
}

func newDraft(base *Snapshot, table store.TableName) *Draft {
	return &Draft{base, &Snapshot{stored: maps.Clone(base.stored), local: base.local}, table}
}

// Base returns the catalog as it was before the edits.
func (d *Draft) Base() *Snapshot { return d.base }

// Mapping returns the mapping of that name, or nil.
func (d *Draft) Mapping(database, name string) *Entry { return d.now.Mapping(database, name) }

// View returns the view of that name, or nil.
func (d *Draft) View(database, name string) *View { return d.now.View(database, name) }

// Accounts returns the bytes last given to SetAccounts.
func (d *Draft) Accounts() []byte { return d.now.Accounts() }

// SetAccounts replaces the accounts, whose form is the caller's business.
func (d *Draft) SetAccounts(accounts []byte) { d.put(parseItem(accountsKind, string(accounts))) }

func (d *Draft) put(it *item) { d.now.stored[it.key] = it }

func databaseItem(name string) *item { return parseItem(qualifierOf(databaseKind, name), "{}") }

// database returns the item of a stored or local database.
func (d *Draft) database(name string) (*item, error) {
	k := keyOf(databaseKind, name, "")
	for _, it := range []*item{d.now.stored[k], d.now.local[k]} {
		if it != nil {
			return it, nil
		}
	}
	return nil, fmt.Errorf("%w: %s", ErrNoDatabase, value.QuoteName(name))
}

// CreateDatabase adds an empty database. One that only the local file has so far becomes stored,
// so that the other gateways get it too.
func (d *Draft) CreateDatabase(name string) error {
	if err := mapping.CheckName(name); err != nil {
		return err
	}
	if d.now.stored[keyOf(databaseKind, name, "")] != nil {
		return fmt.Errorf("%w: %s", ErrDatabaseExists, value.QuoteName(name))
	}
	d.put(databaseItem(name))
	return nil
}

// DropDatabase removes a database with its mappings and views. It deletes no HBase table.
func (d *Draft) DropDatabase(name string) error {
	it, err := d.database(name)
	if err != nil {
		return err
	}
	if d.now.local[it.key] != nil {
		return fmt.Errorf("database %s cannot be dropped: %w", value.QuoteName(name), ErrLocal)
	}
	maps.DeleteFunc(d.now.stored, func(k key, _ *item) bool { return k.database == it.key.database })
	return nil
}

// CreateMapping adds a mapping to the database that it names.
func (d *Draft) CreateMapping(def Definition) error { return d.putMapping(def, nil) }

// ReplaceMapping is CreateMapping, in place of any mapping of that name. If both are on one HBase
// table, the new one goes on with the sequence of the old.
func (d *Draft) ReplaceMapping(def Definition) error {
	return d.putMapping(def, d.now.stored[keyOf(mappingKind, def.Mapping.Database, def.Mapping.Name)])
}

// AlterMapping puts m in place of a mapping, under m's own database and name. The sequence and the
// ReadOnlyReason stay.
func (d *Draft) AlterMapping(database, name string, m *mapping.Mapping) error {
	old, err := d.changeable(mappingKind, database, name)
	if err != nil {
		return err
	}
	return d.putMapping(Definition{m, old.entry.ReadOnlyReason}, old)
}

// DropMapping removes a mapping and its sequence.
func (d *Draft) DropMapping(database, name string) error { return d.drop(mappingKind, database, name) }

// ResetSequence makes a mapping's AUTO_INCREMENT start from 1 again. It takes a new sequence, so
// that every gateway also forgets the values that it had reserved.
func (d *Draft) ResetSequence(database, name string) error {
	old, err := d.changeable(mappingKind, database, name)
	if err != nil {
		return err
	}
	if old.entry.Err != nil {
		return old.entry.Err
	}
	e := *old.entry
	e.sequence = rand.Text()
	d.put(e.item())
	return nil
}

// putMapping stores def in place of old, which may be nil.
func (d *Draft) putMapping(def Definition, old *item) error {
	m := def.Mapping
	if err := checkNotOwnTable(m, d.table); err != nil {
		return err
	}
	database, err := d.vacancy(m.Database, m.Name, old)
	if err != nil {
		return err
	}
	sequence := rand.Text()
	if old != nil && old.entry.sequence != "" && (old.entry.Err != nil || old.entry.Mapping.Table == m.Table) {
		sequence = old.entry.sequence
	}
	e, err := newEntry(def, database.database, sequence)
	if err != nil {
		return err
	}
	d.replace(old, e.item(), database)
	return nil
}

// CreateView adds a view to the database that it names.
func (d *Draft) CreateView(v View) error { return d.putView(v, nil) }

// ReplaceView is CreateView, in place of any view of that name.
func (d *Draft) ReplaceView(v View) error {
	return d.putView(v, d.now.stored[keyOf(viewKind, v.Database, v.Name)])
}

// DropView removes a view.
func (d *Draft) DropView(database, name string) error { return d.drop(viewKind, database, name) }

func (d *Draft) putView(v View, old *item) error {
	database, err := d.vacancy(v.Database, v.Name, old)
	if err != nil {
		return err
	}
	if !utf8.ValidString(v.Select) || !utf8.ValidString(v.Create) {
		return fmt.Errorf("view %s is not UTF-8 text; write other bytes in hex: x'e9'", fullName(v.Database, v.Name))
	}
	d.replace(old, parseItem(qualifierOf(viewKind, database.database, v.Name), marshal(v)), database)
	return nil
}

// vacancy checks that a name is free, or held by old, and returns the item of its database.
func (d *Draft) vacancy(database, name string, old *item) (*item, error) {
	if err := mapping.CheckName(name); err != nil {
		return nil, err
	}
	if d.now.local[keyOf(mappingKind, database, name)] != nil {
		return nil, fmt.Errorf("%w: %s, and %w", ErrExists, fullName(database, name), ErrLocal)
	}
	for _, kind := range []string{mappingKind, viewKind} {
		if it := d.now.stored[keyOf(kind, database, name)]; it != nil && it != old {
			return nil, fmt.Errorf("%w: %s", ErrExists, fullName(database, name))
		}
	}
	return d.database(database)
}

func (d *Draft) replace(old, it, database *item) {
	if old != nil {
		delete(d.now.stored, old.key)
	}
	d.put(it)
	d.put(database) // it may have been local only
}

// changeable returns a stored mapping or view that no local mapping hides.
func (d *Draft) changeable(kind, database, name string) (*item, error) {
	if d.now.local[keyOf(mappingKind, database, name)] != nil {
		return nil, fmt.Errorf("%s cannot be changed: %w", fullName(database, name), ErrLocal)
	}
	it := d.now.stored[keyOf(kind, database, name)]
	if it == nil {
		return nil, fmt.Errorf("%w: %s", ErrNotFound, fullName(database, name))
	}
	return it, nil
}

func (d *Draft) drop(kind, database, name string) error {
	it, err := d.changeable(kind, database, name)
	if err == nil {
		delete(d.now.stored, it.key)
	}
	return err
}
