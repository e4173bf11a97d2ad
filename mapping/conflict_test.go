package mapping_test

import (
	"strings"
	"testing"

	"hsql/mapping"
)

func TestConflicts(t *testing.T) {
	const perCell = ") WITH (families = 'f')"
	// refused lists the columns that may not be written: a, c and q of the first mapping, b of the second.
	for _, c := range []struct{ first, second, refused string }{
		{"(a INT FROM 'f:x')", "(b INT FROM 'f:x')", ""},
		{"(a INT FROM 'f:x')", "(b BIGINT FROM 'f:x')", "a b"},
		{"(a INT FROM 'f:x')", "(b BIGINT FROM 'f:y')", ""},
		{"(a INT FROM 'f:x')", "(b BIGINT FROM 'g:x')", ""},
		{"(a INT FROM 'f:x')", "(b BIGINT FROM TIMESTAMP 'f:x')", ""},
		{"(a INT FROM 'f:x')", "(b INT UNSIGNED FROM 'f:x')", "a b"},
		{"(a INT FROM 'f:x')", "(b FLOAT FROM 'f:x')", "a b"},
		{"(a INT FROM 'f:x')", "(b INT FROM 'f:x') WITH (encoding = sortable)", "a b"},
		{"(a INT FROM 'f:x')", "(b INT FROM 'f:x' ENCODING hive(binary))", ""},
		{"(a INT FROM 'f:x')", "(b VARCHAR(9) FROM 'f:x')", "a b"},
		{"(a BIGINT FROM 'f:x')", "(b DATETIME(3) FROM 'f:x')", ""},
		{"(a DATETIME FROM 'f:x')", "(b DATETIME(3) FROM 'f:x')", "b"},
		{"(a DATETIME FROM 'f:x')", "(b DATETIME FROM 'f:x' ENCODING java(seconds))", "a b"},
		{"(a VARCHAR(1) FROM 'f:x')", "(b TEXT FROM 'f:x' ENCODING hive)", ""},
		{"(a INT FROM 'f:x' ENCODING text)", "(b BIGINT FROM 'f:x' ENCODING text)", ""},
		{"(a INT FROM 'f:x' ENCODING text FORMAT '0000')", "(b TEXT FROM 'f:x')", "b"},
		{"(a ENUM('x','y') FROM 'f:x')", "(b ENUM('y','x','z') FROM 'f:x')", "b"},
		{"(a JSON FROM 'f:x')", "(b TEXT FROM 'f:x')", "b"},
		{"(a DECIMAL(9,2) FROM 'f:x')", "(b DECIMAL(12,2) FROM 'f:x')", ""},

		{"(a INT FROM 'f:x')", "(b BLOB FROM 'f:x')", "b"},
		{"(a TEXT FROM 'f:x')", "(b VARBINARY(9) FROM 'f:x')", "b"},
		{"(a BLOB FROM 'f:x')", "(b VARBINARY(9) FROM 'f:x')", ""},
		{"(a INT FROM 'f:x')", "(b BLOB FROM 'f:x') WITH (read_only = true)", ""},
		{"(a INT FROM 'f:x')", "(b BIGINT FROM 'f:x') WITH (read_only = true)", "a"},

		{"(a BIGINT FROM 'f:x' COUNTER READLESS)", "(b BIGINT FROM 'f:x' COUNTER READLESS) WITH (encoding = text)", ""},
		{"(a BIGINT FROM 'f:x' COUNTER READLESS)", "(b BIGINT FROM 'f:x')", "a b"},
		{"(a BIGINT FROM 'f:x' COUNTER READLESS)", "(b JSON FROM PREFIX 'f:' OF BIGINT)", "a b"},
		{"(a BIGINT FROM 'f:x' COUNTER READLESS)", "(b BLOB FROM 'f:x')", "b"},
		{"(a BIGINT FROM 'f:x' COUNTER READLESS)", "(b BIGINT FROM 'f:x' COUNTER CDAP) WITH (read_only = true)", "a"},
		{"(a BIGINT FROM 'f:x')", "(b BIGINT FROM 'f:x' COUNTER CDAP) WITH (read_only = true)", ""},

		{"(a INT FROM 'f:x') WITH (key_prefix = 'u|')", "(b TEXT FROM 'f:x') WITH (key_prefix = 'o|')", ""},
		{"(a INT FROM 'f:x') WITH (key_prefix = 'u|')", "(b TEXT FROM 'f:x') WITH (key_prefix = 'u')", "a b"},

		{"(a INT FROM 'f:x' FIELD 1, c TEXT FROM 'f:x' FIELD 2)", "(b TEXT FROM 'f:x' FIELD 2)", ""},
		{"(a INT FROM 'f:x' FIELD 1, c TEXT FROM 'f:x' FIELD 2)", "(b TEXT FROM 'f:x' FIELD 1)", "a c b"},
		{"(a INT FROM 'f:x' FIELD 1)", "(b INT FROM 'f:x')", "a b"},
		{"(a INT FROM 'f:x' FIELD 1)", "(b BLOB FROM 'f:x')", "b"},

		{"(a JSON FROM PREFIX 'f:t' OF INT)", "(b INT FROM 'f:t1')", ""},
		{"(a JSON FROM PREFIX 'f:t')", "(b INT FROM 'f:t1')", "a b"},
		{"(a JSON FROM PREFIX 'f:t')", "(b INT FROM 'f:s')", ""},
		{"(a JSON FROM PREFIX 'f:t')", "(b JSON FROM PREFIX 'f:' OF INT)", "a b"},

		{"(a INT FROM VALUE, q TEXT FROM QUALIFIER" + perCell, "(b INT FROM 'f:x')", ""},
		{"(a INT FROM VALUE, q TEXT FROM QUALIFIER" + perCell, "(b TEXT FROM 'f:x')", "a b"},
		{"(a INT FROM VALUE, q TEXT FROM QUALIFIER" + perCell, "(b TEXT FROM 'g:x')", ""},
		{"(a INT FROM VALUE, q BIGINT FROM QUALIFIER" + perCell, "(b INT FROM 'f:x')", "b"},
		{"(a INT FROM VALUE, q BIGINT FROM QUALIFIER" + perCell, "(b INT FROM VALUE, p TEXT FROM QUALIFIER" + perCell, "a b"},
		{"(a BLOB FROM VALUE, q BLOB FROM QUALIFIER) WITH (scope = 'row')", "(b INT FROM 'g:x')", "a"},
	} {
		var refused []string
		for _, conflict := range mapping.Conflicts(mustParse(t, c.first), mustParse(t, c.second)) {
			refused = append(refused, conflict.Writer.Columns[conflict.Column].Name)
		}
		if got := strings.Join(refused, " "); got != c.refused {
			t.Errorf("%s against %s: refused %q, want %q", c.first, c.second, got, c.refused)
		}
	}
}

func TestConflictNamesBothColumns(t *testing.T) {
	raw, typed := mustParse(t, "(bytes BLOB FROM VALUE) WITH (families = 'd')"), mustParse(t, "(k INT KEY, qty INT FROM 'd:qty')")
	raw.Name = "raw"
	want := "`db`.`raw`.`bytes` cannot be written: it stores cell \"d:qty\" as BLOB ENCODING java, " +
		"which `db`.`m`.`qty` reads as INT ENCODING java"
	if got := mapping.Conflicts(raw, typed); len(got) != 1 || got[0].String() != want {
		t.Errorf("got %v, want %s", got, want)
	}
	raw.Table.Name = "other"
	if got := mapping.Conflicts(raw, typed); got != nil {
		t.Errorf("on different tables, got %v", got)
	}
}
