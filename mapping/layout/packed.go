package layout

import (
	"encoding/binary"
	"errors"
)

// packedVersion is the first byte of a packed cell. Then come its fields in order, each as a
// varint and the bytes of its column's encoding. The varint is their number plus one, or zero for
// NULL. Fields past the end of the cell are NULL, so a mapping can gain fields later.
//
//	('ab', NULL, 7 as a Java INT) => 01  03 6162  00  05 00000007
const packedVersion = 1

// unpack appends the fields of a packed cell to fields, with nil for NULL.
func unpack(fields [][]byte, cell []byte) ([][]byte, error) {
	if len(cell) == 0 || cell[0] != packedVersion {
		return fields, errors.New("the cell is not in hsql's packed format, which starts with the byte 01; map it without FIELD")
	}
	for rest := cell[1:]; len(rest) > 0; {
		size, n := binary.Uvarint(rest)
		if n <= 0 || size > uint64(len(rest)-n)+1 {
			return fields, errors.New("the packed cell ends inside a field")
		}
		var field []byte
		if rest = rest[n:]; size > 0 {
			field, rest = rest[:size-1], rest[size-1:]
		}
		fields = append(fields, field)
	}
	return fields, nil
}

// pack is the inverse of unpack. It leaves trailing NULLs out.
func pack(fields [][]byte) []byte {
	cell, end := []byte{packedVersion}, 1
	for _, field := range fields {
		if field == nil {
			cell = append(cell, 0)
			continue
		}
		cell = append(binary.AppendUvarint(cell, uint64(len(field))+1), field...)
		end = len(cell)
	}
	return cell[:end]
}
