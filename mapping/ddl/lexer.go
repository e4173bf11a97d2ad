package ddl

import (
	"encoding/hex"
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dolthub/vitess/go/vt/sqlparser"
)

type tokenKind uint8

const (
	endOfText tokenKind = iota
	word
	quotedName
	quotedText
	hexBytes
	number
	symbol
	// filledWord is an unquoted word with a ${VARIABLE} in it: a name or a value, never a keyword.
	filledWord
)

type token struct {
	kind tokenKind
	// text is what the token stands for, without quotes or escapes.
	text       string
	start, end int
}

// lexer finds where tokens begin and end, and has vitess say what quoted ones mean, so that they
// mean the same as in queries. Vitess cannot do the first job: its offsets run ahead after NOT and
// FOR, it joins neighbouring strings, reads d:q as a parameter, and knows only ASCII words.
type lexer struct {
	source     string
	offset     int
	ansiQuotes bool
	// variables is nil unless the source is a file.
	variables variables
	// inVersioned is set inside /*!80000 ... */, whose content is SQL.
	inVersioned bool
	// inExpression makes 1--1 a subtraction, as in MySQL. Elsewhere --note is a comment.
	inExpression bool
}

var (
	numberPattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?`)
	hexPattern    = regexp.MustCompile(`^0x[[:xdigit:]]+$`)
	// MySQL keeps the backslash of these two for LIKE; vitess drops it.
	keepLikeEscapes = strings.NewReplacer(`\\`, `\\`, `\_`, `\\_`, `\%`, `\\%`)
)

// next reads a token. On an error, the token says where.
func (l *lexer) next() (token, error) {
	err := l.skipBlanks()
	t := token{start: l.offset}
	rest := l.source[l.offset:]
	size := 0
	switch {
	case err != nil || rest == "":
	case rest[0] == '\'' || rest[0] == '"' || rest[0] == '`':
		size, err = l.quoted(rest, &t)
	case strings.HasPrefix(rest, "x'") || strings.HasPrefix(rest, "X'"):
		size, err = quotedHex(rest, &t)
	default:
		size, err = l.unquoted(rest, &t)
	}
	l.offset += size
	t.end = l.offset
	return t, err
}

func (l *lexer) skipBlanks() error {
	for {
		rest := strings.TrimLeftFunc(l.source[l.offset:], isBlank)
		l.offset = len(l.source) - len(rest)
		switch {
		case strings.HasPrefix(rest, "#"), l.startsDashComment(rest):
			_, rest, _ = strings.Cut(rest, "\n")
		case strings.HasPrefix(rest, "/*!"):
			l.inVersioned, rest = true, strings.TrimLeft(rest[3:], "0123456789")
		case strings.HasPrefix(rest, "*/") && l.inVersioned:
			l.inVersioned, rest = false, rest[2:]
		case strings.HasPrefix(rest, "/*"):
			var closed bool
			if _, rest, closed = strings.Cut(rest[2:], "*/"); !closed {
				return errors.New("this comment is never closed; add */")
			}
		default:
			return nil
		}
		l.offset = len(l.source) - len(rest)
	}
}

func (l *lexer) startsDashComment(s string) bool {
	return strings.HasPrefix(s, "--") && (!l.inExpression || len(s) == 2 || s[2] <= ' ')
}

// isBlank includes what comes along unseen when text is pasted or files are joined.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' || unicode.IsMark(r)
}

func (l *lexer) quoted(s string, t *token) (size int, err error) {
	t.kind = quotedText
	if s[0] == '`' || s[0] == '"' && l.ansiQuotes {
		t.kind = quotedName
	}
	size = closingQuote(s, t.kind == quotedText) + 1
	if size == 0 {
		return 0, errors.New("this " + s[:1] + " is never closed")
	}
	literal := s[:size]
	tokenizer := sqlparser.NewStringTokenizerForAnsiQuotes
	if t.kind == quotedText {
		literal, tokenizer = keepLikeEscapes.Replace(literal), sqlparser.NewStringTokenizer
	}
	_, content := tokenizer(literal).Scan()
	t.text = string(content)
	if l.variables == nil {
		return size, nil
	}
	if !utf8.ValidString(literal) {
		return size, errors.New("this text is not UTF-8; save the file as UTF-8, and write other bytes in hex: x'e9'")
	}
	t.text, err = l.variables.fill(t.text)
	return size, err
}

// closingQuote returns the index of the quote that closes the one at the start of s, or -1.
func closingQuote(s string, backslashEscapes bool) int {
	for i := 1; i < len(s); i++ {
		switch {
		case s[i] == '\\' && backslashEscapes, s[i] == s[0] && i+1 < len(s) && s[i+1] == s[0]:
			i++
		case s[i] == s[0]:
			return i
		}
	}
	return -1
}

func quotedHex(s string, t *token) (size int, err error) {
	digits, _, closed := strings.Cut(s[2:], "'")
	content, err := hex.DecodeString(digits)
	if !closed || err != nil {
		return 0, errors.New("a hex string has two hex digits for each byte, as in x'00ff'")
	}
	t.kind, t.text = hexBytes, string(content)
	return len(digits) + len("x''"), nil
}

func (l *lexer) unquoted(s string, t *token) (size int, err error) {
	size, filled := l.wordLength(s)
	t.kind, t.text = word, s[:size]
	switch {
	case filled:
		t.kind = filledWord
		t.text, err = l.variables.fill(t.text)
	case s[0] == '0' && hexPattern.MatchString(t.text):
		content, _ := hex.DecodeString(strings.Repeat("0", size%2) + t.text[2:])
		t.kind, t.text = hexBytes, string(content)
	case '0' <= s[0] && s[0] <= '9', s[0] == '.' && !l.followsName():
		// A name such as 2fa may start with a digit.
		if digits := numberPattern.FindString(s); digits != "" && len(digits) >= size {
			t.kind, t.text, size = number, digits, len(digits)
		}
	}
	if size == 0 {
		_, size = utf8.DecodeRuneInString(s)
		t.kind, t.text = symbol, s[:size]
	}
	return size, err
}

// wordLength measures the word at the start of s, and reports whether it holds a variable.
func (l *lexer) wordLength(s string) (size int, filled bool) {
	for {
		size = len(s) - len(strings.TrimLeftFunc(s[size:], isWordRune))
		if l.variables == nil || size == 0 || !strings.HasPrefix(s[size-1:], "${") {
			return size, filled
		}
		name, _, closed := strings.Cut(s[size:], "}")
		if !closed {
			return size + 1, true
		}
		size, filled = size+len(name)+1, true
	}
}

func (l *lexer) followsName() bool {
	r, _ := utf8.DecodeLastRuneInString(l.source[:l.offset])
	return isWordRune(r) || strings.ContainsRune("`\"}", r)
}
