// Package render writes result sets as tables, CSV or JSON Lines, in memory
// that does not grow with the number of rows.
package render

import (
	"bytes"
	"database/sql/driver"
	"fmt"
	"io"
	"math"
	"strconv"
)

// A Kind says how a column's values are shown.
type Kind int

// The kinds of column.
const (
	Text     Kind = iota
	Number        // aligned right, and bare in JSON
	Binary        // 0x and hexadecimal digits, in every format
	Document      // JSON, nested as such in JSON output
)

// A Column describes one column of a result set.
type Column struct {
	Name string
	Kind Kind
}

// A Writer writes one result set. It hands its destination whole lines only.
type Writer interface {
	// Row takes one value for each column: nil, []byte, int64, float32 or
	// float64. It keeps none of them.
	Row(values []driver.Value) error
	// Close writes what is still held back.
	Close() error
}

// output gathers lines into few, large writes.
type output struct {
	to  io.Writer
	buf []byte
}

func (o *output) endLine() error {
	o.buf = append(o.buf, '\n')
	if len(o.buf) < 64<<10 {
		return nil
	}
	return o.Close()
}

func (o *output) Close() error {
	_, err := o.to.Write(o.buf)
	o.buf = o.buf[:0]
	return err
}

// appendPlain appends a value that is not NULL, unquoted and unescaped.
func appendPlain(dst []byte, kind Kind, v driver.Value) []byte {
	switch v := v.(type) {
	case []byte:
		if kind == Binary {
			return appendHex(append(dst, "0x"...), v)
		}
		return append(dst, v...)
	case int64:
		return strconv.AppendInt(dst, v, 10)
	case float32:
		return appendFloat(dst, float64(v), 32)
	case float64:
		return appendFloat(dst, v, 64)
	}
	return fmt.Append(dst, v)
}

// appendHex uses capitals, like HEX() and HBase's own tools.
func appendHex(dst, src []byte) []byte {
	const digits = "0123456789ABCDEF"
	for _, b := range src {
		dst = append(dst, digits[b>>4], digits[b&15])
	}
	return dst
}

// appendFloat restores MySQL's spelling, which the driver has parsed away.
func appendFloat(dst []byte, f float64, bits int) []byte {
	if size := math.Abs(f); size == 0 || 1e-15 <= size && size < 1e15 {
		return strconv.AppendFloat(dst, f, 'f', -1, bits)
	}
	return append(dst, bytes.Replace(strconv.AppendFloat(nil, f, 'e', -1, bits), []byte("e+"), []byte("e"), 1)...)
}
