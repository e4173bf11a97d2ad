package storetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"hsql/store"
)

type testCase struct {
	name string
	test func(f fixture)
}

// fixture is one case's rows in a table: those under a prefix that the case never has to spell.
type fixture struct {
	*testing.T
	store  store.Store
	table  store.TableName
	prefix string
}

// run gives each case rows of its own.
func (f fixture) run(t *testing.T, cases []testCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			c.test(fixture{T: t, store: f.store, table: f.table, prefix: t.Name() + "|"})
		})
	}
}

func (f fixture) key(row string) []byte { return []byte(f.prefix + row) }

// span takes an empty stop for the end of the fixture's rows.
func (f fixture) span(start, stop string) store.Span {
	if stop == "" && f.prefix != "" {
		return store.Span{Start: f.key(start), Stop: []byte(strings.TrimSuffix(f.prefix, "|") + "}")}
	}
	return store.Span{Start: f.key(start), Stop: f.key(stop)}
}

func (f fixture) mutate(m store.Mutation) store.Outcome {
	return f.store.Mutate(f.Context(), f.table, []store.Mutation{m})[0]
}

// write applies the edits to a row as one mutation.
func (f fixture) write(row string, edits ...store.Edit) {
	f.Helper()
	f.writeAll([]store.Mutation{{Key: f.key(row), Edits: edits}})
}

func (f fixture) writeAll(mutations []store.Mutation) {
	f.Helper()
	outcomes := f.store.Mutate(f.Context(), f.table, mutations)
	if len(outcomes) != len(mutations) {
		f.Fatalf("%d outcomes for %d mutations", len(outcomes), len(mutations))
	}
	for i, o := range outcomes {
		if o.Err != nil || !o.Applied {
			f.Fatalf("writing row %q: %+v", mutations[i].Key, o)
		}
	}
}

func (f fixture) get(selection store.Selection, rows ...string) store.Block {
	f.Helper()
	get := store.Get{Table: f.table, Selection: selection}
	for _, row := range rows {
		get.Keys = append(get.Keys, f.key(row))
	}
	block, err := f.store.Get(f.Context(), get)
	must(f.T, err)
	return block
}

// cell returns the newest cell of a column, which must exist.
func (f fixture) cell(row, name string) store.Cell {
	f.Helper()
	block := f.get(store.Selection{Columns: columns(name)}, row)
	if len(block) == 0 {
		f.Fatalf("row %q has no cell %s", row, name)
	}
	var c store.Cell
	block.Cut(&c)
	return c
}

// aim points a scan at the fixture's table, and at all of its rows unless it has a span.
func (f fixture) aim(scan store.Scan) store.Scan {
	if scan.Table = f.table; scan.Span.Start == nil && scan.Span.Stop == nil {
		scan.Span = f.span("", "")
	}
	return scan
}

func (f fixture) replies(scan store.Scan) []store.Block {
	f.Helper()
	blocks, err := readAll(f.Context(), f.store, f.aim(scan))
	must(f.T, err)
	return blocks
}

func (f fixture) scan(scan store.Scan) store.Block {
	f.Helper()
	return join(f.replies(scan))
}

// wantCells checks a block cell by cell.
func (f fixture) wantCells(got store.Block, want ...string) {
	f.Helper()
	equal(f.T, "cells", show(got, f.prefix), want)
}

// wantRead checks that a scan of all the fixture's rows, the reversed scan and a get agree on the cells.
func (f fixture) wantRead(selection store.Selection, want ...string) {
	f.Helper()
	what := fmt.Sprintf(" of %+v", selection)
	equal(f.T, "scan"+what, show(f.scan(store.Scan{Selection: selection}), f.prefix), want)
	equal(f.T, "reversed scan"+what, show(reverseRows(f.scan(store.Scan{Selection: selection, Reverse: true})), f.prefix), want)
	if rows := f.rowsOf(f.scan(store.Scan{Raw: true})); len(rows) > 0 {
		equal(f.T, "get"+what, show(f.get(selection, rows...), f.prefix), want)
	}
}

func (f fixture) rowsOf(block store.Block) []string {
	var rows []string
	for row := range block.Rows() {
		rows = append(rows, strings.TrimPrefix(string(row.FirstKey()), f.prefix))
	}
	return rows
}

// readAll returns copies of a scan's blocks.
func readAll(ctx context.Context, s store.Reader, scan store.Scan) ([]store.Block, error) {
	scanner := s.Scan(ctx, scan)
	defer scanner.Close()
	var blocks []store.Block
	for {
		block, err := scanner.Next()
		switch {
		case errors.Is(err, io.EOF):
			return blocks, nil
		case err != nil:
			return blocks, err
		case len(block) == 0:
			return blocks, errors.New("the scanner returned an empty block")
		}
		blocks = append(blocks, bytes.Clone(block))
	}
}

func join(blocks []store.Block) store.Block {
	var all store.Block
	for _, block := range blocks {
		all = append(all, block...)
	}
	return all
}

func reverseRows(block store.Block) store.Block {
	reversed, end := make(store.Block, len(block)), len(block)
	for row := range block.Rows() {
		end -= len(row)
		copy(reversed[end:], row)
	}
	return reversed
}

// chosenBefore divides the timestamps that cases choose from those of a clock.
const chosenBefore = 1_000_000

var markerNames = map[store.CellKind]string{
	store.DeleteVersion: "DeleteVersion",
	store.DeleteColumn:  "DeleteColumn",
	store.DeleteFamily:  "DeleteFamily",
}

func show(block store.Block, prefix string) []string {
	var lines []string
	for c := range block.Cells() {
		line := fmt.Sprintf("%s %s:%s", strings.TrimPrefix(string(c.Row), prefix), c.Family, c.Qualifier)
		if c.Timestamp < chosenBefore {
			line += fmt.Sprint("@", c.Timestamp)
		}
		if c.Kind == store.Put {
			lines = append(lines, line+"="+string(c.Value))
		} else {
			lines = append(lines, line+" "+markerNames[c.Kind])
		}
	}
	return lines
}

func keys(rows ...string) [][]byte {
	var all [][]byte
	for _, row := range rows {
		all = append(all, []byte(row))
	}
	return all
}

// column reads "family:qualifier".
func column(name string) store.Column {
	family, qualifier, _ := strings.Cut(name, ":")
	return store.Column{Family: family, Qualifier: qualifier}
}

func columns(names ...string) []store.Column {
	var all []store.Column
	for _, name := range names {
		all = append(all, column(name))
	}
	return all
}

func put(name, value string) store.Edit { return putAt(name, store.Now, value) }

func putAt(name string, timestamp int64, value string) store.Edit {
	return store.Edit{Kind: store.Put, Column: column(name), Value: []byte(value), Timestamp: timestamp}
}

func marker(kind store.CellKind, name string, timestamp int64) store.Edit {
	return store.Edit{Kind: kind, Column: column(name), Timestamp: timestamp}
}

func compare(name string, op store.Op, value string) store.ColumnValue {
	return store.ColumnValue{Column: column(name), Op: op, Value: []byte(value)}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantError(t *testing.T, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s: got error %v, want %v", what, got, want)
	}
}
