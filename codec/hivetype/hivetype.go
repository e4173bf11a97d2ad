// Package hivetype parses Hive's type names, such as map<string,array<int>>.
package hivetype

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hsql/value"
)

// Kind is the sort of a Type.
type Kind uint8

// The kinds.
const (
	Primitive Kind = iota
	Array
	Map
	Struct
)

// Type is a Hive type.
type Type struct {
	Kind Kind
	// SQL is the type that holds the values of a Primitive.
	SQL *value.Type
	// Members are an Array's element, a Map's key and value, or a Struct's fields.
	Members []*Type
	// Names are those of a Struct's fields, in lower case.
	Names []string
}

var primitives = map[string]value.Type{
	"boolean": {Kind: value.Boolean}, "tinyint": {Kind: value.TinyInt}, "smallint": {Kind: value.SmallInt},
	"int": {Kind: value.Int}, "integer": {Kind: value.Int}, "bigint": {Kind: value.BigInt},
	"float": {Kind: value.Float}, "double": {Kind: value.Double}, "decimal": {Kind: value.Decimal, Length: 10},
	"string": {Kind: value.Text, Length: value.LongLength}, "binary": {Kind: value.Blob, Length: value.LongLength},
	"char": {Kind: value.Char}, "varchar": {Kind: value.VarChar},
	"date": {Kind: value.Date}, "timestamp": {Kind: value.DateTime, Scale: 6},
}

const maxDepth = 32

var tokens = regexp.MustCompile("`[^`]+`|\\w+|\\S")

// Parse reads a type name.
func Parse(name string) (*Type, error) {
	p := parser{rest: tokens.FindAllString(strings.ToLower(name), -1)}
	t := p.parseType(0)
	if len(p.rest) > 0 {
		p.unexpected("the end", p.rest[0])
	}
	if p.err != nil {
		return nil, p.err
	}
	return t, nil
}

// parser keeps its first error, and reads nothing after it.
type parser struct {
	rest []string
	err  error
}

func (p *parser) fail(err error) {
	if p.rest = nil; p.err == nil {
		p.err = err
	}
}

func (p *parser) unexpected(wanted, found string) {
	p.fail(fmt.Errorf("expected %s, found %q", wanted, found))
}

func (p *parser) next() (token string) {
	if len(p.rest) > 0 {
		token, p.rest = p.rest[0], p.rest[1:]
	}
	return token
}

func (p *parser) skip(token string) bool {
	return len(p.rest) > 0 && p.rest[0] == token && p.next() != ""
}

func (p *parser) expect(token string) {
	if found := p.next(); found != token {
		p.unexpected(strconv.Quote(token), found)
	}
}

func (p *parser) number(lowest, highest int) int {
	token := p.next()
	n, err := strconv.Atoi(token)
	if err != nil || n < lowest || n > highest {
		p.unexpected(fmt.Sprintf("a number from %d to %d", lowest, highest), token)
	}
	return n
}

func (p *parser) parseType(depth int) *Type {
	if depth > maxDepth {
		p.fail(errors.New("the type is nested too deeply"))
	}
	name := p.next()
	t := &Type{Kind: map[string]Kind{"array": Array, "map": Map, "struct": Struct}[name]}
	if t.Kind == Primitive {
		t.SQL = p.primitive(name)
		return t
	}
	p.expect("<")
	for ok := true; ok; ok = p.skip(",") {
		if t.Kind == Struct {
			field := strings.Trim(p.next(), "`")
			if slices.Contains(t.Names, field) {
				p.unexpected("a new field name", field)
			}
			t.Names = append(t.Names, field)
			p.expect(":")
		}
		t.Members = append(t.Members, p.parseType(depth+1))
	}
	p.expect(">")
	switch {
	case t.Kind == Array && len(t.Members) != 1:
		p.fail(errors.New("an array has one element type"))
	case t.Kind == Map && (len(t.Members) != 2 || t.Members[0].Kind != Primitive):
		p.fail(errors.New("a map has a primitive key type and a value type"))
	}
	return t
}

func (p *parser) primitive(name string) *value.Type {
	t, known := primitives[name]
	switch {
	case !known:
		p.unexpected("a Hive type", name)
	case t.Kind == value.Char, t.Kind == value.VarChar:
		p.expect("(")
		t.Length = int64(p.number(1, value.PlainLength))
		p.expect(")")
	case t.Kind == value.Decimal && p.skip("("):
		if t.Length = int64(p.number(1, 38)); p.skip(",") {
			t.Scale = p.number(0, int(t.Length))
		}
		p.expect(")")
	}
	return &t
}
