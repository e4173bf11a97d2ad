package render

import (
	"bytes"
	"database/sql/driver"
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

type (
	row       = []driver.Value
	newWriter = func(io.Writer, []Column) Writer
)

func fileCSV(w io.Writer, columns []Column) Writer     { return NewCSV(w, columns, false) }
func terminalCSV(w io.Writer, columns []Column) Writer { return NewCSV(w, columns, true) }

func written(t rapid.TB, format newWriter, columns []Column, rows ...row) string {
	t.Helper()
	var out strings.Builder
	w := format(&out, columns)
	for _, r := range rows {
		if err := w.Row(r); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormats(t *testing.T) {
	columns := []Column{{"n", Number}, {"名前", Text}, {"raw", Binary}, {"doc", Document}}
	rows := []row{
		{int64(-7), []byte("東京"), []byte{0, 0xff}, []byte(`{"a": [1, "é"]}`)},
		{[]byte("10.50"), []byte("e\u0301,\n\"b\""), []byte{}, nil},
		{nil, []byte{}, nil, []byte("null")},
	}
	for _, c := range []struct {
		format newWriter
		want   string
	}{
		{NewTable, `
+-------+------+--------+-----------------+
|     n | 名前 | raw    | doc             |
+-------+------+--------+-----------------+
|    -7 | 東京 | 0x00FF | {"a": [1, "é"]} |
| 10.50 | ` + "e\u0301" + `,   | 0x     | NULL            |
|       | "b"  |        |                 |
|  NULL |      | NULL   | null            |
+-------+------+--------+-----------------+
`},
		{fileCSV, `
n,名前,raw,doc
-7,東京,0x00FF,"{""a"": [1, ""é""]}"
10.50,"` + "e\u0301" + `,
""b""",0x,
,"",,null
`},
		{NewJSON, `
{"n":-7,"名前":"東京","raw":"0x00FF","doc":{"a":[1,"é"]}}
{"n":10.50,"名前":"` + "e\u0301" + `,\n\"b\"","raw":"0x","doc":null}
{"n":null,"名前":"","raw":null,"doc":null}
`},
	} {
		if diff := cmp.Diff(c.want[1:], written(t, c.format, columns, rows...)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestVerticalIndentsFurtherLines(t *testing.T) {
	got := written(t, NewVertical, []Column{{"id", Number}, {"定義", Text}}, row{int64(1), []byte("a (\n  b\n)")})
	want := "*************************** 1. row ***************************\n  id: 1\n定義: a (\n        b\n      )\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestEmptyTableShowsItsColumns(t *testing.T) {
	if got, want := written(t, NewTable, []Column{{"id", Number}}), "+----+\n| id |\n+----+\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTableWidensAfterItsFirstPage(t *testing.T) {
	rows := make([]row, pageRows, pageRows+1)
	for i := range rows {
		rows[i] = row{int64(1)}
	}
	got := written(t, NewTable, []Column{{"n", Number}}, append(rows, row{int64(100)})...)
	if want := "| 1 |\n+---+\n+-----+\n|   n |\n+-----+\n| 100 |\n+-----+\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got an end of %q, want %q", got[len(got)-len(want):], want)
	}
}

func TestRowsAreNotHeldUntilTheEnd(t *testing.T) {
	for i, format := range []newWriter{NewTable, NewVertical, NewJSON, fileCSV} {
		var out bytes.Buffer
		w := format(&out, []Column{{"s", Text}})
		for range 2 * pageRows {
			if err := w.Row(row{bytes.Repeat([]byte("x"), 100)}); err != nil {
				t.Fatal(err)
			}
		}
		if !bytes.HasSuffix(out.Bytes(), []byte("\n")) {
			t.Errorf("format %d has written %d bytes, want some whole lines", i, out.Len())
		}
	}
}

// The spellings are those of the mysql client.
func TestFloats(t *testing.T) {
	for want, v := range map[string]driver.Value{
		"100000000000000": 1e14, "1e15": 1e15, "-1.5e300": -1.5e300, "0": 0.0,
		"0.000000000000001": 1e-15, "1e-16": 1e-16, "0.1": float32(0.1),
	} {
		if got := shown(Number, v); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestJSONLosesNothing(t *testing.T) {
	columns := []Column{{"a", Number}, {"a", Number}, {"a_2", Number}}
	got := written(t, NewJSON, columns, row{[]byte("18446744073709551615"), math.NaN(), []byte("007.5")})
	if want := `{"a":18446744073709551615,"a_3":"NaN","a_2":"007.5"}` + "\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	err := NewJSON(io.Discard, []Column{{"note", Text}}).Row(row{[]byte{0xff}})
	if err == nil || !strings.Contains(err.Error(), "column note") {
		t.Errorf("text that is not UTF-8 gave %v, want an error naming its column", err)
	}
}

func TestOtherReadersGetTheTextBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		columns := []Column{{"s", Text}}
		var object map[string]string
		if err := json.Unmarshal([]byte(written(t, NewJSON, columns, row{[]byte(text)})), &object); err != nil || object["s"] != text {
			t.Fatalf("JSON gave %q, %v", object["s"], err)
		}
		records, err := csv.NewReader(strings.NewReader(written(t, fileCSV, columns, row{[]byte(text)}))).ReadAll()
		// encoding/csv reads every CRLF as LF.
		if want := [][]string{{"s"}, {strings.ReplaceAll(text, "\r\n", "\n")}}; err != nil || !cmp.Equal(records, want) {
			t.Fatalf("CSV gave %q, %v", records, err)
		}
	})
}

func TestPrintable(t *testing.T) {
	got := Printable("a\x1b[2J\r\t\x00\x7f\u009b\u202e\xff\né\uFFFD")
	if want := `a\x1B[2J\r\t\x00\x7F\u009B\u202E\xFF` + "\né\uFFFD"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoControlReachesATerminal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("a\"\u202e\u2066"), unicode.Cc)).Draw(t, "text")
		document, _ := json.Marshal(text)
		columns := []Column{{text + "\x9b", Text}, {"b", Binary}, {"d", Document}}
		for _, format := range []newWriter{NewTable, NewVertical, NewJSON, terminalCSV} {
			out := written(t, format, columns, row{[]byte(text), []byte(text), document})
			if !utf8.ValidString(out) || strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
				t.Fatalf("wrote %q", out)
			}
		}
	})
}
