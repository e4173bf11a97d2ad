package compare

import (
	"slices"
	"strings"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/expr"
)

// candidates are rows that all meet the left side of an IN in the same domains.
type candidates struct {
	pairs []pair
	keys  map[string]struct{}
	// complete and partial hold, for the rows without and with a NULL, each member's key or "" for NULL.
	complete, partial [][]string
}

func (c *candidates) add(ctx *sql.Context, row []any, typeOf func(int) sql.Type) {
	members := make([]string, len(row))
	for i, v := range row {
		if v != nil {
			var buf [32]byte
			members[i] = string(c.pairs[i].AppendKey(ctx, buf[:0], v, typeOf(i)))
		}
	}
	if c.keys == nil {
		c.keys = map[string]struct{}{}
	}
	key := strings.Join(members, "")
	if slices.Contains(members, "") {
		if len(row) > 1 || len(c.partial) == 0 {
			c.partial = append(c.partial, members)
		}
	} else if _, seen := c.keys[key]; !seen {
		c.keys[key] = struct{}{}
		if len(row) > 1 || len(c.complete) == 0 {
			c.complete = append(c.complete, members)
		}
	}
}

// find says whether the left side equals a candidate, or else whether a NULL leaves that unknown.
func (c *candidates) find(ctx *sql.Context, row sql.Row) (found, unknown bool, err error) {
	var keyBuf [64]byte
	var endsBuf [4]int
	key, ends, hasNull := keyBuf[:0], append(endsBuf[:0], 0), false
	for i := range c.pairs {
		p := &c.pairs[i]
		v, err := p.left.Eval(ctx, row)
		if err != nil {
			return false, false, err
		}
		if v == nil {
			hasNull = true
		} else {
			key = p.AppendKey(ctx, key, v, p.leftType)
		}
		ends = append(ends, len(key))
	}
	if _, found := c.keys[string(key)]; found && !hasNull {
		return true, false, nil
	}
	mayEqual := func(members []string) bool {
		for i, member := range members {
			if own := key[ends[i]:ends[i+1]]; member != "" && len(own) > 0 && member != string(own) {
				return false
			}
		}
		return true
	}
	return false, slices.ContainsFunc(c.partial, mayEqual) || hasNull && slices.ContainsFunc(c.complete, mayEqual), ctx.Err()
}

func verdict(found, unknown bool, err error) (any, error) {
	if err != nil || unknown && !found {
		return nil, err
	}
	return found, nil
}

// In returns left IN right, where right is a list or a subquery.
func In(ctx *sql.Context, left, right sql.Expression) (sql.Expression, error) {
	args := elements(left)
	width := len(args)
	if subquery, ok := right.(*plan.Subquery); ok {
		return newSubqueryTest(ctx, "IN", args, subquery)
	}
	list, ok := right.(expression.Tuple)
	if !ok {
		list = expression.Tuple{right}
	}
	args = slices.Grow(args, width*len(list))
	for i, item := range list {
		if args = appendElements(args, item); len(args) != width*(i+2) {
			return nil, wrongWidth(width)
		}
	}
	f := &expr.Func{Name: "in", MaxArgs: expr.Many}
	f.Spell = func(args []string) string {
		var rows []string
		for row := range slices.Chunk(args, width) {
			rows = append(rows, spellRow(row))
		}
		return "(" + rows[0] + " IN (" + strings.Join(rows[1:], ", ") + "))"
	}
	f.Bind = func(ctx *sql.Context, args []sql.Expression) (expr.Body, error) {
		// The analyzer binds an expression anew many times, so a long list is indexed on first use.
		list := sync.OnceValues(func() (*inList, error) { return newInList(ctx, args[:width], args[width:]) })
		return expr.Body{Type: types.Boolean, Eval: func(ctx *sql.Context, row sql.Row) (any, error) {
			l, err := list()
			if err != nil {
				return nil, err
			}
			return verdict(l.find(ctx, row))
		}}, nil
	}
	return f.Call(ctx, args...)
}

type inList struct {
	constants []*candidates
	// others are comparisons with the items that depend on the row.
	others []expr.Eval
}

func newInList(ctx *sql.Context, left, items []sql.Expression) (*inList, error) {
	l := &inList{}
	values := make([]any, len(left))
	for item := range slices.Chunk(items, len(left)) {
		pairs, err := newPairs(ctx, left, item)
		if err != nil {
			return nil, err
		}
		constant := true
		for i := 0; i < len(pairs) && constant; i++ {
			values[i], constant = expr.Constant(ctx, pairs[i].right)
			constant = constant && !expr.IsConstant(left[i])
		}
		if !constant {
			equal, err := Equal.bind(ctx, slices.Concat(left, item))
			if err != nil {
				return nil, err
			}
			l.others = append(l.others, equal.Eval)
			continue
		}
		at := slices.IndexFunc(l.constants, func(c *candidates) bool {
			return slices.EqualFunc(c.pairs, pairs, func(a, b pair) bool { return a.Domain == b.Domain })
		})
		if at < 0 {
			at, l.constants = len(l.constants), append(l.constants, &candidates{pairs: pairs})
		}
		l.constants[at].add(ctx, values, func(i int) sql.Type { return pairs[i].rightType })
	}
	return l, nil
}

func (l *inList) find(ctx *sql.Context, row sql.Row) (found, unknown bool, err error) {
	for _, c := range l.constants {
		found, maybe, err := c.find(ctx, row)
		if found || err != nil {
			return found, false, err
		}
		unknown = unknown || maybe
	}
	for _, equal := range l.others {
		v, err := equal(ctx, row)
		if v == true || err != nil {
			return true, false, err
		}
		unknown = unknown || v == nil
	}
	return false, unknown, nil
}
