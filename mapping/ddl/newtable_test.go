package ddl

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"hsql/store"
)

func TestNewTable(t *testing.T) {
	s := create(t, `CREATE MAPPING m ON 'n:t' (v INT FROM VALUE) WITH (create_table = true, families = 'b,a', versions = 3,
		ttl = 60, compression = 'gz', bloom_filter = rowcol, keep_deleted_cells = true)`)
	a := store.Family{Name: "a", Versions: 3, TTL: time.Minute, Compression: "GZ", BloomFilter: "ROWCOL", KeepDeletedCells: true}
	b := a
	b.Name = "b"
	want := &NewTable{Descriptor: store.Descriptor{Name: store.TableName{Namespace: "n", Name: "t"}, Families: []store.Family{a, b}}}
	if diff := cmp.Diff(want, s.NewTable); diff != "" {
		t.Error(diff)
	}
	if got, want := oneLine(s.Mapping), "v INT FROM VALUE ) WITH (families = 'b,a', versions = 3)"; got != want {
		t.Errorf("the mapping keeps %s, want %s", got, want)
	}
	if s := create(t, "CREATE MAPPING m ON 't' (v INT FROM 'f:v') WITH (create_table = false)"); s.NewTable != nil {
		t.Errorf("without create_table, got %v", s.NewTable)
	}
}

func TestSplits(t *testing.T) {
	for _, c := range []struct{ key, options, want string }{
		{"k INT KEY", "splits = '[[-64],[64],[128],[-128],[1,2]]'", "[0102 40 80 c0]"},
		{"k INT KEY", "split_keys = (-1, 256)", "[00000100 ffffffff]"},
		{"k INT KEY ENCODING sortable", "split_keys = (-1, 256), key_prefix = 'u'", "[757fffffff 7580000100]"},
		{"k TEXT KEY, n SMALLINT KEY", "split_keys = ('a', ('b', 1)), key_separator = '|'", "[61 627c0001]"},
		{"k DATE KEY ENCODING text FORMAT 'yyMM'", "split_keys = ('2024-03-01')", "[32343033]"},
		{"k BLOB KEY", "split_keys = (x'00ff')", "[00ff]"},
		{"k BLOB KEY", "regions = 1", "[]"},
		{"k BLOB KEY", "regions = 4, key_prefix = 'u'", "[754000 758000 75c000]"},
		{"k TEXT KEY", "regions = 2", "[5630]"},
		{"s CHAR(2) KEY AS (LEFT(MD5(k), 2)), k TEXT KEY", "regions = 4", "[3430 3830 6330]"},
		{"s TINYINT KEY AS (k % 4), k INT KEY", "regions = 4", "[01 02 03]"},
	} {
		s := create(t, "CREATE MAPPING m ON 't' ("+c.key+", v INT FROM 'f:v') WITH (create_table = true, "+c.options+")")
		if got := fmt.Sprintf("%x", s.NewTable.Splits); got != c.want {
			t.Errorf("%s with %s: got %s, want %s", c.key, c.options, got, c.want)
		}
	}
}
