package random

import (
	"iter"
	"slices"
	"strings"
)

// node is a piece of SQL, kept as a tree so that a failing statement can be made smaller.
type node struct {
	parts []*node
	// text is a leaf's SQL, or what stands between the parts of a list.
	text string
	// role, if any, names the nodes that can take one another's place.
	role string
	// parameter, if any, is what a prepared statement binds instead of the text.
	parameter any
}

// The roles.
const (
	condition = "condition"
	clause    = "clause" // all of a WHERE or an ON
)

func leaf(text string) *node { return &node{text: text} }

// form fills each § of a pattern with a node or a string. One after WHERE or ON is a clause.
func form(pattern string, fillings ...any) *node {
	n := &node{}
	for i, piece := range strings.Split(pattern, "§") {
		if i > 0 {
			part, ok := fillings[i-1].(*node)
			if !ok {
				part = leaf(fillings[i-1].(string))
			}
			if before := n.parts[len(n.parts)-1].text; strings.HasSuffix(before, " WHERE ") || strings.HasSuffix(before, " ON ") {
				part = part.as(clause)
			}
			n.parts = append(n.parts, part)
		}
		n.parts = append(n.parts, leaf(piece))
	}
	return n
}

// loose is a list that stays meaningful without any one of its parts.
func loose(separator string, parts ...*node) *node { return &node{parts: parts, text: separator} }

// fixed is a list that needs all its parts.
func fixed(parts ...*node) *node {
	return form(strings.Repeat(", §", len(parts))[2:], each(parts, func(n *node) any { return n })...)
}

func (n *node) as(role string) *node { return &node{parts: []*node{n}, role: role} }

// render spells the tree, and lets respell change the text of each node.
func (n *node) render(respell func(n *node, text string) string) string {
	if n.parts == nil {
		return respell(n, n.text)
	}
	return respell(n, strings.Join(each(n.parts, func(part *node) string { return part.render(respell) }), n.text))
}

func (n *node) String() string { return n.render(func(_ *node, text string) string { return text }) }

func (n *node) prepared() (statement string, parameters []any) {
	statement = n.render(func(n *node, text string) string {
		if n.parameter == nil {
			return text
		}
		parameters = append(parameters, n.parameter)
		return "?"
	})
	return statement, parameters
}

// forMySQL hides each WHERE and ON from MySQL's optimiser, whose rewrites change some answers.
func (n *node) forMySQL() string {
	return n.render(func(n *node, text string) string {
		if n.role == clause {
			return "IF(" + text + ", 1, 0)"
		}
		return text
	})
}

func (n *node) descendants() []*node {
	var all []*node
	for _, part := range n.parts {
		all = append(append(all, part), part.descendants()...)
	}
	return all
}

// smaller yields the trees that differ from n by one cut, the largest cuts first.
func (n *node) smaller() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		if n.role != "" {
			for _, inner := range n.descendants() {
				if inner.role == n.role && !yield(inner) {
					return
				}
			}
		}
		if n.role == condition && n.String() != "TRUE" && !yield(leaf("TRUE")) {
			return
		}
		with := func(i int, parts ...*node) *node {
			return &node{parts: slices.Replace(slices.Clone(n.parts), i, i+1, parts...), text: n.text, role: n.role}
		}
		for i, part := range n.parts {
			if n.text != "" && len(n.parts) > 1 && !yield(with(i)) {
				return
			}
			for cut := range part.smaller() {
				if !yield(with(i, cut)) {
					return
				}
			}
		}
	}
}
