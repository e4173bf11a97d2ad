package render

import (
	"bytes"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// NewJSON writes JSON Lines: one object for each row, with keys in column order.
func NewJSON(w io.Writer, columns []Column) Writer {
	j := &jsonWriter{output: output{to: w}, columns: columns}
	for _, name := range distinctNames(columns) {
		key := appendJSONString(nil, []byte(strings.ToValidUTF8(name, "\uFFFD")))
		j.keys = append(j.keys, append(key, ':'))
	}
	return j
}

type jsonWriter struct {
	output
	columns []Column
	keys    [][]byte
	scratch bytes.Buffer
}

// distinctNames numbers repeated names (id, id_2), since a reader of JSON would
// keep only one of their values.
func distinctNames(columns []Column) []string {
	taken := map[string]bool{}
	for _, column := range columns {
		taken[column.Name] = true
	}
	seen := map[string]bool{}
	names := make([]string, len(columns))
	for i, column := range columns {
		name := column.Name
		for n := 2; seen[column.Name] && taken[name]; n++ {
			name = fmt.Sprintf("%s_%d", column.Name, n)
		}
		names[i], seen[column.Name], taken[name] = name, true, true
	}
	return names
}

func (j *jsonWriter) Row(values []driver.Value) error {
	line := append(j.buf, '{')
	for i, v := range values {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(line, j.keys[i]...)
		column := j.columns[i]
		text, _ := v.([]byte)
		switch {
		case v == nil:
			line = append(line, "null"...)
		case column.Kind == Binary:
			line = append(appendPlain(append(line, '"'), Binary, v), '"')
		case column.Kind == Number || text == nil:
			line = appendJSONNumber(line, v)
		case !utf8.Valid(text):
			return fmt.Errorf("column %s holds text that is not UTF-8, which JSON cannot carry; select it as BINARY", column.Name)
		case column.Kind == Document && j.compact(text):
			line = appendJSONEscaped(line, j.scratch.Bytes(), "")
		default:
			line = appendJSONString(line, text)
		}
	}
	j.buf = append(line, '}')
	return j.endLine()
}

// compact puts the document on one line in j.scratch, if it is valid.
func (j *jsonWriter) compact(document []byte) bool {
	j.scratch.Reset()
	return json.Compact(&j.scratch, document) == nil
}

// appendJSONNumber keeps every digit, and quotes what JSON has no number for,
// such as NaN or a DECIMAL with leading zeros.
func appendJSONNumber(dst []byte, v driver.Value) []byte {
	out := appendPlain(dst, Number, v)
	if _, whole := v.(int64); whole || json.Valid(out[len(dst):]) {
		return out
	}
	return appendJSONString(dst, bytes.Clone(out[len(dst):]))
}

func appendJSONString(dst, text []byte) []byte {
	return append(appendJSONEscaped(append(dst, '"'), text, `"\`), '"')
}

// appendJSONEscaped escapes the characters in special, and all that would steer
// a terminal; encoding/json lets DEL, the C1 controls and direction marks pass.
func appendJSONEscaped(dst, text []byte, special string) []byte {
	for _, r := range string(text) {
		switch {
		case '#' <= r && r <= '~' && r != '\\':
			dst = append(dst, byte(r))
		case r == '\n':
			dst = append(dst, `\n`...)
		case r == '\t':
			dst = append(dst, `\t`...)
		case steersTerminal(r):
			dst = fmt.Appendf(dst, `\u%04x`, r)
		case strings.ContainsRune(special, r):
			dst = append(dst, '\\', byte(r))
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}
