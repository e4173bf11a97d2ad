package ordinal

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"hsql/value"
)

// Words near both ends of their range, and far apart, take a table from its window to its slots.
func TestNumbersAreThoseOfAMap(t *testing.T) {
	word := rapid.OneOf(rapid.Int64Range(-40, 40), rapid.Int64(), rapid.SampledFrom([]int64{math.MinInt64, math.MaxInt64}))
	rapid.Check(t, func(t *rapid.T) {
		kinds := rapid.SliceOfN(rapid.SampledFrom([]value.Kind{value.BigInt, value.Blob}), 1, 3).Draw(t, "kinds")
		centre := word.Draw(t, "centre")
		var table Table
		want := map[string]int32{}
		for range 4 {
			n := rapid.IntRange(0, 60).Draw(t, "rows")
			keys, hasNull := make([]string, n), make([]bool, n)
			var vectors []*value.Vector
			for _, kind := range kinds {
				vector := value.NewVector(&value.Type{Kind: kind})
				for i := range n {
					w := centre + word.Draw(t, "word")
					v := value.Value{Word: w, Bytes: fmt.Append(nil, w%3)}
					if w%7 == 0 {
						v, hasNull[i] = value.Null, true
					}
					vector.Append(v)
					keys[i] += fmt.Sprint(vector.At(i))
				}
				vectors = append(vectors, &vector)
			}
			for i, got := range table.Find(new(Scratch), n, vectors) {
				if number, seen := want[keys[i]]; seen && got != number || !seen && got != None {
					t.Fatalf("found %s at %d, in %v", keys[i], got, want)
				}
			}
			for i, got := range table.Add(new(Scratch), n, vectors) {
				if _, seen := want[keys[i]]; !seen {
					want[keys[i]] = int32(len(want))
				}
				if got != want[keys[i]] {
					t.Fatalf("%s is number %d, want %d", keys[i], got, want[keys[i]])
				}
			}
			index := NewIndex(n, vectors)
			for i, number := range index.Find(new(Scratch), n, vectors) {
				var rows []int
				for row, key := range keys {
					if key == keys[i] && !hasNull[i] {
						rows = append(rows, row)
					}
				}
				if got := index.Rows(number); !slices.Equal(got, rows) {
					t.Fatalf("%s is in rows %v, want %v", keys[i], got, rows)
				}
			}
		}
	})
}
