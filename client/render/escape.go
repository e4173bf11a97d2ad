package render

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable returns text with everything that a terminal would act on spelled
// out, as in \x1B or \u202E. Line feeds stay.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, steersTerminal) {
		return text
	}
	var out []byte
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\n':
			out = append(out, '\n')
		case r == '\t':
			out = append(out, `\t`...)
		case r == '\r':
			out = append(out, `\r`...)
		case size == 1 && (r == utf8.RuneError || steersTerminal(r)):
			out = fmt.Appendf(out, `\x%02X`, text[0])
		case steersTerminal(r):
			out = fmt.Appendf(out, `\u%04X`, r)
		default:
			out = append(out, text[:size]...)
		}
		text = text[size:]
	}
	return string(out)
}

// PrintableLine is Printable for text that has to stay on one line.
func PrintableLine(text string) string {
	return strings.ReplaceAll(Printable(text), "\n", `\n`)
}

// steersTerminal reports whether r is a control character, a line or paragraph
// separator, or one of the marks that reorder the text after them.
func steersTerminal(r rune) bool {
	return unicode.IsControl(r) || '\u2028' <= r && r <= '\u202E' || '\u2066' <= r && r <= '\u2069'
}
