package scalar

import (
	"bytes"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
)

// codeFunctions look at the bytes of strings, and spell bytes and numbers in other ways.
var codeFunctions = []*expr.Func{
	measure("length", func(s string) int { return len(s) }),
	measure("bit_length", func(s string) int { return 8 * len(s) }),
	measure("ascii", func(s string) int { return int((s + "\x00")[0]) }),
	textual("crc32", 1, 1, 1, types.Uint64, func(v values, _ alphabet) any { return uint64(crc32.ChecksumIEEE([]byte(v.Text(0)))) }),
	textual("ord", 1, 1, 1, types.Int64, func(v values, a alphabet) any {
		s, n := v.Text(0), int64(0)
		for _, b := range []byte(s[:a.offset(s, 1)]) {
			n = n<<8 | int64(b)
		}
		return n
	}),
	expr.Spelling("md5", 1, 1, func(v values) (any, error) { return digest(md5.New(), v.Text(0)), nil }),
	expr.Spelling("sha1", 1, 1, func(v values) (any, error) { return digest(sha1.New(), v.Text(0)), nil }),
	expr.Spelling("sha2", 2, 2, func(v values) (any, error) {
		if newHash, ok := sha2Hashes[v.Int(1)]; ok {
			return digest(newHash(), v.Text(0)), nil
		}
		return nil, nil
	}),
	expr.Spelling("hex", 1, 1, func(v values) (any, error) {
		if _, t := v.At(0); convert.FamilyOf(t).IsNumber() {
			return strings.ToUpper(strconv.FormatUint(bitsOf(&v, 0), 16)), nil
		}
		return strings.ToUpper(hex.EncodeToString([]byte(v.Text(0)))), nil
	}),
	expr.Fixed("unhex", 1, 1, types.LongBlob, func(v values) (any, error) {
		digits := v.Text(0)
		return decoded(hex.DecodeString("0"[:len(digits)%2] + digits))
	}),
	expr.Spelling("to_base64", 1, 1, func(v values) (any, error) {
		const lineLength = 76
		lines := slices.Chunk(base64.StdEncoding.AppendEncode(nil, []byte(v.Text(0))), lineLength)
		return string(bytes.Join(slices.Collect(lines), []byte("\n"))), nil
	}),
	expr.Fixed("from_base64", 1, 1, types.LongBlob, func(v values) (any, error) {
		return decoded(base64.StdEncoding.DecodeString(strings.Join(strings.Fields(v.Text(0)), "")))
	}),
	radix("conv", 3, 0), radix("bin", 1, 2), radix("oct", 1, 8),
	textual("soundex", 1, 1, 1, nil, func(v values, _ alphabet) any { return soundex(v.Text(0)) }),
	{Name: "quote", MinArgs: 1, MaxArgs: 1, Bind: bindQuote},
}

var sha2Hashes = map[int64]func() hash.Hash{0: sha256.New, 224: sha256.New224, 256: sha256.New, 384: sha512.New384, 512: sha512.New}

func measure(name string, f func(string) int) *expr.Func {
	return textual(name, 1, 1, 1, types.Int64, func(v values, _ alphabet) any { return int64(f(v.Text(0))) })
}

func digest(h hash.Hash, s string) string {
	h.Write([]byte(s))
	return hex.EncodeToString(h.Sum(nil))
}

// decoded makes NULL of what could not be decoded.
func decoded(b []byte, err error) (any, error) {
	if err != nil {
		return nil, nil
	}
	return b, nil
}

// radix is CONV, or a function that converts from 10 to the given base. A negative base means a signed number.
func radix(name string, args int, base int64) *expr.Func {
	f := expr.Spelling(name, args, args, func(v values) (any, error) {
		digits, from, to := v.Text(0), v.IntOr(1, 10), v.IntOr(2, base)
		if isBase := func(b int64) bool { return 2 <= max(b, -b) && max(b, -b) <= 36 }; digits == "" || !isBase(from) || !isBase(to) {
			return nil, nil
		}
		n := leadingInteger(digits, int(max(from, -from)), from < 0)
		if to < 0 {
			return strings.ToUpper(strconv.FormatInt(int64(n), int(-to))), nil
		}
		return strings.ToUpper(strconv.FormatUint(n, int(to))), nil
	})
	bind := f.Bind
	f.Bind = func(ctx *sql.Context, args exprs) (expr.Body, error) {
		if len(args) > 1 && expr.Family(ctx, expr.AsNumber(args[0])) != expr.Family(ctx, args[0]) {
			args = exprs{args[0], expr.Int(10), args[2]} // x'0a' is ten in every base
		}
		return bind(ctx, asNumbers(args))
	}
	return f
}

// leadingInteger returns the bits of the integer that s starts with, or of the nearest that 64 bits hold.
func leadingInteger(s string, base int, signed bool) uint64 {
	s, negative := strings.CutPrefix(strings.TrimLeft(s, " \t\n\r\v\f"), "-")
	if !negative {
		s = strings.TrimPrefix(s, "+")
	}
	rest := strings.TrimLeftFunc(s, func(r rune) bool { _, err := strconv.ParseUint(string(r), base, 8); return err == nil })
	n, err := strconv.ParseUint(s[:len(s)-len(rest)], base, 64) // 0 for no digits, and the largest for too many
	switch {
	case signed && negative:
		return -min(n, 1<<63)
	case signed:
		return min(n, math.MaxInt64)
	case negative && err == nil:
		return -n
	}
	return n
}

// soundex follows MySQL's variant, which has no limit on its length and lets no vowel part two equal codes.
func soundex(s string) string {
	const codes = "01230120022455012623010202"
	var out []rune
	last := byte('0')
	for _, r := range s {
		code := byte('0')
		if r < unicode.MaxASCII && unicode.IsLetter(r) {
			r = unicode.ToUpper(r)
			code = codes[r-'A']
		} else if r < 'À' {
			continue
		}
		if len(out) == 0 {
			out, last = append(out, r), code
		} else if code != '0' && code != last {
			out, last = append(out, rune(code)), code
		}
	}
	if len(out) == 0 {
		return ""
	}
	return string(out) + "000"[min(len(out)-1, 3):]
}

var quoter = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\x00", `\0`, "\x1a", `\Z`)

func bindQuote(ctx *sql.Context, args exprs) (expr.Body, error) {
	return withNulls(ctx, args, args, func(v []any, argTypes []sql.Type) any {
		if v[0] == nil {
			return "NULL"
		}
		return "'" + quoter.Replace(convert.Text(v[0], argTypes[0])) + "'"
	})
}

// Char is CHAR(n, ...), a string of the bytes of each number that is not NULL.
var Char = &expr.Func{Name: "char", MinArgs: 1, MaxArgs: expr.Many, Bind: func(ctx *sql.Context, args exprs) (expr.Body, error) {
	args = asNumbers(args)
	return withNulls(ctx, args, exprs{expr.NullOf(types.LongBlob)}, func(numbers []any, argTypes []sql.Type) any {
		var out []byte
		for i, n := range numbers {
			if n != nil {
				b := binary.BigEndian.AppendUint32(nil, uint32(convert.Int(nil, n, argTypes[i])))
				out = append(append(out, bytes.TrimLeft(b[:3], "\x00")...), b[3])
			}
		}
		return string(out)
	})
}}
