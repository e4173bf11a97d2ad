package random

import (
	"fmt"
	"slices"
	"strings"
)

var comparisons = list("=,=,=,<,<=,>,>=,<>,<=>")

// generator makes up statements over some tables.
type generator struct {
	dice
	tables  []*table
	aliases int
	// strict leaves out conversions that warn. They fail a write or not, by the rows that it happens to visit.
	strict bool
}

// field is a column under an alias.
type field struct {
	*column
	alias string
	// sample is its value in one row, the same for all fields of the alias, so that conjunctions match.
	sample string
}

func (f field) ref() *node { return leaf(f.alias + "." + f.name) }

// scope is the fields that an expression can use.
type scope []field

func (s scope) where(keep func(field) bool) scope {
	return slices.DeleteFunc(slices.Clone(s), func(f field) bool { return !keep(f) })
}

func (s scope) comparable() scope { return s.where(func(f field) bool { return f.family != document }) }

// distinguishable leaves out the fields for which either of two equal values may show.
func (s scope) distinguishable() scope {
	return s.comparable().where(func(f field) bool { return !f.folded })
}

func (s scope) timeless() scope { return s.where(func(f field) bool { return f.family != duration }) }

func (s scope) identity() scope { return s.where(func(f field) bool { return f.identifies }) }

// matching returns the fields that are compared with f without a doubtful conversion.
func (s scope) matching(f field) scope {
	return s.comparable().where(func(o field) bool {
		if f.folded && o.folded || strings.HasSuffix(f.ddl, "_bin") || strings.HasSuffix(o.ddl, "_bin") {
			return f.ddl == o.ddl
		}
		return f.family == o.family || f.family.isNumber() && o.family.isNumber()
	})
}

// source gives a table a new alias.
func (g *generator) source(tb *table) (*node, scope) {
	g.aliases++
	alias, row := fmt.Sprint("a", g.aliases), pick(g.dice, tb.rows...)
	s := make(scope, len(tb.columns))
	for i, c := range tb.columns {
		s[i] = field{c, alias, row[i]}
	}
	return leaf(tb.name + " " + alias), s
}

func (g *generator) anySource() (*node, scope) { return g.source(pick(g.dice, g.tables...)) }

// smallSource avoids the first table, which may be too long to join with itself.
func (g *generator) smallSource() (*node, scope) {
	tb := pick(g.dice, g.tables...)
	if len(tb.rows) > usualRows {
		tb = g.tables[1]
	}
	return g.source(tb)
}

func (g *generator) one(choices ...string) string { return pick(g.dice, choices...) }

func (g *generator) some(most int, make func() *node) []*node {
	nodes := []*node{make()}
	for range g.IntN(most) {
		nodes = append(nodes, make())
	}
	return nodes
}

// own returns a constant of the field's own type.
func (g *generator) own(f field) *node {
	v := f.sample
	if v == null || g.oneIn(2) {
		v = pick(g.dice, f.values...)
	}
	return &node{text: f.literal(v), parameter: f.parameter(v)}
}

// kin returns a constant of the field's family, or NULL.
func (g *generator) kin(f field) *node {
	switch {
	case g.oneIn(30):
		return leaf(null)
	case g.oneIn(3) && !g.strict:
		return leaf(g.one(neighbours[f.family]...))
	}
	return g.own(f)
}

// bound is not NULL or a double where MySQL's BETWEEN would round all three operands, or take them for text.
func (g *generator) bound(f field) *node {
	if n := g.kin(f); n.text != null && !strings.Contains(n.text, "e") || f.small || f.family != exact && f.family != duration {
		return n
	}
	return g.own(f)
}

// inList keeps fractions apart from foreign integers: beside a fraction, MySQL takes 2^64-1 for -1.
// It would also compare as text a list that mixes strings with TIME literals.
func (g *generator) inList(f field) *node {
	wholeOnly := g.oneIn(2)
	return loose(", ", g.some(5, func() *node {
		n := g.kin(f)
		isWhole := n.text == null || f.family == exact && f.parameter(n.text) != nil
		if f.family == exact && isWhole != wholeOnly || f.family == duration {
			return g.own(f)
		}
		return n
	})...)
}

func (g *generator) constant(f field) *node {
	if g.oneIn(8) && !g.strict {
		return leaf(g.one(strangers[f.family]...))
	}
	return g.kin(f)
}

func (g *generator) predicate(s scope, depth int) *node {
	if depth == 0 || g.oneIn(3) {
		return g.test(s).as(condition)
	}
	inner := func() *node { return g.predicate(s, depth-1) }
	var n *node
	switch g.IntN(12) {
	case 0, 1, 2, 3:
		n = form("(§)", loose(" AND ", append(g.some(2, inner), inner())...))
	case 4, 5, 6, 7:
		n = form("(§)", loose(" OR ", append(g.some(2, inner), inner())...))
	case 8, 9:
		n = form("(NOT (§))", inner())
	case 10:
		n = form("((§) IS §§)", inner(), g.one("", "NOT "), g.one("TRUE", "FALSE", "NULL"))
	default:
		n = form("((§) XOR (§))", inner(), inner())
	}
	return n.as(condition)
}

// test returns a predicate without AND or OR at its top, but for those on a key.
func (g *generator) test(s scope) *node {
	f := pick(g.dice, s...)
	if key := s.identity(); len(key) > 0 && g.oneIn(3) {
		f = pick(g.dice, key...)
	}
	op, not := g.one(comparisons...), g.one("", "", "NOT ")
	switch n := g.IntN(20); {
	case n == 0, f.family == document && n < 12:
		return form("§ IS §NULL", f.ref(), not)
	case f.family == document:
		return form("§->'$.a' § §", f.ref(), g.one("=", "<>"), g.one("'x'", "'1'", "''"))
	case n == 1:
		return form("§ § §", g.constant(f), op, f.ref())
	case n <= 3:
		return form("§ §BETWEEN § AND §", f.ref(), not, g.bound(f), g.bound(f))
	case n <= 6:
		return form("§ §IN (§)", f.ref(), not, g.inList(f))
	case n <= 8:
		return g.rowTest(s)
	case n <= 10 && len(s.identity()) > 0:
		return g.keyTest(s.identity())
	case n == 11:
		return form("§ § §", f.ref(), op, pick(g.dice, s.matching(f)...).ref())
	case n <= 15:
		if special := g.familyTest(s, f, op, not); special != nil {
			return special
		}
	}
	return form("§ § §", f.ref(), op, g.constant(f))
}

// keyTest fixes most of the key's first parts, and tests the next.
func (g *generator) keyTest(key scope) *node {
	last := g.IntN(len(key))
	var tests []*node
	for _, f := range key[:last] {
		if !g.oneIn(5) {
			tests = append(tests, pick(g.dice, form("§ = §", f.ref(), g.own(f)), form("§ IN (§, §)", f.ref(), g.own(f), g.own(f))))
		}
	}
	tests = append(tests, form("§ § §", key[last].ref(), g.one(comparisons...), g.kin(key[last])))
	return form("(§)", loose(" AND ", tests...))
}

func (g *generator) rowTest(s scope) *node {
	fields := s.identity()
	if len(fields) < 2 || g.oneIn(3) {
		fields = scope{pick(g.dice, s.comparable()...), pick(g.dice, s.comparable()...)}
	}
	if len(fields.timeless()) < len(fields) { // in a row, MySQL compares a TIME with a string as text
		return g.keyTest(fields)
	}
	fields = fields[:min(len(fields), 2+g.IntN(2))]
	row, constants := fixed(each(fields, field.ref)...), func() *node { return form("(§)", fixed(each(fields, g.own)...)) }
	if g.oneIn(2) { // MySQL would round other constants to the column's type here
		return form("(§) §IN (§)", row, g.one("", "", "NOT "), loose(", ", g.some(4, constants)...))
	}
	return form("(§) § (§)", row, g.one(comparisons...), fixed(each(fields, g.kin)...))
}

// familyTest returns a predicate that suits only the field's family, or nil.
func (g *generator) familyTest(s scope, f field, op, not string) *node {
	switch {
	case f.family == text, f.family == enum:
		start := []rune(pick(g.dice, f.values...))
		pattern := string(start[:g.IntN(len(start)+1)]) + g.one("%", "%", "%", "", "_", "_%", "%b", `\%`, `\_%`)
		if g.oneIn(6) {
			pattern = "%" + pattern
		}
		return form("§ §LIKE §", f.ref(), not, &node{text: f.literal(pattern), parameter: pattern})
	case f.family == binary:
		return form("§ §LIKE §", f.ref(), not, g.one("'a%'", "x'0025'", "x'ff25'", "x'ff5f'", "'%'"))
	case f.family == instant && g.oneIn(4):
		return form("YEAR(§) § §", f.ref(), op, g.one("1969", "1970", "2024"))
	case f.family == instant:
		return form("DATE(§) § §", f.ref(), op, g.one("'2024-03-01'", "'2024-02-29'", "'1969-12-31'", "'1970-01-01'", "DATE '2024-03-01'", "'2024-03-01 12:00:00'"))
	case f.family.isNumber() && g.oneIn(3):
		return f.ref()
	case f.family.isNumber() && !g.strict:
		return form("§ § §", g.arithmetic(s, f), op, g.kin(f))
	}
	return nil
}

// arithmetic cannot overflow: whether a row's overflow is reported depends on the plan.
func (g *generator) arithmetic(s scope, f field) *node {
	if !f.small {
		return form(g.one("(§ + 0.5)", "(§ * 2.0)", "(§ / 4)", "(§ % 3)", "SIGN(§)"), f.ref())
	}
	if g.oneIn(3) {
		return form(g.one("(-§)", "ABS(§)", "FLOOR(§ / 2)", "CEIL(§)", "ROUND(§, 1)", "ROUND(§, -1)", "(§ DIV 2)", "(§ % 3)", "(§ / 4)"), f.ref())
	}
	other := pick(g.dice, pick(g.dice, s.where(func(o field) bool { return o.small })...).ref(), leaf(g.one("1", "-2", "10", "0.5", "1.25")))
	return form("(§ § §)", f.ref(), g.one("+", "-", "*"), other)
}

// expression returns a value that is computed from f, and perhaps from others in s.
func (g *generator) expression(s scope, f field) *node {
	twin := pick(g.dice, s.where(func(o field) bool { return o.ddl == f.ddl })...)
	switch n := g.IntN(10); {
	case f.family == document:
		return form(g.one("JSON_LENGTH(§)", "JSON_TYPE(§)"), f.ref())
	case n == 0:
		return form("CASE WHEN § THEN § WHEN § THEN § END", g.predicate(s, 0), g.one("1", "'x'"), g.predicate(s, 0), g.one("2", "NULL"))
	case n == 1:
		return form("(§)", g.predicate(s, 1))
	case n == 2:
		return form("IF(§, §, §)", g.predicate(s, 0), f.ref(), twin.ref())
	case n == 3:
		return form("§(§, §)", g.one("COALESCE", "IFNULL", "NULLIF"), f.ref(), twin.ref())
	case f.family.isNumber():
		return g.arithmetic(s, f)
	}
	return form(g.one(strings.Split(functions[f.family], ";")...), f.ref())
}

var functions = map[family]string{
	text:   "UPPER(§);LOWER(§);LEFT(§, 1);SUBSTRING(§, 2);CONCAT(§, '!');LENGTH(§);CHAR_LENGTH(§);HEX(§);TRIM(§)",
	binary: "HEX(§);LENGTH(§);LEFT(§, 1)",
	enum:   "CONCAT(§, '');(§ + 0);UPPER(§)",
	instant: "DATE(§);DATE(§);YEAR(§);MONTH(§);QUARTER(§);HOUR(§);WEEKDAY(§);YEARWEEK(§);LAST_DAY(§);CAST(§ AS DATE);" +
		"DATE_FORMAT(§, '%Y-%m-01');DATE_FORMAT(§, '%Y-%m-%d %H:00:00');EXTRACT(YEAR_MONTH FROM §);(§ + INTERVAL 1 MONTH);" +
		"(§ - INTERVAL 90 MINUTE);DATEDIFF(§, '2024-03-01');TIMESTAMPDIFF(HOUR, §, '2024-03-01');UNIX_TIMESTAMP(§)",
	duration: "HOUR(§);MINUTE(§);TIME_TO_SEC(§)",
	year:     "(§ + 1);(§ DIV 10)",
}

// value returns a field or an expression.
func (g *generator) value(s scope) *node {
	f := pick(g.dice, s...)
	if g.oneIn(3) {
		return g.expression(s, f)
	}
	return f.ref()
}

func (g *generator) aggregate(s scope) *node {
	f := pick(g.dice, s.comparable()...)
	summable := f.family == exact || f.small
	switch n := g.IntN(12); {
	case n <= 1:
		return leaf("COUNT(*)")
	case n == 2:
		return form("COUNT(§)", pick(g.dice, s...).ref())
	case n == 3:
		return form("SUM(CASE WHEN § THEN 1 ELSE 0 END)", g.predicate(s, 1))
	case n == 4 && summable:
		return form("SUM(§)", g.arithmetic(s, f))
	case n <= 8 && summable:
		return form("§(§§)", g.one("SUM", "SUM", "AVG"), g.one("", "", "", "DISTINCT "), f.ref())
	case n == 9, f.folded:
		return form("COUNT(DISTINCT §)", loose(", ", pick(g.dice, []*node{f.ref()}, []*node{f.ref(), pick(g.dice, s.comparable()...).ref()})...))
	case f.ddl == "FLOAT": // shown as a FLOAT or a DOUBLE, as MySQL's plan has it
		return form("(§(§) + 0e0)", g.one("MIN", "MAX"), f.ref())
	case f.family == enum: // sorted by label or by number, as MySQL's plan has it
		return form("CONCAT(§(§))", g.one("MIN", "MAX"), f.ref())
	}
	return form("§(§)", g.one("MIN", "MAX"), f.ref())
}
