package dml

import (
	"errors"
	"io"
	"math"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"

	"hsql/pushdown"
	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/scalar"
	"hsql/table/write"
	"hsql/value"
)

// maxBlindRows bounds the rows of an INSERT that are held in memory to see whether all of them only add.
const maxBlindRows = 100_000

// increment is an item of SET that adds to a readless counter.
type increment struct {
	column int
	amount int64
	// proposed means that the amount is VALUES(column).
	proposed bool
}

// incrementsOf returns a SET list as increments of distinct readless counters, or nil if it is more
// than that. A transaction has none, since it has to show and check the totals.
func (t *target) incrementsOf(set *assignments) (increments []increment) {
	if len(t.layout.Readless) == 0 || set == nil || len(set.list) != len(set.columns) || t.host.Tx() != nil {
		return nil
	}
	for _, a := range set.list {
		inc, ok := t.incrementOf(a)
		if !ok {
			return nil
		}
		increments = append(increments, inc)
	}
	return increments
}

// incrementOf recognizes n + c, c + n and n - c for an integer c, and VALUES(n) in the place of an added c.
func (t *target) incrementOf(a assignment) (inc increment, ok bool) {
	inc.column = a.column
	call, ok := a.value.(*expr.Call)
	if !ok || !slices.Contains(t.layout.Readless, a.column) {
		return inc, false
	}
	adds, operands := call.Func == scalar.Operators["+"], call.Children()
	if !adds && call.Func != scalar.Operators["-"] {
		return inc, false
	}
	isField := func(e sql.Expression, index int) bool {
		field, ok := e.(*expression.GetField)
		return ok && field.Index() == index
	}
	own, other := operands[0], operands[1]
	if adds && isField(other, a.column) {
		own, other = other, own
	}
	if !isField(own, a.column) {
		return inc, false
	}
	if inc.proposed = isField(other, len(t.columns)+a.column); inc.proposed {
		return inc, adds
	}
	if inc.amount, ok = t.integer(other); !adds {
		inc.amount, ok = -inc.amount, ok && inc.amount != math.MinInt64
	}
	return inc, ok
}

// integer returns the value of a signed integer literal, which may be negated.
func (t *target) integer(e sql.Expression) (int64, bool) {
	sign := int64(1)
	if call, ok := e.(*expr.Call); ok && call.Func == scalar.Negate {
		sign, e = -1, call.Children()[0]
	}
	if literal, ok := e.(*expression.Literal); ok {
		switch v := literal.Value().(type) {
		case int8, int16, int32, int64:
			n, _, _ := convert.Integer(v)
			return sign * n, sign > 0 || n != math.MinInt64
		}
	}
	return 0, false
}

// addBlindly turns s into an Add if it only adds to counters of the row that a whole key names.
func (e *edit) addBlindly(s *write.Statement) (bool, error) {
	increments, identity := e.incrementsOf(e.set), e.layout.Identity()
	outsideKey := func(column int) bool { return !slices.Contains(identity, column) }
	if increments == nil || e.mixed || e.own == nil || slices.ContainsFunc(e.ownReads, outsideKey) {
		return false, nil
	}
	where, leftover := e.host.Predicate(e.ctx, e.entry, e.own)
	row := e.onlyRow(where)
	// Adding nothing does not count as a change.
	isZero := func(inc increment) bool { return inc.amount == 0 }
	if row == nil || leftover != nil || !pushdown.Matches(where, row) || slices.ContainsFunc(increments, isZero) {
		return false, nil
	}
	for _, inc := range increments {
		var err error
		if row[inc.column], err = e.admit(inc.column, value.FromInt(inc.amount)); err != nil {
			return false, err
		}
	}
	s.Verb, s.Source = write.Add, listed([]write.Item{{Row: row}})
	return true, nil
}

// addBlindly turns s into an AddOrCreate if each of its rows does the same whether or not its key is
// taken. It reads the source to find out, and gives s another.
func (ins *insert) addBlindly(s *write.Statement, set *assignments) error {
	increments := ins.incrementsOf(set)
	if increments == nil || s.Done != nil || s.Expected == 0 || s.Expected > maxBlindRows || ins.layout.Identity() == nil {
		return nil
	}
	items, blind := make([]write.Item, 0, s.Expected), true
	for {
		item, err := s.Source()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		items, blind = append(items, item), blind && ins.onlyAdds(item.Row, increments)
	}
	if s.Source = listed(items); blind {
		s.Verb, s.Revise = write.AddOrCreate, nil
	}
	return nil
}

// onlyAdds reports whether a new row is what the increments make of a row without cells.
func (ins *insert) onlyAdds(row value.Row, increments []increment) bool {
	for column := range ins.columns {
		v, fits := row[column], false
		switch i := slices.IndexFunc(increments, func(inc increment) bool { return inc.column == column }); {
		case i >= 0:
			fits = increments[i].proposed || v.Word == increments[i].amount
		case slices.Contains(ins.layout.Readless, column):
			fits = v.Word == 0
		default:
			fits = v.Null || ins.layout.Key.PartOf(column) >= 0
		}
		if !fits {
			return false
		}
	}
	return true
}

// listed returns a source of the items.
func listed(items []write.Item) func() (write.Item, error) {
	return func() (item write.Item, err error) {
		if len(items) == 0 {
			return item, io.EOF
		}
		item, items = items[0], items[1:]
		return item, nil
	}
}
