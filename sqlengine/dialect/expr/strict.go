package expr

import (
	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"

	"hsql/sqlengine/dialect/convert"
)

// Values are the arguments of one call, none of them NULL.
type Values struct {
	Ctx *sql.Context
	// Err is for a helper that reads an argument to leave a failure in.
	Err   error
	types []sql.Type
	// first spares most calls an allocation.
	first [3]any
	rest  []any
}

// Len counts the arguments.
func (v *Values) Len() int { return len(v.types) }

// At returns argument i and its type.
func (v *Values) At(i int) (any, sql.Type) {
	if i < len(v.first) {
		return v.first[i], v.types[i]
	}
	return v.rest[i-len(v.first)], v.types[i]
}

// Text reads argument i as a string.
func (v *Values) Text(i int) string { return convert.Text(v.At(i)) }

// Int reads argument i as an integer.
func (v *Values) Int(i int) int64 { x, t := v.At(i); return convert.Int(v.Ctx, x, t) }

// IntOr is Int for an argument that may be left out.
func (v *Values) IntOr(i int, otherwise int64) int64 {
	if i < v.Len() {
		return v.Int(i)
	}
	return otherwise
}

// Float reads argument i as a DOUBLE.
func (v *Values) Float(i int) float64 { x, t := v.At(i); return convert.Float(v.Ctx, x, t) }

// Decimal reads argument i as a DECIMAL.
func (v *Values) Decimal(i int) *apd.Decimal { x, t := v.At(i); return convert.Decimal(v.Ctx, x, t) }

// Strict returns the Body of a function that is NULL if any argument is. A function whose result is a
// number sees its arguments unrounded.
func Strict(ctx *sql.Context, args []sql.Expression, result sql.Type, f func(Values) (any, error)) Body {
	family := convert.FamilyOf(result)
	evals, argTypes := make([]Eval, len(args)), make([]sql.Type, len(args))
	for i, arg := range args {
		if family.IsNumber() {
			evals[i] = Unrounded(arg)
		} else {
			evals[i] = arg.Eval
		}
		argTypes[i] = arg.Type(ctx)
	}
	return Body{Type: result, Unrounded: family == convert.Exact, Eval: func(ctx *sql.Context, row sql.Row) (any, error) {
		values := Values{Ctx: ctx, types: argTypes}
		for i, eval := range evals {
			v, err := eval(ctx, row)
			switch {
			case v == nil || err != nil:
				return nil, err
			case i < len(values.first):
				values.first[i] = v
			default:
				values.rest = append(values.rest, v)
			}
		}
		return f(values)
	}}
}

// Fixed returns a strict function whose result always has the same type.
func Fixed(name string, minArgs, maxArgs int, result sql.Type, f func(Values) (any, error)) *Func {
	return &Func{Name: name, MinArgs: minArgs, MaxArgs: maxArgs, Bind: func(ctx *sql.Context, args []sql.Expression) (Body, error) {
		return Strict(ctx, args, result, f), nil
	}}
}

// Spelling returns a strict function that makes a string of what need not be one, such as HEX or DAYNAME.
func Spelling(name string, minArgs, maxArgs int, f func(Values) (any, error)) *Func {
	return &Func{Name: name, MinArgs: minArgs, MaxArgs: maxArgs, Bind: func(ctx *sql.Context, args []sql.Expression) (Body, error) {
		body := Strict(ctx, args, LiteralType(ctx), f)
		body.Coercibility = Coercible
		return body, nil
	}}
}
