package random

import (
	"fmt"
	"slices"
)

// query returns a SELECT whose rows are defined, and so is their order if it ends in ORDER BY.
func (g *generator) query() *node {
	g.aliases = 0
	from, s := g.from()
	switch n := g.IntN(22); {
	case n == 20:
		return g.commaJoined(from, s)
	case n == 21:
		return g.joinedToTotals(from, s)
	case n < 5:
		return form("SELECT § FROM §§", g.selection(s), from, g.where(s))
	case n < 10:
		return g.ordered(from, s)
	case n < 12:
		return form("SELECT § FROM §§", loose(", ", g.some(3, func() *node { return g.aggregate(s) })...), from, g.where(s))
	case n < 16:
		return g.grouped(from, s)
	case n < 17:
		return g.distinct(from, s)
	case n < 18:
		return g.combined(from, s)
	case n < 19:
		return form("SELECT §, § FROM §§", g.selection(s), g.scalarSubquery(s), from, g.where(s))
	}
	return g.windowed(from, s)
}

func (g *generator) commaJoined(from *node, s scope) *node {
	other, o := g.smallSource()
	both := slices.Concat(s, o)
	return form("SELECT § FROM §, § WHERE §", g.selection(both), from, other, loose(" AND ", g.link(s, o), g.filter(both)))
}

func (g *generator) joinedToTotals(from *node, s scope) *node {
	other, o := g.anySource()
	f := pick(g.dice, o.identity()...)
	totals := form("SELECT §, § AS total FROM §§ GROUP BY 1", f.ref(), g.aggregate(o), other, g.where(o))
	if f.family == duration {
		return g.distinct(from, s)
	}
	return form("WITH § AS (§) SELECT §, total FROM § §JOIN § ON §",
		f.alias, totals, g.selection(s), from, g.one("", "LEFT "), f.alias, g.link(s, scope{f}))
}

// partition returns queries for all rows, and for those where one predicate is true, false and unknown.
func (g *generator) partition() (whole *node, parts []*node) {
	g.aliases = 0
	from, s := g.from()
	whole, p := form("SELECT § FROM §", g.selection(s), from), g.filter(s)
	return whole, []*node{form("§ WHERE §", whole, p), form("§ WHERE §", whole, form("NOT (§)", p)), form("§ WHERE §", whole, form("(§) IS NULL", p))}
}

func (g *generator) selection(s scope) *node {
	switch g.IntN(4) {
	case 0:
		return leaf("*")
	case 1:
		return loose(", ", g.some(4, func() *node { return g.value(s) })...)
	}
	return loose(", ", g.some(3, func() *node { return pick(g.dice, s...).ref() })...)
}

func (g *generator) where(s scope) *node {
	if g.oneIn(5) {
		return leaf("")
	}
	return form(" WHERE §", g.filter(s))
}

func (g *generator) filter(s scope) *node {
	switch g.IntN(16) {
	case 0:
		return g.subqueryTest(s).as(condition)
	case 1:
		return form("(§ § §)", g.predicate(s, 1), g.one("AND", "AND", "OR"), g.subqueryTest(s).as(condition)).as(condition)
	}
	return g.predicate(s, pick(g.dice, 0, 1, 1, 2, 3))
}

// from returns a table, a derived table or a join.
func (g *generator) from() (*node, scope) {
	from, s := g.anySource()
	if g.oneIn(10) {
		from, s = g.derived(from, s)
	}
	for range pick(g.dice, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2) {
		right, r := g.smallSource()
		if g.oneIn(6) {
			right, r = g.derived(right, r)
		}
		on := []*node{g.link(s, r)}
		if g.oneIn(3) {
			on = append(on, pick(g.dice, g.link(s, r), g.predicate(r, 1), g.predicate(slices.Concat(s, r), 1)))
		}
		from = form("§ §JOIN § ON §", from, g.one("", "", "LEFT ", "LEFT ", "RIGHT "), right, loose(" AND ", on...))
		s = slices.Concat(s, r)
	}
	return from, s
}

func (g *generator) derived(from *node, s scope) (*node, scope) {
	inner := form("SELECT * FROM §§", from, g.where(s))
	switch g.IntN(3) {
	case 0:
		inner = form("§ ORDER BY §§", inner, g.directed(each(s.identity(), field.ref)), g.limit())
	case 1:
		s = s.identity()[:1+g.IntN(len(s.identity()))]
		inner = form("SELECT DISTINCT § FROM §", fixed(each(s, field.ref)...), from)
	}
	return form("(§) §", inner, s[0].alias), s
}

// pair returns a field of each side that can be compared, often one of the right side's key.
func (g *generator) pair(left, right scope) (a, b field, ok bool) {
	for range 20 {
		b = pick(g.dice, pick(g.dice, right.identity(), right.comparable())...)
		if candidates := left.matching(b); len(candidates) > 0 {
			return pick(g.dice, candidates...), b, true
		}
	}
	return a, b, false
}

func (g *generator) link(left, right scope) *node {
	a, b, ok := g.pair(left, right)
	if !ok {
		return g.keyTest(right.identity())
	}
	op := "="
	if g.oneIn(6) {
		op = g.one(comparisons...)
	}
	return pick(g.dice, form("§ § §", a.ref(), op, b.ref()), form("§ § §", b.ref(), op, a.ref())).as(condition)
}

// subqueryTest returns a semi join, an anti join or a comparison with a subquery.
func (g *generator) subqueryTest(outer scope) *node {
	from, s := g.smallSource()
	a, b, ok := g.pair(outer, s)
	not := g.one("", "NOT ")
	correlated := form("FROM § WHERE §", from, loose(" AND ", g.link(outer, s), g.predicate(s, 1)))
	rest := pick(g.dice, correlated, form("FROM § WHERE §", from, g.predicate(s, 1)), form("FROM §", from))
	switch n := g.IntN(8); {
	case n < 3, !ok:
		return form("§EXISTS (SELECT 1 §)", not, correlated)
	case n == 3 && b.family != enum:
		return form("§ § (SELECT §(§) §)", a.ref(), g.one(comparisons...), g.one("MIN", "MAX"), b.ref(), rest)
	case n == 5 && a.small && a.ddl == b.ddl: // MySQL misorders large unsigned numbers here
		return form("§ § § (SELECT § §)", a.ref(), g.one("=", "<>", "<", ">="), g.one("ANY", "ALL"), b.ref(), rest)
	case n == 4:
		c, d, _ := g.pair(outer, s)
		if c.column != nil {
			return form("(§, §) §IN (SELECT §, § §)", a.ref(), c.ref(), not, b.ref(), d.ref(), rest)
		}
	}
	return form("§ §IN (SELECT § §)", a.ref(), not, b.ref(), rest)
}

func (g *generator) scalarSubquery(outer scope) *node {
	from, s := g.smallSource()
	if g.oneIn(3) {
		return g.subqueryTest(outer)
	}
	return form("(SELECT § FROM § WHERE §)", g.aggregate(s), from, g.link(outer, s))
}

// directed mostly sorts all keys the same way, as a scan can.
func (g *generator) directed(keys []*node) *node {
	direction, mixed := g.one("", " DESC"), g.oneIn(3)
	return fixed(each(keys, func(key *node) *node {
		if mixed {
			direction = g.one("", " DESC")
		}
		return form("§§", key, direction)
	})...)
}

func (g *generator) limit() *node {
	count := func(choices ...int64) *node {
		n := pick(g.dice, choices...)
		return &node{text: fmt.Sprint(n), parameter: n}
	}
	return pick(g.dice, leaf(""), form(" LIMIT §", count(0, 1, 1, 2, 3, 5, 10, 100)), form(" LIMIT § OFFSET §", count(1, 2, 5), count(0, 1, 3, 20)))
}

// ordered either breaks all ties, or shows only what it sorts by.
func (g *generator) ordered(from *node, s scope) *node {
	keys, shown := each(s.identity(), field.ref), g.selection(s)
	switch g.IntN(4) {
	case 0:
		keys = keys[:1+g.IntN(len(keys))]
		shown = loose(", ", keys...)
	case 1:
		keys = g.some(2, func() *node { return pick(g.dice, s.distinguishable()...).ref() })
		shown = loose(", ", keys...)
	case 2:
		keys = append(g.some(2, func() *node { return g.value(s.comparable()) }), keys...)
	}
	return form("SELECT § FROM §§ ORDER BY §§", shown, from, g.where(s), g.directed(keys), g.limit())
}

// groupable works around MySQL 9.6, which may put each NULL of a TIME in a group of its own.
func groupable(f field) *node {
	if f.family == duration {
		return form("IFNULL(§, TIME '01:02:03')", f.ref())
	}
	return f.ref()
}

func (g *generator) grouped(from *node, s scope) *node {
	var keys, shown, order []*node
	show := func(n *node) *node {
		name := leaf(fmt.Sprint("v", len(shown)))
		shown, order = append(shown, form("§ AS §", n, name)), append(order, name)
		return name
	}
	for range pick(g.dice, 1, 1, 2) {
		switch f := pick(g.dice, s.comparable()...); {
		case f.folded:
			keys = append(keys, f.ref())
		case f.family == duration:
			keys = append(keys, show(groupable(f)))
		default:
			keys = append(keys, show(g.value(s.distinguishable().timeless())))
		}
	}
	g.some(3, func() *node { return show(g.aggregate(s)) })
	having := pick(g.dice, leaf(""), leaf(""), form(" HAVING COUNT(*) § §", g.one(comparisons...), g.one("1", "2", "3")),
		form(" HAVING § IS NOT NULL", order[len(order)-1]))
	q := form("SELECT § FROM §§ GROUP BY §§", loose(", ", shown...), from, g.where(s), fixed(keys...), having)
	if g.oneIn(2) {
		return q
	}
	g.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	return form("§ ORDER BY §§", q, g.directed(order), g.limit())
}

func (g *generator) distinct(from *node, s scope) *node {
	if f := pick(g.dice, s.comparable()...); f.folded {
		return form("SELECT COUNT(*) FROM (SELECT DISTINCT § FROM §§) d", f.ref(), from, g.where(s))
	}
	shown := g.some(2, func() *node { return g.value(s.distinguishable()) })
	q := form("SELECT DISTINCT § FROM §§", loose(", ", shown...), from, g.where(s))
	return pick(g.dice, q, form("§ ORDER BY §§", q, g.directed([]*node{leaf("1"), leaf("2")}[:len(shown)]), g.limit()))
}

func (g *generator) combined(from *node, s scope) *node {
	other, o := g.anySource()
	a, b, ok := g.pair(s.distinguishable(), o.distinguishable())
	if !ok {
		a = pick(g.dice, s.distinguishable()...)
		other, o, b = from, s, a
	}
	operator := g.one("UNION", "UNION ALL")
	if a.ddl == b.ddl {
		operator = g.one(operator, operator, "INTERSECT", "EXCEPT")
	}
	q := form("SELECT § AS v FROM §§ § SELECT § FROM §§", a.ref(), from, g.where(s), operator, b.ref(), other, g.where(o))
	return pick(g.dice, q, form("§ ORDER BY §§", q, g.directed([]*node{leaf("v")}), g.limit()))
}

func (g *generator) windowed(from *node, s scope) *node {
	key, by := each(s.identity(), groupable), groupable(pick(g.dice, s.comparable()...))
	call := g.one("ROW_NUMBER()", "RANK()", "COUNT(*)")
	if f := pick(g.dice, s...); f.family == exact {
		call = g.one("SUM", "MAX", "LAG") + "(" + f.ref().text + ")"
	}
	return form("SELECT §, § OVER (PARTITION BY § ORDER BY §) FROM §§", fixed(key...), call, by, g.directed(key), from, g.where(s))
}

// write returns an UPDATE or a DELETE.
func (g *generator) write(tb *table) *node {
	g.strict = true
	defer func() { g.strict = false }()
	from, s := g.source(tb)
	where := g.predicate(s, 2)
	cells := s.where(func(f field) bool { return !f.identifies && !f.computed })
	if tb.dated || g.oneIn(3) {
		return form("DELETE FROM § WHERE §", from, form("§ AND §", where, g.predicate(s, 0)))
	}
	f := pick(g.dice, cells...)
	v := g.one(f.stored...)
	if !tb.perCell && g.oneIn(3) {
		v = null
	}
	return form("UPDATE § SET § = § WHERE §", from, f.ref(), f.spell(v), where)
}
