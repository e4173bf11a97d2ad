package document

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/compare"
	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/sqlerr"
)

// Cast is CAST(x AS JSON).
var Cast = function("cast_as_json", 1, 1, types.JSON, func(c *call) any {
	switch family := convert.FamilyOf(c.types[0]); {
	case family.IsTemporal():
		return c.fail(sqlerr.Unsupported("casting a date or time to JSON"))
	case c.values[0] == nil, family == convert.Chars, family == convert.Enum:
		return c.tree(0)
	}
	return c.member(0)
})

var readFunctions = []*expr.Func{
	function("json_extract", 2, expr.Many, types.JSON, extract),
	function("json_value", 2, 2, types.LongText, func(c *call) any {
		const longest = 512 // the result is a VARCHAR(512), and NULL where that does not fit
		found := c.path(1).find(c.tree(0))
		if len(found) != 1 || found[0].value == nil || utf8.RuneCountInString(unquoted(found[0].value)) > longest {
			return nil
		}
		return unquoted(found[0].value)
	}),
	function("json_unquote", 1, 1, text, func(c *call) any {
		if convert.FamilyOf(c.types[0]) != convert.JSON {
			if s := c.text(0); len(s) < 2 || s[0] != '"' || s[len(s)-1] != '"' {
				return s
			}
		}
		return unquoted(c.tree(0))
	}),
	function("json_quote", 1, 1, text, func(c *call) any { return string(convert.AppendJSON(nil, c.text(0))) }),
	function("json_pretty", 1, 1, text, func(c *call) any {
		var b bytes.Buffer
		c.fail(json.Indent(&b, convert.AppendJSON(nil, c.tree(0)), "", "  "))
		return b.String()
	}),
	function("json_valid", 1, 1, types.Boolean, func(c *call) any {
		if c.tree(0); c.values[0] == nil {
			return nil
		}
		valid := c.err == nil && convert.FamilyOf(c.types[0]) != convert.Bytes
		c.err = nil
		return valid
	}),
	function("json_type", 1, 1, text, func(c *call) any { return typeName(c.tree(0)) }),
	function("json_depth", 1, 1, types.Int64, func(c *call) any { return depth(hit{value: c.tree(0)}) }),
	function("json_length", 1, 2, types.Int64, func(c *call) any {
		tree := c.tree(0)
		if len(c.values) == 2 {
			tree = extract(c)
		}
		if members, ok := tree.(object); ok {
			return int64(len(members))
		}
		return int64(len(asArray(tree)))
	}),
	function("json_keys", 1, 2, types.JSON, func(c *call) any {
		members, ok := c.part(1).(object)
		if !ok {
			return c.fail(errNull)
		}
		names := array{}
		for _, name := range convert.MemberNames(members) {
			names = append(names, name)
		}
		return names
	}),
	function("json_contains", 2, 3, types.Boolean, func(c *call) any { return contains(c.part(2), c.tree(1)) }),
	function("json_contains_path", 3, expr.Many, types.Boolean, func(c *call) any {
		tree, all := c.tree(0), c.wantsAll(1)
		for i := 2; i < len(c.values); i++ {
			if found := len(c.path(i).find(tree)) > 0; found != all {
				return found
			}
		}
		return all
	}),
	function("json_overlaps", 2, 2, types.Boolean, func(c *call) any { return overlaps(c.tree(0), c.tree(1)) }),
	function("json_search", 3, expr.Many, types.JSON, search),
}

func extract(c *call) any {
	tree, several, found := c.tree(0), len(c.values) > 2, array{}
	for i := 1; i < len(c.values); i++ {
		p := c.path(i)
		several = several || p.isPattern()
		for _, h := range p.find(tree) {
			found = append(found, h.value)
		}
	}
	return c.results(found, several)
}

// results returns NULL for nothing found, and else an array if several are wanted.
func (c *call) results(found array, several bool) any {
	switch {
	case len(found) == 0:
		return c.fail(errNull)
	case several:
		return found
	}
	return found[0]
}

func search(c *call) any {
	tree, all, pattern, escape := c.tree(0), c.wantsAll(1), c.text(2), '\\'
	if len(c.values) > 3 && c.values[3] != nil && c.text(3) != "" {
		escape = []rune(c.text(3))[0]
	}
	wanted := map[string]bool{}
	for i := 4; i < len(c.values); i++ {
		for _, root := range c.path(i).find(tree) {
			for _, h := range root.appendAll(nil) {
				wanted[h.where] = true
			}
		}
	}
	var found array
	for _, h := range (hit{tree, "$"}).appendAll(nil) {
		if s, ok := h.value.(string); ok && (len(c.values) <= 4 || wanted[h.where]) && compare.Matches(s, pattern, escape) {
			found = append(found, h.where)
		}
	}
	return c.results(found, all && len(found) > 1)
}

func unquoted(tree any) string {
	if s, ok := tree.(string); ok {
		return s
	}
	return string(convert.AppendJSON(nil, tree))
}

func typeName(tree any) string {
	switch tree.(type) {
	case nil:
		return "NULL"
	case bool:
		return "BOOLEAN"
	case string:
		return "STRING"
	case object:
		return "OBJECT"
	case array:
		return "ARRAY"
	case float64:
		return "DOUBLE"
	case *apd.Decimal:
		return "DECIMAL"
	case uint64:
		return "UNSIGNED INTEGER"
	}
	return "INTEGER"
}

func depth(h hit) (below int64) {
	for _, child := range h.children() {
		below = max(below, depth(child))
	}
	return below + 1
}

func contains(whole, part any) bool {
	switch whole := whole.(type) {
	case object:
		members, ok := part.(object)
		for name, member := range members {
			own, has := whole[name]
			ok = ok && has && contains(own, member)
		}
		return ok
	case array:
		for _, wanted := range asArray(part) {
			if !slices.ContainsFunc(whole, func(own any) bool { return contains(own, wanted) }) {
				return false
			}
		}
		return true
	}
	return compare.EqualJSON(whole, part)
}

func isArray(tree any) bool { _, ok := tree.(array); return ok }

func overlaps(a, b any) bool {
	x, aIsObject := a.(object)
	if y, ok := b.(object); ok && aIsObject {
		return slices.ContainsFunc(slices.Collect(maps.Keys(x)), func(name string) bool {
			other, has := y[name]
			return has && compare.EqualJSON(x[name], other)
		})
	}
	return slices.ContainsFunc(asArray(a), func(element any) bool {
		return slices.ContainsFunc(asArray(b), func(other any) bool { return compare.EqualJSON(element, other) })
	})
}
