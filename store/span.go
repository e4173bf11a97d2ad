package store

import (
	"bytes"
	"fmt"
	"strings"
)

// Span is the row keys from Start up to, but without, Stop. As in HBase, an empty Stop is the end
// of the table, so the zero Span is every row.
type Span struct{ Start, Stop []byte }

// RowSpan returns the span that holds key alone.
func RowSpan(key []byte) Span { return Span{key, KeyAfter(key)} }

// KeyAfter returns the first key after key.
func KeyAfter(key []byte) []byte { return append(key[:len(key):len(key)], 0) }

// IsEmpty reports whether s holds no key.
func (s Span) IsEmpty() bool { return len(s.Stop) > 0 && bytes.Compare(s.Start, s.Stop) >= 0 }

// Contains reports whether key lies in s.
func (s Span) Contains(key []byte) bool {
	return bytes.Compare(s.Start, key) <= 0 && (len(s.Stop) == 0 || bytes.Compare(key, s.Stop) < 0)
}

// Covers reports whether s holds all keys of o, which is not empty.
func (s Span) Covers(o Span) bool {
	return bytes.Compare(s.Start, o.Start) <= 0 && (len(s.Stop) == 0 || len(o.Stop) > 0 && bytes.Compare(o.Stop, s.Stop) <= 0)
}

// Intersect returns the keys that lie in both spans, which may be none.
func (s Span) Intersect(o Span) Span {
	if bytes.Compare(o.Start, s.Start) > 0 {
		s.Start = o.Start
	}
	if len(o.Stop) > 0 && (len(s.Stop) == 0 || bytes.Compare(o.Stop, s.Stop) < 0) {
		s.Stop = o.Stop
	}
	return s
}

// String prints s as ["a", "b\x00"), with "end" for an empty Stop.
func (s Span) String() string {
	if len(s.Stop) == 0 {
		return "[" + Printable(s.Start) + ", end)"
	}
	return "[" + Printable(s.Start) + ", " + Printable(s.Stop) + ")"
}

// Printable quotes a key or a name as the HBase shell takes it, cut short after 200 bytes.
func Printable(b []byte) string {
	const most = 200
	var s strings.Builder
	for _, c := range b[:min(len(b), most)] {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			fmt.Fprintf(&s, `\x%02X`, c)
		} else {
			s.WriteByte(c)
		}
	}
	if len(b) > most {
		return `"` + s.String() + `"...`
	}
	return `"` + s.String() + `"`
}
