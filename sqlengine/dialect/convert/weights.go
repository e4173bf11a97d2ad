package convert

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"vitess.io/vitess/go/mysql/collations"
	"vitess.io/vitess/go/mysql/collations/colldata"
)

// SortsAsBytes reports whether a collation orders strings by their bytes alone.
func SortsAsBytes(c sql.CollationID) bool {
	return c == DefaultCollation || c == sql.Collation_binary || c == sql.Collation_Unspecified
}

// AppendBareWeights is AppendWeights as if trailing spaces counted under every collation.
//
// The weights are from Vitess, which has MySQL's tables whole. The engine's give each character one weight,
// which cannot say that ß is ss, so they serve only for the few collations that Vitess lacks.
func AppendBareWeights(dst []byte, s string, c sql.CollationID) []byte {
	if SortsAsBytes(c) {
		return append(dst, s...)
	}
	if table := colldata.Lookup(collations.ID(c)); table != nil {
		return table.WeightString(dst, []byte(s), 0)
	}
	for _, r := range s {
		dst = binary.BigEndian.AppendUint32(dst, uint32(c.Sorter()(r)))
	}
	return dst
}

// AppendWeights appends bytes that compare as s does under a collation.
func AppendWeights(dst []byte, s string, c sql.CollationID) []byte {
	if SortsAsBytes(c) || c.PadAttribute() != "PAD SPACE" {
		return AppendBareWeights(dst, s, c)
	}
	// The string ends as if in endless spaces. So a space says whether what follows its run sorts below
	// a space, is the end, or sorts above: 'a \t' < 'a' < 'a b'.
	weights := AppendBareWeights(make([]byte, 0, 4*len(s)+4), " ", c)
	space, pending := weights, 0
	appendSpace := func(next []byte) { dst = append(append(dst, space...), byte(1+bytes.Compare(next, space))) }
	for weight := range slices.Chunk(AppendBareWeights(weights[len(space):], s, c), len(space)) {
		if bytes.Equal(weight, space) {
			pending++
			continue
		}
		for ; pending > 0; pending-- {
			appendSpace(weight)
		}
		dst = append(dst, weight...)
	}
	appendSpace(space)
	return dst
}
