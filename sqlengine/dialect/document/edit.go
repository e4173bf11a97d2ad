package document

import (
	"maps"
	"slices"

	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/sqlerr"
)

var editFunctions = []*expr.Func{
	function("json_array", 0, expr.Many, types.JSON, func(c *call) any {
		elements := make(array, len(c.values))
		for i := range elements {
			elements[i] = c.member(i)
		}
		return elements
	}),
	function("json_object", 0, expr.Many, types.JSON, func(c *call) any {
		members := object{}
		for i := range c.pairs(0) {
			if c.values[i] == nil {
				return c.fail(sqlerr.NullMemberName())
			}
			members[c.text(i)] = c.member(i + 1)
		}
		return members
	}),
	editor("json_insert", insert), editor("json_replace", replace),
	editor("json_set", func(c *call, tree any, p path, v any) any {
		if len(p.find(tree)) > 0 {
			return replace(c, tree, p, v)
		}
		return insert(c, tree, p, v)
	}),
	editor("json_array_append", func(_ *call, tree any, p path, v any) any {
		return p.edit(tree, func(old any) any { return append(slices.Clone(asArray(old)), v) })
	}),
	editor("json_array_insert", func(c *call, tree any, p path, v any) any {
		if len(p) == 0 || p[len(p)-1].kind != toElement {
			return c.fail(sqlerr.JSONNotElement.New("A path expression is not a path to a cell in an array."))
		}
		return editParent(tree, p, func(parent any, last step) any {
			if isArray(parent) {
				return inserted(asArray(parent), last, v)
			}
			return parent
		})
	}),
	function("json_remove", 2, expr.Many, types.JSON, remove),
	function("json_merge_patch", 2, expr.Many, types.JSON, mergePatch),
	function("json_merge_preserve", 2, expr.Many, types.JSON, func(c *call) any {
		tree := c.tree(0)
		for i := 1; i < len(c.values); i++ {
			tree = merged(tree, c.tree(i))
		}
		return tree
	}),
}

// pairs yields the index of every other argument from first on.
func (c *call) pairs(first int) func(yield func(int) bool) {
	if (len(c.values)-first)%2 != 0 {
		c.fail(sqlerr.WrongCount(c.name))
	}
	return func(yield func(int) bool) {
		for i := first; i+1 < len(c.values); i += 2 {
			if !yield(i) {
				return
			}
		}
	}
}

// editor is a function of a document and pairs of a place and a value.
func editor(name string, edit func(c *call, tree any, p path, v any) any) *expr.Func {
	return function(name, 3, expr.Many, types.JSON, func(c *call) any {
		tree := c.tree(0)
		for i := range c.pairs(1) {
			tree = edit(c, tree, c.place(i), c.member(i+1))
		}
		return tree
	})
}

func editParent(tree any, p path, change func(parent any, last step) any) any {
	return p[:len(p)-1].edit(tree, func(parent any) any { return change(parent, p[len(p)-1]) })
}

func replace(_ *call, tree any, p path, v any) any { return p.edit(tree, func(any) any { return v }) }

func insert(_ *call, tree any, p path, v any) any {
	if len(p.find(tree)) > 0 {
		return tree
	}
	return editParent(tree, p, func(parent any, last step) any {
		if last.kind == toElement {
			return inserted(asArray(parent), last, v)
		}
		if members, ok := parent.(object); ok {
			return with(members, last.name, v)
		}
		return parent
	})
}

// inserted puts v at an index, or at the end that the index lies beyond.
func inserted(elements array, at step, v any) array {
	return slices.Insert(slices.Clone(elements), max(0, min(within(elements, at.first), len(elements))), v)
}

func remove(c *call) any {
	tree := c.tree(0)
	for i := 1; i < len(c.values); i++ {
		p := c.place(i)
		if len(p) == 0 {
			return c.fail(sqlerr.JSONWholeDocument.New("The path expression '$' is not allowed in this context."))
		}
		tree = editParent(tree, p, func(parent any, last step) any {
			switch parent := parent.(type) {
			case object:
				if last.kind == toMember {
					parent = maps.Clone(parent)
					delete(parent, last.name)
				}
				return parent
			case array:
				if at := within(parent, last.first); last.kind == toElement && 0 <= at && at < len(parent) {
					return slices.Delete(slices.Clone(parent), at, at+1)
				}
			}
			return parent
		})
	}
	return tree
}

// mergePatch is unknown after a NULL, until a patch that is no object replaces everything.
func mergePatch(c *call) (tree any) {
	unknown := false
	for i, v := range c.values {
		if v == nil {
			unknown = true
			continue
		}
		patch := c.tree(i)
		if _, ok := patch.(object); !ok || i == 0 {
			tree, unknown = patch, false
		} else {
			tree = patched(tree, patch)
		}
	}
	if unknown {
		return c.fail(errNull)
	}
	return tree
}

func patched(tree, patch any) any {
	changes, ok := patch.(object)
	if !ok {
		return patch
	}
	old, _ := tree.(object)
	members := object{}
	maps.Copy(members, old)
	for name, change := range changes {
		if members[name] = patched(members[name], change); change == nil {
			delete(members, name)
		}
	}
	return members
}

func merged(a, b any) any {
	members, aIsObject := a.(object)
	others, bIsObject := b.(object)
	if !aIsObject || !bIsObject {
		return slices.Concat(asArray(a), asArray(b))
	}
	members = maps.Clone(members)
	for name, other := range others {
		if own, ok := members[name]; ok {
			other = merged(own, other)
		}
		members[name] = other
	}
	return members
}
