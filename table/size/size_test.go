package size

import (
	"crypto/md5"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"
)

func TestGuessesAreWithinAFactorOfThree(t *testing.T) {
	for name, key := range map[string]func(i int) []byte{
		"integers":  func(i int) []byte { return binary.BigEndian.AppendUint64(nil, uint64(7*i)) },
		"two parts": func(i int) []byte { return append(binary.BigEndian.AppendUint64(nil, uint64(i/4)), 0, 0, 0, byte(i%4)) },
		"digits":    func(i int) []byte { return fmt.Appendf(nil, "sku-%07d", i) },
		"hashes":    func(i int) []byte { sum := md5.Sum(fmt.Append(nil, i)); return sum[:] },
	} {
		for _, rows := range []int{sampleRows, 3000, 100_000} {
			keys := make([][]byte, rows)
			for i := range keys {
				keys[i] = key(i)
			}
			slices.SortFunc(keys, slices.Compare)
			if ratio := extrapolate(keys[:sampleRows], keys[rows-1]) / float64(rows); ratio < 1.0/3 || ratio > 3 {
				t.Errorf("%s: the guess for %d rows is %.2f times that", name, rows, ratio)
			}
		}
	}
}
