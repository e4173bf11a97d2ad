package ddl

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hsql/codec"
	"hsql/mapping"
	"hsql/store"
	"hsql/value"
)

const orders = `CREATE MAPPING shop.orders ON 'shop:orders' (
  salt   CHAR(2)            KEY AS (LEFT(MD5(id), 2)) INVISIBLE,
  id     BIGINT             KEY ENCODING sortable,
  status ENUM('new','paid') FROM 'd:status' DEFAULT 'new',
  total  DECIMAL(12,2)      FROM 'd:total' NOT NULL COMMENT 'net\nof tax',
  qty    INT                FROM 'd:qty' ENCODING text FORMAT '0000' NULL AS '-',
  tags   JSON               FROM PREFIX 't:' OF INT,
  city   VARCHAR(40)        FROM 'd:addr' FIELD 1,
  zip    INT                FROM 'd:' x'00ff',
  seen   DATETIME(3)        FROM TIMESTAMP 'd:status'
) WITH (key_prefix = 'o|', on_error = 'null')`

func create(t *testing.T, sql string) *CreateMapping {
	t.Helper()
	s, _, err := Parse(sql, Options{})
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return s.(*CreateMapping)
}

func TestCreate(t *testing.T) {
	cell := func(kind mapping.SourceKind, family, qualifier string) mapping.Source {
		return mapping.Source{Kind: kind, Cell: store.Column{Family: family, Qualifier: qualifier}}
	}
	integer := value.Type{Kind: value.Int}
	want := &mapping.Mapping{
		Database: "shop", Name: "orders", Table: store.TableName{Namespace: "shop", Name: "orders"},
		Columns: []mapping.Column{
			{Name: "salt", Type: value.Type{Kind: value.Char, Length: 2}, Source: mapping.Source{Kind: mapping.FromKey, Formula: "LEFT(MD5(id), 2)"}, Invisible: true},
			{Name: "id", Type: value.Type{Kind: value.BigInt}, Source: mapping.Source{Kind: mapping.FromKey}, Encoding: codec.Encoding{Name: "sortable"}},
			{Name: "status", Type: value.Type{Kind: value.Enum, Labels: []string{"new", "paid"}}, Source: cell(mapping.FromCell, "d", "status"), Default: "'new'"},
			{Name: "total", Type: value.Type{Kind: value.Decimal, Length: 12, Scale: 2}, Source: cell(mapping.FromCell, "d", "total"), NotNull: true, Comment: "net\nof tax"},
			{Name: "qty", Type: integer, Source: cell(mapping.FromCell, "d", "qty"), Encoding: codec.Encoding{Name: "text"}, Format: "0000", NullAs: new("-")},
			{Name: "tags", Type: value.Type{Kind: value.JSON}, Source: cell(mapping.FromPrefix, "t", "")},
			{Name: "city", Type: value.Type{Kind: value.VarChar, Length: 40}, Source: cell(mapping.FromCell, "d", "addr")},
			{Name: "zip", Type: integer, Source: cell(mapping.FromCell, "d", "\x00\xff")},
			{Name: "seen", Type: value.Type{Kind: value.DateTime, Scale: 3}, Source: cell(mapping.FromCellTimestamp, "d", "status")},
		},
		Options: mapping.Options{KeyPrefix: "o|", NullOnError: true},
	}
	want.Columns[5].Source.Of, want.Columns[6].Source.Field = &integer, 1
	if diff := cmp.Diff(want, create(t, orders).Mapping, byValue); diff != "" {
		t.Error(diff)
	}
	if got := Print(want); got != orders {
		t.Errorf("printed\n%s\nwant\n%s", got, orders)
	}
}

// oneLine prints a mapping's columns and options without the alignment.
func oneLine(m *mapping.Mapping) string {
	_, body, _ := strings.Cut(strings.Join(strings.Fields(Print(m)), " "), "( ")
	return strings.TrimSuffix(body, " )")
}

func TestSpellings(t *testing.T) {
	for written, want := range map[string]string{
		"key int not null key, value int comment 'c' from 'f:v')":                                             "key INT KEY NOT NULL, value INT FROM 'f:v' COMMENT 'c'",
		"k INT PRIMARY KEY ASC VISIBLE, v INT NULL DEFAULT NULL FROM 'f:')":                                   "k INT KEY, v INT FROM 'f:'",
		"größe INT FROM 'f:a', 2fa INT FROM 0x663a62, a$ INT FROM x'663a63')":                                 "`größe` INT FROM 'f:a', `2fa` INT FROM 'f:b', `a$` INT FROM 'f:c'",
		`v INT FROM "f:a:b, ""c"" \\")`:                                                                       `v INT FROM 'f:a:b, "c" \\'`,
		"v\u00a0INT /* a */ FROM --b\n 'f:v' # c\n /*!80023 INVISIBLE */, w INT FROM 'f:w')":                  "v INT FROM 'f:v' INVISIBLE, w INT FROM 'f:w'",
		"v TEXT NOT NULL COLLATE utf8_general_ci FROM 'f:v')":                                                 "v TEXT COLLATE utf8mb3_general_ci FROM 'f:v' NOT NULL",
		"v INT FROM 'f:v' DEFAULT - 1.5e3)":                                                                   "v INT FROM 'f:v' DEFAULT - 1.5e3",
		"v INT FROM 'f:v' DEFAULT (1--1 /* two */ + \"it's\"))":                                               "v INT FROM 'f:v' DEFAULT (1- -1 + 'it''s')",
		"v DATETIME(3) DEFAULT now(3) FROM 'f:v')":                                                            "v DATETIME(3) FROM 'f:v' DEFAULT now(3)",
		"v DATE DEFAULT DATE '2024-03-01' FROM 'f:v')":                                                        "v DATE FROM 'f:v' DEFAULT DATE '2024-03-01'",
		"b INT KEY 2, a INT KEY 1 DESC) WITH (families = 'f, g')":                                             "b INT KEY 2, a INT KEY 1 DESC ) WITH (families = 'f,g')",
		"v INT FROM 'f:v') WITH (ENCODING = 'Hive(Binary)', Read_Only = 1, scope = ROW, block_cache = false)": "v INT FROM 'f:v' ) WITH (encoding = hive(binary), scope = 'row', read_only = true, block_cache = false)",
	} {
		if got := oneLine(create(t, "create mapping m on 't' ("+written).Mapping); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", written, got, want)
		}
	}
}

// The right sides are what MySQL 9.6 makes of the left.
func TestTypes(t *testing.T) {
	for written, want := range map[string]string{
		"integer": "INT", "INT(11)": "INT", "INT(5) UNSIGNED": "INT UNSIGNED", "INT SIGNED": "INT", "INT8": "BIGINT",
		"MIDDLEINT": "MEDIUMINT", "TINYINT(1)": "TINYINT(1)", "TINYINT(4)": "TINYINT", "TINYINT(1) UNSIGNED": "TINYINT UNSIGNED",
		"NUMERIC": "DECIMAL(10,0)", "DEC(5)": "DECIMAL(5,0)", "FIXED(65,30)": "DECIMAL(65,30)", "DECIMAL(0)": "DECIMAL(10,0)",
		"REAL": "DOUBLE", "DOUBLE PRECISION": "DOUBLE", "FLOAT(24)": "FLOAT", "FLOAT(25)": "DOUBLE",
		"CHAR": "CHAR(1)", "BINARY": "BINARY(1)", "CHARACTER VARYING(9)": "VARCHAR(9)", "VARCHAR(16383)": "VARCHAR(16383)",
		"TEXT(63)": "TINYTEXT", "TEXT(64)": "TEXT", "TEXT(0)": "TINYTEXT", "TEXT(16384)": "MEDIUMTEXT", "BLOB(255)": "TINYBLOB",
		"BLOB(65536)": "MEDIUMBLOB", "BLOB(16777216)": "LONGBLOB", "LONG VARBINARY": "MEDIUMBLOB", "LONG VARCHAR": "MEDIUMTEXT",
		"VARCHAR(9) CHARACTER SET binary": "VARBINARY(9)", "VARCHAR(9) BINARY": "VARCHAR(9) COLLATE utf8mb4_bin",
		"TIME(0)": "TIME", "TIMESTAMP(6)": "TIMESTAMP(6)", "YEAR(4)": "YEAR", "ENUM('a ', x'62')": "ENUM('a','b')",
		// These differ by design: text compares as bytes unless it names another collation.
		"BOOL": "BOOLEAN", "NATIONAL CHAR(2)": "CHAR(2)", "TEXT CHARSET utf8mb4": "TEXT", "TEXT COLLATE utf8mb4_0900_bin": "TEXT",
	} {
		if got, err := ParseType(written); err != nil || got.String() != want {
			t.Errorf("%s: got %s, %v; want %s", written, &got, err, want)
		}
	}
}

func TestOtherStatements(t *testing.T) {
	for sql, want := range map[string]Statement{
		"DROP MAPPING a":                     &DropMapping{Names: []Name{{"db", "a"}}},
		`drop mapping if exists x.2b, "c"`:   &DropMapping{Names: []Name{{"x", "2b"}, {"db", "c"}}, IfExists: true},
		"SHOW MAPPINGS":                      &ShowMappings{Database: "db"},
		`SHOW MAPPINGS FROM x LIKE 'a\_%'`:   &ShowMappings{Database: "x", Like: new(`a\_%`)},
		"/* c */ SHOW CREATE MAPPING `a``b`": &ShowCreateMapping{Name{"db", "a`b"}},
		"/*!50000 SHOW HBASE TABLES */":      &ShowHBaseTables{},
	} {
		for _, tail := range []string{"", " ;", "; SELECT 'unclosed"} {
			got, end, err := Parse(sql+tail, Options{Database: "db", AnsiQuotes: true})
			if diff := cmp.Diff(want, got); diff != "" || end != len(sql)+strings.Index(tail, ";")+1 {
				t.Errorf("%s: ended at %d with %v\n%s", sql+tail, end, err, diff)
			}
		}
	}
}

func TestLeavesOtherSQLAlone(t *testing.T) {
	for _, sql := range []string{
		"", ";", "SELECT 'CREATE MAPPING'", "CREATE TABLE mapping (a INT)", "CREATE OR REPLACE VIEW v AS SELECT 1", "SHOW 'unclosed",
		"SHOW CREATE TABLE t", "DROP `MAPPING` m", "/* CREATE MAPPING", "CREATEMAPPING m", "SELECT 1; DROP MAPPING m",
	} {
		if s, end, err := Parse(sql, Options{}); s != nil || end != 0 || err != nil {
			t.Errorf("%s: got %v, %d, %v", sql, s, end, err)
		}
	}
	if n := testing.AllocsPerRun(10, func() { _, _, _ = Parse("/* app */ SELECT * FROM t", Options{}) }); n != 0 {
		t.Errorf("a query costs %v allocations", n)
	}
}

func BenchmarkOtherSQL(b *testing.B) {
	for b.Loop() {
		_, _, _ = Parse("SELECT * FROM t WHERE id = 5", Options{})
	}
}

// Each ^ marks the place that the error must point at.
func TestMistakes(t *testing.T) {
	const start, withOptions = "CREATE MAPPING m ON 't' (\n", "CREATE MAPPING m ON 't' (k INT KEY, v INT FROM 'f:v')\nWITH ("
	const newTable = withOptions + "create_table = true, "
	for _, c := range [][2]string{
		{"CREATE MAPPING m ^(v INT FROM 'f:v')", "expected ON 'namespace:table'"},
		{"CREATE MAPPING m ON ^shop:orders (", `in single quotes, found "shop"`},
		{"CREATE MAPPING m ON ^‘t’ (", "curly quote"},
		{"CREATE MAPPING m ON ^'a b' (", "no HBase table name"},
		{"CREATE MAPPING ^m ON 'hbase:meta' (v INT FROM 'f:v')", "system tables"},
		{"CREATE MAPPING ^'m' ON 't' (", "`backticks`"},
		{"CREATE MAPPING ^" + strings.Repeat("é", 65), "limit is 64 characters"},
		{"CREATE OR REPLACE MAPPING ^IF NOT EXISTS m", "keep one"},
		{start + "é ^VARCHR(5) KEY", "did you mean VARCHAR?"},
		{start + "v ^BIGNIT KEY", "did you mean BIGINT?"},
		{start + "v ^LONG KEY", "BIGINT for Java's long"},
		{start + "v ^SET('a') KEY", "ENUM for one value"},
		{start + "v ^BIT(1) KEY", "BOOLEAN"},
		{start + "v ^POINT KEY", "spatial"},
		{start + "v ^KEY", "expected a type"},
		{start + "v ^VARCHAR KEY", "VARCHAR(255)"},
		{start + "v VARCHAR(^16384) KEY", "TEXT holds more"},
		{start + "v DECIMAL(^66)", "0 to 65"},
		{start + "v DECIMAL(5,^6)", "0 to 5"},
		{start + "v TIME(^7)", "0 to 6"},
		{start + "v ^FLOAT(7,2)", "DECIMAL(m,d)"},
		{start + "v ^DATE(3)", "takes no length"},
		{start + "v INT ^ZEROFILL", "FORMAT '0000'"},
		{start + "v DOUBLE ^UNSIGNED", "only integer types"},
		{start + "v TEXT ^CHARSET latin1", "read as UTF-8"},
		{start + "v ENUM('a', ^'a ')", "already has the value 'a'"},
		{start + "v ENUM('a' ^'b')", "expected a comma"},
		{start + "v INT FROM ^d:q", "'family:qualifier' in single quotes"},
		{start + "v INT FROM ^'q')", "has no colon"},
		{start + "v INT FROM ^'f:q)", "never closed"},
		{start + "v INT FROM ^x'abc')", "two hex digits"},
		{start + "v INT FROM ^'f:\\x00')", `no escape \x00`},
		{start + "v INT FROM 'f:v' NULL AS ^'\\N')", `no escape \N`},
		{start + "v INT NOT NULL FROM 'f:v'\n ^w INT", "missing comma"},
		{start + "v INT ^FORM 'f:v'", "did you mean FROM?"},
		{start + "v INT KEY ^FROM 'f:v'", "already has KEY or FROM"},
		{start + "v INT KEY ^UNIQUE", "no constraint"},
		{start + "v INT KEY,\n^)", "remove it"},
		{start + "v INT KEY^", "found the end of the text"},
		{start + "v INT, ^PRIMARY KEY (v))", "write KEY after the type"},
		{start + "v INT KEY ENCODING ^sortabel", "did you mean sortable?"},
		{start + "v INT KEY ENCODING ^java(second)", "seconds"},
		{start + "v INT KEY DEFAULT ^new", "a 'string'"},
		{start + "v INT KEY DEFAULT ^(1 +))", "no SQL expression"},
		{start + "v INT KEY AS ^(MD5(k);", "never closed"},
		{start + "^v INT NOT NULL DEFAULT NULL KEY)", "cannot be NULL"},
		{start + "k INT KEY,\n  ^v INT)", "column `v`: say where"},
		{start + "v INT FROM 'f:v',\n  ^a TEXT KEY, b INT KEY)", "key_separator"},
		{start + "v INT FROM 'f:v',\n  ^s INT KEY AS (CRC32(kk)), k INT KEY)", "kk"},
		{start + "k INT KEY,\n  ^v TEXT FROM 'f:v' ENCODING reversed)", "reversed"},
		{start + "v INT FROM 'f:v') ^scope = 'row'", "expected WITH"},
		{start + "v INT FROM 'f:v') ^/* note", "add */"},
		{withOptions + "^key_separatr = '|')", "did you mean key_separator?"},
		{withOptions + "key_separator = ^'\\001')", `no escape \001`},
		{withOptions + "scope = 'row', ^scope = 'row')", "given twice"},
		{withOptions + "on_error = ^'skip')", "choose from error, null"},
		{withOptions + "read_only = ^yes)", "true"},
		{withOptions + "^ttl = 60)", "add create_table = true"},
		{newTable + "splits = ^'[64]')", "JSON arrays"},
		{newTable + "splits = ^'[[256]]')", "-128 to 255"},
		{newTable + "splits = ^'[[]]')", "this one has 0"},
		{newTable + "split_keys = (1, ^'x'))", "'x' is no value of INT"},
		{newTable + "split_keys = (^(1, 2)))", "more values"},
		{newTable + "regions = 2, splits = ^'[[1]]')", "only one of"},
		{newTable + "compression = ^gzip)", "GZ"},
		{"ALTER MAPPING m ^CHANGE a b INT", "expected ADD, DROP, MODIFY"},
		{"ALTER MAPPING m RENAME a ^TO b", "RENAME COLUMN a TO"},
		{"ALTER MAPPING m SET (^ttl = 5)", "HBase shell"},
		{"DROP MAPPING m ^CASCADE", "end of the statement"},
		{"SHOW HBASE ^TABLE", "expected TABLES"},
	} {
		_, _, err := Parse(strings.Replace(c[0], "^", "", 1), Options{})
		checkMistake(t, c[0], err, c[1])
	}
}

func checkMistake(t *testing.T, marked string, err error, want string) {
	t.Helper()
	before, _, _ := strings.Cut(marked, "^")
	lines := strings.Split(before, "\n")
	got, ok := errors.AsType[*Error](err)
	if !ok || got.Line != len(lines) || got.Column != len([]rune(lines[len(lines)-1]))+1 || !strings.Contains(got.Error(), want) {
		t.Errorf("%s\n got: %v\nwant: %s", marked, err, want)
	}
}

func TestColumnLimit(t *testing.T) {
	columns := func(n int) string {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, ",\nc%d INT FROM 'f:%[1]d'", i)
		}
		return "CREATE MAPPING m ON 't' (" + b.String()[1:] + ")"
	}
	create(t, columns(mapping.MaxColumns))
	_, _, err := Parse(columns(mapping.MaxColumns+1000), Options{})
	if got, ok := errors.AsType[*Error](err); !ok || got.Line != mapping.MaxColumns+2 {
		t.Errorf("got %v, want a refusal at the first column too many", err)
	}
}

// byValue keeps cmp from calling Type.Equal on a nil pointer.
var byValue = cmp.Comparer(func(a, b *value.Type) bool { return reflect.DeepEqual(a, b) })
