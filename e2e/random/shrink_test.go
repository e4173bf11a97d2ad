package random

import (
	"fmt"
	"slices"
	"strings"
)

// report fails the test with the smallest script that it can find for a query's wrong answer.
// That leaves the world with other tables.
func (w *world) report(q *node, preparing int, want answer, difference string) {
	script := w.script()
	refused := want.err != nil
	stillFails := func(smaller *node) bool {
		a, d := w.check(smaller, preparing)
		if d == "" || (a.err != nil) != refused {
			return false
		}
		q, want, difference, script = smaller, a, d, w.script()
		return true
	}
	shrinkQuery := func() {
		for again := !refused; again; {
			again = false
			for smaller := range q.smaller() {
				if again = stillFails(smaller); again {
					break
				}
			}
		}
	}
	shrinkQuery()
	if w.replayable {
		w.shrinkData(q.String(), func() bool { return stillFails(q) })
		shrinkQuery()
	}
	w.t.Errorf(differs+"\n%s\n> %s\n%s\n\nMySQL: %s\n%s", script, q, strings.Join(want.lines[:min(len(want.lines), 40)], "\n"), want, difference)
}

// shrinkData drops the tables, writes and rows without which the failure stays.
func (w *world) shrinkData(query string, stillFails func() bool) {
	tables, history := w.tables, w.history
	rebuild := func(tables []*table, history []*node) {
		w.build(tables)
		for _, statement := range history {
			if strings.HasPrefix(statement.text, "SET ") {
				w.set(statement.text)
			} else {
				w.write(statement)
			}
		}
	}
	try := func(fewerTables []*table, shorterHistory []*node) bool {
		rebuild(fewerTables, shorterHistory)
		if !stillFails() {
			return false
		}
		tables, history = fewerTables, shorterHistory
		return true
	}
	history = halve(history, func(shorter []*node) bool { return try(tables, shorter) })
	all := fmt.Sprint(query, history)
	try(slices.DeleteFunc(slices.Clone(tables), func(tb *table) bool { return !strings.Contains(all, " "+tb.name+" ") }), history)
	for i := range tables {
		halve(tables[i].rows, func(rows [][]string) bool {
			fewer, tb := slices.Clone(tables), *tables[i]
			tb.rows, fewer[i] = rows, &tb
			return try(fewer, history)
		})
	}
	rebuild(tables, history)
}

// halve removes ever shorter runs of items, wherever the rest is enough.
func halve[T any](items []T, enough func([]T) bool) []T {
	for run := len(items); run > 0; run /= 2 {
		for start := 0; start+run <= len(items); {
			if rest := slices.Delete(slices.Clone(items), start, start+run); enough(rest) {
				items = rest
			} else {
				start += run
			}
		}
	}
	return items
}
