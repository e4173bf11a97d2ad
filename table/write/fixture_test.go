package write_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"hsql/internal/hbasetest"
	"hsql/mapping/ddl"
	"hsql/mapping/layout"
	"hsql/store"
	"hsql/store/embedded"
	"hsql/store/hbase"
	"hsql/table/write"
	"hsql/value"
)

// fixture is one HBase table with the families a, b and c, which keep three versions. Each mapping
// made on it gets a key prefix of its own, since creating tables is slow.
type fixture struct {
	store store.Store
	table store.TableName
	// cluster is nil for the embedded store.
	cluster *hbasetest.HBase
}

func newFixture(t *testing.T, s store.Store, err error) *fixture {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{store: s, table: store.TableName{Namespace: "default", Name: fmt.Sprintf("write_%d", time.Now().UnixNano())}}
	families := []store.Family{{Name: "a", Versions: 3}, {Name: "b", Versions: 3}, {Name: "c", Versions: 3}}
	if err := s.CreateTable(t.Context(), store.Descriptor{Name: f.table, Families: families}, [][]byte{[]byte("0005")}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(s.DeleteTable(context.Background(), f.table), s.Close()); err != nil {
			t.Error(err)
		}
	})
	return f
}

func embeddedFixture(t *testing.T) *fixture {
	s, err := embedded.OpenMemory()
	return newFixture(t, s, err)
}

type scenarios map[string]func(*testing.T, *fixture)

func onBothStores(t *testing.T, all scenarios) {
	run := func(t *testing.T, f *fixture) {
		for name, scenario := range all {
			t.Run(name, func(t *testing.T) { scenario(t, f) })
		}
	}
	t.Run("embedded", func(t *testing.T) { run(t, embeddedFixture(t)) })
	t.Run("hbase", func(t *testing.T) {
		cluster := hbasetest.Cluster(t)
		s, err := hbase.Open(hbase.Config{Quorum: cluster.Quorum, RetryTimeout: 10 * time.Second})
		f := newFixture(t, s, err)
		f.cluster = cluster
		run(t, f)
	})
}

// mapped is a mapping as one connection of one gateway writes it.
type mapped struct {
	*fixture
	t      testing.TB
	ctx    context.Context
	layout *layout.Layout
	writer *write.Writer
	tx     *write.Tx
}

const plainColumns = "k VARCHAR(20) KEY, n BIGINT FROM 'a:n', s VARCHAR(20) FROM 'a:s', o BIGINT FROM 'b:o'"

var prefixes atomic.Int64

func (f *fixture) mapping(t testing.TB, columns string, options ...string) mapped {
	t.Helper()
	options = append(options, fmt.Sprintf("key_prefix = '%04d|'", prefixes.Add(1)))
	text := fmt.Sprintf("CREATE MAPPING m ON '%s' (%s) WITH (%s)", f.table, columns, strings.Join(options, ", "))
	statement, _, err := ddl.Parse(text, ddl.Options{Database: "db"})
	if err != nil {
		t.Fatal(err)
	}
	return mapped{fixture: f, t: t, ctx: t.Context(), layout: statement.(*ddl.CreateMapping).Layout, writer: write.New(f.store, write.Limits{})}
}

func (m mapped) through(s write.Store, limits write.Limits) mapped {
	m.writer = write.New(s, limits)
	return m
}

func (m mapped) otherGateway() mapped { return m.through(m.store, write.Limits{}) }

func (m mapped) begin() mapped {
	m.tx = m.writer.Begin()
	return m
}

func (m mapped) metered() (mapped, *store.Meter) {
	meter := new(store.Meter)
	m.ctx = store.WithMeter(m.ctx, meter)
	return m, meter
}

func valueOf(v any) value.Value {
	switch v := v.(type) {
	case string:
		return value.FromString(v)
	case int:
		return value.FromInt(int64(v))
	case int64:
		return value.FromInt(v)
	}
	return value.Null
}

type row []any

func (m mapped) source(rows ...row) func() (write.Item, error) {
	return func() (write.Item, error) {
		if len(rows) == 0 {
			return write.Item{}, io.EOF
		}
		values := slices.Repeat(value.Row{value.Null}, len(m.layout.Mapping.Columns))
		for i, v := range rows[0] {
			values[i] = valueOf(v)
		}
		rows = rows[1:]
		return write.Item{Row: values}, nil
	}
}

func (m mapped) run(s write.Statement) (write.Result, error) {
	s.Layout, s.Tx = m.layout, m.tx
	return m.writer.Run(m.ctx, &s)
}

func (m mapped) do(verb write.Verb, rows ...row) (write.Result, error) {
	return m.run(write.Statement{Verb: verb, Source: m.source(rows...)})
}

func (m mapped) must(verb write.Verb, rows ...row) {
	m.t.Helper()
	if _, err := m.do(verb, rows...); err != nil {
		m.t.Fatal(err)
	}
}

// set assigns constants, given as pairs of a column and a value, in the row with that identity.
func (m mapped) set(identity row, pairs ...any) (write.Result, error) {
	s := write.Statement{Verb: write.Update, Source: m.source(identity)}
	for pair := range slices.Chunk(pairs, 2) {
		s.Assigns = append(s.Assigns, m.layout.Mapping.ColumnIndex(pair[0].(string)))
	}
	s.Revise = func(_ write.Item, r value.Row) (bool, error) {
		for i, column := range s.Assigns {
			r[column] = valueOf(pairs[2*i+1])
		}
		return true, nil
	}
	return m.run(s)
}

func (m mapped) mustSet(identity row, pairs ...any) {
	m.t.Helper()
	if result, err := m.set(identity, pairs...); err != nil || result[write.Updated] != 1 {
		m.t.Fatalf("setting %v in %v: %v, %v", pairs, identity, result, err)
	}
}

// adding returns the statement that adds 1 to the columns.
func adding(source func() (write.Item, error), columns ...int) write.Statement {
	return write.Statement{
		Verb: write.Update, Source: source, Reads: columns, Assigns: columns,
		Revise: func(_ write.Item, r value.Row) (bool, error) {
			for _, column := range columns {
				r[column].Word++
			}
			return true, nil
		},
	}
}

func (m mapped) key(k string) []byte { return append(slices.Clone(m.layout.Key.Prefix), k...) }

// blocks scans the mapping's rows as the connection sees them.
func (m mapped) blocks(selection store.Selection) (all store.Block) {
	m.t.Helper()
	var reader store.Reader = m.store
	if m.tx != nil {
		reader = m.tx.Reader()
	}
	prefix := m.layout.Key.Prefix
	scanner := reader.Scan(m.t.Context(), store.Scan{Table: m.table, Span: store.Span{Start: prefix, Stop: value.PrefixEnd(prefix)}, Selection: selection})
	defer scanner.Close()
	for {
		block, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			return all
		} else if err != nil {
			m.t.Fatal(err)
		}
		all = append(all, block...)
	}
}

// scanned returns the items that a scan of all rows yields now.
func (m mapped) scanned() func() (write.Item, error) {
	batch := m.layout.NewBatch([]int{layout.RawCells})
	if err := m.layout.NewDecoder([]int{layout.RawCells}).Decode(m.blocks(store.Selection{Families: m.layout.Scope}), batch); err != nil {
		m.t.Fatal(err)
	}
	next := 0
	return func() (write.Item, error) {
		if next++; next > batch.Len {
			return write.Item{}, io.EOF
		}
		return write.Item{Cells: batch.Columns[0].At(next - 1).Bytes}, nil
	}
}

// rows returns the SQL rows, with their values joined by spaces.
func (m mapped) rows() (rows []string) {
	m.t.Helper()
	var columns []int
	for i := range m.layout.Mapping.Columns {
		columns = append(columns, i)
	}
	batch := m.layout.NewBatch(columns)
	block := m.blocks(store.Selection{Families: m.layout.Scope, Versions: m.layout.Mapping.Options.Versions})
	if err := m.layout.NewDecoder(columns).Decode(block, batch); err != nil {
		m.t.Fatal(err)
	}
	for i := range batch.Len {
		var values []string
		for _, c := range batch.Columns {
			values = append(values, strings.Trim(c.Type.Literal(c.At(i)), "'"))
		}
		rows = append(rows, strings.Join(values, " "))
	}
	return rows
}

func (m mapped) wantRows(want ...string) {
	m.t.Helper()
	if diff := cmp.Diff(want, m.rows()); diff != "" {
		m.t.Fatalf("rows (-want +got):\n%s", diff)
	}
}

// wantCells checks the names of all live cells, in any family.
func (m mapped) wantCells(want ...string) {
	m.t.Helper()
	var got []string
	for c := range m.blocks(store.Selection{}).Cells() {
		got = append(got, fmt.Sprintf("%s %s:%s", c.Row[len(m.layout.Key.Prefix):], c.Family, c.Qualifier))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		m.t.Fatalf("cells (-want +got):\n%s", diff)
	}
}

// foreign writes as another program would.
func (m mapped) foreign(key string, kind store.CellKind, column, content string, timestamp int64) {
	m.t.Helper()
	family, qualifier, _ := strings.Cut(column, ":")
	edit := store.Edit{Kind: kind, Column: store.Column{Family: family, Qualifier: qualifier}, Value: []byte(content), Timestamp: timestamp}
	if err := m.store.Mutate(m.t.Context(), m.table, []store.Mutation{{Key: m.key(key), Edits: []store.Edit{edit}}})[0].Err; err != nil {
		m.t.Fatal(err)
	}
}

func long(n byte) string { return "\x00\x00\x00\x00\x00\x00\x00" + string([]byte{n}) }

func numbered(count int) []row {
	rows := make([]row, count)
	for i := range rows {
		rows[i] = row{fmt.Sprintf("%06d", i), i, "x", i}
	}
	return rows
}

// hooked lets a test act before each batch of mutations, or answer in the store's place.
type hooked struct {
	store.Store
	before func([]store.Mutation) []store.Outcome
}

func (h hooked) Mutate(ctx context.Context, table store.TableName, mutations []store.Mutation) []store.Outcome {
	if outcomes := h.before(mutations); outcomes != nil {
		return outcomes
	}
	return h.Store.Mutate(ctx, table, mutations)
}

// interrupted returns m as it is when another writer acts just before its first batch.
func (m mapped) interrupted(act func()) mapped {
	once := sync.OnceFunc(act)
	return m.through(hooked{m.store, func([]store.Mutation) []store.Outcome {
		once()
		return nil
	}}, write.Limits{})
}

func wantError[E error](t testing.TB, err error) E {
	t.Helper()
	e, ok := errors.AsType[E](err)
	if !ok {
		t.Fatalf("got error %v, want a %T", err, e)
	}
	return e
}

func wantIs(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}
