package pushdown

import (
	"bytes"
	"slices"
	"sort"

	"hsql/mapping/layout"
	"hsql/store"
	"hsql/value"
)

// Spans is a set of keys, as sorted spans that neither touch nor are empty. No spans are no keys.
type Spans []store.Span

// unite returns the keys in any of the spans, and takes over their slice.
func unite(spans []store.Span) Spans {
	slices.SortFunc(spans, func(a, b store.Span) int { return bytes.Compare(a.Start, b.Start) })
	united := spans[:0]
	for _, s := range spans {
		last := len(united) - 1
		switch {
		case s.IsEmpty():
		case last < 0 || len(united[last].Stop) > 0 && bytes.Compare(united[last].Stop, s.Start) < 0:
			united = append(united, s)
		case len(united[last].Stop) > 0 && (len(s.Stop) == 0 || bytes.Compare(s.Stop, united[last].Stop) > 0):
			united[last].Stop = s.Stop
		}
	}
	return united
}

// Clip returns the keys of s that lie in the window.
func (s Spans) Clip(window store.Span) Spans {
	if window.IsEmpty() {
		return nil
	}
	s = s[sort.Search(len(s), func(i int) bool { return !precedes(s[i], window) }):]
	s = slices.Clone(s[:sort.Search(len(s), func(i int) bool { return precedes(window, s[i]) })])
	if last := len(s) - 1; last >= 0 {
		s[0] = s[0].Intersect(window)
		s[last] = s[last].Intersect(window)
	}
	return s
}

// precedes reports whether all keys of a are below those of b.
func precedes(a, b store.Span) bool { return len(a.Stop) > 0 && bytes.Compare(a.Stop, b.Start) <= 0 }

func (s Spans) without(holes ...store.Span) Spans {
	for _, hole := range holes {
		var below, above Spans
		if len(hole.Start) > 0 {
			below = s.Clip(store.Span{Stop: hole.Start})
		}
		if len(hole.Stop) > 0 {
			above = s.Clip(store.Span{Start: hole.Stop})
		}
		s = append(below, above...)
	}
	return s
}

// appendUnder appends the keys that are the prefix and then a key of s.
func (s Spans) appendUnder(dst []store.Span, prefix []byte) []store.Span {
	for _, span := range s {
		stop := slices.Concat(prefix, span.Stop)
		if len(span.Stop) == 0 {
			stop = value.PrefixEnd(stop)
		}
		dst = append(dst, store.Span{Start: slices.Concat(prefix, span.Start), Stop: stop})
	}
	return dst
}

func prefixSpan(prefix []byte) store.Span {
	return store.Span{Start: prefix, Stop: value.PrefixEnd(prefix)}
}

// spansOf returns the byte strings in iv.
func spansOf(iv value.Interval) Spans {
	var s store.Span
	switch iv.Low.Edge {
	case value.Inclusive:
		s.Start = iv.Low.Value.Bytes
	case value.Exclusive:
		s.Start = store.KeyAfter(iv.Low.Value.Bytes)
	}
	switch iv.High.Edge {
	case value.Inclusive:
		s.Stop = store.KeyAfter(iv.High.Value.Bytes)
	case value.Exclusive:
		if s.Stop = iv.High.Value.Bytes; len(s.Stop) == 0 {
			return nil
		}
	}
	return unite([]store.Span{s})
}

// tails returns how a key can go on from the start of a part whose bytes lie in iv.
func (p *planner) tails(part int, iv value.Interval) Spans {
	var spans Spans
	switch pt := &p.parts[part]; {
	case part == len(p.parts)-1:
		spans = spansOf(iv)
	case pt.SelfEnding():
		spans = selfEndingTails(pt, iv)
	default:
		spans = separatedTails(pt.Separator, iv)
	}
	return spans.without(p.nullTails(part)...)
}

// nullTails returns how a key can go on from the start of a part that is NULL.
func (p *planner) nullTails(part int) Spans {
	pt := &p.parts[part]
	if !pt.Nullable {
		return nil
	}
	spans := []store.Span{prefixSpan(slices.Concat(pt.Null, pt.Separator))}
	if part == len(p.parts)-1 {
		spans[0] = store.RowSpan(pt.Null)
	}
	if pt.Vanishes {
		spans = append(spans, store.RowSpan(nil))
	}
	return unite(spans)
}

// selfEndingTails widens each bound that is a whole encoding over all that may follow it.
func selfEndingTails(part *layout.Part, iv value.Interval) Spans {
	width, low, high := part.Traits.Width, iv.Low.Value.Bytes, iv.High.Value.Bytes
	if iv.Low.Edge == value.Exclusive && len(low) >= width {
		if low = value.PrefixEnd(low); low == nil {
			return nil
		}
		iv.Low = value.Including(value.FromBytes(low))
	}
	if width > 0 && len(high) > width {
		high, iv.High.Edge = high[:width], value.Inclusive
	}
	if iv.High.Edge == value.Inclusive {
		iv.High = value.Prefixed(high).High
	}
	return spansOf(iv)
}

// maxSeparatedBound keeps separatedTails, which is quadratic in the length of a bound, cheap.
const maxSeparatedBound = 256

// separatedTails deals with parts that are a prefix of the upper bound, since the separator may
// lift their keys above it. Up to 'abc', with '|' as the separator, that is:
//
//	[.., "abc\x00"), then the keys under "abc|", "ab|", "a|" and "|"
func separatedTails(separator []byte, iv value.Interval) Spans {
	high := iv.High.Value.Bytes
	if len(high) > maxSeparatedBound {
		high = high[:maxSeparatedBound]
		iv.High = value.Prefixed(high).High
	}
	under := func(part []byte) (store.Span, bool) {
		start := slices.Concat(part, separator)
		return prefixSpan(start), bytes.Index(start, separator) == len(part)
	}
	inside := spansOf(iv)
	if len(inside) == 0 {
		return nil
	}
	spans := slices.Clone(inside)
	for n := range len(high) + 1 {
		if span, ok := under(high[:n]); ok && inside[0].Contains(high[:n]) {
			spans = append(spans, span)
		}
	}
	spans = unite(spans)
	if span, ok := under(iv.Low.Value.Bytes); ok && iv.Low.Edge == value.Exclusive {
		spans = spans.without(span)
	}
	return spans
}

// trimmedKey returns the key that ends before a part, if that part and all later ones can vanish.
func (p *planner) trimmedKey(part int, start keyStart) (store.Span, bool) {
	canEnd := !slices.ContainsFunc(p.parts[part:], func(pt layout.Part) bool { return !pt.Vanishes })
	return store.RowSpan(slices.Clone(start.bytes[:start.end])), canEnd && start.end > 0
}
