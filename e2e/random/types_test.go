package random

import (
	"fmt"
	"strconv"
	"strings"
)

// A family is a set of types that take the same functions and the same kind of constant.
type family string

const (
	exact    family = "exact" // integers and DECIMAL
	inexact  family = "inexact"
	text     family = "text"
	binary   family = "binary"
	enum     family = "enum"
	instant  family = "instant"
	duration family = "duration"
	year     family = "year"
	document family = "document"
)

func (f family) isNumber() bool { return f == exact || f == inexact }

type sqlType struct {
	ddl    string
	family family
	values []string
	// small values can be added and multiplied in any order, without overflow or rounding.
	small bool
	// folded means that different strings compare as equal.
	folded bool
}

func list(commaSeparated string) []string { return strings.Split(commaSeparated, ",") }

var (
	awkwardText = list(",\x00,a,a\x00,a\x00b,a\x01,a ,a:,a::b,ab,abc,ab|,a|b,a~,a%,a_c,a\\,A,B,b,~,é,😀,1,10,9,-1,1.5,1e1x")
	foldedText  = list(",a,A,á,a ,ab,AB,aB,b,B,e,é,É,z,10,9")
)

var types = []*sqlType{
	{ddl: "BOOLEAN", family: exact, small: true, values: list("0,1")},
	{ddl: "TINYINT", family: exact, small: true, values: list("-128,-127,-2,-1,0,1,2,10,58,124,127")},
	{ddl: "TINYINT UNSIGNED", family: exact, values: list("0,1,2,10,124,127,128,254,255")},
	{ddl: "SMALLINT", family: exact, small: true, values: list("-32768,-256,-255,-1,0,1,2,9,10,255,256,31868,32767")},
	{ddl: "MEDIUMINT", family: exact, small: true, values: list("-8388608,-1,0,1,2,100,65535,65536,8388607")},
	{ddl: "INT", family: exact, small: true, values: list("-2147483648,-10,-9,-1,0,1,2,9,10,124,9999,2147483647")},
	{ddl: "INT", family: exact, small: true, values: list("-2,-1,0,1,2,3")},
	{ddl: "INT UNSIGNED", family: exact, values: list("0,1,2,255,2147483647,2147483648,4294967295")},
	{ddl: "BIGINT", family: exact, values: list("-9223372036854775808,-9223372036854775807,-256,-2,-1,0,1,2,124,255,256," +
		"9007199254740992,9007199254740993,9223372036854775806,9223372036854775807")},
	{ddl: "BIGINT UNSIGNED", family: exact, values: list("0,1,2,9007199254740993,9223372036854775807,9223372036854775808,18446744073709551615")},
	{ddl: "DECIMAL(6,2)", family: exact, small: true, values: list("-9999.99,-100.00,-1.50,-1.00,-0.01,0.00,0.01,0.10,1.00,1.50,2.00,100.00,9999.99")},
	{ddl: "DECIMAL(18,0)", family: exact, values: list("-999999999999999999,-1,0,1,2,10,9007199254740993,999999999999999999")},
	{ddl: "DECIMAL(30,4)", family: exact, values: list("-123456789012345678901234.0000,-1.0000,0.0000,0.0001,1.0000,1.5000,1.0001,123456789012345678901234.5000")},
	{ddl: "DOUBLE", family: inexact, values: list("-1e100,-1.5e0,-1e0,0e0,1e-100,0.1e0,1e0,1.5e0,2e0,9007199254740992e0,9223372036854775808e0,1e100")},
	{ddl: "DOUBLE", family: inexact, small: true, values: list("-256e0,-1.5e0,-1e0,0e0,0.25e0,1e0,1.5e0,2e0,10e0,1024e0")},
	{ddl: "FLOAT", family: inexact, values: list("-3e38,-1.5e0,-1e0,0e0,0.1e0,1e0,1.5e0,2e0,16777216e0,3e38")},
	{ddl: "VARCHAR(8)", family: text, values: awkwardText},
	{ddl: "VARCHAR(8)", family: text, values: list(",a,aa,ab,abc,b,ba")},
	{ddl: "TEXT", family: text, values: awkwardText},
	{ddl: "CHAR(2)", family: text, values: list(",a,a!,ab,A,b,||,1,10")},
	{ddl: "VARCHAR(8) COLLATE utf8mb4_0900_ai_ci", family: text, folded: true, values: foldedText},
	{ddl: "VARCHAR(8) COLLATE utf8mb4_general_ci", family: text, folded: true, values: foldedText},
	{ddl: "VARCHAR(8) COLLATE utf8mb4_bin", family: text, folded: true, values: foldedText},
	{ddl: "VARBINARY(4)", family: binary, values: list(",\x00,\x00\x00,\x00\x01,\x00\xff,a,ab,|,|\xff,\xfe,\xfe\xff,\xff,\xff\x00,\xff\xff")},
	{ddl: "BINARY(2)", family: binary, values: list("\x00\x00,\x00|,\x00\xff,a\x00,ab,||,\xff\x00,\xff\xff")},
	{ddl: "BLOB", family: binary, values: list(",\x00,a,ab,\x80,\xff,\xff\xff\xff")},
	{ddl: "ENUM('new','paid','lost','a')", family: enum, values: list("new,paid,lost,a")},
	{ddl: "DATE", family: instant, values: list("1600-01-01,1969-12-31,1970-01-01,1970-01-02,2023-12-31,2024-01-01,2024-02-29,2024-03-01,9000-12-31")},
	{ddl: "DATETIME", family: instant, values: list("1901-01-01 00:00:00,1969-12-31 23:59:59,1970-01-01 00:00:00,2024-02-29 00:00:00," +
		"2024-02-29 23:59:59,2024-03-01 00:00:00,2024-03-01 12:00:00,2038-01-19 03:14:08")},
	{ddl: "DATETIME(3)", family: instant, values: list("1960-01-01 00:00:00.000,1969-12-31 23:59:59.999,1970-01-01 00:00:00.000," +
		"2024-02-29 23:59:59.999,2024-03-01 00:00:00.000,2024-03-01 00:00:00.001,2024-03-01 12:00:00.500")},
	{ddl: "DATETIME(6)", family: instant, values: list("1969-12-31 23:59:59.999999,1970-01-01 00:00:00.000000,2024-02-29 23:59:59.999999," +
		"2024-03-01 00:00:00.000000,2024-03-01 00:00:00.000400,2024-03-01 12:00:00.500000")},
	{ddl: "TIMESTAMP", family: instant, values: list("1970-01-03 00:00:01,2023-12-31 20:00:00,2024-02-29 18:30:00,2024-02-29 23:59:59," +
		"2024-03-01 00:00:00,2024-03-01 08:00:00,2038-01-17 03:14:07")},
	{ddl: "TIMESTAMP(3)", family: instant, values: list("1999-12-31 23:59:59.999,2024-02-29 18:29:59.999,2024-03-01 00:00:00.000,2024-03-01 12:00:00.500")},
	{ddl: "TIME", family: duration, values: list("-838:59:59,-01:00:00,-00:00:01,00:00:00,00:00:01,12:00:00,23:59:59,24:00:00,838:59:59")},
	{ddl: "TIME(3)", family: duration, values: list("-00:00:00.001,00:00:00.000,00:00:00.500,12:00:00.000,100:00:00.999")},
	{ddl: "YEAR", family: year, values: list("1901,1970,1999,2000,2024,2155")},
	{ddl: "JSON", family: document, values: []string{`{}`, `{"a": 1}`, `{"a": "x", "b": [1, null]}`, `[1, 2]`, `"a"`, `1`}},
}

// The types of columns that are not plain cells or key parts.
var (
	members    = &sqlType{ddl: "JSON", family: document, values: []string{`{"a": "x"}`, `{"a": "", "b": "1"}`, `{"b": "y"}`}}
	familyName = &sqlType{ddl: "VARCHAR(4)", family: text, values: list("a,b")}
	version    = &sqlType{ddl: "BIGINT", family: exact, small: true, values: list("1,2,1000")}
	smallSalt  = &sqlType{ddl: "TINYINT UNSIGNED", family: exact, values: list("0,1,2")}
	wideSalt   = &sqlType{ddl: "INT", family: exact, small: true, values: list("0,1,2")}
	textSalt   = &sqlType{ddl: "CHAR(1)", family: text, values: list("0,8,c")}
)

var encodings = list("java,java,java,sortable,sortable,sortable(escaped),sortable(micros),reversed,java(seconds),java(days),text,text,text(seconds)," +
	"text FORMAT '0000',text FORMAT 'yyyyMMdd',text FORMAT 'dd/MM/yyyy HH:mm:ss',pentaho,pentaho(unsigned),hive,hive(binary)," +
	"phoenix,phoenix(unsigned),ordered,ordered(numeric),ordered(copy)")

var awkwardNumbers = list("0,1,-1,2,127,128,-129,255,256,0.5,-0.5,1.0,1.5,0.1,0.005,-0.005,9999.995,0.00005,2147483648,-2147483649," +
	"9007199254740993,9223372036854775807,9223372036854775808,-9223372036854775808,-9223372036854775809,18446744073709551615," +
	"18446744073709551616,1e0,0.1e0,1.5e0,-0e0,1e30,-1e30,TRUE,FALSE")

// neighbours are constants that no column need hold: between its values, beyond them, or finer.
var neighbours = map[family][]string{
	exact:   awkwardNumbers,
	inexact: awkwardNumbers,
	text:    list(`'','a','A','a ','á','aa','ab\0','abcdefghijk','a|','a::','b','|','zz','😀😀'`),
	binary:  list(`x'',x'00',x'000000',x'01',x'7c',x'ff',x'ffff',x'ffffffffff','a','ab'`),
	enum:    list(`'','NEW','m','paid ','zz'`),
	instant: list(`'1970-01-01','2024-02-29','2024-03-01','2024-3-1','2024-03-01 00:00:00','2024-03-01 00:00:00.0004','2024-03-01 05:30:00',` +
		`'2024-02-29 23:59:59.9995','2024-02-29 16:00:00','2024-03-01T12:00:00','1969-12-31 23:59:59.5','1000-01-01','9999-12-31 23:59:59',` +
		`DATE '2024-03-01',TIMESTAMP '2024-03-01 12:00:00.5','2024-03-02' - INTERVAL 1 DAY`),
	duration: list(`'00:00:00','12:00:00','-01:00:00','100:00:00',TIME '12:00:00',TIME '00:00:00.0005',TIME '-00:00:01'`),
	year:     list("1900,1901,2001,2024,2156"),
}

// strangers are constants of another family, which MySQL converts.
var strangers = map[family][]string{
	exact:    list(`'1','-1',' 2','1.5','1x','','abc','1e1','9007199254740993'`),
	inexact:  list(`'1','1.5','0.1','1x','','abc'`),
	text:     list("0,1,10,1.5,-1e0,x'61',_binary'ab','A' COLLATE utf8mb4_0900_ai_ci,'a' COLLATE utf8mb4_bin"),
	binary:   list("0,1"),
	enum:     list("0,1,2,4,5"),
	instant:  list("20240301,20240301000000,19700101,'20240301'"),
	duration: list("0,1,120000"),
	year:     list("'2024',24,70"),
}

var escaper = strings.NewReplacer(`\`, `\\`, `'`, `''`, "\x00", `\0`)

// literal spells one of the type's values in SQL.
func (t *sqlType) literal(v string) string {
	switch t.family {
	case exact, inexact, year:
		return v
	case binary:
		return fmt.Sprintf("x'%x'", v)
	}
	return "'" + escaper.Replace(v) + "'"
}

// parameter returns v as a program would bind it, or nil if drivers have no type for it.
func (t *sqlType) parameter(v string) any {
	switch t.family {
	case exact, year:
		if n, err := strconv.ParseInt(v, 10, 64); err == nil {
			return n
		}
		if n, err := strconv.ParseUint(v, 10, 64); err == nil {
			return n
		}
		return nil
	case inexact:
		return must(strconv.ParseFloat(v, 64))
	case binary:
		return []byte(v)
	}
	return v
}

// ordinary returns the nth of many unremarkable values, or "" if the type has few.
func (t *sqlType) ordinary(n int) string {
	switch {
	case t.ddl == "BOOLEAN", strings.Contains(t.ddl, "TINYINT"):
		return ""
	case t.family.isNumber():
		return strconv.Itoa(n + 300)
	case t.ddl == "VARCHAR(8)", t.ddl == "TEXT":
		return "a" + strconv.Itoa(n)
	}
	return ""
}
