package embedded

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/cockroachdb/pebble/v2"

	"hsql/store"
)

// serverName is what the store calls the one server that holds all regions.
const serverName = "embedded"

type table struct {
	id tableID
	store.Descriptor
	regions []store.Region

	// epoch is random, and new whenever the table is made, opened or truncated.
	epoch string

	// writing stands in for HBase's row locks.
	writing sync.Mutex
	changes []uint64 // by region, in this epoch
}

// tableRecord is a table's definition as it is stored, in JSON.
type tableRecord struct {
	ID           tableID           `json:"id"`
	Families     []familyRecord    `json:"families"`
	Splits       [][]byte          `json:"splits,omitempty"`
	Coprocessors []string          `json:"coprocessors,omitempty"`
	Attributes   map[string]string `json:"attributes,omitempty"`
}

type familyRecord struct {
	Name             []byte `json:"name"`
	Versions         int    `json:"versions"`
	TTLSeconds       int64  `json:"ttl_seconds,omitempty"`
	KeepDeletedCells bool   `json:"keep_deleted_cells,omitempty"`
	Compression      string `json:"compression"`
	BloomFilter      string `json:"bloom_filter"`
}

// newTableRecord fills in HBase's defaults, and refuses what HBase refuses.
func newTableRecord(id tableID, d store.Descriptor, splits [][]byte) (tableRecord, error) {
	r := tableRecord{ID: id, Coprocessors: slices.Clone(d.Coprocessors), Attributes: maps.Clone(d.Attributes)}
	if _, err := store.ParseTableName(d.Name.Namespace + ":" + d.Name.Name); err != nil {
		return r, err
	}
	if d.Name.Namespace == store.SystemNamespace {
		return r, errors.New("that namespace is HBase's own")
	}
	if len(d.Families) == 0 {
		return r, errors.New("a table needs a column family")
	}
	for _, f := range slices.SortedFunc(slices.Values(d.Families), func(a, b store.Family) int { return cmp.Compare(a.Name, b.Name) }) {
		family, err := newFamilyRecord(f)
		if n := len(r.Families); n > 0 && bytes.Equal(r.Families[n-1].Name, family.Name) {
			err = errors.New("it is named twice")
		}
		if err != nil {
			return r, fmt.Errorf("column family %s: %w", store.Printable(family.Name), err)
		}
		r.Families = append(r.Families, family)
	}
	var previous []byte
	for _, split := range slices.SortedFunc(slices.Values(splits), bytes.Compare) {
		if bytes.Equal(split, previous) {
			return r, fmt.Errorf("the split key %s is empty or given twice", store.Printable(split))
		}
		r.Splits, previous = append(r.Splits, bytes.Clone(split)), split
	}
	return r, nil
}

var (
	compressions = []string{"NONE", "GZ", "SNAPPY", "LZ4", "ZSTD", "LZO", "BZIP2", "LZMA", "BROTLI"}
	bloomFilters = []string{"NONE", "ROW", "ROWCOL"}
)

func newFamilyRecord(f store.Family) (familyRecord, error) {
	r := familyRecord{
		Name:             []byte(f.Name),
		Versions:         cmp.Or(f.Versions, 1),
		TTLSeconds:       int64(f.TTL / time.Second),
		KeepDeletedCells: f.KeepDeletedCells,
		Compression:      strings.ToUpper(cmp.Or(f.Compression, "NONE")),
		BloomFilter:      strings.ToUpper(cmp.Or(f.BloomFilter, "ROW")),
	}
	illegal := func(c rune) bool {
		return c <= unicode.MaxASCII && unicode.IsControl(c) || strings.ContainsRune(`:\/`, c)
	}
	switch {
	case f.Name == "" || len(f.Name) > 127 || f.Name[0] == '.' || strings.ContainsFunc(f.Name, illegal):
		return r, errors.New("a name takes 1 to 127 bytes, with no leading dot and no colon, slash, backslash or control character")
	case f.Versions < 0:
		return r, fmt.Errorf("it cannot keep %d versions", f.Versions)
	case f.TTL != 0 && f.TTL < time.Second:
		return r, fmt.Errorf("its TTL of %s is under a second", f.TTL)
	case !slices.Contains(compressions, r.Compression):
		return r, fmt.Errorf("the compression %q is none of %s", f.Compression, strings.Join(compressions, ", "))
	case !slices.Contains(bloomFilters, r.BloomFilter):
		return r, fmt.Errorf("the Bloom filter %q is none of %s", f.BloomFilter, strings.Join(bloomFilters, ", "))
	}
	return r, nil
}

func newTable(name store.TableName, r tableRecord) *table {
	t := &table{id: r.ID, epoch: rand.Text(), changes: make([]uint64, len(r.Splits)+1)}
	t.Descriptor = store.Descriptor{Name: name, Coprocessors: r.Coprocessors, Attributes: r.Attributes}
	for _, f := range r.Families {
		t.Families = append(t.Families, store.Family{
			Name:             string(f.Name),
			Versions:         f.Versions,
			TTL:              time.Duration(f.TTLSeconds) * time.Second,
			KeepDeletedCells: f.KeepDeletedCells,
			Compression:      f.Compression,
			BloomFilter:      f.BloomFilter,
		})
	}
	var start []byte
	for _, stop := range append(r.Splits, nil) {
		t.regions = append(t.regions, store.Region{Span: store.Span{Start: start, Stop: stop}, Server: serverName})
		start = stop
	}
	return t
}

func loadTables(db *pebble.DB) (_ map[store.TableName]*table, err error) {
	iter, err := db.NewIter(&pebble.IterOptions{LowerBound: []byte{tableTag}, UpperBound: []byte{tableTag + 1}})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, iter.Close()) }()
	tables := map[store.TableName]*table{}
	for iter.First(); iter.Valid(); iter.Next() {
		var name store.TableName
		name.Namespace, name.Name, _ = strings.Cut(string(iter.Key()[1:]), ":")
		var record tableRecord
		if err := json.Unmarshal(iter.Value(), &record); err != nil {
			return nil, fmt.Errorf("the definition of table %s is damaged: %w", name, err)
		}
		tables[name] = newTable(name, record)
	}
	return tables, nil
}

// family returns the index of a family.
func (t *table) family(name string) (int, error) {
	for i := range t.Families {
		if t.Families[i].Name == name {
			return i, nil
		}
	}
	return 0, fmt.Errorf("%w: %s in table %s", store.ErrNoFamily, store.Printable([]byte(name)), t.Name)
}

// regionOf returns the index of the region that holds key.
func (t *table) regionOf(key []byte) int {
	return sort.Search(len(t.regions)-1, func(i int) bool { return bytes.Compare(key, t.regions[i].Span.Stop) < 0 })
}

// regionBefore returns the index of the region that holds the last keys before stop.
func (t *table) regionBefore(stop []byte) int {
	if len(stop) == 0 {
		return len(t.regions) - 1
	}
	return sort.Search(len(t.regions)-1, func(i int) bool { return bytes.Compare(stop, t.regions[i].Span.Stop) <= 0 })
}
