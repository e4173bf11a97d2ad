package dml

import (
	"io"
	"strconv"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/sqlerr"
	"hsql/sqlengine/dml/tuples"
	"hsql/value"
)

func (ins *insert) fromValues(values *plan.Values) source {
	rows := values.ExpressionTuples
	if len(rows[0]) > 0 {
		if literals, ok := rows[0][0].(*literalRows); ok {
			return ins.fromLiterals(literals.list.Literals)
		}
	}
	return source{rows: len(rows), next: func() error {
		if len(rows) == 0 {
			return io.EOF
		}
		for i, e := range rows[0] {
			if _, isDefault := asDefault(e); isDefault {
				continue
			}
			e, err := ins.compile(e, noColumn)
			if err != nil {
				return err
			}
			v, err := ins.evaluate(ins.listed[i], e, nil)
			if err = ins.set(ins.listed[i], v, err); err != nil {
				return err
			}
		}
		rows = rows[1:]
		return nil
	}}
}

func noColumn(field *expression.GetField) (int, error) {
	return 0, sqlerr.Unsupported("the column " + value.QuoteName(field.Name()) + " in VALUES")
}

func (ins *insert) fromLiterals(literals []tuples.Literal) source {
	return source{rows: len(literals) / len(ins.listed), next: func() error {
		if len(literals) == 0 {
			return io.EOF
		}
		for i, column := range ins.listed {
			v, err := ins.convertLiteral(column, literals[i])
			if err = ins.set(column, v, err); err != nil {
				return err
			}
		}
		literals = literals[len(ins.listed):]
		return nil
	}}
}

func (t *target) convertLiteral(column int, l tuples.Literal) (value.Value, error) {
	switch l.Kind {
	case tuples.Null:
		return value.Null, nil
	case tuples.String:
		return t.convert(column, l.Text, types.LongText)
	case tuples.Binary:
		return t.convert(column, []byte(l.Text), types.LongBlob)
	case tuples.Integer:
		if n, err := strconv.ParseInt(l.Text, 10, 64); err == nil {
			return t.convert(column, n, types.Int64)
		}
	}
	if l.Kind == tuples.Float || t.columns[column].Type.Kind == value.Double {
		f, err := strconv.ParseFloat(l.Text, 64)
		if err != nil {
			return value.Null, codeIllegalValue.New("Illegal double '%s' value found during parsing", l.Text)
		}
		if f == 0 && l.Kind != tuples.Float {
			f = 0 // an exact number has no negative zero
		}
		return t.convert(column, f, types.Float64)
	}
	d := convert.ParseDecimal(l.Text)
	return t.convert(column, d, decimalTypes[min(max(int(-d.Exponent), 0), len(decimalTypes)-1)])
}

// decimalTypes are the types of decimal literals, by scale. Making one costs more than a whole row.
var decimalTypes = func() (byScale [types.DecimalTypeMaxScale + 1]sql.Type) {
	for scale := range byScale {
		byScale[scale] = convert.DecimalType(value.MaxDigits, scale)
	}
	return byScale
}()
