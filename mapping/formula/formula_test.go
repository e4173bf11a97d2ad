package formula_test

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hsql/mapping/formula"
	"hsql/value"
)

var (
	integer = &value.Type{Kind: value.BigInt}
	text    = &value.Type{Kind: value.VarChar, Length: 100}
	raw     = &value.Type{Kind: value.VarBinary, Length: 100}
)

var scope = formula.Scope{Inputs: []formula.Input{
	{Name: "id", Column: 0, Type: integer, Encode: func(dst []byte, v value.Value) ([]byte, error) {
		return binary.BigEndian.AppendUint64(dst, v.Uint()), nil
	}},
	{Name: "s", Column: 1, Type: text},
	{Name: "odd`name", Column: 2, Type: raw},
	{Name: "x", Column: 3, Type: &value.Type{Kind: value.Double}},
}}

func compile(t *testing.T, source string, result *value.Type) *formula.Formula {
	t.Helper()
	f, err := formula.Compile(source, result, scope)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return f
}

func TestValues(t *testing.T) {
	row := value.Row{value.FromInt(-5_000_000_000), value.FromString("hé😀"), value.FromString("abééx"), value.FromFloat(1.5)}
	for source, want := range map[string]string{
		// From Java, and HBase's Bytes, MD5Hash, MurmurHash and MurmurHash3.
		"JAVA_HASH(s)":            "5095076",
		"java_hash(`odd``name`)":  "383023178",
		"JAVA_HASH(id)":           "705032702",
		"JAVA_HASH(x)":            "1073217536",
		"JAVA_HASH(ENCODED(id))":  "-174563721",
		"MD5(ENCODED(id))":        "e0bd1f124e6ff6f99755b62ce21790ff",
		"MURMUR2(s)":              "1980371293",
		"MURMUR2(`odd``name`, 7)": "-706772966",
		"MURMUR3(s)":              "-1228617332",
		"FLOOR_MOD(id, 7)":        "5",
		// From md5sum and sha1sum.
		"MD5(id)":                     "6f42f1b0b9bde7964cd6bf03424eba12",
		"SHA1(s)":                     "abe64ba702d268c416769a70257aedc4a92c4394",
		"HEX(LEFT(UNHEX(MD5(s)), 2))": "7510",
		// From MySQL.
		"CRC32(s)":                       "3950454361",
		"CRC32(x)":                       "2270993338",
		"LEFT(s, 2)":                     "hé",
		"RIGHT(id, 3)":                   "000",
		"SUBSTRING(s, 2, 9)":             "é😀",
		"REVERSE(s)":                     "😀éh",
		"REVERSE(id)":                    "0000000005-",
		"HEX(LEFT(`odd``name`, 3))":      "6162C3",
		"UPPER(s)":                       "HÉ😀",
		"id % 7":                         "-2",
		"ABS(id MOD 7) + 1":              "3",
		"-id - 1 & 0xff":                 "255",
		"LPAD(CRC32(id) % 100, 5, 'ab')": "aba24",
		"LPAD(s, 2, '0')":                "hé",
		"CONCAT(s, '-', id)":             "hé😀--5000000000",
		"HEX(id)":                        "FFFFFFFED5FA0E00",
		"HEX(CHAR(id & 255))":            "00",
	} {
		if got, err := compile(t, source, text).Eval(row); err != nil || string(got.Bytes) != want {
			t.Errorf("%s is %q, %v; want %q", source, got.Bytes, err, want)
		}
	}
}

// A planner that fans out over a domain loses the rows of any value that the domain lacks.
func TestDomainsHoldEveryValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		source string
		result *value.Type
		size   int
	}{
		{"LEFT(MD5(id), 2)", text, 256},
		{"UPPER(RIGHT(SHA1(s), 1))", text, 16},
		{"SUBSTRING(REVERSE(MD5(id)), 32, 5)", text, 16},
		{"LEFT(UNHEX(MD5(id)), 1)", raw, 256},
		{"LEFT(HEX(CHAR(id)), 1)", text, 16},
		{"id % 4", integer, 7},
		{"id % 4", &value.Type{Kind: value.TinyInt, Unsigned: true}, 4},
		{"ABS(JAVA_HASH(s)) % 10 + 1", integer, 10},
		{"CONCAT('b', LPAD(FLOOR_MOD(MURMUR3(s), 12), 2, '0'))", text, 12},
		{"CHAR(CRC32(s) & 0x0f)", raw, 16},
		{"LEFT(MD5(id), 4)", text, 0},
		{"LEFT(s, 1)", text, 0},
	} {
		f := compile(t, c.source, c.result)
		if len(f.Domain()) != c.size {
			t.Errorf("%s has %d values, want %d", c.source, len(f.Domain()), c.size)
		}
		for range min(c.size, 1) * 500 {
			id := value.FromUint(random.Uint64())
			v, err := f.Eval(value.Row{id, value.FromBytes(integer.AppendText(nil, id))})
			if err == nil && !slices.ContainsFunc(f.Domain(), v.Identical) {
				t.Fatalf("the domain of %s lacks %s", c.source, c.result.Literal(v))
			}
		}
	}
}

func TestMistakes(t *testing.T) {
	for source, want := range map[string]string{
		"RAND()":                    "no function 'RAND'; it has ABS",
		"MD5(other)":                "reads `other`",
		"LEFT(s)":                   "write LEFT(value, length)",
		"id % 0":                    "positive divisor",
		"s % 2":                     "integer % divisor",
		"MD5(id":                    "lacks a )",
		"id id":                     "unexpected 'id'",
		"id %":                      "ends too soon",
		"'a'":                       "reads no key part",
		"UNHEX(s)":                  "takes a digest",
		"PHOENIX_SALT(4)":           "key parts after it",
		strings.Repeat("(", 10_000): "more than 500",
	} {
		if _, err := formula.Compile(source, text, scope); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %q", source, err, want)
		}
	}
}
