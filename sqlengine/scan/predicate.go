package scan

import (
	"slices"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"

	"hsql/mapping/layout"
	"hsql/pushdown"
	"hsql/sqlengine/dialect/compare"
	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/value"
)

// noRows is the predicate of a condition that is never true.
var noRows = pushdown.Or{}

// translator turns the engine's conditions into predicates on one mapping.
type translator struct {
	layout *layout.Layout
	// columnOf returns the mapping's column that a field is, or false if it is another table's.
	columnOf func(*expression.GetField) (int, bool)
}

// Split divides a filter, whose fields are indexed by the mapping's columns, into a predicate and
// what that leaves unchecked. Either may be nil.
func Split(ctx *sql.Context, l *layout.Layout, filter sql.Expression) (pushdown.Predicate, sql.Expression) {
	byIndex := func(f *expression.GetField) (int, bool) {
		return f.Index(), 0 <= f.Index() && f.Index() < len(l.Mapping.Columns)
	}
	where, unchecked := translator{l, byIndex}.split(ctx, filter)
	return where, expression.JoinAnd(unchecked...)
}

func (tr translator) split(ctx *sql.Context, filter sql.Expression) (where pushdown.Predicate, unchecked []sql.Expression) {
	for _, condition := range expression.SplitConjunction(ctx, filter) {
		p, exact := tr.predicate(ctx, condition, false)
		where = and(where, p)
		if !exact {
			unchecked = append(unchecked, condition)
		}
	}
	return where, unchecked
}

func and(a, b pushdown.Predicate) pushdown.Predicate {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return pushdown.And{a, b}
}

// column returns the mapping's column that e is, and its type, or nil for any other expression.
func (tr translator) column(e sql.Expression) (int, *value.Type) {
	if field, ok := e.(*expression.GetField); ok {
		if column, ok := tr.columnOf(field); ok {
			return column, tr.layout.Type(column)
		}
	}
	return 0, nil
}

// predicate returns the rows for which e is true, or false if negated; a row for which it is unknown
// is in neither. Unless the answer is exact it holds more rows, and is nil if it holds all.
func (tr translator) predicate(ctx *sql.Context, e sql.Expression, negated bool) (p pushdown.Predicate, exact bool) {
	switch e := e.(type) {
	case *expression.Not:
		return tr.predicate(ctx, e.Child, !negated)
	case *expression.And:
		return tr.combine(ctx, expression.SplitConjunction(ctx, e), negated, negated)
	case *expression.Or:
		return tr.combine(ctx, expression.SplitDisjunction(e), negated, !negated)
	case *expression.IsNull:
		if column, t := tr.column(e.Child); t != nil && negated {
			return pushdown.In{Column: column, Values: value.All(t.Class())}, true
		} else if t != nil {
			return pushdown.In{Column: column, OrNull: true}, true
		}
	case *expression.InTuple:
		return tr.in(ctx, e.Left(), e.Right(), negated)
	case *expression.HashInTuple:
		return tr.in(ctx, e.Left(), e.Right(), negated)
	case *expression.Like:
		return tr.like(ctx, e, negated)
	case *expression.GetField:
		if expr.Family(ctx, e).IsNumber() {
			return tr.comparison(ctx, e, compare.Equal, expr.Int(0), !negated)
		}
	case *expression.Literal:
		if e.Value() == nil || convert.Truth(nil, e.Value(), e.Type(ctx)) == negated {
			return noRows, true
		}
		return nil, true
	}
	if left, op, right, ok := operands(e); ok {
		return tr.comparison(ctx, left, op, right, negated)
	}
	return nil, false
}

// combine joins the predicates of several conditions with OR if any suffices, or else with AND.
func (tr translator) combine(ctx *sql.Context, conditions []sql.Expression, negated, anySuffices bool) (pushdown.Predicate, bool) {
	parts, allExact := make([]pushdown.Predicate, 0, len(conditions)), true
	for _, condition := range conditions {
		p, exact := tr.predicate(ctx, condition, negated)
		if p == nil && anySuffices {
			return nil, exact
		}
		if p != nil {
			parts = append(parts, p)
		}
		allExact = allExact && exact
	}
	switch {
	case anySuffices:
		return pushdown.Or(parts), allExact
	case len(parts) == 0:
		return nil, allExact
	}
	return pushdown.And(parts), allExact
}

func operands(e sql.Expression) (left sql.Expression, op compare.Op, right sql.Expression, ok bool) {
	switch e.(type) {
	case *expression.Equals:
		op = compare.Equal
	case *expression.NullSafeEquals:
		op = compare.NullSafeEqual
	case *expression.LessThan:
		op = compare.Less
	case *expression.LessThanOrEqual:
		op = compare.LessOrEqual
	case *expression.GreaterThan:
		op = compare.Greater
	case *expression.GreaterThanOrEqual:
		op = compare.GreaterOrEqual
	default:
		return nil, "", nil, false
	}
	sides := e.Children()
	return sides[0], op, sides[1], true
}

// mirrored returns the operator that gives the same answer with its operands swapped.
func mirrored(op compare.Op) compare.Op {
	switch op {
	case compare.Less:
		return compare.Greater
	case compare.LessOrEqual:
		return compare.GreaterOrEqual
	case compare.Greater:
		return compare.Less
	case compare.GreaterOrEqual:
		return compare.LessOrEqual
	}
	return op
}

func (tr translator) comparison(ctx *sql.Context, left sql.Expression, op compare.Op, right sql.Expression, negated bool) (pushdown.Predicate, bool) {
	if row, ok := left.(expression.Tuple); ok {
		if other, ok := right.(expression.Tuple); ok && len(row) == len(other) && op != compare.NullSafeEqual {
			return tr.predicate(ctx, expandRows(row, op, other), negated)
		}
		return nil, false
	}
	if expr.IsConstant(left) {
		left, op, right = right, mirrored(op), left
	}
	nullSafe := op == compare.NullSafeEqual
	if nullSafe {
		op = compare.Equal
	}
	in, answer := tr.values(ctx, left, op, right)
	switch {
	case answer == compare.CannotSay:
		return nil, false
	case answer == compare.AlwaysUnknown && !nullSafe:
		return noRows, true
	}
	in.OrNull = nullSafe && (answer == compare.AlwaysUnknown) != negated
	return tr.negateIf(negated, in), true
}

func (tr translator) negateIf(negated bool, in pushdown.In) pushdown.In {
	if negated {
		in.Values = in.Values.Complement(tr.layout.Type(in.Column).Class())
	}
	return in
}

// expandRows spells a comparison of rows column by column: (a, b) < (x, y) is a < x OR a = x AND b < y.
func expandRows(left expression.Tuple, op compare.Op, right expression.Tuple) sql.Expression {
	a, x := left[0], right[0]
	var decided sql.Expression = expression.NewEquals(a, x)
	switch last := len(left) == 1; {
	case op == compare.LessOrEqual && last:
		decided = expression.NewLessThanOrEqual(a, x)
	case op == compare.GreaterOrEqual && last:
		decided = expression.NewGreaterThanOrEqual(a, x)
	case op == compare.Less, op == compare.LessOrEqual:
		decided = expression.NewLessThan(a, x)
	case op == compare.Greater, op == compare.GreaterOrEqual:
		decided = expression.NewGreaterThan(a, x)
	}
	if len(left) == 1 {
		return decided
	}
	tied := expression.NewAnd(expression.NewEquals(a, x), expandRows(left[1:], op, right[1:]))
	if op == compare.Equal {
		return tied
	}
	return expression.NewOr(decided, tied)
}

// values returns the values of the column in operand for which "operand op constant" is true.
func (tr translator) values(ctx *sql.Context, operand sql.Expression, op compare.Op, constant sql.Expression) (pushdown.In, compare.Answer) {
	if column, t := tr.column(operand); t != nil {
		set, answer := compare.Values(ctx, operand, t, op, constant)
		return pushdown.In{Column: column, Values: set}, answer
	}
	call, ok := operand.(*expr.Call)
	if !ok || !slices.Contains([]string{"date", "cast as date", "year"}, call.Func.Name) {
		return pushdown.In{}, compare.CannotSay
	}
	column, t := tr.column(call.Children()[0])
	if t == nil || !t.Kind.IsInstant() || t.Kind == value.Timestamp && convert.Zone(ctx) != time.UTC {
		return pushdown.In{}, compare.CannotSay
	}
	// The call gives the period that an instant lies in, which starts at startOf(period, 0).
	period := &value.Type{Kind: value.Date}
	startOf := func(day value.Value, later int) int64 { return day.Word + int64(later)*value.MicrosPerDay }
	if call.Func.Name == "year" {
		period = &value.Type{Kind: value.SmallInt}
		startOf = func(year value.Value, later int) int64 {
			return time.Date(int(year.Word)+later, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro()
		}
	}
	periods, answer := compare.Values(ctx, operand, period, op, constant)
	lowest, highest := t.Limits()
	var instants []value.Interval
	for _, iv := range periods.Intervals() {
		if first, last, ok := period.Closed(iv); ok {
			if low, high := max(startOf(first, 0), lowest.Word), min(startOf(last, 1)-t.Step(), highest.Word); low <= high {
				instants = append(instants, value.Interval{Low: value.Including(value.FromInt(low)), High: value.Including(value.FromInt(high))})
			}
		}
	}
	return pushdown.In{Column: column, Values: value.NewSet(t.Class(), instants...)}, answer
}

func (tr translator) in(ctx *sql.Context, left, right sql.Expression, negated bool) (pushdown.Predicate, bool) {
	list, ok := right.(expression.Tuple)
	if !ok || len(list) == 0 {
		return nil, false
	}
	if _, ofRows := left.(expression.Tuple); ofRows {
		equalities := make([]sql.Expression, len(list))
		for i, row := range list {
			equalities[i] = expression.NewEquals(left, row)
		}
		return tr.combine(ctx, equalities, negated, !negated)
	}
	var all pushdown.In
	intervals := make([]value.Interval, 0, len(list))
	for _, item := range list {
		one, answer := tr.values(ctx, left, compare.Equal, item)
		switch {
		case answer == compare.CannotSay:
			return nil, false
		case answer == compare.AlwaysUnknown && negated:
			return noRows, true
		}
		all.Column, intervals = one.Column, append(intervals, one.Values.Intervals()...)
	}
	all.Values = value.NewSet(tr.layout.Type(all.Column).Class(), intervals...)
	return tr.negateIf(negated, all), true
}

// like keeps the strings that start with what comes before the pattern's first wildcard.
func (tr translator) like(ctx *sql.Context, e *expression.Like, negated bool) (pushdown.Predicate, bool) {
	column, t := tr.column(e.LeftChild)
	if t == nil || !t.Kind.IsText() && !t.Kind.IsBinary() {
		return nil, false
	}
	if collation, err := expr.Collation(ctx, e.LeftChild, e.RightChild); err != nil || !convert.SortsAsBytes(collation) {
		return nil, false
	}
	constant, _ := expr.Constant(ctx, e.RightChild)
	pattern, ok := constant.(string)
	if e.Escape != nil {
		escape, _ := expr.Constant(ctx, e.Escape)
		ok = ok && escape == `\`
	}
	if !ok || t.Collation != "" {
		return nil, false
	}
	prefix, rest := literalPrefix(pattern)
	interval, exact := value.Prefixed(prefix), strings.Trim(rest, "%") == ""
	if rest == "" {
		interval = value.Point(value.FromBytes(prefix))
	}
	if !exact && (negated || len(prefix) == 0) {
		return nil, false
	}
	return tr.negateIf(negated, pushdown.In{Column: column, Values: value.NewSet(value.String, interval)}), exact
}

func literalPrefix(pattern string) (prefix []byte, rest string) {
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '%', c == '_':
			return prefix, pattern[i:]
		case c == '\\' && i+1 < len(pattern):
			i++
		}
		prefix = append(prefix, pattern[i])
	}
	return prefix, ""
}
