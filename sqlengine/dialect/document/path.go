package document

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hsql/sqlengine/dialect/convert"
)

// path is the steps after the $ of a path such as $.a[0].
type path []step

type step struct {
	kind stepKind
	name string
	// first and last are indexes, which count from the end if negative: -1 is the last element.
	first, last int
}

type stepKind uint8

const (
	toMember   stepKind = iota // .name
	toElement                  // [1]
	toRange                    // [1 to last]
	toMembers                  // .*
	toElements                 // [*]
	toAnyDepth                 // **
)

const (
	plainName = `[\pL\p{Nl}_$][\pL\p{Nl}\p{Mn}\p{Mc}\p{Nd}\p{Pc}$]*`
	index     = `(\d+|last(?:\s*-\s*\d+)?)`
)

var (
	stepSyntax  = regexp.MustCompile(`^(?:\.\s*(\*|` + plainName + `|"(?:[^"\\]|\\.)*")|\[\s*(?:(\*)|` + index + `(?:\s+to\s+` + index + `)?)\s*\]|\*\*)\s*`)
	isPlainName = regexp.MustCompile(`^` + plainName + `$`).MatchString
)

func parsePath(s string) (p path, ok bool) {
	s, ok = strings.CutPrefix(strings.TrimSpace(s), "$")
	for s = strings.TrimSpace(s); ok && s != ""; {
		match := stepSyntax.FindStringSubmatch(s)
		if match == nil {
			return nil, false
		}
		next := step{name: match[1]}
		switch name, star, first, last := match[1], match[2], match[3], match[4]; {
		case name == "*":
			next.kind = toMembers
		case name != "":
			ok = name[0] != '"' || json.Unmarshal([]byte(name), &next.name) == nil
		case star != "":
			next.kind = toElements
		case last != "":
			next = step{kind: toRange, first: parseIndex(first), last: parseIndex(last)}
			ok = next.first <= next.last || next.last < 0 && next.first >= 0
		case first != "":
			next = step{kind: toElement, first: parseIndex(first), last: parseIndex(first)}
		default:
			next.kind, ok = toAnyDepth, len(match[0]) < len(s)
		}
		p, s = append(p, next), s[len(match[0]):]
	}
	if !ok {
		return nil, false
	}
	return p, true
}

func parseIndex(s string) int {
	n, _ := strconv.ParseInt(strings.TrimLeft(s, "last- \t\r\n"), 10, 32) // 0 for "last" alone, and clamped if huge
	if s[0] == 'l' {
		return -1 - int(n)
	}
	return int(n)
}

// within turns an index into one from the start of an array. It may lie outside.
func within(elements array, index int) int {
	if index < 0 {
		return len(elements) + index
	}
	return index
}

// isPattern reports whether p can match several places.
func (p path) isPattern() bool {
	return slices.ContainsFunc(p, func(s step) bool { return s.kind > toElement })
}

// hit is a part of a document, and the path that names it alone.
type hit struct {
	value any
	where string
}

func (h hit) member(name string) hit {
	value := h.value.(object)[name]
	if !isPlainName(name) {
		name = string(convert.AppendJSON(nil, name))
	}
	return hit{value, h.where + "." + name}
}

func (h hit) children() (children []hit) {
	switch v := h.value.(type) {
	case object:
		for _, name := range convert.MemberNames(v) {
			children = append(children, h.member(name))
		}
	case array:
		for i, element := range v {
			children = append(children, hit{element, h.where + "[" + strconv.Itoa(i) + "]"})
		}
	}
	return children
}

// appendAll appends h and all that lies in it.
func (h hit) appendAll(hits []hit) []hit {
	hits = append(hits, h)
	for _, child := range h.children() {
		hits = child.appendAll(hits)
	}
	return hits
}

// find returns the parts that p matches, each once.
func (p path) find(tree any) []hit {
	hits := []hit{{tree, "$"}}
	for _, s := range p {
		var next []hit
		for _, h := range hits {
			next = s.follow(next, h)
		}
		hits = distinct(next)
	}
	return hits
}

func distinct(hits []hit) []hit {
	seen := map[string]bool{}
	return slices.DeleteFunc(hits, func(h hit) bool {
		repeated := seen[h.where]
		seen[h.where] = true
		return repeated
	})
}

func (s step) follow(hits []hit, from hit) []hit {
	members, isObject := from.value.(object)
	switch {
	case s.kind == toAnyDepth:
		return from.appendAll(hits)
	case s.kind == toMembers && isObject, s.kind == toElements && isArray(from.value):
		return append(hits, from.children()...)
	case s.kind == toMember:
		if _, ok := members[s.name]; ok {
			return append(hits, from.member(s.name))
		}
	case s.kind == toElement, s.kind == toRange:
		// Anything else counts as an array of one.
		elements := asArray(from.value)
		for i := max(within(elements, s.first), 0); i <= min(within(elements, s.last), len(elements)-1); i++ {
			if !isArray(from.value) {
				return append(hits, from)
			}
			hits = append(hits, hit{elements[i], from.where + "[" + strconv.Itoa(i) + "]"})
		}
	}
	return hits
}

// edit returns tree with a changed value at the place p, if there is such a place.
func (p path) edit(tree any, change func(any) any) any {
	if len(p) == 0 {
		return change(tree)
	}
	s, rest := p[0], p[1:]
	if members, ok := tree.(object); ok && s.kind == toMember {
		if member, ok := members[s.name]; ok {
			return with(members, s.name, rest.edit(member, change))
		}
	}
	elements := asArray(tree)
	at := within(elements, s.first)
	if s.kind != toElement || at < 0 || at >= len(elements) {
		return tree
	}
	if !isArray(tree) {
		return rest.edit(tree, change)
	}
	return slices.Replace(slices.Clone(elements), at, at+1, rest.edit(elements[at], change))
}

func with(members object, name string, member any) object {
	members = maps.Clone(members)
	members[name] = member
	return members
}
