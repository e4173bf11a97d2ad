// Package formula evaluates the expressions that compute one key part from the others, such as
// LEFT(MD5(id), 2). The functions are a closed set, so a key means the same in every release.
//
// A formula knows its inputs, so a planner can compute it, and its domain where that is small, so a
// planner that lacks the inputs can try every value.
package formula

import (
	"errors"
	"fmt"
	"slices"

	"hsql/value"
)

// MaxDomain is the most values that Domain lists.
const MaxDomain = 4096

// Input is a key part that a formula may read.
type Input struct {
	Name   string
	Column int
	Type   *value.Type
	// Encode appends the part's bytes, as they stand in the key.
	Encode func(dst []byte, v value.Value) ([]byte, error)
}

// Scope is what a formula can see of its key.
type Scope struct {
	Inputs []Input
	// Rest are the columns of the key parts after the formula's own, and EncodeRest appends their
	// bytes. It is nil if one of them is computed too.
	Rest       []int
	EncodeRest func(dst []byte, row value.Row) ([]byte, error)
}

// Formula is a compiled expression. It is immutable.
type Formula struct {
	root   *node
	result *value.Type
	inputs []int
	domain []value.Value
}

// node is a subexpression.
type node struct {
	typ  *value.Type
	eval func(row value.Row) (value.Value, error)
	// domain holds every value that eval can return, or is nil if they are too many.
	domain []value.Value
	// alphabet holds the bytes that a string of the fixed length can be made of, if they are known.
	alphabet string
	length   int
	input    *Input
}

var (
	integerType = &value.Type{Kind: value.BigInt}
	textType    = &value.Type{Kind: value.Text, Length: value.LongLength}
	binaryType  = &value.Type{Kind: value.Blob, Length: value.LongLength}
)

// Compile reads a formula whose value goes into a column of the given type.
func Compile(text string, result *value.Type, scope Scope) (*Formula, error) {
	p := parser{scope: scope}
	root, err := p.parse(text)
	if err != nil {
		return nil, err
	}
	switch isNumber := root.typ.Kind.IsInteger(); {
	case isNumber && result.Kind.IsBinary():
		return nil, fmt.Errorf("the formula gives a number, not %s; CHAR(n) makes a byte of it", result)
	case !isNumber && result.Kind.IsInteger():
		return nil, fmt.Errorf("the formula gives a string, not %s", result)
	case !result.Kind.IsInteger() && !result.Kind.IsText() && !result.Kind.IsBinary():
		return nil, fmt.Errorf("a computed key part is an integer or a string, not %s", result)
	case len(p.inputs) == 0:
		return nil, errors.New("the formula reads no key part; write a constant as key_prefix")
	}
	slices.Sort(p.inputs)
	f := &Formula{root: root, result: result, inputs: slices.Compact(p.inputs)}
	for _, v := range root.domain {
		// A value that the column cannot hold is in no key.
		if v, err := f.convert(v); err == nil {
			f.domain = append(f.domain, v)
		}
	}
	f.domain = distinct(result.Class(), f.domain)
	return f, nil
}

// Inputs returns the columns that f reads, sorted.
func (f *Formula) Inputs() []int { return f.inputs }

// Domain returns, sorted, all values that f can take, or nil if they are more than MaxDomain.
func (f *Formula) Domain() []value.Value { return f.domain }

// Eval computes f from the Inputs in row.
func (f *Formula) Eval(row value.Row) (value.Value, error) {
	v, err := f.root.eval(row)
	if err != nil {
		return v, err
	}
	return f.convert(v)
}

func (f *Formula) convert(v value.Value) (value.Value, error) {
	if !f.result.Kind.IsInteger() {
		v = value.FromBytes(f.root.text(v))
	}
	if err := f.result.Check(v); err != nil {
		return v, fmt.Errorf("the formula gives %s: %w", f.result.Literal(v), err)
	}
	return v, nil
}

// text returns a value of n as MySQL's string functions see it.
func (n *node) text(v value.Value) []byte {
	if n.typ.Kind.IsText() || n.typ.Kind.IsBinary() {
		return v.Bytes
	}
	return n.typ.AppendText(nil, v)
}

func constant(t *value.Type, v value.Value) *node {
	return &node{typ: t, domain: []value.Value{v}, eval: func(value.Row) (value.Value, error) { return v, nil }}
}

// unary returns the node that applies f to a.
func unary(t *value.Type, a *node, f func(v value.Value) value.Value) *node {
	return binary(t, a, constant(integerType, value.Value{}), func(v, _ value.Value) value.Value { return f(v) })
}

// binary returns the node that applies f to a and b.
func binary(t *value.Type, a, b *node, f func(x, y value.Value) value.Value) *node {
	n := &node{typ: t, eval: func(row value.Row) (value.Value, error) {
		x, err := a.eval(row)
		if err != nil {
			return x, err
		}
		y, err := b.eval(row)
		if err != nil {
			return y, err
		}
		return f(x, y), nil
	}}
	if len(a.domain)*len(b.domain) <= MaxDomain {
		for _, x := range a.domain {
			for _, y := range b.domain {
				n.domain = append(n.domain, f(x, y))
			}
		}
		n.domain = distinct(t.Class(), n.domain)
	}
	return n
}

func distinct(class value.Class, values []value.Value) []value.Value {
	slices.SortFunc(values, class.Compare)
	return slices.CompactFunc(values, value.Value.Identical)
}

// within tells n that its values lie between low and high.
func (n *node) within(low, high int64) *node {
	if n.domain == nil && uint64(high-low) < MaxDomain {
		for i := low; i <= high; i++ {
			n.domain = append(n.domain, value.FromInt(i))
		}
	}
	return n
}

// spelled tells n that its values are strings of the given length over the alphabet.
func (n *node) spelled(alphabet string, length int) *node {
	n.alphabet, n.length = alphabet, length
	if n.domain != nil || alphabet == "" {
		return n
	}
	words := []value.Value{{}}
	for range length {
		if len(words)*len(alphabet) > MaxDomain {
			return n
		}
		var longer []value.Value
		for _, word := range words {
			for _, letter := range []byte(alphabet) {
				longer = append(longer, value.FromBytes(append(slices.Clip(word.Bytes), letter)))
			}
		}
		words = longer
	}
	n.domain = words
	return n
}
