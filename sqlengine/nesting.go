package sqlengine

import (
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/sqlengine/dialect/sqlerr"
)

// maxChain is the most words and operators in one expression. The parser and the engine recurse on
// each, and a Go stack that overflows ends the whole process.
const maxChain = 50_000

// checkNesting refuses a statement whose syntax tree could be too deep. Lists may be of any length.
func checkNesting(text string) error {
	if len(text) < maxChain {
		return nil
	}
	var (
		chain, queries int
		enclosing      []int // the chain at each open parenthesis
	)
	for tokens := ast.NewStringTokenizer(text); chain+queries <= maxChain; {
		switch token, _ := tokens.Scan(); token {
		case 0, ';', ast.LEX_ERROR:
			return nil
		case ast.INTEGRAL, ast.FLOAT, ast.STRING, ast.HEX, ast.HEXNUM, ast.VALUE_ARG, ast.COMMENT:
		case ast.SELECT: // a UNION chains queries across their commas
			queries++
		case '(':
			chain++
			enclosing = append(enclosing, chain)
		case ')':
			if last := len(enclosing) - 1; last >= 0 {
				chain, enclosing = enclosing[last]-1, enclosing[:last]
			}
		case ',':
			if last := len(enclosing) - 1; last >= 0 {
				chain = enclosing[last]
			}
		default:
			chain++
		}
	}
	return sqlerr.Code(1436).New("an expression has more than %d names and operators; write a long OR as IN (...)", maxChain)
}
