package embedded

import (
	"bytes"
	"encoding/binary"

	"hsql/store"
)

// Pebble's keys sort as HBase's cells do:
//
//	a table   't', namespace, ':', name
//	a column  'c', table id (4), row with each 00 as 00 ff, 00 01, family, 00, qualifier
//
// Family names hold no 00, as HBase allows no control characters in them.
const (
	tableTag   = 't'
	columnTag  = 'c'
	rowOffset  = 1 + 4
	escapedNul = 0xff
	endOfRow   = 0x01
)

type tableID uint32

func tableKey(name store.TableName) []byte {
	return append([]byte{tableTag}, name.Namespace+":"+name.Name...)
}

// appendBound appends the key that sorts after the columns of all rows before row, and before all others.
func (id tableID) appendBound(key, row []byte) []byte {
	key = binary.BigEndian.AppendUint32(append(key, columnTag), uint32(id))
	for _, b := range row {
		if key = append(key, b); b == 0 {
			key = append(key, escapedNul)
		}
	}
	return key
}

// appendRowPrefix appends what the keys of a row's columns start with.
func (id tableID) appendRowPrefix(key, row []byte) []byte {
	return append(id.appendBound(key, row), 0, endOfRow)
}

// bounds returns the keys between which the span's columns lie.
func (id tableID) bounds(span store.Span) (lower, upper []byte) {
	if len(span.Stop) == 0 {
		return id.appendBound(nil, span.Start), (id + 1).appendBound(nil, nil)
	}
	return id.appendBound(nil, span.Start), id.appendBound(nil, span.Stop)
}

// appendColumnKey appends the key of a column of the row with that prefix.
func appendColumnKey(key, rowPrefix []byte, family, qualifier string) []byte {
	return append(append(append(append(key, rowPrefix...), family...), 0), qualifier...)
}

// appendFamilyEnd appends a key between a family's columns and those of the next family.
func appendFamilyEnd(key, rowPrefix []byte, family string) []byte {
	return append(append(append(key, rowPrefix...), family...), 1)
}

// appendRowEnd appends a key between a row's columns and those of the next row.
func appendRowEnd(key, rowPrefix []byte) []byte {
	return append(append(key, rowPrefix[:len(rowPrefix)-1]...), endOfRow+1)
}

// cutRow appends the row of a column's key to buffer, and returns it with the key's row prefix.
func cutRow(buffer, key []byte) (row, rowPrefix []byte) {
	for at := rowOffset; ; {
		nul := at + bytes.IndexByte(key[at:], 0)
		if key[nul+1] == endOfRow {
			return append(buffer, key[at:nul]...), key[:nul+2]
		}
		buffer, at = append(buffer, key[at:nul+1]...), nul+2
	}
}

// cutColumn splits what follows the row prefix in a column's key.
func cutColumn(rest []byte) (family, qualifier []byte) {
	nul := bytes.IndexByte(rest, 0)
	return rest[:nul], rest[nul+1:]
}

// keyAfterPrefix returns the first row key after all that start with prefix, or nil if there is none.
func keyAfterPrefix(prefix []byte) []byte {
	for i := len(prefix) - 1; i >= 0; i-- {
		if prefix[i] < 0xff {
			return append(prefix[:i:i], prefix[i]+1)
		}
	}
	return nil
}
