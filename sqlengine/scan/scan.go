package scan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"

	"hsql/mapping/layout"
	"hsql/pushdown"
	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/schema"
	"hsql/store"
	"hsql/table/cache"
)

// Scan reads a mapped table. It is a sql.Table too, which makes the engine put a subquery's outer
// row before its own.
type Scan struct {
	*schema.Table
	source *Source
	name   string
	schema sql.Schema
	// firstID is the engine's id for the mapping's first column; the others follow it.
	firstID sql.ColumnId

	query pushdown.Query
	slots []int // nil if all columns are read
	// outer are comparisons with the row of an enclosing query. A filter above checks them too.
	outer []link
	// repeated means that the scan runs again for each row of another. kept is nil unless it may.
	repeated bool
	kept     *kept
	// joined and sieves keep to the keys that the joins above need, in the read and after it.
	joined     pushdown.Predicate
	sieves     []sieve
	joinedKeys int

	planned *pushdown.Read // for query, kept until it changes
	work    *work
}

// work is what a scan has done, for EXPLAIN ANALYZE.
type work struct {
	store.Meter
	last       *pushdown.Read
	runs, rows int
	waited     time.Duration
	cached     cache.Usage
}

var _ sql.ExecSourceRel = (*Scan)(nil)

func (s *Scan) layout() *layout.Layout { return s.Entry.Layout }

// position returns where a field stands in the scan's rows, or -1 if it is another table's.
func (s *Scan) position(field *expression.GetField) int {
	if s.firstID == 0 || field.Id() < s.firstID {
		return -1
	}
	at := slices.Index(s.Columns, int(field.Id()-s.firstID))
	if at < 0 || !strings.EqualFold(s.schema[at].Name, field.Name()) {
		return -1
	}
	return at
}

func (s *Scan) columnOf(field *expression.GetField) (int, bool) {
	if at := s.position(field); at >= 0 {
		return s.Columns[at], true
	}
	return 0, false
}

func (s *Scan) translator() translator { return translator{s.layout(), s.columnOf} }

func (s *Scan) setQuery(q pushdown.Query, planned *pushdown.Read) { s.query, s.planned = q, planned }

func (s *Scan) plan() (*pushdown.Read, error) {
	var err error
	if s.planned == nil {
		s.planned, err = pushdown.PlanRead(s.layout(), s.query)
	}
	return s.planned, err
}

// planFor adds what is only known once the statement runs.
func (s *Scan) planFor(ctx *sql.Context, outerRow sql.Row) (*pushdown.Read, error) {
	var also pushdown.And
	for _, l := range s.outer {
		p, err := s.matching(ctx, l, outerRow)
		if err != nil {
			return nil, err
		}
		also = append(also, p)
	}
	if s.joined != nil {
		also = append(also, s.joined)
	}
	if len(also) == 0 {
		return s.plan()
	}
	q := s.query
	q.Where = and(q.Where, also)
	read, err := pushdown.PlanRead(s.layout(), q)
	if err == nil && len(q.Order) > 0 && !read.Sorted {
		return s.plan()
	}
	return read, err
}

// RowIter implements sql.ExecSourceRel.
func (s *Scan) RowIter(ctx *sql.Context, outerRow sql.Row) (sql.RowIter, error) {
	if rows, err := s.kept.find(ctx, s, outerRow); rows != nil || err != nil {
		return rows, err
	}
	read, err := s.planFor(ctx, outerRow)
	if err == nil {
		err = s.kept.consider(ctx, s, read)
	}
	if err != nil {
		return nil, err
	}
	if rows, err := s.kept.find(ctx, s, outerRow); rows != nil || err != nil {
		return rows, err
	}
	return &rowIter{batches: s.start(ctx, read, convert.Zone(ctx))}, nil
}

// String is the scan's part of EXPLAIN.
func (s *Scan) String() string {
	title := s.Entry.Name
	if s.name != title {
		title += " AS " + s.name
	}
	printer := sql.NewTreePrinter()
	// A printer fails only when it is given its node twice or not first.
	_ = printer.WriteNode("Read %s from HBase table %s", title, s.layout().Mapping.Table)
	_ = printer.WriteChildren(s.explain()...)
	return printer.String()
}

func (s *Scan) explain() []string {
	if w := s.work; w != nil && w.last != nil {
		return append(s.explainCache(w.last.Explain(), w.last), fmt.Sprintf("actual: rows=%d fetched=%d bytes=%d rpcs=%d time=%s loops=%d",
			w.rows, w.Rows.Load(), w.Bytes.Load(), w.RPCs.Load(), w.waited.Round(time.Microsecond), w.runs))
	}
	read, err := s.plan()
	if err != nil {
		return []string{err.Error()}
	}
	lines := s.explainCache(read.Explain(), read)
	for _, l := range s.outer {
		lines = append(lines, fmt.Sprintf("narrowed for each outer row by %s %s %s", l.column, l.op, l.other))
	}
	return lines
}

// Schema implements sql.Node.
func (s *Scan) Schema(*sql.Context) sql.Schema { return s.schema }

// Resolved implements sql.Node.
func (s *Scan) Resolved() bool { return true }

// IsReadOnly implements sql.Node.
func (s *Scan) IsReadOnly() bool { return true }

// Children implements sql.Node.
func (s *Scan) Children() []sql.Node { return nil }

// WithChildren implements sql.Node.
func (s *Scan) WithChildren(*sql.Context, ...sql.Node) (sql.Node, error) { return s, nil }
