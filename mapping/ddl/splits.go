package ddl

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"hsql/codec"
	"hsql/mapping/layout"
	"hsql/store"
	"hsql/value"
)

const maxRegions = 3000

var errTooManyRegions = fmt.Errorf("a new table has at most %d regions", maxRegions)

// splitBytes reads keys as JSON arrays of bytes, which may be signed as Java's are.
func (p *parser) splitBytes() func(*layout.Layout) ([][]byte, *Error) {
	at := p.here()
	var arrays [][]*int
	if json.Unmarshal([]byte(p.text("JSON such as '[[64],[128]]'")), &arrays) != nil {
		p.failf(at, "splits takes JSON arrays of bytes, such as '[[64],[128]]'; for values of the key, use split_keys = (100, 200)")
	}
	if len(arrays) >= maxRegions {
		p.fail(at.wrap(errTooManyRegions))
	}
	keys := make([][]byte, len(arrays))
	for i, array := range arrays {
		for _, n := range array {
			if n == nil || *n < -128 || *n > 255 {
				p.failf(at, "split %d holds something other than bytes, which run from -128 to 255", i+1)
				break
			}
			keys[i] = append(keys[i], byte(*n))
		}
		if err := checkSplit(keys[i]); err != nil {
			p.fail(at.wrap(err))
		}
	}
	return func(*layout.Layout) ([][]byte, *Error) { return keys, nil }
}

func checkSplit(key []byte) error {
	if len(key) == 0 || len(key) > store.MaxKeyBytes {
		return fmt.Errorf("a table splits at keys of 1 to %d bytes, and this one has %d", store.MaxKeyBytes, len(key))
	}
	return nil
}

// splitKeys reads keys as the values of their first parts: (100, 200), or (('a', 1), ('b', 1)).
func (p *parser) splitKeys() func(*layout.Layout) ([][]byte, *Error) {
	var starts []position
	var keys [][]string
	p.list(func() {
		if starts = append(starts, p.here()); len(starts) == maxRegions {
			p.fail(p.here().wrap(errTooManyRegions))
		}
		var parts []string
		if part := func() { parts = append(parts, p.literal()) }; p.is("(") {
			p.list(part)
		} else {
			part()
		}
		keys = append(keys, parts)
	})
	return func(l *layout.Layout) (splits [][]byte, _ *Error) {
		for i, parts := range keys {
			split, err := encodeSplit(l, parts)
			if err != nil {
				return nil, starts[i].wrap(err)
			}
			splits = append(splits, split)
		}
		return splits, nil
	}
}

func (p *parser) literal() string {
	switch {
	case p.accept("-"):
		return "-" + p.take("a number", number)
	case p.atString():
		return p.bytes("a value")
	}
	return p.take("a number or a 'string'", number)
}

func encodeSplit(l *layout.Layout, parts []string) ([]byte, error) {
	if len(parts) > len(l.Key.Parts) {
		return nil, fmt.Errorf("this split has more values than the mapping has KEY columns (%d)", len(l.Key.Parts))
	}
	row := make(value.Row, len(l.Mapping.Columns))
	for i, text := range parts {
		part := &l.Key.Parts[i]
		var err error
		if row[part.Column], err = parseValue(part.Type, text); err != nil {
			return nil, l.Mapping.Columns[part.Column].Errorf("%s is no value of %s", value.Quote(text), part.Type)
		}
	}
	key, end, err := l.AppendKeyStart(nil, row, len(parts))
	if err != nil {
		return nil, err
	}
	return key[:end], checkSplit(key[:end])
}

func parseValue(t *value.Type, text string) (value.Value, error) {
	if t.Kind.IsBinary() {
		return value.FromString(text), nil
	}
	c, err := codec.New(codec.Spec{Type: t, Encoding: codec.Encoding{Name: "text"}})
	if err != nil {
		return value.Null, err
	}
	return c.Decode([]byte(text))
}

// regionCount reads a number of regions, which share the values of the key's first part evenly.
func (p *parser) regionCount() func(*layout.Layout) ([][]byte, *Error) {
	at := p.here()
	regions := int(p.integer("a number of regions", 1, maxRegions))
	return func(l *layout.Layout) (splits [][]byte, _ *Error) {
		starts, err := keyStarts(l)
		if err != nil {
			return nil, at.wrap(err)
		}
		if len(starts) < regions {
			return nil, at.errorf("the key's first part has only %d values to share among %d regions", len(starts), regions)
		}
		for i := 1; i < regions; i++ {
			splits = append(splits, starts[i*len(starts)/regions])
		}
		return splits, nil
	}
}

// keyStarts returns, sorted, beginnings of keys that are about equally likely.
func keyStarts(l *layout.Layout) ([][]byte, error) {
	const alphanumerics = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	var starts [][]byte
	switch {
	case len(l.Key.Parts) == 0:
		return nil, errors.New("generated keys rise with time, so all new rows would go to one region; add a KEY column, or remove regions")
	case l.Key.Parts[0].Formula != nil:
		return computedStarts(l), nil
	case l.Key.Parts[0].Type.Kind.IsText():
		for _, first := range []byte(alphanumerics) {
			for _, second := range []byte(alphanumerics) {
				starts = append(starts, append(slices.Clone(l.Key.Prefix), first, second))
			}
		}
	default:
		for n := range 1 << 16 {
			starts = append(starts, binary.BigEndian.AppendUint16(slices.Clone(l.Key.Prefix), uint16(n)))
		}
	}
	return starts, nil
}

// computedStarts tries the first part's formula on made-up keys. That finds the values that occur,
// where the formula's domain would add those that merely could, such as negative remainders.
func computedStarts(l *layout.Layout) [][]byte {
	const trials = 10 * maxRegions
	var starts [][]byte
	first, row := &l.Key.Parts[0], make(value.Row, len(l.Mapping.Columns))
	for n := range int64(trials) {
		for _, column := range first.Formula.Inputs() {
			row[column] = madeUp(l.Type(column), n)
		}
		var err error
		if row[first.Column], err = first.Formula.Eval(row); err != nil {
			continue
		}
		if key, end, err := l.AppendKeyStart(nil, row, 1); err == nil && end > 0 {
			starts = append(starts, key[:end])
		}
	}
	return sortedSet(starts)
}

// madeUp returns the nth of a series of values of t.
func madeUp(t *value.Type, n int64) value.Value {
	switch {
	case t.Kind == value.Decimal:
		return t.FromUnscaled(big.NewInt(n))
	case t.Class() == value.Real:
		return value.FromFloat(float64(n))
	case t.Class() == value.String:
		digits := strconv.AppendInt(bytes.Repeat([]byte{'0'}, maxCharLength), n, 10)
		length := min(t.Length, 8)
		if t.Kind == value.Binary {
			length = t.Length
		}
		return value.FromBytes(digits[int64(len(digits))-length:])
	case t.Kind == value.Enum:
		return value.FromInt(1 + n%int64(len(t.Labels)))
	}
	_, highest := t.Limits()
	return value.FromUint(min(uint64(n*t.Step()), highest.Uint()))
}
