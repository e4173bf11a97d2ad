// Package syntax rewrites a statement between parsing and binding.
//
// The engine's binder fixes the type of each expression as it goes, so the dialect's operators and
// functions must take the place of the engine's before that: each becomes an InjectedExpr. The forms of
// SELECT that the binder lacks become ones that it has.
package syntax

import (
	"context"
	"regexp"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// Parser is the engine's parser with the dialect's rewriting.
type Parser struct{}

var _ sql.Parser = Parser{}

// ParseSimple implements sql.Parser.
func (p Parser) ParseSimple(query string) (ast.Statement, error) {
	statement, _, _, err := p.ParseWithOptions(context.Background(), query, ';', false, ast.ParserOptions{})
	return statement, err
}

// Parse implements sql.Parser.
func (p Parser) Parse(ctx *sql.Context, query string, multi bool) (ast.Statement, string, string, error) {
	return p.ParseWithOptions(ctx, query, ';', multi, sql.LoadSqlMode(ctx).ParserOptions())
}

// ParseWithOptions implements sql.Parser.
func (Parser) ParseWithOptions(ctx context.Context, query string, delimiter rune, multi bool, options ast.ParserOptions) (statement ast.Statement, parsed, rest string, err error) {
	query = sql.RemoveSpaceAndDelimiter(query, delimiter)
	statement, err = parse(query, options, func(text string) (statement ast.Statement, err error) {
		statement, parsed, rest, err = sql.NewMysqlParser().ParseWithOptions(ctx, text, delimiter, multi, options)
		return statement, err
	})
	return statement, query[:len(parsed)], query[len(query)-len(rest):], err
}

// ParseOneWithOptions implements sql.Parser.
func (Parser) ParseOneWithOptions(ctx context.Context, query string, options ast.ParserOptions) (statement ast.Statement, end int, err error) {
	statement, err = parse(query, options, func(text string) (statement ast.Statement, err error) {
		statement, end, err = ast.ParseOneWithOptions(ctx, text, options)
		return statement, err
	})
	return statement, end, err
}

func parse(query string, options ast.ParserOptions, grammar func(string) (ast.Statement, error)) (ast.Statement, error) {
	statement, err := grammar(query)
	if err != nil {
		if marked := markRollups(query, options); marked != query {
			statement, err = grammar(marked)
		}
	}
	if err == nil {
		translate(statement)
	}
	return statement, err
}

// rollupMark is the last key of a GROUP BY that was written WITH ROLLUP, which the grammar lacks.
const rollupMark = "#rollup"

var withRollup = regexp.MustCompile(`(?i)\bwith\s+rollup$`)

// markRollups replaces each WITH ROLLUP by a mark of the same length, so that positions stay true.
func markRollups(query string, options ast.ParserOptions) string {
	tokens := ast.NewStringTokenizer(query)
	if options.AnsiQuotes {
		tokens = ast.NewStringTokenizerForAnsiQuotes(query)
	}
	marked := []byte(query)
	for from := 0; ; {
		kind, text := tokens.Scan()
		end := min(tokens.Position-1, len(query))
		switch {
		case kind == 0 || kind == ast.LEX_ERROR:
			return string(marked)
		case kind == ast.WITH:
			from = max(end-len(text), 0)
		case kind != ast.STRING && strings.EqualFold(string(text), "rollup") && from <= end:
			if at := withRollup.FindStringIndex(query[from:end]); at != nil {
				copy(marked[from+at[0]:end], ",`"+rollupMark+"`"+strings.Repeat(" ", at[1]-at[0]))
			}
			from = end
		}
	}
}
