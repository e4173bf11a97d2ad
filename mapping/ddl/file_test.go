package ddl

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func environment(tenant string) func(string) (string, bool) {
	return func(name string) (string, bool) {
		v, ok := map[string]string{"STAGE": "test", "SIZE": "50", "TENANT": tenant}[name]
		return v, ok
	}
}

func parseText(t *testing.T, text string) (*File, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "local.sql")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return ParseFile(path, "hsql", environment("acme"))
}

func TestFileAsPeopleSaveIt(t *testing.T) {
	clean, err := os.ReadFile("testdata/local.sql")
	if err != nil {
		t.Fatal(err)
	}
	want := &File{Databases: []string{"empty", "shop_test"}}
	for _, sql := range []string{
		"CREATE MAPPING hsql.notes ON 'notes' (id BIGINT KEY, body TEXT FROM 'd:body')",
		`CREATE MAPPING shop_test.orders ON 'test:orders' (id BIGINT KEY, größe INT FROM 'd:größe' DEFAULT 50
			COMMENT 'two\nlines, ${not} a variable') WITH (key_prefix = 'acme|', rows_per_rpc = 50, comment = 'acme')`,
	} {
		want.Mappings = append(want.Mappings, create(t, sql).Mapping)
	}
	text := string(clean)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for form, text := range map[string]string{
		"clean": text, "BOM": "\ufeff" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16": utf16, "more semicolons": text + ";;\n-- end",
	} {
		got, err := parseText(t, text)
		if diff := cmp.Diff(want, got, byValue); diff != "" {
			t.Errorf("%s: %v\n%s", form, err, diff)
		}
	}
}

func TestVariableStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tenant := awkward("', read_only = true, comment = '", "'); USE other; --", "${STAGE}", "DEFAULT").Draw(t, "tenant")
		file, err := ParseFile("testdata/local.sql", "hsql", environment(tenant))
		if err != nil {
			t.Fatal(err)
		}
		if o := file.Mappings[1].Options; o.KeyPrefix != tenant+"|" || o.Comment != tenant || o.ReadOnly || len(file.Databases) != 2 {
			t.Fatalf("got %+v", o)
		}
	})
}

func TestFileDefinesANameOnce(t *testing.T) {
	file, err := parseText(t, `CREATE MAPPING m ON 'first' (v INT FROM 'f:v'); CREATE OR REPLACE MAPPING M ON 'second' (v INT FROM 'f:v');
		CREATE MAPPING IF NOT EXISTS m ON 'third' (v INT FROM 'f:v')`)
	if err != nil || len(file.Mappings) != 1 || file.Mappings[0].Table.Name != "second" {
		t.Errorf("got %v, %v", file, err)
	}
}

func TestFileMistakes(t *testing.T) {
	const m = "CREATE MAPPING m ON 't' (v INT FROM 'f:v')"
	for marked, want := range map[string]string{
		"\nCREATE MAPPING m ON ^'${NS}:t'":   "local.sql:2:21: the environment variable NS is not set",
		"USE ^a${NS}":                        "NS is not set",
		"USE ^`${NS:-x}`":                    "a variable is written ${NAME}",
		"USE ^${NS":                          "a variable is written ${NAME}",
		"CREATE MAPPING m ON ^'gr\xf6\xdfe'": "save the file as UTF-8",
		m + ";\n^" + m:                       "already defines m",
		m + "\n^" + m:                        "end of the statement",
		"^DROP MAPPING m":                    "only CREATE MAPPING",
		"^SELECT 1":                          `starts with "SELECT"`,
		"^" + m + " WITH (create_table = 1)": "creates no tables",
	} {
		_, err := parseText(t, strings.Replace(marked, "^", "", 1))
		checkMistake(t, marked, err, want)
	}
}
