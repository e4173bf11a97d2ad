package codec

import (
	"bytes"
	"encoding/base64"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"hsql/value"
)

const hiveNull = `\N`

// newHive picks the layouts of Hive's HBase storage handler. A cell reads as it does in Hive, where
// most of what cannot be decoded is NULL. A key part must be as Hive writes it.
func newHive(spec Spec) (Codec, error) {
	c, err := hiveWriter(spec)
	switch t := spec.Type; {
	case c == nil:
		return nil, err
	case spec.Place == InCell:
		if read := hiveReader(t, spec.Encoding.Variant == "binary", c); read != nil {
			c = reading{c, read}
		}
		return nullable{Codec: c, null: hiveNull}, nil
	case t.Bounded() && !c.Traits().Delimited:
		// A member of a struct key is empty if it is NULL.
		return nullable{Codec: c}, nil
	}
	return c, nil
}

// hiveWriter returns the codec of the bytes that Hive writes.
func hiveWriter(spec Spec) (Codec, error) {
	switch t, binary := spec.Type, spec.Encoding.Variant == "binary"; {
	case spec.Format != "":
		return newHiveComplex(spec)
	case t.Kind == value.Time:
		return nil, nil
	case t.Kind == value.Char && spec.Place != BeforeKeyPart:
		return newPaddedText(t), nil
	case t.Kind.IsBinary() && !binary:
		return &custom{
			t:     t,
			write: always(func(dst []byte, v value.Value) []byte { return base64.StdEncoding.AppendEncode(dst, v.Bytes) }),
			read:  func(b []byte) (value.Value, error) { return checked(t, value.FromBytes(hiveBytes(b))) },
		}, nil
	case t.Kind == value.DateTime, t.Kind == value.Timestamp:
		return newHiveTimestamp(t), nil
	case binary && t.Kind == value.Boolean:
		return newWord(t, ""), nil
	case binary && isWhole(t):
		return primitiveWord(t), nil
	case binary && t.Class() == value.Real:
		return newIEEE(t), nil
	}
	return newText(spec)
}

// newHiveTimestamp writes no zeros at the end of the fraction.
func newHiveTimestamp(t *value.Type) Codec {
	write := func(dst []byte, v value.Value) []byte {
		return v.Time().AppendFormat(dst, "2006-01-02 15:04:05.999999")
	}
	read := func(b []byte) (value.Value, error) { return parseTime(t, b) }
	return &custom{t: t, write: always(write), floor: exactly(write), read: read}
}

// hiveReader returns how Hive reads a cell that c writes, or nil if c reads the same.
func hiveReader(t *value.Type, binary bool, c Codec) decodeFunc {
	var read func(*value.Type, []byte) (value.Value, error)
	switch {
	case t.Kind == value.Char, t.Kind == value.VarChar:
		read = readHiveText
	case isString(t):
		return nil
	case t.Kind == value.Decimal && binary:
		read = readHiveBinaryDecimal
	case t.Kind == value.Decimal:
		read = readHiveDecimal
	case t.Kind.IsInstant() && binary:
		read = readHiveBinaryInstant
	case t.Kind.IsInstant():
		read = readHiveInstant
	case binary:
		return leadingBytes(t, c)
	case t.Kind == value.Boolean:
		read = readHiveBoolean
	case t.Class() == value.Real:
		read = readHiveFloat
	default:
		read = readHiveInteger
	}
	return func(b []byte) (value.Value, error) { return read(t, b) }
}

// leadingBytes reads a binary number from the start of its cell.
func leadingBytes(t *value.Type, c Codec) decodeFunc {
	width := c.Traits().Width
	return func(b []byte) (value.Value, error) {
		switch {
		case len(b) < width:
			return value.Null, nil
		case t.Kind == value.Boolean:
			return fromBool(b[0] != 0), nil
		}
		return c.Decode(b[:width])
	}
}

func orNull(v value.Value, err error) (value.Value, error) {
	if err != nil {
		return value.Null, nil
	}
	return v, nil
}

// readHiveText cuts text to the length of its type.
func readHiveText(t *value.Type, b []byte) (value.Value, error) {
	if int64(len(b)) > t.Length {
		rest := b
		for range t.Length {
			_, size := utf8.DecodeRune(rest)
			rest = rest[size:]
		}
		b = b[:len(b)-len(rest)]
	}
	return (&verbatim{t}).Decode(b)
}

func readHiveBoolean(_ *value.Type, b []byte) (value.Value, error) { //nolint:unparam // it is one of several readers
	if v, ok := parseBoolean(b); ok && len(b) >= len("true") {
		return v, nil
	}
	return value.Null, nil
}

// readHiveInteger drops a fraction.
func readHiveInteger(t *value.Type, b []byte) (value.Value, error) {
	if n, ok := scanNumeral(b); !ok || n.exponent != nil {
		return value.Null, nil
	} else if len(n.whole) == 0 {
		return value.FromInt(0), nil
	}
	whole, _, _ := bytes.Cut(b, []byte("."))
	return orNull(parseNumber(t, whole))
}

func readHiveFloat(t *value.Type, b []byte) (value.Value, error) {
	b = javaTrim(b)
	if last := len(b) - 1; last > 0 && (b[last]|0x20 == 'd' || b[last]|0x20 == 'f') {
		b = b[:last]
	}
	if _, ok := scanNumeral(b); !ok && !isNonFinite(b) {
		return value.Null, nil
	}
	return parseFloat(t, b)
}

func readHiveDecimal(t *value.Type, b []byte) (value.Value, error) {
	b = javaTrim(b)
	if v, err := parseNumber(t, b); err == nil {
		return v, nil
	}
	d, err := parseDecimal(b)
	if err != nil {
		return value.Null, nil
	}
	return roundHalfUp(t, d)
}

// roundHalfUp rounds d to the scale of t, or gives NULL if it is too large.
func roundHalfUp(t *value.Type, d decimal.Decimal) (value.Value, error) {
	switch digits, power := significantDigits(d); {
	case digits == "" || power < -t.Scale:
		return fromScaled(t, 0, 0)
	case power > value.MaxDigits:
		return value.Null, nil
	}
	return orNull(t.FromDecimal(d.Round(int32(t.Scale))))
}

// readHiveBinaryDecimal reads text, and also the scale, length and unscaled number that Hive
// writes under binary storage and cannot read itself.
func readHiveBinaryDecimal(t *value.Type, b []byte) (value.Value, error) {
	const mostScale, mostBytes = 38, 17
	if len(b) > 2 && b[0] <= mostScale && b[1] <= mostBytes && int(b[1]) == len(b)-2 {
		return roundHalfUp(t, decimal.NewFromBigInt(twosComplement(b[2:]), -int32(b[0])))
	}
	return readHiveDecimal(t, b)
}

// readHiveInstant drops the time of a DATE, and the nanoseconds of a TIMESTAMP.
func readHiveInstant(t *value.Type, b []byte) (value.Value, error) {
	s := scanner{rest: javaTrim(b)}
	micros := s.date()
	switch timed := s.skip(' ') || s.skip('T'); {
	case timed && t.Kind == value.Date:
		s.rest = nil
	case t.Kind != value.Date:
		s.require(timed)
		micros += s.clock(23) / 1000
	}
	if !s.done() {
		return value.Null, nil
	}
	return checked(t, value.FromInt(micros))
}

// readHiveBinaryInstant reads text, but does not hide bytes that Hive fails on.
func readHiveBinaryInstant(t *value.Type, b []byte) (value.Value, error) {
	v, err := readHiveInstant(t, b)
	if v.Null && len(b) > 0 {
		return value.Value{}, notA("a date as text, the only form that Hive has", b)
	}
	return v, err
}

// hiveBytes decodes what looks like Base64, in either alphabet and with any white space, and
// returns anything else as it is.
func hiveBytes(b []byte) []byte {
	letters := make([]byte, 0, len(b))
	for _, c := range b {
		switch {
		case c == ' ' || c == '\t' || c == '\n' || c == '\r':
		case c == '-':
			letters = append(letters, '+')
		case c == '_':
			letters = append(letters, '/')
		case isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '+' || c == '/' || c == '=':
			letters = append(letters, c)
		default:
			return b
		}
	}
	letters, _, _ = bytes.Cut(letters, []byte("="))
	// The only possible fault is one letter left over, which Hive drops too.
	decoded, _ := base64.RawStdEncoding.AppendDecode([]byte{}, letters)
	return decoded
}
