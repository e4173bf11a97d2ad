package scalar

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/compare"
	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
)

var choiceFunctions = []*expr.Func{
	{Name: "if", MinArgs: 3, MaxArgs: 3, Bind: bindCase},
	{Name: "coalesce", MinArgs: 1, MaxArgs: expr.Many, Bind: bindCoalesce},
	{Name: "ifnull", MinArgs: 2, MaxArgs: 2, Bind: bindCoalesce},
	{Name: "nullif", MinArgs: 2, MaxArgs: 2, Bind: bindNullIf},
	extreme("least", -1), extreme("greatest", 1),
}

// Truth is its argument as a condition.
var Truth = expr.Fixed("truth", 1, 1, types.Boolean, func(v values) (any, error) { return v.Float(0) != 0, nil })

// Parenthesized is its argument. It shows an average with the digits of its type, and keeps the rest for
// calculations.
var Parenthesized = &expr.Func{
	Name: "()", MinArgs: 1, MaxArgs: 1, Spell: func(args []string) string { return "(" + args[0] + ")" },
	Bind: func(ctx *sql.Context, args exprs) (expr.Body, error) {
		return expr.Body{Type: args[0].Type(ctx), Eval: args[0].Eval, Unrounded: true}, nil
	},
}

// Case takes conditions and results in turn, and last the result of ELSE.
var Case = &expr.Func{Name: "case", MinArgs: 3, MaxArgs: expr.Many, Bind: bindCase, Spell: func(args []string) string {
	words := []string{"CASE"}
	for ; len(args) > 1; args = args[2:] {
		words = append(words, "WHEN", args[0], "THEN", args[1])
	}
	return strings.Join(append(words, "ELSE", args[0], "END"), " ")
}}

// Switch is CASE with an operand, which comes before the arguments of Case.
var Switch = &expr.Func{
	Name: "switch", MinArgs: 4, MaxArgs: expr.Many, Bind: bindSwitch,
	Spell: func(args []string) string {
		return "CASE " + args[0] + strings.TrimPrefix(Case.Spell(args[1:]), "CASE")
	},
}

// held stands for an expression that has been evaluated already.
type held struct {
	sql.Expression
	value any
}

func (h *held) Children() []sql.Expression              { return nil }
func (h *held) Eval(*sql.Context, sql.Row) (any, error) { return h.value, nil }

func (h *held) CollationCoercibility(ctx *sql.Context) (sql.CollationID, byte) {
	return expr.CollationOf(ctx, h.Expression)
}

func bindSwitch(ctx *sql.Context, args exprs) (expr.Body, error) {
	operand, cases := args[0], slices.Clone(args[1:])
	var whens exprs
	for i := 0; i+1 < len(cases); i += 2 {
		whens = append(whens, cases[i])
	}
	operand, err := expr.Against(ctx, operand, whens...)
	if err != nil {
		return expr.Body{}, err
	}
	once := &held{Expression: operand}
	if _, isColumn := operand.(*expression.GetField); !isColumn && !expr.IsConstant(operand) {
		operand = once
	}
	for i := 0; i+1 < len(cases); i += 2 {
		equal, err := compare.New(ctx, compare.Equal, operand, cases[i])
		if err != nil {
			return expr.Body{}, err
		}
		cases[i] = equal
	}
	body, err := bindCase(ctx, cases)
	choose := body.Eval
	body.Eval = func(ctx *sql.Context, row sql.Row) (_ any, err error) {
		if once.value, err = once.Expression.Eval(ctx, row); err != nil {
			return nil, err
		}
		return choose(ctx, row)
	}
	return body, err
}

// branches returns the common type of the expressions, and for each an Eval that yields that type.
func branches(ctx *sql.Context, results exprs) (sql.Type, []expr.Eval, error) {
	common, err := expr.CommonType(ctx, results...)
	evals := make([]expr.Eval, len(results))
	for i, result := range results {
		eval, from := result.Eval, result.Type(ctx)
		if convert.FamilyOf(common).IsNumber() {
			eval = expr.Unrounded(result)
		}
		evals[i] = func(ctx *sql.Context, row sql.Row) (any, error) {
			v, err := eval(ctx, row)
			return expr.Widen(ctx, v, from, common), err
		}
	}
	return common, evals, err
}

func bindCase(ctx *sql.Context, args exprs) (expr.Body, error) {
	var conditionTypes []sql.Type
	var results exprs
	for i := 0; i+1 < len(args); i += 2 {
		conditionTypes, results = append(conditionTypes, args[i].Type(ctx)), append(results, args[i+1])
	}
	common, evals, err := branches(ctx, append(results, args[len(args)-1]))
	return expr.Body{Type: common, Unrounded: true, Eval: func(ctx *sql.Context, row sql.Row) (any, error) {
		for i, t := range conditionTypes {
			v, err := args[2*i].Eval(ctx, row)
			if err != nil {
				return nil, err
			}
			if convert.Truth(ctx, v, t) {
				return evals[i](ctx, row)
			}
		}
		return evals[len(evals)-1](ctx, row)
	}}, err
}

func bindCoalesce(ctx *sql.Context, args exprs) (expr.Body, error) {
	common, evals, err := branches(ctx, args)
	return expr.Body{Type: common, Unrounded: true, Eval: func(ctx *sql.Context, row sql.Row) (any, error) {
		for _, eval := range evals {
			if v, err := eval(ctx, row); v != nil || err != nil {
				return v, err
			}
		}
		return nil, nil
	}}, err
}

func bindNullIf(ctx *sql.Context, args exprs) (expr.Body, error) {
	equal, err := compare.New(ctx, compare.Equal, args[0], args[1])
	if err != nil {
		return expr.Body{}, err
	}
	return bindCase(ctx, exprs{equal, expr.Null, args[0]})
}

// extreme is LEAST for a direction of -1 and GREATEST for 1.
func extreme(name string, direction int) *expr.Func {
	return &expr.Func{Name: name, MinArgs: 2, MaxArgs: expr.Many, Bind: func(ctx *sql.Context, args exprs) (expr.Body, error) {
		common, err := expr.CommonType(ctx, args...)
		if err != nil {
			return expr.Body{}, err
		}
		// Beside a date, strings are dates, though the result is a string again.
		compared := common
		if at := slices.IndexFunc(args, func(e sql.Expression) bool { return expr.Family(ctx, e).IsInstant() }); at >= 0 && !convert.FamilyOf(common).IsInstant() {
			compared = args[at].Type(ctx)
		}
		domain := compare.DomainOf(ctx, expr.NullOf(compared))
		return expr.Strict(ctx, args, common, func(v values) (any, error) {
			var best any
			for i := range v.Len() {
				x, t := v.At(i)
				if x = expr.Widen(v.Ctx, x, t, compared); i == 0 || domain.Compare(v.Ctx, x, compared, best, compared) == direction {
					best = x
				}
			}
			return expr.Widen(v.Ctx, best, compared, common), nil
		}), nil
	}}
}
