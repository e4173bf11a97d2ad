package formula

import (
	"bytes"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/twmb/murmur3"

	"hsql/value"
)

// function is one of the closed set. Those that MySQL has too give MySQL's answers.
type function struct {
	usage string
	// signature has a letter per argument: x for anything, i for an integer, n for a constant
	// integer, p for a positive one and c for a key part. The last optional ones may be left out.
	signature string
	optional  int
	build     func(p *parser, args []*node) (*node, error)
}

func (f function) accepts(args []*node) bool {
	if len(args) > len(f.signature) || len(args) < len(f.signature)-f.optional {
		return false
	}
	for i, arg := range args {
		if !arg.is(f.signature[i]) {
			return false
		}
	}
	return true
}

// is reports whether n fits a letter of a signature.
func (n *node) is(letter byte) bool {
	switch letter {
	case 'i':
		return n.typ.Kind.IsInteger()
	case 'n':
		return n.is('i') && len(n.domain) == 1
	case 'p':
		return n.is('n') && n.constant() > 0
	case 'c':
		return n.input != nil
	}
	return true
}

func (n *node) constant() int64 { return n.domain[0].Word }

// pure adapts a builder that cannot fail.
func pure(build func(args []*node) *node) func(*parser, []*node) (*node, error) {
	return func(_ *parser, args []*node) (*node, error) { return build(args), nil }
}

const (
	lowerHex = "0123456789abcdef"
	upperHex = "0123456789ABCDEF"
	// maxPadding keeps LPAD within what a row key can hold.
	maxPadding = 1024
)

var allBytes = func() string {
	var b [256]byte
	for i := range b {
		b[i] = byte(i)
	}
	return string(b[:])
}()

var functions = map[string]function{
	"MD5":    {"MD5(value)", "x", 0, digest(func(b []byte) []byte { sum := md5.Sum(b); return sum[:] })},
	"SHA1":   {"SHA1(value)", "x", 0, digest(func(b []byte) []byte { sum := sha1.Sum(b); return sum[:] })},
	"SHA256": {"SHA256(value)", "x", 0, digest(func(b []byte) []byte { sum := sha256.Sum256(b); return sum[:] })},
	"CRC32":  {"CRC32(value)", "x", 0, hash(0, func(b []byte, _ uint32) int64 { return int64(crc32.ChecksumIEEE(b)) })},
	"MURMUR2": {"MURMUR2(value[, seed])", "xn", 1, hash(-1, func(b []byte, seed uint32) int64 {
		return int64(murmur2(b, seed))
	})},
	"MURMUR3": {"MURMUR3(value[, seed])", "xn", 1, hash(0, func(b []byte, seed uint32) int64 {
		return int64(int32(murmur3.SeedSum32(seed, b)))
	})},
	"JAVA_HASH":    {"JAVA_HASH(value)", "x", 0, javaHash},
	"PHOENIX_SALT": {"PHOENIX_SALT(buckets), with 1 to 256 buckets", "p", 0, phoenixSalt},
	"ENCODED":      {"ENCODED(key part)", "c", 0, pure(encoded)},

	"LEFT": {"LEFT(value, length), with a positive length", "xp", 0, pure(func(a []*node) *node {
		return substring(a[0], func(int64) int64 { return 0 }, a[1].constant())
	})},
	"RIGHT": {"RIGHT(value, length), with a positive length", "xp", 0, pure(func(a []*node) *node {
		return substring(a[0], func(length int64) int64 { return max(0, length-a[1].constant()) }, a[1].constant())
	})},
	"SUBSTRING": {"SUBSTRING(value, from, length), with positive numbers", "xpp", 0, pure(func(a []*node) *node {
		return substring(a[0], func(int64) int64 { return a[1].constant() - 1 }, a[2].constant())
	})},
	"REVERSE": {"REVERSE(value)", "x", 0, pure(reverse)},
	"UPPER":   {"UPPER(value)", "x", 0, changeCase(bytes.ToUpper)},
	"LOWER":   {"LOWER(value)", "x", 0, changeCase(bytes.ToLower)},
	"LPAD":    {"LPAD(value, length, padding), with a positive length", "xpx", 0, leftPad},
	"CONCAT":  {"CONCAT(value, ...), with up to 16 values", "xxxxxxxxxxxxxxxx", 15, pure(concat)},
	"HEX":     {"HEX(value)", "x", 0, pure(toHex)},
	"UNHEX":   {"UNHEX(digest)", "x", 0, fromHex},
	"CHAR": {"CHAR(integer)", "i", 0, pure(func(a []*node) *node {
		lowByte := func(v value.Value) value.Value { return value.FromBytes([]byte{byte(v.Word)}) }
		return unary(binaryType, a[0], lowByte).spelled(allBytes, 1)
	})},

	"+": {"integer + integer", "ii", 0, arithmetic(func(x, y int64) int64 { return x + y })},
	"-": {"integer - integer", "ii", 0, arithmetic(func(x, y int64) int64 { return x - y })},
	"&": {"integer & mask, with a positive mask", "ip", 0, pure(func(a []*node) *node {
		mask := a[1].constant()
		return integer(a[0], func(x int64) int64 { return x & mask }).within(0, mask)
	})},
	"ABS": {"ABS(integer)", "i", 0, pure(func(a []*node) *node {
		if a[0].typ.Unsigned {
			return a[0]
		}
		n := integer(a[0], func(x int64) int64 { return max(x, -x) })
		n.typ = unsignedType
		return n
	})},
	"MOD": {"integer % divisor, with a positive divisor", "ip", 0, pure(func(a []*node) *node {
		return remainder(a[0], a[1].constant())
	})},
	"FLOOR_MOD": {"FLOOR_MOD(integer, divisor), with a positive divisor", "ip", 0, pure(func(a []*node) *node {
		divisor := a[1].constant()
		return integer(remainder(a[0], divisor), func(x int64) int64 {
			if x < 0 {
				return x + divisor
			}
			return x
		}).within(0, divisor-1)
	})},
}

var unsignedType = &value.Type{Kind: value.BigInt, Unsigned: true}

func integer(a *node, f func(x int64) int64) *node {
	return unary(integerType, a, func(v value.Value) value.Value { return value.FromInt(f(v.Word)) })
}

// arithmetic wraps on overflow, as Java's long does.
func arithmetic(f func(x, y int64) int64) func(*parser, []*node) (*node, error) {
	return pure(func(a []*node) *node {
		return binary(integerType, a[0], a[1], func(x, y value.Value) value.Value { return value.FromInt(f(x.Word, y.Word)) })
	})
}

// remainder takes the sign of a, in Java and in MySQL.
func remainder(a *node, divisor int64) *node {
	if a.typ.Unsigned {
		return integer(a, func(x int64) int64 { return int64(uint64(x) % uint64(divisor)) }).within(0, divisor-1)
	}
	return integer(a, func(x int64) int64 { return x % divisor }).within(1-divisor, divisor-1)
}

// stringOf returns the node of type t that applies f to a as a string.
func stringOf(t *value.Type, a *node, f func(b []byte) []byte) *node {
	return unary(t, a, func(v value.Value) value.Value { return value.FromBytes(f(a.text(v))) })
}

// stringType is the type of a string made from the nodes.
func stringType(nodes ...*node) *value.Type {
	if slices.ContainsFunc(nodes, func(n *node) bool { return n.typ.Kind.IsBinary() }) {
		return binaryType
	}
	return textType
}

// characters splits a string of type t into runes or, if it is binary, bytes.
func characters(t *value.Type, b []byte) [][]byte {
	if t == textType {
		return bytes.Split(b, nil)
	}
	return slices.Collect(slices.Chunk(b, 1))
}

// skip returns b without its first n characters.
func skip(t *value.Type, b []byte, n int64) []byte {
	if t != textType {
		return b[min(n, int64(len(b))):]
	}
	for ; n > 0 && len(b) > 0; n-- {
		_, size := utf8.DecodeRune(b)
		b = b[size:]
	}
	return b
}

func length(t *value.Type, b []byte) int64 {
	if t == textType {
		return int64(utf8.RuneCount(b))
	}
	return int64(len(b))
}

func first(t *value.Type, b []byte, n int64) []byte { return b[:len(b)-len(skip(t, b, n))] }

func substring(a *node, start func(length int64) int64, count int64) *node {
	t := stringType(a)
	known := int64(a.length)
	return stringOf(t, a, func(b []byte) []byte { return first(t, skip(t, b, start(length(t, b))), count) }).
		spelled(a.alphabet, int(max(0, min(count, known-start(known)))))
}

func reverse(a []*node) *node {
	t := stringType(a...)
	return stringOf(t, a[0], func(b []byte) []byte {
		parts := characters(t, b)
		slices.Reverse(parts)
		return bytes.Join(parts, nil)
	}).spelled(a[0].alphabet, a[0].length)
}

func changeCase(f func([]byte) []byte) func(*parser, []*node) (*node, error) {
	return pure(func(a []*node) *node {
		if stringType(a...) == binaryType {
			return a[0]
		}
		return stringOf(textType, a[0], f).spelled(string(f([]byte(a[0].alphabet))), a[0].length)
	})
}

func leftPad(_ *parser, a []*node) (*node, error) {
	t, width := stringType(a...), a[1].constant()
	if width > maxPadding || len(a[2].domain) != 1 || len(a[2].text(a[2].domain[0])) == 0 {
		return nil, errors.New("LPAD takes a length up to " + strconv.Itoa(maxPadding) + ", and a constant padding that is not empty")
	}
	padding := bytes.Repeat(a[2].text(a[2].domain[0]), int(width))
	return stringOf(t, a[0], func(b []byte) []byte {
		return slices.Concat(first(t, padding, max(0, width-length(t, b))), first(t, b, width))
	}), nil
}

func concat(args []*node) *node {
	t := stringType(args...)
	joined := constant(t, value.Value{})
	for _, next := range args {
		joined = binary(t, joined, next, func(x, y value.Value) value.Value {
			return value.FromBytes(slices.Concat(x.Bytes, next.text(y)))
		})
	}
	return joined
}

func toHex(a []*node) *node {
	if a[0].typ.Kind.IsInteger() {
		return unary(textType, a[0], func(v value.Value) value.Value {
			return value.FromBytes(bytes.ToUpper(strconv.AppendUint(nil, v.Uint(), 16)))
		})
	}
	n := stringOf(textType, a[0], func(b []byte) []byte { return bytes.ToUpper(hex.AppendEncode(nil, b)) })
	if a[0].alphabet != "" {
		n.spelled(upperHex, 2*a[0].length)
	}
	return n
}

func fromHex(_ *parser, a []*node) (*node, error) {
	if a[0].alphabet != lowerHex && a[0].alphabet != upperHex || a[0].length%2 != 0 {
		return nil, errors.New("UNHEX takes a digest such as MD5(id), or an even number of its digits")
	}
	return stringOf(binaryType, a[0], func(b []byte) []byte {
		decoded, _ := hex.AppendDecode(nil, b) // the digits are known to be well-formed
		return decoded
	}).spelled(allBytes, a[0].length/2), nil
}

func encoded(a []*node) *node {
	return &node{typ: binaryType, eval: func(row value.Row) (value.Value, error) {
		v, err := a[0].eval(row)
		if err != nil {
			return v, err
		}
		b, err := a[0].input.Encode(nil, v)
		return value.FromBytes(b), err
	}}
}
