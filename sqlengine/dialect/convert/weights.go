package convert

import (
	"cmp"
	"encoding/binary"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
)

// SortsAsBytes reports whether a collation orders strings by their bytes alone.
func SortsAsBytes(c sql.CollationID) bool {
	return c == DefaultCollation || c == sql.Collation_binary || c == sql.Collation_Unspecified
}

// AppendWeights appends bytes that compare as s does under a collation.
func AppendWeights(dst []byte, s string, c sql.CollationID) []byte {
	weight := c.Sorter()
	if SortsAsBytes(c) || weight == nil {
		return append(dst, s...)
	}
	// Unicode's collations give control characters no weight, nor accents if they ignore those.
	if name := c.Name(); strings.Contains(name, "_0900_") || strings.Contains(name, "_unicode_") {
		none := weight(0)
		s = strings.Map(func(r rune) rune {
			if weight(r) == none {
				return -1
			}
			return r
		}, s)
	}
	if c.PadAttribute() != "PAD SPACE" {
		for _, r := range s {
			dst = binary.BigEndian.AppendUint32(dst, uint32(weight(r)))
		}
		return dst
	}
	// The string ends as if in endless spaces. So a space says whether what follows its run sorts below
	// a space, is the end, or sorts above: 'a \t' < 'a' < 'a b'.
	space, pending := weight(' '), 0
	appendSpace := func(next int32) {
		dst = append(binary.BigEndian.AppendUint32(dst, uint32(space)), byte(1+cmp.Compare(next, space)))
	}
	for _, r := range s {
		w := weight(r)
		if w == space {
			pending++
			continue
		}
		for ; pending > 0; pending-- {
			appendSpace(w)
		}
		dst = binary.BigEndian.AppendUint32(dst, uint32(w))
	}
	appendSpace(space)
	return dst
}
