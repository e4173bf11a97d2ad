package ddl

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"hsql/value"
)

// MySQL's limits on types. Those on VARCHAR and TEXT follow from four bytes a character.
const (
	maxCharLength   = 255
	maxDigits       = 65
	maxScale        = 30
	maxLabels       = 65535
	bytesPerChar    = 4
	floatPrecision  = 24
	doublePrecision = 53
)

// typeNames gives each of MySQL's spellings, with the parameters that apply when none are written.
var typeNames = map[string]value.Type{
	"BOOLEAN": {Kind: value.Boolean}, "BOOL": {Kind: value.Boolean},
	"TINYINT": {Kind: value.TinyInt}, "INT1": {Kind: value.TinyInt},
	"SMALLINT": {Kind: value.SmallInt}, "INT2": {Kind: value.SmallInt},
	"MEDIUMINT": {Kind: value.MediumInt}, "MIDDLEINT": {Kind: value.MediumInt}, "INT3": {Kind: value.MediumInt},
	"INT": {Kind: value.Int}, "INTEGER": {Kind: value.Int}, "INT4": {Kind: value.Int},
	"BIGINT": {Kind: value.BigInt}, "INT8": {Kind: value.BigInt},
	"FLOAT": {Kind: value.Float}, "FLOAT4": {Kind: value.Float},
	"DOUBLE": {Kind: value.Double}, "FLOAT8": {Kind: value.Double}, "REAL": {Kind: value.Double},
	"DECIMAL": {Kind: value.Decimal, Length: 10}, "DEC": {Kind: value.Decimal, Length: 10},
	"NUMERIC": {Kind: value.Decimal, Length: 10}, "FIXED": {Kind: value.Decimal, Length: 10},
	"CHAR": {Kind: value.Char, Length: 1}, "CHARACTER": {Kind: value.Char, Length: 1}, "NCHAR": {Kind: value.Char, Length: 1},
	"VARCHAR": {Kind: value.VarChar}, "VARCHARACTER": {Kind: value.VarChar}, "NVARCHAR": {Kind: value.VarChar},
	"BINARY": {Kind: value.Binary, Length: 1}, "VARBINARY": {Kind: value.VarBinary},
	"TINYTEXT": {Kind: value.Text, Length: value.TinyLength}, "TINYBLOB": {Kind: value.Blob, Length: value.TinyLength},
	"TEXT": {Kind: value.Text, Length: value.PlainLength}, "BLOB": {Kind: value.Blob, Length: value.PlainLength},
	"MEDIUMTEXT": {Kind: value.Text, Length: value.MediumLength}, "MEDIUMBLOB": {Kind: value.Blob, Length: value.MediumLength},
	"LONGTEXT": {Kind: value.Text, Length: value.LongLength}, "LONGBLOB": {Kind: value.Blob, Length: value.LongLength},
	"DATE": {Kind: value.Date}, "TIME": {Kind: value.Time}, "DATETIME": {Kind: value.DateTime},
	"TIMESTAMP": {Kind: value.Timestamp}, "YEAR": {Kind: value.Year}, "ENUM": {Kind: value.Enum}, "JSON": {Kind: value.JSON},
}

var typePhrases = [][2]string{
	{"DOUBLE PRECISION", "DOUBLE"}, {"CHAR VARYING", "VARCHAR"}, {"CHARACTER VARYING", "VARCHAR"},
	{"NCHAR VARYING", "VARCHAR"}, {"NCHAR VARCHAR", "VARCHAR"}, {"LONG VARCHAR", "MEDIUMTEXT"}, {"LONG VARBINARY", "MEDIUMBLOB"},
}

// typeAdvice is for MySQL's types that hsql lacks, and for those of Java, Hive and Phoenix.
// LONG is here because MySQL takes it for text, which no one who comes from Java means.
var typeAdvice = map[string]string{
	"SET":    "ENUM for one value, or JSON for several",
	"BIT":    "BOOLEAN, an integer type or BINARY(n)",
	"SERIAL": "BIGINT UNSIGNED KEY AUTO_INCREMENT",
	"LONG":   "BIGINT for Java's long, or MEDIUMTEXT for text",
	"STRING": "VARCHAR(n) or TEXT", "SHORT": "SMALLINT", "BYTE": "TINYINT", "BYTES": "VARBINARY(n) or BLOB",
	"NUMBER": "DECIMAL(p,s) or DOUBLE", "MAP": "JSON FROM PREFIX 'family:'", "UUID": "BINARY(16) or CHAR(36)", "VECTOR": "BLOB",
}

var spatialTypes = []string{
	"GEOMETRY", "POINT", "LINESTRING", "POLYGON", "MULTIPOINT", "MULTILINESTRING", "MULTIPOLYGON", "GEOMETRYCOLLECTION", "GEOMCOLLECTION",
}

// ParseType reads a column type as CREATE MAPPING does.
func ParseType(text string) (value.Type, error) {
	p := newParser(lexer{source: text}, "")
	t := p.columnType()
	if p.expectEnd(); p.err != nil {
		return t, p.err.Err
	}
	return t, nil
}

func (p *parser) columnType() value.Type {
	at := p.here()
	name := p.typeName()
	t, ok := typeNames[name]
	switch {
	case typeAdvice[name] != "":
		p.failf(at, "hsql has no type %s; use %s", name, typeAdvice[name])
	case slices.Contains(spatialTypes, name):
		p.failf(at, "hsql has no spatial types such as %s; use BLOB for the bytes", name)
	case name == "KEY" || name == "FROM":
		p.failf(at, "expected a type, such as INT or VARCHAR(100), before %s", name)
	case !ok:
		p.failf(at, "%.40q is not a type; %s", name, suggest(name, slices.Sorted(maps.Keys(typeNames))))
	case t.Kind == value.Enum:
		t.Labels = p.labels()
	case p.accept("("):
		p.typeParameters(&t, at)
		p.expect(")")
	case t.Kind == value.VarChar || t.Kind == value.VarBinary:
		p.failf(at, "%s needs its greatest length, as in %[1]s(255)", t.Kind)
	}
	p.signedness(&t)
	p.characterSet(&t)
	return t
}

func (p *parser) typeName() string {
	p.accept("NATIONAL")
	for _, phrase := range typePhrases {
		if p.accept(phrase[0]) {
			return phrase[1]
		}
	}
	return strings.ToUpper(p.take("a type", word))
}

func (p *parser) typeParameters(t *value.Type, at position) {
	switch kind := t.Kind; {
	case kind.IsInteger():
		if width := p.integer("a display width", 0, maxCharLength); width == 1 && kind == value.TinyInt {
			t.Length = 1
		}
	case kind == value.Float, kind == value.Double:
		if p.integer("a precision", 0, doublePrecision) > floatPrecision {
			t.Kind = value.Double
		}
		if p.is(",") || kind == value.Double {
			p.failf(at, "%s(m,d) is not supported; use %[1]s, or DECIMAL(m,d)", kind)
		}
	case kind == value.Decimal:
		digits := p.integer("a number of digits", 0, maxDigits)
		if p.accept(",") {
			t.Scale = int(p.integer("a scale", 0, min(digits, maxScale)))
		}
		if digits > 0 {
			t.Length = digits
		}
	case kind == value.Char, kind == value.Binary:
		t.Length = p.integer("a length", 0, maxCharLength)
	case kind == value.VarChar:
		t.Length = p.integer("a length (TEXT holds more)", 0, value.PlainLength/bytesPerChar)
	case kind == value.VarBinary:
		t.Length = p.integer("a length (LONGBLOB holds more)", 0, value.PlainLength)
	case kind == value.Text && t.Length == value.PlainLength:
		t.Length = sizeFor(p.integer("a length", 0, math.MaxUint32) * bytesPerChar)
	case kind == value.Blob && t.Length == value.PlainLength:
		t.Length = sizeFor(p.integer("a length", 0, math.MaxUint32))
	case kind == value.Time, kind == value.DateTime, kind == value.Timestamp:
		t.Scale = int(p.integer("a number of digits after the second", 0, 6))
	case kind == value.Year:
		p.integer("a display width", 4, 4)
	default:
		p.failf(at, "%s takes no length", t)
	}
}

// sizeFor picks the smallest TEXT or BLOB that holds so many bytes.
func sizeFor(bytes int64) int64 {
	switch {
	case bytes <= value.TinyLength:
		return value.TinyLength
	case bytes <= value.PlainLength:
		return value.PlainLength
	case bytes <= value.MediumLength:
		return value.MediumLength
	}
	return value.LongLength
}

func (p *parser) labels() []string {
	var labels []string
	seen := map[string]bool{}
	p.list(func() {
		at := p.here()
		label := strings.TrimRight(p.text("a value of the ENUM"), " ")
		switch {
		case len(labels) == maxLabels:
			p.failf(at, "an ENUM has at most %d values", maxLabels)
		case !utf8.ValidString(label) || utf8.RuneCountInString(label) > maxCharLength:
			p.failf(at, "a value of an ENUM must be UTF-8 text of at most %d characters", maxCharLength)
		case seen[label]:
			p.failf(at, "the ENUM already has the value %s", value.Quote(label))
		}
		seen[label] = true
		labels = append(labels, label)
	})
	return labels
}

func (p *parser) signedness(t *value.Type) {
	at := p.here()
	p.accept("SIGNED")
	if t.Unsigned = p.accept("UNSIGNED"); t.Unsigned && !t.Kind.IsInteger() {
		p.failf(at, "only integer types can be UNSIGNED; remove it")
	}
	if t.Unsigned {
		t.Length = 0 // only a signed TINYINT(1) passes for a boolean
	}
	if p.is("ZEROFILL") {
		p.failf(p.here(), "ZEROFILL is not supported; for digits stored with leading zeros, use ENCODING text FORMAT '0000'")
	}
}

var binaryKinds = map[value.Kind]value.Kind{value.Char: value.Binary, value.VarChar: value.VarBinary, value.Text: value.Blob}

func (p *parser) characterSet(t *value.Type) {
	if t.Kind.IsText() && p.accept("BINARY") {
		t.Collation = "utf8mb4_bin"
	}
	if at := p.here(); p.accept("CHARACTER SET") || p.accept("CHAR SET") || p.accept("CHARSET") {
		switch name := strings.ToLower(p.setting("a character set")); {
		case !t.Kind.IsText() && t.Kind != value.Enum:
			p.failf(at, "%s has no character set", t)
		case name == "binary" && t.Kind.IsText():
			t.Kind, t.Collation = binaryKinds[t.Kind], ""
		case !isUTF8(name):
			p.failf(at, "text in HBase is read as UTF-8, not %.40q; use utf8mb4, or VARBINARY and CONVERT(... USING ...) in queries", name)
		}
	}
	if p.is("COLLATE") {
		p.collate(t)
	}
}

func isUTF8(characterSet string) bool {
	return characterSet == "utf8mb4" || characterSet == "utf8mb3" || characterSet == "utf8"
}

// collate checks the form of a collation's name. Only the SQL engine knows which exist.
func (p *parser) collate(t *value.Type) {
	at := p.here()
	p.expect("COLLATE")
	name := strings.ToLower(p.setting("a collation"))
	characterSet, rest, _ := strings.Cut(name, "_")
	switch {
	case !t.Kind.IsText() && t.Kind != value.Enum:
		p.failf(at, "%s has no collation", t)
	case !isUTF8(characterSet) || rest == "" || !plainName.MatchString(name):
		p.failf(at, "%.40q is no collation of UTF-8 text; use one such as utf8mb4_0900_ai_ci", name)
	case name == "utf8mb4_0900_bin":
		t.Collation = ""
	case characterSet == "utf8":
		t.Collation = "utf8mb3_" + rest
	default:
		t.Collation = name
	}
}
