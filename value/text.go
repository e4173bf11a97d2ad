package value

import (
	"bytes"
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// AppendText appends v, which is not NULL, as MySQL sends it to a client.
func (t *Type) AppendText(dst []byte, v Value) []byte {
	switch t.Kind {
	case Float:
		return AppendFloat32(dst, float32(v.Float()))
	case Double:
		return AppendFloat64(dst, v.Float())
	case Decimal:
		if t.isWideDecimal() {
			return append(dst, t.Decimal(v).StringFixed(int32(t.Scale))...)
		}
		dst, n := appendSign(dst, v.Word)
		return appendFraction(strconv.AppendInt(dst, n/pow10[t.Scale], 10), n%pow10[t.Scale], t.Scale)
	case Date, DateTime, Timestamp:
		year, month, day := v.Time().Date()
		dst = append(appendDigits(dst, int64(year), 4), '-')
		dst = append(appendDigits(dst, int64(month), 2), '-')
		dst = appendDigits(dst, int64(day), 2)
		if t.Kind == Date {
			return dst
		}
		return t.appendClock(append(dst, ' '), (v.Word%MicrosPerDay+MicrosPerDay)%MicrosPerDay)
	case Time:
		return t.appendClock(appendSign(dst, v.Word))
	case Year:
		return appendDigits(dst, v.Word, 4)
	case Enum:
		return append(dst, t.Labels[v.Word-1]...)
	}
	switch t.Class() {
	case String:
		return append(dst, v.Bytes...)
	case Unsigned:
		return strconv.AppendUint(dst, v.Uint(), 10)
	}
	return strconv.AppendInt(dst, v.Word, 10)
}

func (t *Type) appendClock(dst []byte, micros int64) []byte {
	seconds := micros / MicrosPerSecond
	dst = append(appendDigits(dst, seconds/3600, 2), ':')
	dst = append(appendDigits(dst, seconds/60%60, 2), ':')
	dst = appendDigits(dst, seconds%60, 2)
	return appendFraction(dst, micros%MicrosPerSecond/t.Step(), t.Scale)
}

func appendSign(dst []byte, n int64) (signed []byte, magnitude int64) {
	if n < 0 {
		return append(dst, '-'), -n
	}
	return dst, n
}

func appendFraction(dst []byte, n int64, digits int) []byte {
	if digits == 0 {
		return dst
	}
	return appendDigits(append(dst, '.'), n, digits)
}

// appendDigits appends n, padded with zeros to at least width digits.
func appendDigits(dst []byte, n int64, width int) []byte {
	for ; width > 1 && n < pow10[width-1]; width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, n, 10)
}

// AppendFloat64 appends f as MySQL prints a DOUBLE: its shortest digits, with an exponent below
// 1e-15, and from 1e15 on unless there are digits after the point.
func AppendFloat64(dst []byte, f float64) []byte {
	if size := math.Abs(f); size == 0 || size >= 1e-15 && (size < 1e15 || f != math.Trunc(f)) {
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	}
	start := len(dst)
	dst = strconv.AppendFloat(dst, f, 'e', -1, 64)
	if plus := bytes.IndexByte(dst[start:], '+'); plus >= 0 {
		dst = append(dst[:start+plus], dst[start+plus+1:]...)
	}
	return dst
}

// AppendFloat32 appends f as MySQL prints a FLOAT: like a DOUBLE, rounded to six digits.
func AppendFloat32(dst []byte, f float32) []byte {
	var buf [16]byte
	rounded, _ := strconv.ParseFloat(string(strconv.AppendFloat(buf[:0], float64(f), 'e', 5, 64)), 64)
	return AppendFloat64(dst, rounded)
}

// Literal spells v as a SQL literal on one line, for plans and messages.
func (t *Type) Literal(v Value) string {
	switch {
	case v.Null:
		return "NULL"
	case t.Kind <= Decimal, t.Kind == Year:
		return string(t.AppendText(nil, v))
	}
	return Quote(string(t.AppendText(nil, v)))
}

var quoteEscapes = strings.NewReplacer(`'`, `''`, `\`, `\\`)

// Quote spells s as a SQL string, or in hex (x'00ff') if it holds anything unprintable.
func Quote(s string) string {
	if !utf8.ValidString(s) || strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return "x'" + hex.EncodeToString([]byte(s)) + "'"
	}
	return "'" + quoteEscapes.Replace(s) + "'"
}

// QuoteName spells name as a SQL identifier.
func QuoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
