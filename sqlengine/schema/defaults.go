package schema

import (
	"fmt"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/mapping"
	"hsql/sqlengine/dialect/calendar"
	"hsql/sqlengine/dialect/expr"
)

var now = calendar.Functions[slices.IndexFunc(calendar.Functions, func(f *expr.Func) bool { return f.Name == "now" })]

// clockDefault is DEFAULT CURRENT_TIMESTAMP. The engine knows that by its spelling, and would show
// any other call as a literal: the time of the query.
type clockDefault struct {
	sql.Expression
	scale int
}

func (d clockDefault) String() string {
	if d.scale == 0 {
		return "NOW()"
	}
	return fmt.Sprintf("NOW(%d)", d.scale)
}

// defaultOf returns the default of a column of that type, or nil.
func defaultOf(c *mapping.Column, t sql.Type) (*sql.ColumnDefaultValue, error) {
	switch {
	case c.Default == "":
		return nil, nil
	case !c.DefaultsToClock():
		return sql.NewUnresolvedColumnDefaultValue(c.Default), nil
	}
	call, err := now.Call(sql.NewEmptyContext(), expression.NewLiteral(int64(c.Type.Scale), types.Int64))
	return &sql.ColumnDefaultValue{Expr: clockDefault{call, c.Type.Scale}, OutType: t}, err
}
