package value

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is a MySQL type without its parameters.
type Kind uint8

// The kinds, with what a Value of each holds.
const (
	Boolean   Kind = iota + 1 // Word: 0 or 1
	TinyInt                   // Word
	SmallInt                  // Word
	MediumInt                 // Word
	Int                       // Word
	BigInt                    // Word, read as uint64 if the type is unsigned
	Float                     // Word: the bits of the float32, widened to a float64
	Double                    // Word: the bits of a float64
	Decimal                   // see FromUnscaled
	Char                      // Bytes: UTF-8 without trailing spaces
	VarChar                   // Bytes: UTF-8
	Text                      // Bytes: UTF-8
	Binary                    // Bytes: exactly Length of them
	VarBinary                 // Bytes
	Blob                      // Bytes
	Date                      // Word: microseconds from 1970 to that day's midnight
	Time                      // Word: signed microseconds
	DateTime                  // Word: microseconds from 1970, UTC
	Timestamp                 // Word: as DateTime
	Year                      // Word
	Enum                      // Word: the label's position, from 1
	JSON                      // Bytes: a JSON document
)

var kindNames = [...]string{
	Boolean: "BOOLEAN", TinyInt: "TINYINT", SmallInt: "SMALLINT", MediumInt: "MEDIUMINT", Int: "INT", BigInt: "BIGINT",
	Float: "FLOAT", Double: "DOUBLE", Decimal: "DECIMAL", Char: "CHAR", VarChar: "VARCHAR", Text: "TEXT",
	Binary: "BINARY", VarBinary: "VARBINARY", Blob: "BLOB", Date: "DATE", Time: "TIME", DateTime: "DATETIME",
	Timestamp: "TIMESTAMP", Year: "YEAR", Enum: "ENUM", JSON: "JSON",
}

func (k Kind) String() string { return kindNames[k] }

// IsInteger reports whether k is one of TinyInt to BigInt.
func (k Kind) IsInteger() bool { return TinyInt <= k && k <= BigInt }

// IsText reports whether k is Char, VarChar or Text.
func (k Kind) IsText() bool { return Char <= k && k <= Text }

// IsBinary reports whether k is Binary, VarBinary or Blob.
func (k Kind) IsBinary() bool { return Binary <= k && k <= Blob }

// IsInstant reports whether k is Date, DateTime or Timestamp.
func (k Kind) IsInstant() bool { return k == Date || k == DateTime || k == Timestamp }

// The lengths, in bytes, of MySQL's four sizes of Text and Blob.
const (
	TinyLength   = 1<<8 - 1
	PlainLength  = 1<<16 - 1
	MediumLength = 1<<24 - 1
	LongLength   = 1<<32 - 1
)

var sizePrefixes = map[int64]string{TinyLength: "TINY", MediumLength: "MEDIUM", LongLength: "LONG"}

// Type is a MySQL column type. Treat it as immutable.
type Type struct {
	Kind     Kind
	Unsigned bool
	// Length counts characters for Char and VarChar, digits for Decimal and bytes for the other
	// strings. A TinyInt of Length 1 is TINYINT(1), which drivers take for a boolean.
	Length int64
	// Scale counts the digits after the point of a Decimal, or of the seconds of a time.
	Scale int
	// Collation is empty for text that compares as bytes (utf8mb4_0900_bin).
	Collation string
	// Labels are the legal values of an Enum.
	Labels []string
}

// Class says how the values of a type are held and ordered.
type Class uint8

// The classes. The first three use Value.Word.
const (
	Signed Class = iota
	Unsigned
	Real
	String
)

// Class returns the class of t's values. Its order is SQL's, unless t is JSON or has a Collation.
func (t *Type) Class() Class {
	switch {
	case t.Kind.IsText(), t.Kind.IsBinary(), t.Kind == JSON, t.isWideDecimal():
		return String
	case t.Kind == Float, t.Kind == Double:
		return Real
	case t.Kind == BigInt && t.Unsigned:
		return Unsigned
	}
	return Signed
}

// Equal reports whether t and o are the same type.
func (t *Type) Equal(o *Type) bool {
	return t.Kind == o.Kind && t.Unsigned == o.Unsigned && t.Length == o.Length && t.Scale == o.Scale &&
		t.Collation == o.Collation && slices.Equal(t.Labels, o.Labels)
}

// String spells t as DDL does.
func (t *Type) String() string {
	s := t.Kind.String()
	switch t.Kind {
	case Char, VarChar, Binary, VarBinary:
		s += fmt.Sprintf("(%d)", t.Length)
	case TinyInt:
		if t.Length == 1 {
			s += "(1)"
		}
	case Text, Blob:
		s = sizePrefixes[t.Length] + s
	case Decimal:
		s += fmt.Sprintf("(%d,%d)", t.Length, t.Scale)
	case Time, DateTime, Timestamp:
		if t.Scale > 0 {
			s += fmt.Sprintf("(%d)", t.Scale)
		}
	case Enum:
		labels := make([]string, len(t.Labels))
		for i, label := range t.Labels {
			labels[i] = Quote(label)
		}
		s += "(" + strings.Join(labels, ",") + ")"
	}
	if t.Unsigned {
		s += " UNSIGNED"
	}
	if t.Collation != "" {
		s += " COLLATE " + t.Collation
	}
	return s
}
