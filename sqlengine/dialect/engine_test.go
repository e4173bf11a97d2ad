package dialect_test

import (
	"cmp"
	"context"
	dbsql "database/sql"
	"flag"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	sqle "github.com/dolthub/go-mysql-server"
	"github.com/dolthub/go-mysql-server/memory"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
	"github.com/go-sql-driver/mysql"

	"hsql/internal/sqlscript"
	"hsql/sqlengine/dialect"
	"hsql/sqlengine/dialect/convert"
	"hsql/value"
)

var (
	record  = flag.String("record", "", "DSN of a MySQL, such as root@tcp(127.0.0.1:3306)/, whose answers replace those in the scripts; its database dialect_scripts is dropped")
	scripts = flag.String("scripts", "../../testdata/sql/dialect/*.txt", "the scripts to run")
)

// engine is a bare go-mysql-server with the dialect, over memory tables that have no indexes, as hsql's have none.
type engine struct {
	*sqle.Engine
	session sql.Session
}

func (e *engine) Build(ctx *sql.Context, n sql.Node, row sql.Row) (sql.RowIter, error) {
	return dialect.Build(ctx, e.Analyzer.ExecBuilder, n, row)
}

func newEngine() *engine {
	provider := memory.NewDBProvider(memory.NewDatabase("db"))
	overrides := sql.EngineOverrides{Builder: sql.BuilderOverrides{Parser: dialect.NewParser()}}
	e := &engine{
		Engine:  sqle.New(dialect.Install(analyzer.NewBuilder(provider).AddOverrides(overrides)).Build(), nil),
		session: memory.NewSession(sql.NewBaseSession(), provider),
	}
	e.Analyzer.ExecBuilder.PriorityBuilder = e
	e.session.SetCurrentDatabase("db")
	if err := e.session.SetSessionVariable(e.context(), "sql_mode", dialect.DefaultMode); err != nil {
		panic(err)
	}
	return e
}

func (e *engine) context() *sql.Context {
	return sql.NewContext(context.Background(), sql.WithSession(e.session))
}

// execute takes a statement through all four points of the dialect.
func (e *engine) execute(ctx *sql.Context, statement ast.Statement, text string) ([]sql.Row, sql.Schema, error) {
	node, flags, err := planbuilder.New(ctx, e.Analyzer.Catalog, nil).BindOnly(statement, text, nil)
	if err != nil {
		return nil, nil, err
	}
	if node, err = e.Analyzer.Analyze(ctx, node, nil, flags); err != nil {
		return nil, nil, err
	}
	if node, err = dialect.Rewrite(ctx, node); err != nil {
		return nil, nil, err
	}
	iter, err := e.Analyzer.ExecBuilder.Build(ctx, node, nil)
	if err != nil {
		return nil, nil, err
	}
	rows, err := sql.RowIterToRows(ctx, iter)
	return rows, node.Schema(ctx), err
}

func (e *engine) run(query string) (lines []string, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = cmp.Or(dialect.ErrorOfPanic(string(debug.Stack())), fmt.Errorf("panic: %v\n%s", r, debug.Stack()))
		}
		if err != nil {
			refusal := dialect.Error(err)
			err = &mysql.MySQLError{Number: uint16(refusal.Num), Message: refusal.Message}
		}
	}()
	ctx := e.context()
	ctx.ClearWarnings()
	statement, parsed, _, err := dialect.NewParser().Parse(ctx, query, false)
	if err != nil {
		return nil, err
	}
	dropKeys(statement)
	if insert, ok := statement.(*ast.Insert); ok {
		return nil, e.insert(ctx, insert)
	}
	rows, schema, err := e.execute(ctx, statement, parsed)
	if _, isQuery := statement.(ast.SelectStatement); !isQuery {
		return nil, err
	}
	for _, row := range rows {
		cells := make([][]byte, len(row))
		for i, v := range row {
			if v != nil && err == nil {
				cells[i], err = convert.AppendText([]byte{}, v, schema[i].Type)
			}
		}
		lines = append(lines, sqlscript.Line(cells))
	}
	return lines, err
}

// insert stores whole rows of VALUES through hsql's types.
func (e *engine) insert(ctx *sql.Context, insert *ast.Insert) error {
	table, _, err := e.Analyzer.Catalog.Table(ctx, "db", insert.Table.Name.String())
	if err != nil {
		return err
	}
	inserter := table.(sql.InsertableTable).Inserter(ctx)
	for _, tuple := range insert.Rows.(*ast.AliasedValues).Values {
		query := &ast.Select{}
		for _, item := range tuple {
			query.SelectExprs = append(query.SelectExprs, &ast.AliasedExpr{Expr: item})
		}
		rows, schema, err := e.execute(ctx, query, "")
		if err != nil {
			return err
		}
		for i, column := range table.Schema(ctx) {
			t, err := convert.ValueType(column.Type)
			if err != nil {
				return err
			}
			if t.Kind == value.Time {
				t.Scale = 0 // the engine's DDL gives every TIME six digits
			}
			stored, err := convert.Target{Type: t, Name: column.Name, Lenient: insert.Ignore != ""}.Store(ctx, rows[0][i], schema[i].Type)
			if err != nil {
				return err
			}
			rows[0][i] = convert.GoValue(t, stored)
		}
		if err := inserter.Insert(ctx, rows[0]); err != nil {
			return err
		}
	}
	return inserter.Close(ctx)
}

func dropKeys(statement ast.Statement) {
	if ddl, ok := statement.(*ast.DDL); ok && ddl.TableSpec != nil {
		ddl.TableSpec.Indexes = nil
		for _, column := range ddl.TableSpec.Columns {
			column.Type.KeyOpt = 0
		}
	}
}

// realMySQL returns a runner on an empty database of the server that -record names.
func realMySQL(t *testing.T) sqlscript.Runner {
	t.Helper()
	db, err := dbsql.Open("mysql", *record)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	conn, err := db.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	run := sqlscript.Text(t.Context(), conn)
	for _, statement := range []string{
		"drop database if exists dialect_scripts", "create database dialect_scripts collate utf8mb4_0900_bin",
		"use dialect_scripts", "set names utf8mb4 collate utf8mb4_0900_bin", "set time_zone = '+00:00'",
	} {
		if _, err := run(statement); err != nil {
			t.Fatal(err)
		}
	}
	return run
}

func readScript(t *testing.T, path string) *sqlscript.Script {
	t.Helper()
	script, err := sqlscript.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return script
}

func TestScripts(t *testing.T) {
	paths, err := filepath.Glob(*scripts)
	if len(paths) == 0 {
		t.Fatal("no scripts", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			if *record != "" {
				if err := readScript(t, path).Record(realMySQL(t)); err != nil {
					t.Fatal(err)
				}
			}
			for _, failure := range readScript(t, path).Check(newEngine().run) {
				t.Error(failure)
			}
		})
	}
}

func TestAwkwardStatements(t *testing.T) {
	script := readScript(t, "../../testdata/sql/mysql-answers.txt")
	// These need a table that converts TIMESTAMP columns as it reads them, which hsql's does.
	script.Statements = slices.DeleteFunc(script.Statements, func(s sqlscript.Statement) bool {
		return strings.Contains(s.SQL, "unix_timestamp(ts)") || strings.Contains(s.SQL, "where ts=")
	})
	for _, failure := range script.Check(newEngine().run) {
		t.Error(failure)
	}
}
