package javaobj

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"
)

// Java's modified UTF-8 writes U+0000 as c0 80, and each half of a surrogate pair in three bytes.
const modifiedZero = "\xc0\x80"

func toModifiedUTF8(text []byte) []byte {
	out := make([]byte, 0, len(text))
	for _, unit := range utf16.Encode(bytes.Runes(text)) {
		switch {
		case unit == 0:
			out = append(out, modifiedZero...)
		case utf16.IsSurrogate(rune(unit)):
			out = append(out, 0xed, 0x80|byte(unit>>6)&0x3f, 0x80|byte(unit)&0x3f)
		default:
			out = utf8.AppendRune(out, rune(unit))
		}
	}
	return out
}

func fromModifiedUTF8(b []byte) (text []byte, ok bool) {
	text = make([]byte, 0, len(b))
	for len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		switch {
		case r != utf8.RuneError || size > 1:
		case bytes.HasPrefix(b, []byte(modifiedZero)):
			r, size = 0, len(modifiedZero)
		case len(b) >= 6 && b[0] == 0xed && b[3] == 0xed:
			if r, size = utf16.DecodeRune(surrogate(b), surrogate(b[3:])), 6; r == utf8.RuneError {
				return nil, false
			}
		default:
			return nil, false
		}
		text, b = utf8.AppendRune(text, r), b[size:]
	}
	return text, true
}

func surrogate(b []byte) rune { return 0xd000 | rune(b[1]&0x3f)<<6 | rune(b[2]&0x3f) }
