package layout

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"hsql/codec"
	"hsql/mapping"
	"hsql/mapping/formula"
	"hsql/store"
	"hsql/value"
)

// Key is the structure of a row key. Without Parts, the key is hidden.
type Key struct {
	Prefix []byte
	Parts  []Part
}

// Part is one column of a key.
type Part struct {
	Column int
	Type   *value.Type
	Codec  codec.Codec
	Traits codec.Traits
	// Separator follows the part. It is empty after the last.
	Separator []byte
	// Formula computes the part, or is nil.
	Formula *formula.Formula
	// Nullable means that the bytes in Null stand for NULL.
	Nullable bool
	Null     []byte
	// Vanishes means that a NULL with only such NULLs after it is left out, with the separator
	// before it. Phoenix does that.
	Vanishes bool
}

// SelfEnding reports whether the part's own bytes say where it ends.
func (p *Part) SelfEnding() bool { return p.Traits.Width > 0 || p.Traits.Delimited }

// PartOf returns the position of a column in the key, or -1.
func (k *Key) PartOf(column int) int {
	for i := range k.Parts {
		if k.Parts[i].Column == column {
			return i
		}
	}
	return -1
}

func (l *Layout) compileKey() error {
	m, k := l.Mapping, &l.Key
	k.Prefix = []byte(m.Options.KeyPrefix)
	plain := 0
	for _, column := range m.KeyColumns() {
		k.Parts = append(k.Parts, Part{Column: column, Type: l.Type(column)})
		if m.Columns[column].Source.Formula == "" {
			plain++
		}
	}
	for i := range k.Parts {
		p := &k.Parts[i]
		c := &m.Columns[p.Column]
		if err := l.compilePart(p, i == len(k.Parts)-1); err != nil {
			return c.Errorf("%w", err)
		}
		if plain == 1 || c.NotNull || c.Source.Formula != "" {
			p.Nullable, p.Vanishes = false, false
		}
		l.codecs[p.Column] = p.Codec
	}
	for i := range k.Parts {
		p := &k.Parts[i]
		if c := &m.Columns[p.Column]; c.Source.Formula != "" {
			var err error
			if p.Formula, err = formula.Compile(c.Source.Formula, p.Type, l.formulaScope(i)); err != nil {
				return c.Errorf("%w", err)
			}
		}
	}
	return nil
}

func (l *Layout) compilePart(p *Part, last bool) (err error) {
	c, spec, separator := &l.Mapping.Columns[p.Column], l.spec(p.Column), l.Mapping.Options.KeySeparator
	if spec.Encoding.Name == "phoenix" && c.Source.Formula != "" && c.Encoding.Name == "" {
		spec.Encoding = codec.Encoding{Name: "java"} // Phoenix's salt is a plain byte
	}
	use := func(place codec.Place) {
		spec.Place = place
		if p.Codec, err = codec.New(spec); err == nil {
			p.Traits = p.Codec.Traits()
		}
	}
	if use(codec.InKey); err != nil {
		return err
	}
	switch {
	case separator != "":
		// Hive leaves a NULL member of a struct key empty, which for a string reads back as ''.
		p.Nullable = spec.Encoding.Name == "hive" && !p.SelfEnding() && p.Type.Bounded()
	case spec.Encoding.Name == "phoenix" && p.Traits.Nullable:
		if p.Type.Kind.IsBinary() && !last {
			return errors.New("in a Phoenix key, only the last part may be VARBINARY")
		}
		if !p.SelfEnding() {
			separator = "\x00"
		}
		p.Nullable, p.Vanishes = true, true
		p.Null, err = p.Codec.Append(nil, value.Null)
	case !last:
		if use(codec.BeforeKeyPart); err == nil && !p.SelfEnding() {
			return fmt.Errorf("%s varies in width, so nothing shows where the next key part starts; "+
				"set key_separator, or use a fixed width such as CHAR(n), or ENCODING ordered", p.Type)
		}
	}
	if !last {
		p.Separator = []byte(separator)
	}
	return err
}

func (l *Layout) formulaScope(part int) formula.Scope {
	scope := formula.Scope{EncodeRest: func(dst []byte, row value.Row) ([]byte, error) {
		dst, end, err := l.appendParts(dst, row, l.Key.Parts[part+1:])
		return dst[:end], err
	}}
	for i, p := range l.Key.Parts {
		switch c := &l.Mapping.Columns[p.Column]; {
		case c.Source.Formula == "":
			scope.Inputs = append(scope.Inputs, formula.Input{Name: c.Name, Column: p.Column, Type: p.Type, Encode: p.Codec.Append})
			if i > part {
				scope.Rest = append(scope.Rest, p.Column)
			}
		case i > part:
			scope.EncodeRest = nil
		}
	}
	return scope
}

// EncodeKey returns the key of a row. It fills the computed parts in, and refuses one that the row
// gives, as anything but NULL, with another value. A mapping without a key gets a new one each time.
func (l *Layout) EncodeKey(row value.Row) ([]byte, error) {
	if len(l.Key.Parts) == 0 {
		return appendUnique(slices.Clone(l.Key.Prefix)), nil
	}
	if err := l.computeParts(row); err != nil {
		return nil, err
	}
	key, end, err := l.AppendKeyStart(make([]byte, 0, 32), row, len(l.Key.Parts))
	switch {
	case err != nil:
		return nil, err
	case end == 0:
		return nil, errors.New("the row key would be empty, which HBase does not allow")
	case end > store.MaxKeyBytes:
		return nil, fmt.Errorf("a row key of %d bytes is %w: the limit is %d", end, store.ErrTooLarge, store.MaxKeyBytes)
	}
	return key[:end], nil
}

func (l *Layout) computeParts(row value.Row) error {
	for i := range l.Key.Parts {
		p := &l.Key.Parts[i]
		if p.Formula == nil {
			continue
		}
		c := &l.Mapping.Columns[p.Column]
		v, err := p.Formula.Eval(row)
		if err != nil {
			return c.Errorf("%w", err)
		}
		if given := row[p.Column]; !given.Null && !given.Identical(v) {
			return c.Errorf("found %s, but %s is %s", p.Type.Literal(given), c.Source.Formula, p.Type.Literal(v))
		}
		row[p.Column] = v
	}
	return nil
}

// AppendKeyStart appends the prefix and the first n parts of row, each with its separator. A key
// whose other parts all vanish stops at end.
func (l *Layout) AppendKeyStart(dst []byte, row value.Row, n int) (start []byte, end int, err error) {
	return l.appendParts(append(dst, l.Key.Prefix...), row, l.Key.Parts[:n])
}

func (l *Layout) appendParts(dst []byte, row value.Row, parts []Part) (_ []byte, end int, err error) {
	end = len(dst)
	for i := range parts {
		p := &parts[i]
		v := row[p.Column]
		if dst, err = p.append(dst, v); err != nil {
			return nil, 0, l.Mapping.Columns[p.Column].Errorf("%w", err)
		}
		if !v.Null || !p.Vanishes {
			end = len(dst) - len(p.Separator)
		}
	}
	return dst, end, nil
}

// append appends v and the separator.
func (p *Part) append(dst []byte, v value.Value) ([]byte, error) {
	if v.Null {
		if !p.Nullable {
			return nil, errors.New("a key part cannot be NULL")
		}
		return append(append(dst, p.Null...), p.Separator...), nil
	}
	if err := p.Type.Check(v); err != nil {
		return nil, err
	}
	start := len(dst)
	dst, err := p.Codec.Append(dst, v)
	if err != nil {
		return nil, err
	}
	size := len(dst) - start
	dst = append(dst, p.Separator...)
	switch {
	case p.Nullable && bytes.Equal(dst[start:start+size], p.Null):
		return nil, fmt.Errorf("%s would read back from the key as NULL", p.Type.Literal(v))
	case len(p.Separator) > 0 && !p.SelfEnding() && bytes.Index(dst[start:], p.Separator) < size:
		return nil, fmt.Errorf("%s would make the key ambiguous, since %s separates its parts",
			p.Type.Literal(v), value.Quote(string(p.Separator)))
	}
	return dst, nil
}

// cut splits b after the part and its separator. A key that ends with the part has a nil rest.
func (p *Part) cut(b []byte, last bool) (own, rest []byte, err error) {
	size := len(b)
	switch {
	case last:
	case p.Traits.Width > 0:
		size = min(size, p.Traits.Width)
	case p.Traits.Delimited:
		if size, err = p.Codec.Cut(b); err != nil {
			return nil, nil, err
		}
	default:
		if i := bytes.Index(b, p.Separator); i >= 0 {
			size = i
		}
	}
	if size == len(b) && (len(p.Separator) > 0 || last) {
		return b, nil, nil
	}
	rest, found := bytes.CutPrefix(b[size:], p.Separator)
	if !found {
		return nil, nil, fmt.Errorf("no %s follows its %d bytes", value.Quote(string(p.Separator)), size)
	}
	return b[:size], rest, nil
}

// decodeKey reads every part of key into row, or says which column is at fault. A key that hsql
// would write differently is an error: a search for its values would not find it.
func (l *Layout) decodeKey(key []byte, row value.Row, scratch *[]byte) (column int, err error) {
	parts := l.Key.Parts
	rest, found := bytes.CutPrefix(key, l.Key.Prefix)
	if !found {
		return parts[0].Column, errors.New("the key lacks the mapping's key_prefix")
	}
	verify := false
	for i := range parts {
		p := &parts[i]
		verify = verify || !p.Traits.Canonical || p.Formula != nil
		if len(rest) == 0 && p.Vanishes {
			row[p.Column], verify = value.Null, true
			continue
		}
		if rest == nil {
			return p.Column, errors.New("the key ends before this part")
		}
		var own []byte
		if own, rest, err = p.cut(rest, i == len(parts)-1); err != nil {
			return p.Column, err
		}
		if p.Nullable && bytes.Equal(own, p.Null) {
			row[p.Column], verify = value.Null, true
		} else if row[p.Column], err = p.Codec.Decode(own); err != nil {
			return p.Column, err
		} else if row[p.Column].Null {
			return p.Column, errors.New("the bytes stand for NULL, which this key part cannot be")
		}
	}
	if !verify {
		return 0, nil
	}
	return l.verifyKey(key, row, scratch)
}

func (l *Layout) verifyKey(key []byte, row value.Row, scratch *[]byte) (column int, err error) {
	var end int
	if err = l.computeParts(row); err == nil {
		*scratch, end, err = l.AppendKeyStart((*scratch)[:0], row, len(l.Key.Parts))
	}
	if fault, ok := errors.AsType[*mapping.ColumnError](err); ok {
		return l.Mapping.ColumnIndex(fault.Column), fault.Err
	}
	if bytes.Equal((*scratch)[:end], key) {
		return 0, nil
	}
	err = fmt.Errorf("the key reads as values that are written %s, so a search would miss it; "+
		"give the FORMAT that it was written with, or map the part as a string", store.Printable((*scratch)[:end]))
	for i := range l.Key.Parts {
		column = l.Key.Parts[i].Column
		if start, _, _ := l.AppendKeyStart(nil, row, i+1); !bytes.HasPrefix(key, start) {
			break
		}
	}
	return column, err
}

var lastUnique atomic.Int64

// appendUnique appends 16 bytes that no other call gives. They rise with time, so that rows without
// a key come back in the order in which they were written.
func appendUnique(dst []byte) []byte {
	for {
		last := lastUnique.Load()
		if next := max(last+1, time.Now().UnixNano()); lastUnique.CompareAndSwap(last, next) {
			var random [8]byte
			_, _ = rand.Read(random[:]) // it never fails
			return append(binary.BigEndian.AppendUint64(dst, uint64(next)), random[:]...)
		}
	}
}
