package render

import (
	"database/sql/driver"
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"
)

// NewVertical writes each row as a block with one column to a line, for \G.
func NewVertical(w io.Writer, columns []Column) Writer {
	width := 0
	for _, column := range columns {
		width = max(width, uniseg.StringWidth(PrintableLine(column.Name)))
	}
	v := &verticalWriter{output: output{to: w}, columns: columns, nextLine: "\n" + spaces(width+2)}
	for _, column := range columns {
		name := PrintableLine(column.Name)
		v.labels = append(v.labels, "\n"+spaces(width-uniseg.StringWidth(name))+name+": ")
	}
	return v
}

type verticalWriter struct {
	output
	columns  []Column
	labels   []string
	nextLine string // indents a value's further lines, so none can pass for a column
	rows     int
}

func (v *verticalWriter) Row(values []driver.Value) error {
	const stars = "***************************"
	v.rows++
	v.buf = fmt.Appendf(v.buf, "%s %d. row %s", stars, v.rows, stars)
	for i, value := range values {
		v.buf = append(v.buf, v.labels[i]...)
		v.buf = append(v.buf, strings.ReplaceAll(shown(v.columns[i].Kind, value), "\n", v.nextLine)...)
	}
	return v.endLine()
}
