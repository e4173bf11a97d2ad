//go:build !race

// The race detector empties pools at random, so that Pebble allocates iterators anew.

package embedded

import "testing"

func TestScansDoNotAllocateByTheRow(t *testing.T) {
	s := openFilled(t)
	for name, scan := range filledScans {
		if n := testing.AllocsPerRun(1, func() { drain(t, s, scan) }); n > filledRows/4 {
			t.Errorf("%s: %.0f allocations for %d rows", name, n, filledRows)
		}
	}
}
