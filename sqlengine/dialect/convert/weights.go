package convert

import (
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
	if c.PadAttribute() == "PAD SPACE" {
		s = strings.TrimRight(s, " ")
	}
	for _, r := range s {
		dst = binary.BigEndian.AppendUint32(dst, uint32(weight(r)))
	}
	return dst
}
