package short

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// Write takes INSERT or REPLACE ... VALUES, and UPDATE or DELETE of one table with nothing but a WHERE.
// It returns the bound statement, or nil.
func Write(ctx *sql.Context, statement ast.Statement, params map[string]sql.Expression, tables Tables) sql.Node {
	b := writeBinder{binder{ctx: ctx, params: params}, tables}
	var bound sql.Node
	switch s := statement.(type) {
	case *ast.Insert:
		bound = b.insert(s)
	case *ast.Update:
		bound = b.update(s)
	case *ast.Delete:
		bound = b.delete(s)
	}
	if b.failed {
		return nil
	}
	return bound
}

type writeBinder struct {
	binder
	tables Tables
}

// target returns the table to write, or nil.
func (b *writeBinder) target(name ast.TableName, privileges ...sql.PrivilegeType) sql.Node {
	table := b.tables(name, privileges...)
	if table == nil {
		return nil
	}
	b.columns, b.name = table.Schema(b.ctx), table.Name()
	var ids sql.ColSet
	for at := range b.columns {
		ids.Add(sql.ColumnId(firstID + at))
	}
	return plan.NewResolvedTable(table, nil, nil).WithColumns(ids)
}

func (b *writeBinder) insert(s *ast.Insert) sql.Node {
	values, ok := s.Rows.(*ast.AliasedValues)
	if !ok || !values.As.IsEmpty() || s.With != nil || len(s.Returning)+len(s.Partitions) > 0 {
		return nil
	}
	replaces, privileges := s.Action == ast.ReplaceStr, []sql.PrivilegeType{sql.PrivilegeType_Insert}
	if replaces {
		privileges = append(privileges, sql.PrivilegeType_Delete)
	}
	table := b.target(s.Table, privileges...)
	if table == nil {
		return nil
	}
	names := b.listed(s.Columns)
	rows := make([][]sql.Expression, len(values.Values))
	items, noColumns := make([]sql.Expression, 0, len(rows)*len(names)), binder{ctx: b.ctx, params: b.params}
	for i, row := range values.Values {
		if len(row) != len(names) {
			return nil
		}
		for _, item := range row {
			items = append(items, noColumns.operand(item))
		}
		if rows[i] = items[i*len(names):]; noColumns.failed {
			return nil
		}
	}
	b.proposedTable = planbuilder.OnDupValuesPrefix
	return plan.NewInsertInto(nil, plan.NewInsertDestination(b.columns, table), plan.NewValues(rows), replaces, names,
		b.assignments(ast.AssignmentExprs(s.OnDup)), s.Ignore != "")
}

// listed returns the names of the columns that an INSERT gives. It fails if another has a default,
// which only the engine can bind.
func (b *writeBinder) listed(columns ast.Columns) []string {
	names := make([]string, 0, len(b.columns))
	for _, column := range columns {
		at := b.columns.IndexOfColName(column.String())
		if at < 0 || slices.Contains(names, b.columns[at].Name) {
			b.fail()
			return nil
		}
		names = append(names, b.columns[at].Name)
	}
	for _, column := range b.columns {
		if len(columns) == 0 {
			names = append(names, column.Name)
		} else if column.Default != nil && !slices.Contains(names, column.Name) {
			b.fail()
		}
	}
	return names
}

func (b *writeBinder) assignments(set ast.AssignmentExprs) *plan.UpdateExprs {
	if len(set) == 0 {
		return nil
	}
	items := make([]sql.Expression, len(set))
	for i, item := range set {
		items[i] = expression.NewSetField(b.scalar(item.Name), b.operand(item.Expr))
	}
	return plan.NewUpdateExprs(items, len(items))
}

// operand binds an expression that has to be one value.
func (b *binder) operand(e ast.Expr) sql.Expression {
	switch e.(type) {
	case ast.ValTuple, *ast.ParenExpr:
		return b.fail()
	}
	return b.scalar(e)
}

func (b *writeBinder) update(s *ast.Update) sql.Node {
	if s.With != nil || s.Limit != nil || len(s.OrderBy)+len(s.Returning) > 0 {
		return nil
	}
	if rows := b.chosen(s.TableExprs, s.Where, sql.PrivilegeType_Update); rows != nil {
		return plan.NewUpdate(b.ctx, rows, s.Ignore != "", b.assignments(s.Exprs))
	}
	return nil
}

func (b *writeBinder) delete(s *ast.Delete) sql.Node {
	if s.With != nil || s.Limit != nil || len(s.OrderBy)+len(s.Returning)+len(s.Targets)+len(s.Partitions) > 0 {
		return nil
	}
	if rows := b.chosen(s.TableExprs, s.Where, sql.PrivilegeType_Delete); rows != nil {
		return plan.NewDeleteFrom(rows, nil, false)
	}
	return nil
}

// chosen returns the rows that an UPDATE or DELETE works on, or nil.
func (b *writeBinder) chosen(tables ast.TableExprs, where *ast.Where, privilege sql.PrivilegeType) sql.Node {
	from, name, ok := onlyTable(&ast.Select{From: tables})
	if !ok || !from.As.IsEmpty() {
		return nil
	}
	rows := b.target(name, privilege)
	if rows == nil || where == nil {
		return rows
	}
	condition := b.operand(where.Expr)
	if b.failed {
		return nil
	}
	return plan.NewFilter(b.ctx, condition, rows)
}
