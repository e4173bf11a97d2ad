package batch

import (
	"maps"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"hsql/sqlengine/batch/frame"
	"hsql/sqlengine/batch/kernel"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/scan"
	"hsql/value"
)

// relation is a part of a plan, flattened. Its expressions' fields are indexed by its columns.
type relation struct {
	inputs  []*input
	columns []frame.Column
	names   []string // of the columns, for EXPLAIN
	// equalities join the inputs that are not optional. conditions are all else that spans inputs.
	equalities []equality
	conditions []sql.Expression
	view
}

// input is one scan of a relation.
type input struct {
	scan    *scan.Scan
	filters []sql.Expression
	// on is set for the optional side of a join, and says what each key has to equal.
	on   []equality
	join joinKind
}

// joinKind says what becomes of a row, given its matches in an input.
type joinKind string

const (
	innerJoin joinKind = ""
	leftJoin  joinKind = "Left join"
	// A semi join keeps the row once if it has a match, and an anti join if it has none.
	semiJoin joinKind = "Semi join"
	antiJoin joinKind = "Anti join"
)

func (in *input) estimate(ctx *sql.Context) float64 {
	if len(in.filters) > 0 {
		return in.scan.Estimate(ctx) * scan.FilteredShare
	}
	return in.scan.Estimate(ctx)
}

// equality is two columns whose values are equal exactly if their bits are.
type equality struct{ own, other int }

// flatten returns node as a relation, or nil.
func flatten(ctx *sql.Context, node sql.Node) *relation {
	r := &relation{}
	var ok bool
	if r.view, ok = r.add(ctx, node); !ok || !r.connected() {
		return nil
	}
	return r
}

func (r *relation) add(ctx *sql.Context, node sql.Node) (view, bool) {
	switch n := scan.Unwrapped(node).(type) {
	case *scan.Scan:
		return r.addScan(ctx, n), n.Standalone()
	case *plan.Filter:
		v, ok := r.add(ctx, n.Child)
		return v, ok && r.require(ctx, v, n.Expression)
	case *plan.Project:
		if v, ok := r.add(ctx, n.Child); ok {
			return v.project(ctx, n.Projections)
		}
	case *plan.SubqueryAlias:
		v, ok := r.add(ctx, n.Child)
		ids := n.Columns()
		if v.byID = map[sql.ColumnId]sql.Expression{}; !ok || n.IsLateral || ids.Len() != len(v.outputs) {
			break
		}
		ids.ForEach(func(id sql.ColumnId) { v.byID[id] = v.outputs[len(v.byID)] })
		return v, true
	case *plan.JoinNode:
		return r.addJoin(ctx, n)
	}
	return view{}, false
}

func (r *relation) addScan(ctx *sql.Context, s *scan.Scan) view {
	v := view{byID: map[sql.ColumnId]sql.Expression{}}
	for at, column := range s.Schema(ctx) {
		id, slot, t := s.Column(at)
		if slot < 0 {
			v.unread.Add(id)
			v.outputs = append(v.outputs, expr.NullOf(column.Type))
			continue
		}
		v.byID[id] = expression.NewGetFieldWithTable(len(r.columns), 0, column.Type, "", column.Source, column.Name, true)
		v.outputs = append(v.outputs, v.byID[id])
		r.names = append(r.names, v.byID[id].String())
		r.columns = append(r.columns, frame.Column{Table: len(r.inputs), Slot: slot, Type: t})
	}
	r.inputs = append(r.inputs, &input{scan: s})
	return v
}

func (r *relation) addJoin(ctx *sql.Context, join *plan.JoinNode) (view, bool) {
	left, ok := r.add(ctx, join.Left())
	if !ok {
		return left, false
	}
	inputs, conditions := len(r.inputs), len(r.conditions)
	right, ok := r.add(ctx, join.Right())
	both := view{slices.Concat(left.outputs, right.outputs), maps.Clone(left.byID), left.unread.Union(right.unread)}
	if maps.Copy(both.byID, right.byID); !ok || len(both.byID) < len(left.byID)+len(right.byID) {
		return both, false
	}
	// An optional side is one scan and its filters. A computed column would not turn NULL in a missing row.
	simple := len(r.inputs) == inputs+1 && len(r.conditions) == conditions &&
		!slices.ContainsFunc(right.outputs, func(e sql.Expression) bool { return len(e.Children()) > 0 })
	switch join.Op {
	case plan.JoinTypeInner, plan.JoinTypeHash, plan.JoinTypeCross, plan.JoinTypeCrossHash:
		return both, r.require(ctx, both, join.Filter)
	case plan.JoinTypeLeftOuter, plan.JoinTypeLeftOuterHash:
		return both, simple && r.makeOptional(ctx, leftJoin, both, join.Filter)
	case plan.JoinTypeSemi, plan.JoinTypeSemiHash:
		return left, simple && r.makeOptional(ctx, semiJoin, both, join.Filter)
	case plan.JoinTypeAntiIncludeNulls, plan.JoinTypeAntiHashIncludeNulls:
		return left, simple && r.makeOptional(ctx, antiJoin, both, join.Filter)
	}
	return both, false
}

// maxOptional is the largest optional table that is loaded although the engine's join could look it up by key.
const maxOptional = 100_000

func (r *relation) makeOptional(ctx *sql.Context, kind joinKind, v view, on sql.Expression) bool {
	table := len(r.inputs) - 1
	in := r.inputs[table]
	for _, condition := range expression.SplitConjunction(ctx, on) {
		if eq, ok := r.equality(ctx, v, condition); ok && r.tableOf(eq.own) == table {
			in.on = append(in.on, eq)
			continue
		}
		bound := v.condition(ctx, condition)
		if bound == nil || !slices.Equal(r.tablesOf(bound), []int{table}) {
			return false
		}
		in.filters = append(in.filters, bound)
	}
	if in.join = kind; in.on == nil {
		return false
	}
	for _, eq := range in.on {
		other := r.inputs[r.tableOf(eq.other)].scan
		// A semi join can look either side up.
		if betterLookedUp(ctx, in.scan, r.slots(in.on), other) || kind == semiJoin && betterLookedUp(ctx, other, []int{r.columns[eq.other].Slot}, in.scan) {
			return false
		}
	}
	return true
}

// betterLookedUp reports whether a table is too large to load, in itself or beside the keys that driver has.
func betterLookedUp(ctx *sql.Context, table *scan.Scan, slots []int, driver *scan.Scan) bool {
	return table.SeeksBy(slots) && table.Estimate(ctx) > min(maxOptional, driver.Estimate(ctx)*scan.LookupCost)
}

// slots returns where the keys' own columns stand in their batches.
func (r *relation) slots(keys []equality) (slots []int) {
	for _, eq := range keys {
		slots = append(slots, r.columns[eq.own].Slot)
	}
	return slots
}

// require adds a filter's conditions, each where it can first be tested.
func (r *relation) require(ctx *sql.Context, v view, filter sql.Expression) bool {
	for _, condition := range expression.SplitConjunction(ctx, filter) {
		implied := r.impliedEqualities(ctx, v, condition)
		r.equalities = append(r.equalities, implied...)
		if _, whole := condition.(*expression.Equals); whole && len(implied) > 0 {
			continue
		}
		bound := v.condition(ctx, condition)
		if bound == nil {
			return false
		}
		if tables := r.tablesOf(bound); len(tables) == 1 && r.inputs[tables[0]].on == nil {
			r.inputs[tables[0]].filters = append(r.inputs[tables[0]].filters, bound)
		} else {
			r.conditions = append(r.conditions, bound)
		}
	}
	return true
}

// impliedEqualities returns the equalities between required inputs that hold wherever a condition does.
func (r *relation) impliedEqualities(ctx *sql.Context, v view, condition sql.Expression) []equality {
	switch e := condition.(type) {
	case *expression.And:
		return append(r.impliedEqualities(ctx, v, e.LeftChild), r.impliedEqualities(ctx, v, e.RightChild)...)
	case *expression.Or:
		right := r.impliedEqualities(ctx, v, e.RightChild)
		return slices.DeleteFunc(r.impliedEqualities(ctx, v, e.LeftChild), func(eq equality) bool { return !slices.Contains(right, eq) })
	}
	if eq, ok := r.equality(ctx, v, condition); ok && r.inputs[r.tableOf(eq.own)].on == nil && r.inputs[r.tableOf(eq.other)].on == nil {
		return []equality{eq}
	}
	return nil
}

// equality recognises one between two inputs. The later input's column is its own.
func (r *relation) equality(ctx *sql.Context, v view, condition sql.Expression) (equality, bool) {
	equals, ok := condition.(*expression.Equals)
	if !ok {
		return equality{}, false
	}
	a, aOK := kernel.ColumnOf(v.bind(ctx, equals.Left()))
	b, bOK := kernel.ColumnOf(v.bind(ctx, equals.Right()))
	return equality{max(a, b), min(a, b)}, aOK && bOK && r.tableOf(a) != r.tableOf(b) && sameBits(r.columns[a].Type, r.columns[b].Type)
}

func sameBits(a, b *value.Type) bool {
	alike := a.Kind == b.Kind && a.Scale == b.Scale && a.Kind != value.Enum ||
		a.Kind.IsInteger() && b.Kind.IsInteger() || a.Kind.IsText() && b.Kind.IsText()
	return alike && a.Class() == b.Class() && kernel.Exact(a) && kernel.Exact(b)
}

func (r *relation) tableOf(column int) int { return r.columns[column].Table }

func (r *relation) tablesOf(e sql.Expression) []int {
	tables := kernel.Reads(e)
	for i, column := range tables {
		tables[i] = r.tableOf(column)
	}
	return slices.Compact(tables)
}

// keys returns the equalities between an input and some others, with the input's columns as their own.
func (r *relation) keys(table int, others func(table int) bool) (keys []equality) {
	for _, eq := range r.equalities {
		if r.tableOf(eq.other) == table {
			eq.own, eq.other = eq.other, eq.own
		}
		if r.tableOf(eq.own) == table && others(r.tableOf(eq.other)) && !slices.Contains(keys, eq) {
			keys = append(keys, eq)
		}
	}
	return keys
}

// connected reports whether equalities lead from the first input to each required one.
func (r *relation) connected() bool {
	reached := make([]bool, len(r.inputs))
	for range r.inputs {
		for i, in := range r.inputs {
			reached[i] = reached[i] || i == 0 || in.on != nil || r.keys(i, func(other int) bool { return reached[other] }) != nil
		}
	}
	return !slices.Contains(reached, false)
}
