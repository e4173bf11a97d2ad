package ddl

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hsql/mapping"
)

// parser reads tokens from left to right. After its first mistake it sees only the end of the
// text, so rules go on without checking for errors, and their results are thrown away.
type parser struct {
	lexer
	token    token
	database string
	err      *Error
}

func newParser(l lexer, database string) *parser {
	p := &parser{lexer: l, database: database}
	p.advance()
	return p
}

// advance moves on, and returns the token that it leaves.
func (p *parser) advance() token {
	left := p.token
	if p.err == nil {
		var err error
		if p.token, err = p.next(); err != nil {
			p.fail(p.here().wrap(err))
		}
	}
	return left
}

func (p *parser) here() position { return position{p.source, p.token.start} }

func (p *parser) raw(t token) string { return p.source[t.start:t.end] }

func (p *parser) fail(err *Error) {
	p.err = cmp.Or(p.err, err)
	p.token = token{start: len(p.source), end: len(p.source)}
}

func (p *parser) failf(at position, format string, args ...any) {
	if p.err == nil {
		p.fail(at.errorf(format, args...))
	}
}

// expected reports that the current token is not what the grammar needs.
func (p *parser) expected(what string) {
	p.failf(p.here(), "expected %s, found %s", what, p.found())
}

func (p *parser) found() string {
	switch {
	case p.token.kind == endOfText:
		return "the end of the text"
	case p.token.kind == symbol && strings.ContainsAny(p.token.text, "‘’“”"):
		return "the curly quote " + p.token.text + " (use a straight one)"
	}
	return fmt.Sprintf("%.40q", p.raw(p.token))
}

// is reports whether the current token is that keyword or symbol.
func (p *parser) is(s string) bool {
	return (p.token.kind == word || p.token.kind == symbol) && len(p.token.text) == len(s) && strings.EqualFold(p.token.text, s)
}

// accept skips the keywords or symbols of a phrase, if all of them come next.
func (p *parser) accept(phrase string) bool {
	before := *p
	for s := range strings.SplitSeq(phrase, " ") {
		if !p.is(s) {
			*p = before
			return false
		}
		p.advance()
	}
	return true
}

func (p *parser) expect(phrase string) {
	if !p.accept(phrase) {
		p.expected(phrase)
	}
}

// list reads items between parentheses, with commas between them.
func (p *parser) list(item func()) {
	p.expect("(")
	for item(); p.accept(","); item() {
		if p.is(")") {
			p.failf(p.here(), "a comma stands before this ); remove it")
		}
	}
	if !p.accept(")") {
		p.expected("a comma or )")
	}
}

// take reads a token of one of those kinds.
func (p *parser) take(what string, kinds ...tokenKind) string {
	if !slices.Contains(kinds, p.token.kind) {
		p.expected(what)
	}
	return p.advance().text
}

func (p *parser) name(what string) string {
	at := p.here()
	if p.token.kind == quotedText {
		what += " (bare, or in `backticks`)"
	}
	name := p.take(what, word, quotedName, filledWord)
	if err := mapping.CheckName(name); err != nil {
		p.fail(at.wrap(err))
	}
	return name
}

func (p *parser) mappingName() Name {
	first := p.name("the mapping's name")
	if p.accept(".") {
		return Name{first, p.name("the mapping's name")}
	}
	return Name{p.database, first}
}

func (p *parser) text(what string) string {
	return p.take(what+" in single quotes", quotedText, hexBytes, filledWord)
}

// foreignEscape finds the escapes of Java, Hive and the HBase shell that SQL would read otherwise.
var foreignEscape = regexp.MustCompile(`^(?s:[^\\]|\\.)*?(\\0\d+|\\[^0'"bnrtZ\\%_][[:xdigit:]]*)`)

// bytes reads a string that is compared with what HBase holds, where a wrong byte would go unnoticed.
func (p *parser) bytes(what string) string {
	if raw := p.raw(p.token); p.token.kind == quotedText && strings.Contains(raw, `\`) {
		if match := foreignEscape.FindStringSubmatch(raw); match != nil {
			p.failf(p.here(), `SQL has no escape %.8s; write bytes in hex, as in x'01', and a backslash as \\`, match[1])
		}
	}
	return p.text(what)
}

// setting reads a word that may be in quotes.
func (p *parser) setting(what string) string {
	return p.take(what, word, quotedName, quotedText, number, filledWord)
}

// choice reads one of the choices, in any letter case.
func (p *parser) choice(what string, choices ...string) string {
	at := p.here()
	s := p.setting(what)
	if i := slices.IndexFunc(choices, func(c string) bool { return strings.EqualFold(c, s) }); i >= 0 {
		return choices[i]
	}
	p.failf(at, "%.40q is not %s; %s", s, what, suggest(s, choices))
	return ""
}

func (p *parser) boolean() bool {
	s := p.choice("a truth value", "true", "false", "1", "0")
	return s == "true" || s == "1"
}

func (p *parser) integer(what string, least, most int64) int64 {
	n, err := strconv.ParseInt(p.token.text, 10, 64)
	if err != nil || p.token.kind == hexBytes || n < least || n > most {
		p.expected(fmt.Sprintf("%s from %d to %d", what, least, most))
		return least
	}
	p.advance()
	return n
}
