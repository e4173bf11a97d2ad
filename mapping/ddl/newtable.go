package ddl

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"time"

	"hsql/mapping/layout"
	"hsql/store"
)

// tableOptions are the options that describe a table to create. The mapping does not keep them.
type tableOptions struct {
	given  []givenOption
	create bool
	// family has the settings of every family.
	family store.Family
	// splits gives the first keys of all regions but the first. It is nil for one region.
	splits func(*layout.Layout) ([][]byte, *Error)
}

type givenOption struct {
	name string
	at   position
}

var tableOptionReaders = map[string]func(*parser, *tableOptions){
	"create_table": func(p *parser, t *tableOptions) { t.create = p.boolean() },
	"splits":       splitOption((*parser).splitBytes),
	"split_keys":   splitOption((*parser).splitKeys),
	"regions":      splitOption((*parser).regionCount),
	"max_versions": func(p *parser, t *tableOptions) { t.family.Versions = int(p.integer("a number", 1, math.MaxInt32)) },
	"ttl": func(p *parser, t *tableOptions) {
		t.family.TTL = time.Duration(p.integer("a number of seconds", 1, math.MaxInt32-1)) * time.Second
	},
	"compression": func(p *parser, t *tableOptions) {
		t.family.Compression = p.choice("a compression", "NONE", "GZ", "SNAPPY", "LZ4", "ZSTD", "LZO", "BZIP2")
	},
	"bloom_filter": func(p *parser, t *tableOptions) {
		t.family.BloomFilter = p.choice("a Bloom filter", "NONE", "ROW", "ROWCOL")
	},
	"keep_deleted_cells": func(p *parser, t *tableOptions) { t.family.KeepDeletedCells = p.boolean() },
}

func splitOption(read func(*parser) func(*layout.Layout) ([][]byte, *Error)) func(*parser, *tableOptions) {
	return func(p *parser, t *tableOptions) {
		if t.splits != nil {
			p.failf(p.here(), "give only one of splits, split_keys and regions")
		}
		t.splits = read(p)
	}
}

func (p *parser) newTable(t *tableOptions, l *layout.Layout) *NewTable {
	if !t.create {
		if i := slices.IndexFunc(t.given, func(o givenOption) bool { return o.name != "create_table" }); i >= 0 {
			p.failf(t.given[i].at, "%s applies only to a new table; add create_table = true, or remove it", t.given[i].name)
		}
		return nil
	}
	m, at := l.Mapping, t.given[0].at
	family := t.family
	if family.Versions = cmp.Or(family.Versions, m.Options.Versions); family.Versions < m.Options.Versions {
		p.failf(at, "the mapping shows %d versions, but max_versions keeps only %d", m.Options.Versions, family.Versions)
	}
	table := &NewTable{Descriptor: store.Descriptor{Name: m.Table}}
	for _, family.Name = range m.NamedFamilies() {
		table.Descriptor.Families = append(table.Descriptor.Families, family)
	}
	if table.Descriptor.Families == nil {
		p.failf(at, "a new table needs a family; add families = 'f'")
	}
	if err := m.CheckTable(table.Descriptor); err != nil {
		p.fail(at.wrap(err))
	}
	if t.splits != nil {
		splits, err := t.splits(l)
		if err != nil {
			p.fail(err)
		}
		table.Splits = sortedSet(splits)
	}
	return table
}

func sortedSet(keys [][]byte) [][]byte {
	slices.SortFunc(keys, bytes.Compare)
	return slices.CompactFunc(keys, bytes.Equal)
}
