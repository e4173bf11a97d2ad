package script

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func split(s Splitter, r io.Reader) (all []Statement, err error) {
	for st, err := range s.Statements(r) {
		if err != nil {
			return all, err
		}
		all = append(all, st)
	}
	return all, nil
}

func texts(all []Statement) (texts []string) {
	for _, st := range all {
		texts = append(texts, st.Text)
	}
	return texts
}

func TestWhereStatementsEnd(t *testing.T) {
	for _, c := range []struct {
		splitter Splitter
		script   string
		want     []string
	}{
		{script: "a; b ;;\n c", want: []string{"a", "b", "c"}},
		{script: `a ';' ";" ` + "`;`;b", want: []string{`a ';' ";" ` + "`;`", "b"}},
		{script: `a 'it''s;' 'x\';y' '\\';b`, want: []string{`a 'it''s;' 'x\';y' '\\'`, "b"}},
		{script: "a `x\\`;b", want: []string{"a `x\\`", "b"}},
		{script: "a -- it's;\nb # it's;\nc;", want: []string{"a \nb \nc"}},
		{script: "\u00A0a\u00A0'\u00A0' --\u00A0x;", want: []string{"a '\u00A0'"}},
		{script: "a 1--2;b", want: []string{"a 1--2", "b"}},
		{script: "--note's\n/* x;\n'y */ a /* ;' */ b; -- end", want: []string{"a /* ;' */ b"}},
		{script: "/*!40101 SET x */;/*/;*/;", want: []string{"/*!40101 SET x */"}},
		{script: "a '-- #\n/*';", want: []string{"a '-- #\n/*'"}},
		{script: `a\c b\g c '\c\G' \N`, want: []string{"b", `c '\c\G' \N`}},
		{script: "DELIMITER $$\na;b$$\ndelimiter ;\nc;d", want: []string{"a;b", "c", "d"}},
		{script: "select\nquit\n;", want: []string{"select\nquit"}},
		{script: "a _binary '\xff\x00';", want: []string{"a _binary '\xff\x00'"}},
		{splitter: Splitter{NoBackslashEscapes: true}, script: `a 'c:\';b`, want: []string{`a 'c:\'`, "b"}},
		{splitter: Splitter{AnsiQuotes: true}, script: `a "\" '\'';b`, want: []string{`a "\" '\''`, "b"}},
	} {
		got, err := split(c.splitter, strings.NewReader(c.script))
		if diff := cmp.Diff(c.want, texts(got)); err != nil || diff != "" {
			t.Errorf("%q: error %v, (-want +got):\n%s", c.script, err, diff)
		}
	}
}

func TestScriptsAsPeopleSaveThem(t *testing.T) {
	const clean = "-- résumé\n\nSELECT 'é',\n  2; /* a\nb */ SHOW x\\G\nhelp\n QUIT;\n"
	want := []Statement{
		{Text: "SELECT 'é',\n  2", Line: 3},
		{Text: "SHOW x", Line: 5, Vertical: true},
		{Command: Help, Line: 6},
		{Command: Quit, Line: 7},
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, script := range map[string]string{
		"clean":         clean,
		"BOM":           "\uFEFF" + clean,
		"CRLF":          strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":            strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":        utf16,
		"no last break": strings.TrimSpace(clean),
	} {
		got, err := split(Splitter{}, iotest.OneByteReader(strings.NewReader(script)))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v, (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestBadScriptsStopBeforeTheBadStatement(t *testing.T) {
	failing := io.MultiReader(strings.NewReader("ok;\nDELETE FROM t\n"), iotest.ErrReader(errors.New("disk fault")))
	for want, script := range map[string]io.Reader{
		"line 3: the quote that opens here has no closing '":      strings.NewReader("ok;\na\n'b;\nc;"),
		"line 2: the comment that opens here has no closing */":   strings.NewReader("ok;\n/* a;\n"),
		"line 3: the text is not UTF-8; save the script as UTF-8": strings.NewReader("ok;\na\n'caf\xe9';"),
		"line 2: disk fault": failing,
		"line 2: a statement or line is longer than the limit of 64 MiB": strings.NewReader("ok;\n" + strings.Repeat("x", maxStatement+1)),
	} {
		got, err := split(Splitter{}, script)
		if err == nil || err.Error() != want || !cmp.Equal(texts(got), []string{"ok"}) {
			t.Errorf("got %d statements and error %v, want one and %q", len(got), err, want)
		}
	}
}

func TestQuotedTextNeverEndsAStatement(t *testing.T) {
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	rapid.Check(t, func(t *rapid.T) {
		var want []string
		for _, text := range rapid.SliceOf(rapid.StringOf(rapid.RuneFrom([]rune("';\"`\\G#-/*\n é")))).Draw(t, "texts") {
			want = append(want, "SELECT '"+quote.Replace(text)+"'")
		}
		got, err := split(Splitter{}, strings.NewReader(strings.Join(want, ";")))
		if diff := cmp.Diff(want, texts(got)); err != nil || diff != "" {
			t.Fatalf("error %v, (-want +got):\n%s", err, diff)
		}
	})
}

func TestOneLineKeepsTheMeaning(t *testing.T) {
	var s Splitter
	got, err := split(s, strings.NewReader("SELECT 'a\n  b', -- why\n    2\nFROM t\\G"))
	if err != nil {
		t.Fatal(err)
	}
	if line, want := s.OneLine(got[0]), `SELECT 'a\n  b',  2 FROM t\G`; line != want {
		t.Errorf("got %q, want %q", line, want)
	}
}
