// Package mappingtest lets tests write mappings, values and predicates as text.
package mappingtest

import (
	"encoding/hex"
	"regexp"
	"strings"
	"testing"

	"hsql/codec"
	"hsql/mapping/ddl"
	"hsql/mapping/layout"
	"hsql/pushdown"
	"hsql/value"
)

// Compile returns the layout of what follows "CREATE MAPPING m ON 'table'".
func Compile(table, definition string) (*layout.Layout, error) {
	statement, _, err := ddl.Parse("CREATE MAPPING m ON '"+table+"' "+definition, ddl.Options{Database: "db"})
	if err != nil {
		return nil, err
	}
	return statement.(*ddl.CreateMapping).Layout, nil
}

// Layout is Compile for a definition that has to be right.
func Layout(t testing.TB, table, definition string) *layout.Layout {
	t.Helper()
	l, err := Compile(table, definition)
	if err != nil {
		t.Fatalf("%s: %v", definition, err)
	}
	return l
}

// Value reads NULL, a number, 'text' without escapes, or x'hex'.
func Value(t testing.TB, of *value.Type, literal string) value.Value {
	t.Helper()
	text := []byte(strings.TrimSuffix(strings.TrimPrefix(literal, "'"), "'"))
	var err error
	switch {
	case literal == "NULL":
		return value.Null
	case strings.HasPrefix(literal, "x'"):
		text, err = hex.DecodeString(string(text[2:]))
	}
	v := value.FromBytes(text)
	if err == nil && of.Bounded() {
		var c codec.Codec
		if c, err = codec.New(codec.Spec{Type: of, Encoding: codec.Encoding{Name: "text"}}); err == nil {
			v, err = c.Decode(text)
		}
	}
	if err != nil {
		t.Fatalf("%s as %s: %v", literal, of, err)
	}
	return v
}

// Row reads one literal for each column.
func Row(t testing.TB, l *layout.Layout, literals ...string) value.Row {
	t.Helper()
	row := make(value.Row, len(literals))
	for i, literal := range literals {
		row[i] = Value(t, l.Type(i), literal)
	}
	return row
}

// Lines spells each row of a batch as literals.
func Lines(b *value.Batch) []string {
	lines := make([]string, b.Len)
	for row := range lines {
		literals := make([]string, len(b.Columns))
		for i := range b.Columns {
			literals[i] = b.Columns[i].Type.Literal(b.Columns[i].At(row))
		}
		lines[row] = strings.Join(literals, ", ")
	}
	return lines
}

var token = regexp.MustCompile(`x?'[^']*'|[\w.-]+|<>|<=|>=|\S`)

// Query reads "columns [WHERE condition] [ORDER BY columns] [LIMIT n]". The columns may be * or, for
// none, 1. A condition has AND, OR, brackets, comparisons, BETWEEN, IN, IS [NOT] NULL and LIKE 'p%'.
func Query(t testing.TB, l *layout.Layout, text string) pushdown.Query {
	t.Helper()
	p := parser{t, l, token.FindAllString(text, -1)}
	var q pushdown.Query
	switch {
	case p.accept("*"):
		for i := range l.Mapping.Columns {
			q.Columns = append(q.Columns, i)
		}
	case !p.accept("1"):
		for more := true; more; more = p.accept(",") {
			q.Columns = append(q.Columns, p.column())
		}
	}
	if p.accept("WHERE") {
		q.Where = p.or()
	}
	for more := p.accept("ORDER") && p.accept("BY"); more; more = p.accept(",") {
		q.Order = append(q.Order, pushdown.Order{Column: p.column(), Descending: p.accept("DESC")})
	}
	if p.accept("LIMIT") {
		q.Limit = Value(t, &value.Type{Kind: value.BigInt}, p.take()).Word
	}
	if len(p.tokens) > 0 {
		t.Fatalf("%s: unexpected %s", text, p.tokens[0])
	}
	return q
}

type parser struct {
	t      testing.TB
	layout *layout.Layout
	tokens []string
}

func (p *parser) take() string {
	first := p.tokens[0]
	p.tokens = p.tokens[1:]
	return first
}

func (p *parser) accept(token string) bool {
	return len(p.tokens) > 0 && p.tokens[0] == token && p.take() == token
}

func (p *parser) column() int {
	name := p.take()
	column := p.layout.Mapping.ColumnIndex(name)
	if column < 0 {
		p.t.Fatalf("no column %s", name)
	}
	return column
}

func (p *parser) or() pushdown.Predicate {
	var choices pushdown.Or
	for more := true; more; more = p.accept("OR") {
		all := pushdown.And{p.condition()}
		for p.accept("AND") {
			all = append(all, p.condition())
		}
		choices = append(choices, all)
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return choices
}

func (p *parser) condition() pushdown.Predicate {
	if p.accept("(") {
		defer p.take()
		return p.or()
	}
	in := pushdown.In{Column: p.column()}
	of := p.layout.Type(in.Column)
	next := func() value.Value { return Value(p.t, of, p.take()) }
	var intervals []value.Interval
	switch op := p.take(); op {
	case "IS":
		if in.OrNull = !p.accept("NOT"); !in.OrNull {
			intervals = []value.Interval{{}}
		}
		p.take()
	case "IN":
		for p.take() != ")" {
			intervals = append(intervals, value.Point(next()))
		}
	case "BETWEEN":
		low := next()
		p.take()
		intervals = []value.Interval{{Low: value.Including(low), High: value.Including(next())}}
	case "LIKE":
		intervals = []value.Interval{value.Prefixed([]byte(strings.TrimSuffix(string(next().Bytes), "%")))}
	default:
		v := next()
		for sign, iv := range map[string]value.Interval{"<": {High: value.Excluding(v)}, "=": value.Point(v), ">": {Low: value.Excluding(v)}} {
			if strings.Contains(op, sign) {
				intervals = append(intervals, iv)
			}
		}
	}
	in.Values = value.NewSet(of.Class(), intervals...)
	return in
}
