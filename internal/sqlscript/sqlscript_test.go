package sqlscript

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
)

func answering(rows ...string) Runner {
	return func(statement string) ([]string, error) {
		if statement == "bad" {
			return nil, &mysql.MySQLError{Number: 1064}
		}
		return rows, nil
	}
}

func TestRecordThenCheck(t *testing.T) {
	path := filepath.Join(t.TempDir(), "script.txt")
	if err := os.WriteFile(path, []byte("# why\n> select rank() over (order by a)\nstale\n> select a order by a\n> bad\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	read := func() *Script {
		s, err := Read(path)
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	odd := Line([][]byte{[]byte("# a"), nil, {}, []byte("b "), {0xff}})
	if err := read().Record(answering("z", odd)); err != nil {
		t.Fatal(err)
	}
	const row = "0x232061|NULL||0x6220|0xff\n"
	want := "# why\n> select rank() over (order by a)\n" + row + "z\n> select a order by a\nz\n" + row + "> bad\nERROR 1064\n"
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("recorded:\n%s\nwant:\n%s", got, want)
	}
	if failures := read().Check(answering("z", odd)); len(failures) > 0 {
		t.Error(failures)
	}
	if failures := read().Check(answering(odd, "z")); len(failures) != 1 || !strings.Contains(failures[0].Error(), "script.txt:5: select a order by a") {
		t.Errorf("swapping the rows must fail the ordered statement alone, got %v", failures)
	}
}
