package javaobj

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/shopspring/decimal"
)

// The streams that Java itself wrote are tested with the vectors of package codec.

func FuzzDecode(f *testing.F) {
	for _, o := range []Object{
		{Class: String, Bytes: []byte("a\x00😀")}, {Class: ByteArray, Bytes: []byte{1}}, {Class: Date, Word: -1},
		{Class: Boolean, Word: 1}, {Class: BigDecimal, Decimal: decimal.New(-5, 3)},
	} {
		f.Add(Append(nil, o))
	}
	f.Add([]byte(Header + tagLongString + "\x7f\xff\xff\xff\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		o, ok := Decode(stream)
		if !ok {
			return
		}
		if _, ok := Decode(stream[:len(stream)-1]); ok {
			t.Error("a stream that is cut short decodes")
		}
		again, ok := Decode(Append(nil, o))
		if !ok || again.Class != o.Class || again.Word != o.Word || string(again.Bytes) != string(o.Bytes) ||
			o.Class == String && !utf8.Valid(o.Bytes) {
			t.Errorf("%v comes back as %v", o, again)
		}
	})
}

func TestLongStrings(t *testing.T) {
	for length, start := range map[int]string{65535: "t\xff\xff", 65536: "|\x00\x00\x00\x00\x00\x01\x00\x00"} {
		text := strings.Repeat("a", length)
		stream := Append(nil, Object{Class: String, Bytes: []byte(text)})
		if o, ok := Decode(stream); string(stream) != Header+start+text || !ok || string(o.Bytes) != text {
			t.Errorf("%d bytes give a stream that starts %q", length, stream[:16])
		}
	}
}
