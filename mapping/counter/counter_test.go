package counter_test

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hsql/mapping/counter"
	"hsql/store"
)

var base = store.Column{Family: "f", Qualifier: "n"}

// Users' tables hold these bytes, so they must never change.
func TestStoredFormat(t *testing.T) {
	var sum counter.Sum
	for _, c := range []struct {
		qualifier, value string
		internal         bool
	}{
		{"n", "\x00\x00\x00\x00\x00\x00\x01\x00", false},
		{"n\x00_hsql:1token", "0123456789abcdef", true},
		{"n\x00_hsql:2delta0123456789abcdef", "XD\x00\x00\x00\x00\x00\x00\x00\x01", true},
		{"n\x00_hsql:2deltafedcba9876543210", "XD\xff\xff\xff\xff\xff\xff\xff\xfd", true},
		{"n\x00_hsql:2delta", "not ours", false},
		{"nn", "\x00\x00\x00\x00\x00\x00\x00\x07", false},
		{"o\x00_hsql:2delta0123456789abcdef", "XD\x00\x00\x00\x00\x00\x00\x00\x07", true},
	} {
		sum.Add(base, &store.Cell{Family: []byte("f"), Qualifier: []byte(c.qualifier), Value: []byte(c.value)})
		if got := counter.IsInternal(c.qualifier); got != c.internal {
			t.Errorf("IsInternal(%q) = %t", c.qualifier, got)
		}
	}
	if total, err := sum.Total(); total != 254 || err != nil || sum.Deltas != 2 {
		t.Errorf("got %d in %d deltas, %v; want 254 in 2", total, sum.Deltas, err)
	}
	delta := counter.NewDelta(base).Qualifier
	for got, want := range map[string]string{
		string(counter.Base(258)):     "\x00\x00\x00\x00\x00\x00\x01\x02",
		string(counter.Delta(-2)):     "XD\xff\xff\xff\xff\xff\xff\xff\xfe",
		counter.Token(base).Qualifier: "n\x00_hsql:1token",
		delta[:len(delta)-16]:         "n\x00_hsql:2delta",
	} {
		if got != want {
			t.Errorf("wrote %q, want %q", got, want)
		}
	}
}

func TestSumIsExactOrFails(t *testing.T) {
	amounts := rapid.OneOf(rapid.Int64(), rapid.SampledFrom([]int64{math.MinInt64, math.MaxInt64, -1, 1}))
	rapid.Check(t, func(t *rapid.T) {
		var sum counter.Sum
		want := new(big.Int)
		for _, n := range rapid.SliceOfN(amounts, 0, 8).Draw(t, "amounts") {
			sum.AddDelta(counter.Delta(n))
			want.Add(want, big.NewInt(n))
		}
		if got, err := sum.Total(); want.IsInt64() != (err == nil) || err == nil && got != want.Int64() {
			t.Fatalf("got %d, %v; want %v", got, err, want)
		}
	})
}

func TestDamagedCellsHaveNoTotal(t *testing.T) {
	var short, foreign counter.Sum
	short.AddBase([]byte("1234"))
	foreign.AddDelta([]byte("XY\x00\x00\x00\x00\x00\x00\x00\x01"))
	for phrase, sum := range map[string]counter.Sum{"found 4": short, "damaged": foreign} {
		if _, err := sum.Total(); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want an error that says %q", err, phrase)
		}
	}
}
