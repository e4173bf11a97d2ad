package hivetype

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hsql/value"
)

func TestParse(t *testing.T) {
	got, err := Parse("MAP<char(2), struct<`a b`:array<decimal(5, 2)>, C:date>>")
	want := &Type{Kind: Map, Members: []*Type{
		{SQL: &value.Type{Kind: value.Char, Length: 2}},
		{Kind: Struct, Names: []string{"a b", "c"}, Members: []*Type{
			{Kind: Array, Members: []*Type{{SQL: &value.Type{Kind: value.Decimal, Length: 5, Scale: 2}}}},
			{SQL: &value.Type{Kind: value.Date}},
		}},
	}}
	sameType := cmp.Comparer(func(a, b *value.Type) bool { return a == b || a != nil && b != nil && a.Equal(b) })
	if diff := cmp.Diff(want, got, sameType); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestParseRefuses(t *testing.T) {
	for _, name := range []string{
		"", "text", "int>", "array<int", "array<>", "array<int,int>", "map<int>", "map<array<int>,int>", "struct<a int>",
		"struct<a:int,A:int>", "varchar", "decimal(39)", "decimal(2,3)", "uniontype<int>",
		strings.Repeat("array<", 100) + "int" + strings.Repeat(">", 100),
	} {
		if _, err := Parse(name); err == nil {
			t.Errorf("%q is taken", name)
		}
	}
}
