package aggregate

import (
	"maps"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/sqlerr"
)

// collector is JSON_ARRAYAGG, or with a name before the value JSON_OBJECTAGG.
type collector struct {
	inMemory
	args     exprs
	elements types.JsonArray
	members  types.JsonObject
}

func bindCollector(_ *sql.Context, args exprs) (body, error) {
	return body{result: types.JSON, newBuffer: func() sql.AggregationBuffer {
		return &collector{args: args, members: types.JsonObject{}}
	}}, nil
}

func (c *collector) Update(ctx *sql.Context, row sql.Row) error {
	last := c.args[len(c.args)-1]
	v, err := last.Eval(ctx, row)
	if err == nil {
		v, err = convert.JSONMember(v, last.Type(ctx))
	}
	if err != nil || len(c.args) == 1 {
		c.elements = append(c.elements, v)
		return err
	}
	name, err := c.args[0].Eval(ctx, row)
	switch {
	case err != nil:
		return err
	case name == nil:
		return sqlerr.NullMemberName()
	}
	c.members[convert.Text(name, c.args[0].Type(ctx))] = v
	return nil
}

// Eval copies, since a window goes on adding.
func (c *collector) Eval(*sql.Context) (any, error) {
	switch {
	case len(c.elements) > 0:
		return types.JSONDocument{Val: slices.Clone(c.elements)}, nil
	case len(c.members) > 0:
		return types.JSONDocument{Val: maps.Clone(c.members)}, nil
	}
	return nil, nil
}
