package catalog

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"hsql/mapping"
	"hsql/store"
)

// The catalog is one row, so that HBase changes and reads it atomically. Its cells, all in the
// family "catalog", have names in URL escapes and values that the HBase shell can show:
//
//	head                   a head, as JSON; every change swaps it
//	database/shop          {}
//	mapping/shop/orders    a storedMapping, as JSON
//	view/shop/unpaid       a View, as JSON
//	accounts               the engine's bytes
//
// Each sequence has a row "sequence/<id>", whose cell "last" is the last value reserved, in 8 bytes.
const (
	formatVersion  = 1
	family         = "catalog"
	catalogRow     = "catalog"
	sequencePrefix = "sequence/"
)

var (
	headColumn     = store.Column{Family: family, Qualifier: "head"}
	sequenceColumn = store.Column{Family: family, Qualifier: "last"}
)

// rememberedChanges is how many changes may follow one before its outcome can no longer be told.
const rememberedChanges = 64

// head identifies one state of the catalog.
type head struct {
	Format  int   `json:"format"`
	Version int64 `json:"version"`
	// Timestamp is that of the last change's cells. It rises with each change whatever the clocks
	// say, since HBase hides a cell behind a newer one, or behind a delete marker of the same time.
	Timestamp int64 `json:"timestamp"`
	// Changes are the random ids of the last changes, newest first.
	Changes []string `json:"changes"`
}

func (h head) next(id string, now int64) head {
	return head{
		Format: formatVersion, Version: h.Version + 1, Timestamp: max(now, h.Timestamp+1),
		Changes: append([]string{id}, h.Changes[:min(len(h.Changes), rememberedChanges-1)]...),
	}
}

// parseHead takes no bytes for a catalog that has never been changed.
func parseHead(cell string) (head, error) {
	var h head
	if cell == "" {
		return h, nil
	}
	err := json.Unmarshal([]byte(cell), &h)
	switch {
	case h.Format > formatVersion:
		return h, fmt.Errorf("%w: it has format %d, and this hsql reads format %d; upgrade hsql", ErrFormat, h.Format, formatVersion)
	case err != nil || h.Format != formatVersion:
		return h, fmt.Errorf("%w: its head cell holds %s", ErrFormat, store.Printable([]byte(cell)))
	}
	return h, nil
}

type storedMapping struct {
	DDL            string `json:"ddl"`
	Owned          bool   `json:"owned,omitempty"`
	ReadOnlyReason string `json:"read_only_reason,omitempty"`
	Sequence       string `json:"sequence"`
}

// marshal is for this package's plain structs, which cannot fail.
func marshal[T head | storedMapping | View](record T) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(record)
	return strings.TrimSuffix(b.String(), "\n")
}

const (
	databaseKind = "database"
	mappingKind  = "mapping"
	viewKind     = "view"
	accountsKind = "accounts"
)

// key finds an item by its names in any letter case.
type key struct{ kind, database, name string }

func keyOf(kind, database, name string) key {
	return key{kind, mapping.Fold(database), mapping.Fold(name)}
}

// item is one cell of the catalog's row, with its meaning.
type item struct {
	key              key
	qualifier, value string
	// database is the database's name as this cell spells it.
	database string
	entry    *Entry
	view     *View
}

func qualifierOf(kind string, names ...string) string {
	for _, name := range names {
		kind += "/" + url.PathEscape(name)
	}
	return kind
}

// parseItem never fails: a mapping or view that is damaged says so when it is used, and a cell of
// no known kind is left alone.
func parseItem(qualifier, value string) *item {
	var names [3]string
	for i, escaped := range strings.SplitN(qualifier, "/", len(names)) {
		var err error
		if names[i], err = url.PathUnescape(escaped); err != nil {
			names[i] = escaped
		}
	}
	kind, database, name := names[0], names[1], names[2]
	it := &item{key: keyOf(kind, database, name), qualifier: qualifier, value: value, database: database}
	switch kind {
	case mappingKind:
		it.entry = parseEntry(database, name, value)
	case viewKind:
		it.view = &View{Database: database, Name: name}
		if err := json.Unmarshal([]byte(value), it.view); err != nil {
			it.view.Err = damaged(database, name, err)
		}
	}
	return it
}
