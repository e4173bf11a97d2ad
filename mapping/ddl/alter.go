package ddl

import (
	"slices"
	"strings"

	"hsql/mapping"
	"hsql/value"
)

// AlterMapping is ALTER MAPPING, with any number of changes.
type AlterMapping struct {
	Name    Name
	changes []change
	places  places
}

type change func(*mapping.Mapping) *Error

// Apply returns a copy of m with the changes made, in order. The copy is valid, its layout
// compiles, and it has another Name or Database after RENAME TO.
func (s *AlterMapping) Apply(m *mapping.Mapping) (*mapping.Mapping, error) {
	changed := *m
	changed.Columns = slices.Clone(m.Columns)
	for _, change := range s.changes {
		if err := change(&changed); err != nil {
			return nil, err
		}
	}
	if _, err := compile(&changed); err != nil {
		return nil, s.places.locate(err)
	}
	return &changed, nil
}

func (p *parser) alterMapping() *AlterMapping {
	s := &AlterMapping{places: places{p.here(), map[string]position{}}}
	s.Name = p.mappingName()
	for more := true; more; more = p.accept(",") {
		if len(s.changes) == mapping.MaxColumns {
			p.failf(p.here(), "one ALTER MAPPING makes at most %d changes", mapping.MaxColumns)
		}
		s.changes = append(s.changes, p.change(s.places))
	}
	return s
}

func (p *parser) change(where places) change {
	switch {
	case p.accept("ADD COLUMN"), p.accept("ADD"):
		c := p.column(where)
		place := p.placement()
		return func(m *mapping.Mapping) *Error { return place(m, c, len(m.Columns)) }
	case p.accept("MODIFY COLUMN"), p.accept("MODIFY"):
		return p.modifyColumn(where)
	case p.accept("DROP COLUMN"), p.accept("DROP"):
		return p.columnReference().then(func(m *mapping.Mapping, i int) *Error {
			m.Columns = slices.Delete(m.Columns, i, i+1)
			return nil
		})
	case p.accept("RENAME COLUMN"):
		return p.renameColumn(where)
	case p.accept("RENAME TO"), p.accept("RENAME AS"), p.accept("RENAME"):
		return p.renameMapping()
	case p.accept("SET"):
		set := p.options(nil)
		return func(m *mapping.Mapping) *Error {
			set(&m.Options)
			return nil
		}
	}
	p.expected("ADD, DROP, MODIFY, RENAME COLUMN, RENAME TO or SET (options)")
	return nil
}

// columnReference names a column that a mapping should have.
type columnReference struct {
	name string
	at   position
}

func (p *parser) columnReference() columnReference {
	at := p.here()
	return columnReference{p.name("a column's name"), at}
}

// then returns the change that calls f with the column's position.
func (r columnReference) then(f func(m *mapping.Mapping, i int) *Error) change {
	return func(m *mapping.Mapping) *Error {
		if i := m.ColumnIndex(r.name); i >= 0 {
			return f(m, i)
		}
		var names []string
		for i := range m.Columns {
			names = append(names, m.Columns[i].Name)
		}
		return r.at.errorf("mapping %s has %w %s; %s", value.QuoteName(m.Name), ErrNoColumn, value.QuoteName(r.name), suggest(r.name, names))
	}
}

// placement reads FIRST or AFTER c, if there. Its result inserts a column accordingly, or else at usual.
func (p *parser) placement() func(m *mapping.Mapping, c mapping.Column, usual int) *Error {
	insert := func(m *mapping.Mapping, c mapping.Column, i int) *Error {
		m.Columns = slices.Insert(m.Columns, i, c)
		return nil
	}
	switch {
	case p.accept("FIRST"):
		return func(m *mapping.Mapping, c mapping.Column, _ int) *Error { return insert(m, c, 0) }
	case p.accept("AFTER"):
		after := p.columnReference()
		return func(m *mapping.Mapping, c mapping.Column, _ int) *Error {
			return after.then(func(m *mapping.Mapping, i int) *Error { return insert(m, c, i+1) })(m)
		}
	}
	return insert
}

// modifyColumn replaces a column's whole definition, as MySQL does.
func (p *parser) modifyColumn(where places) change {
	at := p.here()
	c := p.column(where)
	place := p.placement()
	return columnReference{c.Name, at}.then(func(m *mapping.Mapping, i int) *Error {
		if c.Source.Kind == 0 {
			old := m.Columns[i]
			old.Type = c.Type
			return at.errorf("MODIFY replaces the whole definition, so repeat what stays: %s %s %s",
				spellName(old.Name), &old.Type, spellAttributes(&old))
		}
		m.Columns = slices.Delete(m.Columns, i, i+1)
		return place(m, c, i)
	})
}

func (p *parser) renameColumn(where places) change {
	from := p.columnReference()
	p.expect("TO")
	to := p.columnReference()
	where.columns[mapping.Fold(to.name)] = to.at
	return from.then(func(m *mapping.Mapping, i int) *Error {
		RenameColumn(m, i, to.name)
		return nil
	})
}

// RenameColumn renames a column of a mapping that is not in use yet, also in formulas and defaults.
func RenameColumn(m *mapping.Mapping, column int, name string) {
	old := m.Columns[column].Name
	m.Columns[column].Name = name
	for i := range m.Columns {
		c := &m.Columns[i]
		c.Source.Formula = renameIn(c.Source.Formula, old, name)
		if strings.HasPrefix(c.Default, "(") {
			c.Default = renameIn(c.Default, old, name)
		}
	}
}

// renameMapping keeps the mapping in its database unless the new name gives another.
func (p *parser) renameMapping() change {
	database, name := "", p.name("the mapping's new name")
	if p.accept(".") {
		database, name = name, p.name("the mapping's new name")
	}
	if p.is("TO") {
		p.failf(p.here(), "to rename a column, write RENAME COLUMN %s TO ...", spellName(name))
	}
	return func(m *mapping.Mapping) *Error {
		if m.Name = name; database != "" {
			m.Database = database
		}
		return nil
	}
}
