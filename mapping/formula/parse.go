package formula

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hsql/value"
)

// maxTokens bounds the size, and so the depth, of a formula.
const maxTokens = 500

var token = regexp.MustCompile("`(?:[^`]|``)*`" + `|'(?:[^'\\]|''|\\.)*'|"(?:[^"\\]|""|\\.)*"|[\w$\x{80}-\x{10FFFF}]+|\S`)

// operators lists the binary operators, loosest first, with the functions that they stand for.
var operators = []map[string]string{
	{"&": "&"},
	{"+": "+", "-": "-"},
	{"%": "MOD", "MOD": "MOD"},
}

type parser struct {
	scope  Scope
	tokens []string
	inputs []int
}

func (p *parser) parse(text string) (*node, error) {
	if p.tokens = token.FindAllString(text, maxTokens+1); len(p.tokens) > maxTokens {
		return nil, fmt.Errorf("the formula has more than %d words and signs", maxTokens)
	}
	n, err := p.expression(0)
	if err == nil && len(p.tokens) > 0 {
		err = fmt.Errorf("the formula has an unexpected %s", value.Quote(p.tokens[0]))
	}
	return n, err
}

func (p *parser) peek() string {
	if len(p.tokens) == 0 {
		return ""
	}
	return p.tokens[0]
}

func (p *parser) accept(t string) bool {
	if p.peek() != t {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *parser) closeBracket() error {
	if !p.accept(")") {
		return fmt.Errorf("the formula lacks a ) before %s", value.Quote(strings.Join(p.tokens, " ")))
	}
	return nil
}

func (p *parser) expression(level int) (*node, error) {
	if level == len(operators) {
		return p.operand()
	}
	left, err := p.expression(level + 1)
	for err == nil {
		name, ok := operators[level][strings.ToUpper(p.peek())]
		if !ok {
			break
		}
		p.tokens = p.tokens[1:]
		var right *node
		if right, err = p.expression(level + 1); err == nil {
			left, err = p.apply(name, []*node{left, right})
		}
	}
	return left, err
}

var stringEscapes = strings.NewReplacer(`\0`, "\x00", `\n`, "\n", `\r`, "\r", `\t`, "\t", `\\`, `\`, `\'`, `'`, `\"`, `"`)

func (p *parser) operand() (*node, error) {
	t := p.peek()
	if t == "" {
		return nil, errors.New("the formula ends too soon")
	}
	p.tokens = p.tokens[1:]
	if n, ok := number(t); ok {
		return constant(integerType, value.FromInt(n)), nil
	}
	switch {
	case t == "(":
		n, err := p.expression(0)
		if err != nil {
			return nil, err
		}
		return n, p.closeBracket()
	case t == "-":
		n, err := p.operand()
		if err != nil {
			return nil, err
		}
		return p.apply("-", []*node{constant(integerType, value.FromInt(0)), n})
	case len(t) > 1 && (t[0] == '\'' || t[0] == '"'):
		return constant(textType, value.FromString(stringEscapes.Replace(unquote(t)))), nil
	case len(t) > 1 && t[0] == '`':
		return p.column(unquote(t))
	case p.accept("("):
		return p.call(strings.ToUpper(t))
	}
	return p.column(t)
}

func number(t string) (int64, bool) {
	base := 10
	if digits, isHex := strings.CutPrefix(t, "0x"); isHex {
		t, base = digits, 16
	}
	n, err := strconv.ParseInt(t, base, 64)
	return n, err == nil
}

func unquote(t string) string { return strings.ReplaceAll(t[1:len(t)-1], t[:1]+t[:1], t[:1]) }

func (p *parser) column(name string) (*node, error) {
	i := slices.IndexFunc(p.scope.Inputs, func(in Input) bool { return strings.EqualFold(in.Name, name) })
	if i < 0 {
		return nil, fmt.Errorf("the formula reads %s, but can read only key parts that are not computed", value.QuoteName(name))
	}
	in := &p.scope.Inputs[i]
	p.inputs = append(p.inputs, in.Column)
	return &node{typ: in.Type, input: in, eval: func(row value.Row) (value.Value, error) {
		if row[in.Column].Null {
			return value.Null, fmt.Errorf("the formula reads %s, which is NULL", value.QuoteName(in.Name))
		}
		return row[in.Column], nil
	}}, nil
}

func (p *parser) call(name string) (*node, error) {
	var args []*node
	for more := p.peek() != ")"; more; more = p.accept(",") {
		arg, err := p.expression(0)
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	if err := p.closeBracket(); err != nil {
		return nil, err
	}
	return p.apply(name, args)
}

func (p *parser) apply(name string, args []*node) (*node, error) {
	f, ok := functions[name]
	if !ok {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(functions)), func(name string) bool { return len(name) == 1 })
		return nil, fmt.Errorf("a key formula has no function %s; it has %s", value.Quote(name), strings.Join(names, ", "))
	}
	if !f.accepts(args) {
		return nil, fmt.Errorf("write %s", f.usage)
	}
	return f.build(p, args)
}
