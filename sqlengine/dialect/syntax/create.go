package syntax

import (
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// splice replaces the text between two offsets.
type splice struct {
	start, end int
	to         string
}

// respellCreateTable returns, in order, the splices for the forms of CREATE TABLE ... SELECT and LIKE
// that the grammar lacks.
func respellCreateTable(tokens []token) []splice {
	at := slices.IndexFunc(tokens, func(t token) bool { return t.kind == ast.SELECT || t.kind == ast.WITH || t.kind == ast.LIKE })
	if at < 3 || tokens[0].kind != ast.CREATE || tokens[1].kind != ast.TABLE {
		return nil
	}
	before, first, last := tokens[at-1], tokens[at], tokens[len(tokens)-1]
	open, end := splice{before.end, before.end, " "}, splice{last.end, last.end, " "}
	if before.kind == '(' {
		if closing(tokens, at) != len(tokens)-1 {
			return nil
		}
		open.start, end.start, before = open.start-1, end.start-1, tokens[at-2]
	}
	switch {
	case first.kind == ast.WITH:
		open.to, end.to = " SELECT * FROM (", ") AS `"+derivedName+"`"
	case first.kind == ast.SELECT && before.kind != ast.AS: // UNION needs it
		open.to = " AS "
	}
	return []splice{open, end}
}

// closing returns the index of the parenthesis that closes the one before from, or -1.
func closing(tokens []token, from int) int {
	for i, depth := from, 1; i < len(tokens); i++ {
		switch tokens[i].kind {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}
