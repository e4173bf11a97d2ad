package pushdown

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"hsql/mapping/layout"
	"hsql/store"
	"hsql/value"
)

// ErrNoHistory means that HBase does not keep what it takes to answer AS OF.
var ErrNoHistory = errors.New("AS OF cannot be answered")

// checkHistory refuses AS OF on families that forget.
func checkHistory(l *layout.Layout, table *store.Descriptor) error {
	if table == nil {
		return fmt.Errorf("%w without the definition of HBase table %s", ErrNoHistory, l.Mapping.Table)
	}
	for _, f := range table.Families {
		var fault string
		switch {
		case l.Scope != nil && !slices.Contains(l.Scope, f.Name):
			continue
		case !f.KeepDeletedCells:
			fault = "forgets deleted cells; it needs KEEP_DELETED_CELLS"
		case f.Versions < 2:
			fault = "keeps one version of a cell; it needs more VERSIONS"
		case f.TTL > 0:
			fault = "has a TTL, so cells that stood then may have expired without a trace"
		default:
			continue
		}
		return fmt.Errorf("%w: family %s of HBase table %s %s", ErrNoHistory, value.Quote(f.Name), l.Mapping.Table, fault)
	}
	return nil
}

// Rewind appends to dst the cells that stood at the query's AsOf, given whole rows of a Scan. It fails
// if HBase may have dropped a version that the decoder would read, or that alone made its row exist.
func (r *Read) Rewind(dst, history store.Block, decoder *layout.Decoder) (store.Block, error) {
	for row := range history.Rows() {
		start := len(dst)
		var doubt error
		var family pastFamily
		for rest := row; len(rest) > 0; {
			var first store.Cell
			var cutShort bool
			if rest.Cut(&first); !bytes.Equal(first.Family, family.name) {
				family = r.pastFamily(first.Family, rest)
			}
			if dst, rest, cutShort = r.rewindColumn(dst, rest, &family); cutShort {
				doubt = fmt.Errorf("%w: HBase keeps %d versions of cell %s in row %s, and newer ones may have pushed out that of the time",
					ErrNoHistory, family.kept, store.Column{Family: string(first.Family), Qualifier: string(first.Qualifier)},
					store.Printable(first.Row))
				if decoder.Reads(first.Family, first.Qualifier) {
					return dst, doubt
				}
			}
		}
		if doubt != nil && len(dst) == start {
			return dst, doubt
		}
	}
	return dst, nil
}

// deleteFamilyVersion is HBase's marker for the cells of a family with exactly its timestamp. hsql
// never writes one.
const deleteFamilyVersion store.CellKind = 10

// pastFamily is one family of one row at the time asked for.
type pastFamily struct {
	name []byte
	kept int
	deleted
}

// deleted is the timestamps that markers hide: all below a limit, and some single ones.
type deleted struct {
	below    int64
	versions []int64
}

func (d *deleted) hides(timestamp int64) bool {
	return timestamp < d.below || slices.Contains(d.versions, timestamp)
}

// pastFamily gathers the family's markers, which have no qualifier and so stand at its start.
func (r *Read) pastFamily(name []byte, cells store.Block) pastFamily {
	definition, _ := r.Query.Descriptor.Family(string(name))
	family := pastFamily{name: name, kept: definition.Versions}
	for c := range cells.Cells() {
		switch {
		case len(c.Qualifier) > 0 || !bytes.Equal(c.Family, name):
			return family
		case c.Timestamp > r.Query.AsOf.UnixMilli():
		case c.Kind == store.DeleteFamily:
			family.below = max(family.below, c.Timestamp+1)
		case c.Kind == deleteFamilyVersion:
			family.versions = append(family.versions, c.Timestamp)
		}
	}
	return family
}

// rewindColumn does the work of Rewind for the first column of a row's cells, and returns the others.
// Its cells come newest first, and a marker before a value of the same time.
func (r *Read) rewindColumn(dst, cells store.Block, family *pastFamily) (_, rest store.Block, cutShort bool) {
	asOf, wanted := r.Query.AsOf.UnixMilli(), max(1, r.Layout.Mapping.Options.Versions)
	var first, c store.Cell
	var own deleted
	var newer, older, shown int
	previous := int64(-1)
	cells.Cut(&first)
	for rest = cells; len(rest) > 0; {
		after := rest.Cut(&c)
		if !bytes.Equal(c.Qualifier, first.Qualifier) || !bytes.Equal(c.Family, first.Family) {
			break
		}
		switch rest = after; {
		case c.Kind == store.DeleteColumn && c.Timestamp <= asOf:
			own.below = max(own.below, c.Timestamp+1)
		case c.Kind == store.DeleteVersion:
			if c.Timestamp <= asOf {
				own.versions = append(own.versions, c.Timestamp)
			}
		case c.Kind != store.Put, c.Timestamp == previous:
		case c.Timestamp > asOf:
			newer, previous = newer+1, c.Timestamp
		default:
			older, previous = older+1, c.Timestamp
			if shown < wanted && older <= family.kept && !own.hides(c.Timestamp) && !family.hides(c.Timestamp) {
				dst, shown = dst.Append(&c), shown+1
			}
		}
	}
	// A version past the kept number proves nothing: a flush may have dropped newer ones around it.
	return dst, rest, newer > 0 && newer+older >= family.kept && newer+wanted > family.kept
}
