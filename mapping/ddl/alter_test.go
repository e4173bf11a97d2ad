package ddl

import (
	"strings"
	"testing"

	"hsql/mapping"
)

const beforeAlter = "s INT KEY AS (CRC32(k) % 4), k INT KEY, a INT FROM 'f:a' DEFAULT (k + LENGTH('k')) ) WITH (read_only = true)"

func alter(t *testing.T, sql string) (*mapping.Mapping, error) {
	t.Helper()
	m := create(t, "CREATE MAPPING db.m ON 't' ("+beforeAlter).Mapping
	s, _, err := Parse(sql, Options{Database: "current"})
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	altered, err := s.(*AlterMapping).Apply(m)
	if oneLine(m) != beforeAlter || m.Name != "m" {
		t.Errorf("%s changed the original", sql)
	}
	return altered, err
}

func TestAlter(t *testing.T) {
	const key, a, options = "s INT KEY AS (CRC32(k) % 4), k INT KEY, ", "a INT FROM 'f:a' DEFAULT (k + LENGTH('k'))", " ) WITH (read_only = true)"
	for changes, want := range map[string]string{
		"ADD b TEXT FROM 'f:b'":                        key + a + ", b TEXT FROM 'f:b'" + options,
		"ADD COLUMN b TEXT FROM 'f:b' FIRST":           "b TEXT FROM 'f:b', " + key + a + options,
		"ADD b TEXT FROM 'f:a' AFTER K, DROP COLUMN A": key + "b TEXT FROM 'f:a'" + options,
		"MODIFY a BIGINT FROM 'g:a'":                   key + "a BIGINT FROM 'g:a'" + options,
		"RENAME COLUMN K TO crc32":                     "s INT KEY AS (CRC32(`crc32`) % 4), crc32 INT KEY, a INT FROM 'f:a' DEFAULT (`crc32` + LENGTH('k'))" + options,
		"SET (comment = 'c')":                          key + a + " ) WITH (read_only = true, comment = 'c')",
		"SET (read_only = DEFAULT)":                    key + a,
	} {
		m, err := alter(t, "ALTER MAPPING db.m "+changes)
		if err != nil {
			t.Errorf("%s: %v", changes, err)
		} else if got := oneLine(m); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", changes, got, want)
		}
	}
}

func TestAlterRenames(t *testing.T) {
	for to, want := range map[string]Name{"n": {"db", "n"}, "other.n": {"other", "n"}} {
		if m, err := alter(t, "ALTER MAPPING db.m RENAME TO "+to); err != nil || (Name{m.Database, m.Name}) != want {
			t.Errorf("%s: got %v, %v", to, m, err)
		}
	}
}

func TestAlterMistakes(t *testing.T) {
	for marked, want := range map[string]string{
		"ALTER MAPPING m DROP ^aa":                        "no column `aa`; did you mean a?",
		"ALTER MAPPING m ADD b INT FROM 'f:b' AFTER ^zzz": "choose from s, k, a",
		"ALTER MAPPING m ADD ^A INT FROM 'f:b'":           "another column has this name",
		"ALTER MAPPING m RENAME COLUMN a TO ^k":           "another column has this name",
		"ALTER MAPPING m MODIFY ^k BIGINT":                "repeat what stays: k BIGINT KEY",
		"ALTER MAPPING ^m DROP k":                         "column `s`",
		"ALTER MAPPING ^m DROP a":                         "families = 'f'",
	} {
		_, err := alter(t, strings.Replace(marked, "^", "", 1))
		checkMistake(t, marked, err, want)
	}
}
