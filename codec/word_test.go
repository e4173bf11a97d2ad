package codec_test

import (
	"testing"

	"pgregory.net/rapid"

	"hsql/codec"
	"hsql/value/valuetest"
)

func TestDecodeWordGivesOnlyValuesOfTheType(t *testing.T) {
	for _, name := range []string{"YEAR", "TINYINT", "MEDIUMINT", "BIGINT UNSIGNED", "DATETIME", "DATE", "FLOAT", "DOUBLE"} {
		for _, encoding := range []string{"java", "sortable"} {
			typ := valuetest.Type(name)
			c, err := codec.New(codec.Spec{Type: typ, Encoding: codec.Encoding{Name: encoding}})
			if err != nil {
				t.Fatal(err)
			}
			width := c.Traits().Width
			rapid.Check(t, func(t *rapid.T) {
				b := rapid.SliceOfN(rapid.Byte(), width-1, width+1).Draw(t, "bytes")
				word, ok := c.(codec.WordDecoder).DecodeWord(b)
				if v, err := c.Decode(b); ok != (err == nil) || ok && (word != v.Word || typ.Check(v) != nil) {
					t.Fatalf("%s %s: DecodeWord gives %d, %t and Decode %v, %v", name, encoding, word, ok, v, err)
				}
			})
		}
	}
}
