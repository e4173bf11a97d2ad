package ddl

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/mapping"
	"hsql/value"
)

// Formulas and defaults are kept as text for others to evaluate. That text is made to mean the
// same everywhere: it has no comments, variables or double quotes.

const maxExpressionBytes = 1 << 16

// expressionText collects the tokens of one expression.
type expressionText struct {
	strings.Builder
	last token
}

// copyToken moves the current token into e.
func (p *parser) copyToken(e *expressionText) {
	t := p.advance()
	spelling := p.spell(t)
	if e.Len() > 0 {
		bothValues := t.kind != symbol && e.last.kind != symbol
		respelled := spelling != p.raw(t) || p.spell(e.last) != p.raw(e.last)
		if t.start > e.last.end || bothValues && respelled || p.raw(t) == "-" && p.raw(e.last) == "-" {
			e.WriteByte(' ')
		}
	}
	e.WriteString(spelling)
	e.last = t
	if e.Len() > maxExpressionBytes {
		p.failf(position{p.source, t.start}, "an expression has at most %d bytes", maxExpressionBytes)
	}
}

func (p *parser) spell(t token) string {
	switch {
	case t.kind == filledWord && t.text != "" && numberPattern.FindString(t.text) == t.text:
		return t.text
	case t.kind == quotedText, t.kind == filledWord:
		return "'" + textEscapes.Replace(t.text) + "'"
	case t.kind == quotedName, t.kind == word && (utf8.RuneCountInString(t.text) < len(t.text) || strings.Contains(t.text, "$")):
		return value.QuoteName(t.text)
	}
	return p.raw(t)
}

// parenthesized reads an expression in parentheses, and returns it without them.
func (p *parser) parenthesized() string {
	at := p.here()
	p.inExpression = true
	p.expect("(")
	if p.is(")") {
		p.expected("an expression")
	}
	var e expressionText
	for depth := 0; depth > 0 || !p.is(")"); p.copyToken(&e) {
		switch {
		case p.token.kind == endOfText, p.is(";"):
			p.failf(at, "this ( is never closed")
			return ""
		case p.is("("):
			depth++
		case p.is(")"):
			depth--
		}
	}
	p.inExpression = false
	p.advance()
	return e.String()
}

// defaultValue reads what MySQL takes after DEFAULT: a literal, the time, or (an expression).
func (p *parser) defaultValue() string {
	at := p.here()
	var e expressionText
	switch {
	case p.is("("):
		e.WriteString("(" + p.parenthesized() + ")")
	case p.is("-"), p.is("+"):
		p.copyToken(&e)
		if p.token.kind != number {
			p.expected("a number")
		}
		p.copyToken(&e)
	case p.token.kind == number, p.atString(), p.is("NULL"), p.is("TRUE"), p.is("FALSE"):
		p.copyToken(&e)
	case slices.ContainsFunc(mapping.ClockFunctions, p.is):
		p.copyToken(&e)
		if p.accept("( )") {
			e.WriteString("()")
		} else if p.is("(") {
			e.WriteString("(" + p.parenthesized() + ")")
		}
	case p.atLiteralPrefix():
		p.copyToken(&e)
		p.copyToken(&e)
	default:
		p.expected("a default: a number, a 'string', CURRENT_TIMESTAMP or an (expression)")
	}
	if p.err == nil {
		if _, err := sqlparser.Parse("SELECT " + e.String()); err != nil {
			p.failf(at, "this default is no SQL expression: %.200v", err)
		}
	}
	return e.String()
}

// atLiteralPrefix reports whether a literal such as DATE '2024-03-01', _binary 'a' or b'01' comes next.
func (p *parser) atLiteralPrefix() bool {
	prefix := slices.ContainsFunc([]string{"DATE", "TIME", "TIMESTAMP", "B"}, p.is) ||
		p.token.kind == word && strings.HasPrefix(p.token.text, "_")
	ahead := *p
	ahead.advance()
	return prefix && ahead.atString()
}

// renameIn returns an expression with one column under a new name.
func renameIn(expression, from, to string) string {
	p := newParser(lexer{source: expression, inExpression: true}, "")
	var renamed strings.Builder
	copied := 0
	for p.token.kind != endOfText {
		t := p.advance()
		if (t.kind == word || t.kind == quotedName) && strings.EqualFold(t.text, from) && !p.is("(") && !p.atString() {
			renamed.WriteString(expression[copied:t.start] + value.QuoteName(to))
			copied = t.end
		}
	}
	return renamed.String() + expression[copied:]
}
