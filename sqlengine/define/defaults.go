package define

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/mapping"
	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/sqlerr"
	"hsql/value"
)

// checkColumns checks what only the SQL engine can judge: collations and defaults. A mapping that
// failed there could not be queried at all.
func (r run) checkColumns(m *mapping.Mapping) error {
	for i := range m.Columns {
		c := &m.Columns[i]
		if _, err := convert.SQLType(&c.Type); err != nil {
			return sqlerr.Syntax.New("%v", c.Errorf("%w", err))
		}
		if c.Default == "" {
			continue
		}
		if err := r.checkDefault(m, c); err != nil {
			return invalidDefault.New("Invalid default value for %s: %s", value.QuoteName(c.Name), message(err))
		}
	}
	return nil
}

func (r run) checkDefault(m *mapping.Mapping, c *mapping.Column) error {
	statement, err := ast.Parse("SELECT " + c.Default)
	if err != nil {
		return err
	}
	switch {
	case len(find[ast.Select](statement)) > 1:
		return errors.New("a default cannot hold a subquery")
	case c.Default[0] != '(':
		for _, literal := range find[ast.SQLVal](statement) {
			if len(find[ast.FuncExpr](statement)) == 0 {
				return r.checkLiteral(c, literal)
			}
		}
		return nil
	}
	var others []string
	for i := range m.Columns {
		if other := &m.Columns[i]; other != c {
			others = append(others, "NULL AS "+value.QuoteName(other.Name))
		}
	}
	others = append(others, "NULL")
	return r.exec(fmt.Sprintf("SELECT %s FROM (SELECT %s) AS t LIMIT 0", c.Default, strings.Join(others, ", ")))
}

func (r run) checkLiteral(c *mapping.Column, literal ast.SQLVal) (err error) {
	target, text := convert.Target{Type: &c.Type, Name: c.Name, Row: 1}, string(literal.Val)
	if literal.Type == ast.StrVal {
		_, err = target.Store(r.ctx, text, types.LongText)
	} else if n, notInteger := strconv.ParseInt(text, 10, 64); literal.Type == ast.IntVal && notInteger == nil {
		_, err = target.Store(r.ctx, n, types.Int64)
	}
	return err
}

// find returns every T in a syntax tree. The parser's own Walk skips some branches, such as the
// WITH of a UNION.
func find[T any](root ast.SQLNode) (found []T) {
	var visit func(v reflect.Value)
	visit = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Pointer, reflect.Interface:
			visit(v.Elem())
		case reflect.Slice:
			for i := range v.Len() {
				visit(v.Index(i))
			}
		case reflect.Struct:
			if v.Type() == reflect.TypeFor[T]() && v.CanInterface() {
				found = append(found, v.Interface().(T))
			}
			for i := range v.NumField() {
				visit(v.Field(i))
			}
		}
	}
	visit(reflect.ValueOf(root))
	return found
}
