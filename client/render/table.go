package render

import (
	"database/sql/driver"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

const (
	// A table is measured and written a page at a time. A page ends at
	// whichever of these limits comes first.
	pageRows  = 1000
	pageBytes = 4 << 20
	// A longer line sticks out, so that one huge value does not pad every row.
	maxColumnWidth = 500
)

// NewTable writes a boxed table, aligned by the width that text takes on a
// terminal. If a later page needs wider columns, it gets a header of its own.
func NewTable(w io.Writer, columns []Column) Writer {
	t := &tableWriter{output: output{to: w}, columns: columns, widths: make([]int, len(columns))}
	for i, column := range columns {
		t.header = append(t.header, t.measure(i, PrintableLine(column.Name)))
	}
	return t
}

type tableWriter struct {
	output
	columns []Column
	header  []cell
	widths  []int
	widened bool   // since the header was last written
	rule    string // the border that fits the rows written so far
	page    [][]cell
	held    int // bytes in page
}

// A cell is the lines of one value.
type cell []cellLine

type cellLine struct {
	text  string
	width int
}

// shown is a value as people read it.
func shown(kind Kind, v driver.Value) string {
	if v == nil {
		return "NULL"
	}
	return Printable(string(appendPlain(nil, kind, v)))
}

// measure cuts text into lines and widens the column to hold them.
func (t *tableWriter) measure(column int, text string) cell {
	var c cell
	for line := range strings.SplitSeq(text, "\n") {
		width := len(line)
		if utf8.RuneCountInString(line) != width { // not ASCII
			width = uniseg.StringWidth(line)
		}
		c = append(c, cellLine{line, width})
		if needed := min(max(width, 1), maxColumnWidth); needed > t.widths[column] {
			t.widths[column], t.widened = needed, true
		}
	}
	t.held += len(text)
	return c
}

func (t *tableWriter) Row(values []driver.Value) error {
	row := make([]cell, len(values))
	for i, v := range values {
		row[i] = t.measure(i, shown(t.columns[i].Kind, v))
	}
	t.page = append(t.page, row)
	if len(t.page) < pageRows && t.held < pageBytes {
		return nil
	}
	return t.writePage()
}

func (t *tableWriter) Close() error {
	if err := t.writePage(); err != nil {
		return err
	}
	t.buf = append(t.buf, t.rule...)
	return t.output.Close()
}

func (t *tableWriter) writePage() error {
	if t.widened {
		if err := t.writeHeader(); err != nil {
			return err
		}
	}
	for _, row := range t.page {
		if err := t.writeRow(row); err != nil {
			return err
		}
	}
	t.page, t.held = t.page[:0], 0
	return t.output.Close()
}

func (t *tableWriter) writeHeader() error {
	t.buf = append(t.buf, t.rule...)
	t.rule, t.widened = "+", false
	for _, width := range t.widths {
		t.rule += strings.Repeat("-", width+2) + "+"
	}
	t.rule += "\n"
	t.buf = append(t.buf, t.rule...)
	err := t.writeRow(t.header)
	if len(t.page) > 0 {
		t.buf = append(t.buf, t.rule...)
	}
	return err
}

func (t *tableWriter) writeRow(row []cell) error {
	height := 0
	for _, c := range row {
		height = max(height, len(c))
	}
	for n := range height {
		t.buf = append(t.buf, '|')
		for i, c := range row {
			var line cellLine
			if n < len(c) {
				line = c[n]
			}
			left, right := 0, t.widths[i]-line.width
			if t.columns[i].Kind == Number {
				left, right = right, left
			}
			t.buf = append(t.buf, " "+spaces(left)+line.text+spaces(right)+" |"...)
		}
		if err := t.endLine(); err != nil {
			return err
		}
	}
	return nil
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }
