package scalar

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
)

// listFunctions pick from a list of strings, and join them.
var listFunctions = []*expr.Func{
	{Name: "field", MinArgs: 2, MaxArgs: expr.Many, Bind: bindField},
	{Name: "concat_ws", MinArgs: 2, MaxArgs: expr.Many, Bind: func(ctx *sql.Context, args exprs) (expr.Body, error) {
		return withNulls(ctx, args, args, func(v []any, argTypes []sql.Type) any {
			if v[0] == nil {
				return nil
			}
			return join(v[1:], argTypes[1:], convert.Text(v[0], argTypes[0]), func(int) bool { return true })
		})
	}},
	picking("elt", func(n int64, v []any, argTypes []sql.Type) any {
		if n < 1 || n > int64(len(v)) || v[n-1] == nil {
			return nil
		}
		return convert.Text(v[n-1], argTypes[n-1])
	}),
	picking("make_set", func(bits int64, v []any, argTypes []sql.Type) any {
		return join(v, argTypes, ",", func(i int) bool { return uint64(bits)>>i&1 != 0 })
	}),
	{Name: "export_set", MinArgs: 3, MaxArgs: 5, Bind: bindExportSet},
}

// withNulls returns the Body of a function that takes NULL arguments. Its result is NULL, or a string in the
// collation under which the given expressions meet.
func withNulls(ctx *sql.Context, args, collated exprs, f func([]any, []sql.Type) any) (expr.Body, error) {
	collation, err := expr.Collation(ctx, collated...)
	result, argTypes := expr.StringType(collation), make([]sql.Type, len(args))
	for i, arg := range args {
		argTypes[i] = arg.Type(ctx)
	}
	return expr.Body{Type: result, Eval: func(ctx *sql.Context, row sql.Row) (_ any, err error) {
		v := make([]any, len(args))
		for i, arg := range args {
			if v[i], err = arg.Eval(ctx, row); err != nil {
				return nil, err
			}
		}
		return expr.Widen(ctx, f(v, argTypes), types.LongText, result), nil
	}}, err
}

// picking is a function of an integer and a list of strings.
func picking(name string, f func(n int64, v []any, argTypes []sql.Type) any) *expr.Func {
	return &expr.Func{Name: name, MinArgs: 2, MaxArgs: expr.Many, Bind: func(ctx *sql.Context, args exprs) (expr.Body, error) {
		return withNulls(ctx, append(asNumbers(args[:1]), args[1:]...), args[1:], func(v []any, argTypes []sql.Type) any {
			if v[0] == nil {
				return nil
			}
			return f(int64(Bits(nil, v[0], argTypes[0])), v[1:], argTypes[1:])
		})
	}}
}

// join leaves out NULL.
func join(v []any, argTypes []sql.Type, separator string, wanted func(int) bool) string {
	var parts []string
	for i, part := range v {
		if part != nil && wanted(i) {
			parts = append(parts, convert.Text(part, argTypes[i]))
		}
	}
	return strings.Join(parts, separator)
}

func bindExportSet(ctx *sql.Context, args exprs) (expr.Body, error) {
	collation, err := expr.Collation(ctx, args[1:min(len(args), 4)]...)
	result := expr.StringType(collation)
	return expr.Strict(ctx, append(asNumbers(args[:1]), args[1:]...), result, func(v values) (any, error) {
		bits, separator, parts := bitsOf(&v, 0), ",", make([]string, min(uint64(v.IntOr(4, 64)), 64))
		if v.Len() > 3 {
			separator = v.Text(3)
		}
		for i := range parts {
			parts[i] = v.Text(2 - int(bits>>i&1))
		}
		return expr.Widen(v.Ctx, strings.Join(parts, separator), types.LongText, result), nil
	}), err
}

func bindField(ctx *sql.Context, args exprs) (expr.Body, error) {
	cases := exprs{args[0]}
	for i, arg := range args[1:] {
		cases = append(cases, arg, expr.Int(int64(i+1)))
	}
	return bindSwitch(ctx, append(cases, expr.Int(0)))
}
