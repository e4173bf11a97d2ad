package compare

import (
	"strings"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/sqlerr"
)

// Like takes a string, a pattern and perhaps an escape character.
var Like = &expr.Func{Name: "like", MinArgs: 2, MaxArgs: 3, Bind: bindLike, Spell: func(args []string) string {
	return "(" + args[0] + " LIKE " + strings.Join(args[1:], " ESCAPE ") + ")"
}}

func bindLike(ctx *sql.Context, args []sql.Expression) (expr.Body, error) {
	collation, err := expr.Collation(ctx, args[:2]...)
	m := matcher{escape: '\\', bytes: collation == sql.Collation_binary}
	if !convert.SortsAsBytes(collation) {
		m.weight = collation.Sorter()
	}
	if len(args) == 3 && expr.Family(ctx, args[2]) != convert.Null {
		v, ok := expr.Constant(ctx, args[2])
		if !ok || v == nil || utf8.RuneCountInString(convert.Text(v, args[2].Type(ctx))) > 1 {
			return expr.Body{}, sqlerr.WrongArguments.New("Incorrect arguments to ESCAPE")
		}
		m.escape = -1
		for _, r := range convert.Text(v, args[2].Type(ctx)) {
			m.escape = r
		}
	}
	textType, patternType := args[0].Type(ctx), args[1].Type(ctx)
	return expr.Body{Type: types.Boolean, Eval: func(ctx *sql.Context, row sql.Row) (any, error) {
		text, err := args[0].Eval(ctx, row)
		if text == nil || err != nil {
			return nil, err
		}
		pattern, err := args[1].Eval(ctx, row)
		if pattern == nil || err != nil {
			return nil, err
		}
		return m.match(convert.Text(text, textType), convert.Text(pattern, patternType)), nil
	}}, err
}

type matcher struct {
	escape rune
	bytes  bool
	weight sql.CollationSorter
}

func (m *matcher) next(s string) (r rune, rest string) {
	if m.bytes || s[0] < utf8.RuneSelf {
		return rune(s[0]), s[1:]
	}
	r, size := utf8.DecodeRuneInString(s)
	return r, s[size:]
}

// match goes back only to the latest %, which bounds its work by the product of the two lengths.
func (m *matcher) match(text, pattern string) bool {
	var retryText, retryPattern string
	for text != "" || pattern != "" {
		if pattern != "" {
			want, rest := m.next(pattern)
			escaped := want == m.escape && rest != ""
			if escaped {
				want, rest = m.next(rest)
			} else if want == '%' {
				if rest == "" {
					return true
				}
				pattern, retryText, retryPattern = rest, text, rest
				continue
			}
			if text != "" {
				got, after := m.next(text)
				if got == want || want == '_' && !escaped || m.weight != nil && m.weight(got) == m.weight(want) {
					text, pattern = after, rest
					continue
				}
			}
		}
		if retryText == "" {
			return false
		}
		_, retryText = m.next(retryText)
		text, pattern = retryText, retryPattern
	}
	return true
}

// Matches is LIKE under a collation that tells all characters apart.
func Matches(text, pattern string, escape rune) bool {
	return (&matcher{escape: escape}).match(text, pattern)
}
