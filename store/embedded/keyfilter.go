package embedded

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"sort"

	"hsql/store"
)

// leap is for a scan whose filter has refused a row by its key. It returns a span that holds all
// that the filter can still keep in the scan's direction, and false if that is nothing.
func leap(f store.Filter, key []byte, reverse bool) (rest store.Span, more bool) {
	switch f := f.(type) {
	case store.All:
		for _, member := range f {
			span, more := leap(member, key, reverse)
			if !more {
				return rest, false
			}
			rest = rest.Intersect(span)
		}
	case store.RowRanges:
		return rowRanges(f).leap(key, reverse)
	case store.RowPatterns:
		return rowPatterns(f).leap(key)
	}
	return rest, true
}

type rowRanges store.RowRanges

func (f rowRanges) check() error {
	if len(f) == 0 {
		return errors.New("a filter of row ranges has none")
	}
	for i, span := range f {
		if span.IsEmpty() || i > 0 && (len(f[i-1].Stop) == 0 || bytes.Compare(f[i-1].Stop, span.Start) > 0) {
			return fmt.Errorf("the row range %s is empty, out of order or overlaps another", span)
		}
	}
	return nil
}

// startedBy counts the ranges that start at or before key.
func (f rowRanges) startedBy(key []byte) int {
	return sort.Search(len(f), func(i int) bool { return bytes.Compare(f[i].Start, key) > 0 })
}

func (f rowRanges) keeps(key []byte) bool {
	n := f.startedBy(key)
	return n > 0 && f[n-1].Contains(key)
}

func (f rowRanges) leap(key []byte, reverse bool) (store.Span, bool) {
	switch n := f.startedBy(key); {
	case f.keeps(key):
		return store.Span{}, true
	case reverse && n > 0:
		return store.Span{Stop: f[n-1].Stop}, true
	case !reverse && n < len(f):
		return store.Span{Start: f[n].Start}, true
	}
	return store.Span{}, false
}

type rowPatterns store.RowPatterns

func (f rowPatterns) check() error {
	if len(f) == 0 {
		return errors.New("a filter of row patterns has none")
	}
	for _, p := range f {
		if len(p.Key) != len(p.Free) {
			return fmt.Errorf("a row pattern of %d bytes has a mask of %d", len(p.Key), len(p.Free))
		}
	}
	return nil
}

// mismatch returns the first position at which key breaks the pattern, or -1.
func mismatch(p store.RowPattern, key []byte) int {
	for i := range min(len(key), len(p.Key)) {
		if !p.Free[i] && key[i] != p.Key[i] {
			return i
		}
	}
	return -1
}

func (f rowPatterns) keeps(key []byte) bool {
	return slices.ContainsFunc(f, func(p store.RowPattern) bool { return mismatch(p, key) < 0 })
}

func (f rowPatterns) leap(key []byte) (rest store.Span, more bool) {
	for _, p := range f {
		var next []byte
		switch i := mismatch(p, key); {
		case i < 0:
			return store.Span{}, true
		case key[i] < p.Key[i]:
			next = append(key[:i:i], p.Key[i])
		default:
			next = keyAfterPrefix(key[:i])
		}
		if next != nil && (!more || bytes.Compare(next, rest.Start) < 0) {
			rest.Start, more = next, true
		}
	}
	return rest, more
}
