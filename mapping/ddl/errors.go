package ddl

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"hsql/mapping"
)

// ErrNoColumn means that ALTER MAPPING names a column that the mapping lacks.
var ErrNoColumn = errors.New("no column")

// Error is a mistake at one place in the text.
type Error struct {
	// File is empty for a statement from a client.
	File string
	// Line and Column count from 1, the latter in characters.
	Line, Column int
	Err          error
}

func (e *Error) Error() string {
	if e.File != "" {
		return fmt.Sprintf("%s:%d:%d: %v", e.File, e.Line, e.Column, e.Err)
	}
	return fmt.Sprintf("line %d, column %d: %v", e.Line, e.Column, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// position is a place in some text. Its line is counted only when there is an error to report.
type position struct {
	text   string
	offset int
}

func (p position) wrap(err error) *Error {
	before := p.text[:p.offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &Error{Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(line) + 1, Err: err}
}

func (p position) errorf(format string, args ...any) *Error {
	return p.wrap(fmt.Errorf(format, args...))
}

// places says where a statement defines its columns, by folded name.
type places struct {
	statement position
	columns   map[string]position
}

// locate puts an error at the column that it is about, or else at the statement.
func (p places) locate(err error) *Error {
	if about, ok := errors.AsType[*mapping.ColumnError](err); ok {
		if at, ok := p.columns[mapping.Fold(about.Column)]; ok {
			return at.wrap(err)
		}
	}
	return p.statement.wrap(err)
}

// suggest offers the choice nearest to a mistyped word, or lists them if none is near.
func suggest(word string, choices []string) string {
	const mostListed = 30
	word = strings.ToLower(word[:min(len(word), 4*mapping.MaxNameLength)])
	best, least := "", 2+len(word)/6
	for _, choice := range choices {
		if distance := levenshtein.ComputeDistance(word, strings.ToLower(choice)); distance < least {
			best, least = choice, distance
		} else if best == "" && distance == 2 && len(word) > 3 && len(word) == len(choice) {
			best = choice // two letters swapped
		}
	}
	switch {
	case best != "":
		return "did you mean " + best + "?"
	case len(choices) > mostListed:
		return "choose from " + strings.Join(choices[:mostListed], ", ") + ", ..."
	}
	return "choose from " + strings.Join(choices, ", ")
}
