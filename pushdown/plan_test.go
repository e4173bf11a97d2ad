package pushdown_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"hsql/internal/mappingtest"
	"hsql/mapping/layout"
	"hsql/pushdown"
	"hsql/value"
)

var rewrite = flag.Bool("rewrite", false, "put the plans found into testdata")

func plan(t testing.TB, l *layout.Layout, q pushdown.Query) *pushdown.Read {
	t.Helper()
	read, err := pushdown.PlanRead(l, q)
	if err != nil {
		t.Fatal(err)
	}
	return read
}

// TestPlans reads paragraphs of comments, then "mapping" and a definition, or else "select", a query,
// a line of dashes and the plan.
func TestPlans(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatal("no files: ", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			var l *layout.Layout
			paragraphs := strings.Split(strings.TrimSpace(string(text)), "\n\n")
			for i, paragraph := range paragraphs {
				head, _, _ := strings.Cut(paragraph, "\n----")
				command := head
				for strings.HasPrefix(command, "#") {
					_, command, _ = strings.Cut(command, "\n")
				}
				if verb, rest, _ := strings.Cut(command, " "); verb == "mapping" {
					l = mappingtest.Layout(t, "t", rest)
				} else {
					paragraphs[i] = head + "\n----\n" + strings.Join(plan(t, l, mappingtest.Query(t, l, rest)).Explain(), "\n")
				}
			}
			got := strings.Join(paragraphs, "\n\n") + "\n"
			if *rewrite {
				if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(string(text), got); diff != "" {
				t.Errorf("plans differ (-want +got):\n%s", diff)
			}
		})
	}
}

const pairs = "(a BIGINT KEY, b BIGINT KEY, v INT FROM 'd:v')"

func in(column, from, count int) pushdown.In {
	points := make([]value.Interval, count)
	for i := range points {
		points[i] = value.Point(value.FromInt(int64(from + 2*i)))
	}
	return pushdown.In{Column: column, Values: value.NewSet(value.Signed, points...)}
}

func tuples(count int) pushdown.Or {
	list := make(pushdown.Or, count)
	for i := range list {
		list[i] = pushdown.And{in(0, i%300, 1), in(1, i/300, 1)}
	}
	return list
}

// otherTuples is NOT IN over tuples.
func otherTuples(count int) pushdown.And {
	list := make(pushdown.And, count)
	for i := range list {
		a, b := in(0, i%300, 1), in(1, i/300, 1)
		a.Values, b.Values = a.Values.Complement(value.Signed), b.Values.Complement(value.Signed)
		list[i] = pushdown.Or{a, b}
	}
	return list
}

func TestLongListsStayExactAndProductsAreCapped(t *testing.T) {
	l := mappingtest.Layout(t, "t", pairs)
	for _, c := range []struct {
		where pushdown.Predicate
		want  string
	}{
		{pushdown.And{in(0, -50_000, 100_000), in(1, 7, 1), in(2, 0, 20_000)}, "get 100000 keys"},
		{tuples(100_000), "get 100000 keys"},
		{pushdown.And{tuples(100_000), in(0, 0, 100_000)}, "get 50000 keys"},
		{pushdown.Or{pushdown.And{in(0, 0, 100_000), in(1, 1, 1)}, tuples(1)}, "get 100001 keys"},
		{pushdown.And{in(0, 0, 1000), in(1, 0, 1000)}, "scan 1000 key ranges .* widened"},
		{pushdown.And{tuples(10_000), tuples(10_000)}, "get 10000 keys .* widened"},
		{pushdown.And{in(0, 0, 100_000), otherTuples(20_000)}, "widened"},
	} {
		read := plan(t, l, pushdown.Query{Where: c.where, Order: []pushdown.Order{{Column: 0, Descending: true}}})
		got := strings.Join(read.Explain(), "\n")
		for part := range strings.SplitSeq(c.want, " .* ") {
			if !strings.Contains(got, part) || !read.Sorted || len(got) > 1500 {
				t.Errorf("want a short, sorted plan with %q, got:\n%s", part, got)
			}
		}
	}
}

func BenchmarkPointRead(b *testing.B) {
	l := mappingtest.Layout(b, "t", "(id BIGINT KEY, v INT FROM 'd:v', w INT FROM 'd:w')")
	q := pushdown.Query{Columns: []int{0, 1, 2}, Where: in(0, 7, 1)}
	for b.Loop() {
		_, _ = pushdown.PlanRead(l, q)
	}
}

func BenchmarkLists(b *testing.B) {
	l := mappingtest.Layout(b, "t", pairs)
	for _, n := range []int{10_000, 100_000} {
		for name, where := range map[string]pushdown.Predicate{
			"keys":     pushdown.And{in(0, -n, n), in(1, 7, 1), in(2, 0, 3)},
			"prefixes": in(0, -n, n),
			"tuples":   tuples(n),
		} {
			b.Run(fmt.Sprint(name, n), func(b *testing.B) {
				for b.Loop() {
					read := plan(b, l, pushdown.Query{Where: where, Order: []pushdown.Order{{Column: 0}}})
					pushdown.NewMatcher(l, where, read.Columns)
				}
			})
		}
	}
}
