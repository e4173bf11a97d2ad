package layout

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"hsql/codec"
	"hsql/value"
)

// member is one cell under a prefix: its qualifier without the prefix, and its value.
type member struct{ name, value []byte }

// binaryTag starts a binary string in MySQL's JSON. 15 is its number for VARCHAR.
const binaryTag = "base64:type15:"

func (l *Layout) memberType(column int) *value.Type {
	return cmp.Or(l.Mapping.Columns[column].Source.Of, textType)
}

// memberCodec returns the codec that reads a member's value from the text in a JSON object.
func memberCodec(t *value.Type) (codec.Codec, error) {
	if t.Kind.IsBinary() || t.Kind == value.JSON {
		return codec.New(codec.Spec{Type: t, Encoding: codec.Encoding{Name: "java"}})
	}
	return codec.New(codec.Spec{Type: t, Encoding: codec.Encoding{Name: "text"}})
}

// appendObject appends the members as MySQL prints a JSON object, shorter names first. It tells
// fault of a member that cannot be shown, and stops if that returns an error.
func (l *Layout) appendObject(dst []byte, column int, members []member, fault func(member, error) error) ([]byte, error) {
	slices.SortStableFunc(members, func(a, b member) int { return len(a.name) - len(b.name) })
	dst = append(dst, '{')
	start, t := len(dst), l.memberType(column)
	for _, m := range members {
		if !utf8.Valid(m.name) {
			if err := fault(m, errors.New("the qualifier is not UTF-8 text; map the family with one row per cell")); err != nil {
				return nil, err
			}
			continue
		}
		v, err := l.decodeValue(column, m.value)
		if err != nil {
			if err = fault(m, err); err != nil {
				return nil, err
			}
			v = value.Null
		}
		if len(dst) > start {
			dst = append(dst, ", "...)
		}
		dst = appendJSON(append(appendJSONString(dst, m.name), ": "...), t, v)
	}
	return append(dst, '}'), nil
}

func appendJSON(dst []byte, t *value.Type, v value.Value) []byte {
	switch kind := t.Kind; {
	case v.Null:
		return append(dst, "null"...)
	case kind == value.Boolean:
		return strconv.AppendBool(dst, v.Word != 0)
	case kind == value.Float, kind == value.Double:
		start := len(dst)
		if dst = value.AppendFloat64(dst, v.Float()); !bytes.ContainsAny(dst[start:], ".e") {
			dst = append(dst, ".0"...)
		}
		return dst
	case kind == value.Year:
		return strconv.AppendInt(dst, v.Word, 10)
	case kind <= value.Decimal, kind == value.JSON:
		return t.AppendText(dst, v)
	case kind.IsText():
		return appendJSONString(dst, v.Bytes)
	case kind == value.Enum:
		return appendJSONString(dst, t.AppendText(nil, v))
	case kind.IsBinary():
		return append(base64.StdEncoding.AppendEncode(append(dst, `"`+binaryTag...), v.Bytes), '"')
	}
	finest := value.Type{Kind: t.Kind, Scale: 6}
	return append(finest.AppendText(append(dst, '"'), v), '"')
}

// appendJSONString escapes only what MySQL does, which encoding/json cannot be told to.
func appendJSONString(dst, s []byte) []byte {
	const special, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	dst = append(dst, '"')
	for _, c := range s {
		if c >= ' ' && c != '"' && c != '\\' {
			dst = append(dst, c)
		} else if i := strings.IndexByte(special, c); i >= 0 {
			dst = append(dst, '\\', letters[i])
		} else {
			dst = fmt.Appendf(dst, `\u%04x`, c)
		}
	}
	return append(dst, '"')
}

// encodeObject returns the bytes of each member of a JSON object. A null member has no cell.
func (l *Layout) encodeObject(column int, object value.Value) (map[string][]byte, error) {
	var members map[string]json.RawMessage
	if !object.Null && (json.Unmarshal(object.Bytes, &members) != nil || members == nil) {
		return nil, errors.New("the value is not a JSON object")
	}
	cells := make(map[string][]byte, len(members))
	for name, text := range members {
		if string(text) == "null" {
			continue
		}
		v, err := l.parseMember(column, text)
		if err == nil {
			cells[name], err = l.encodeValue(column, l.memberType(column), v)
		}
		if err != nil {
			return nil, fmt.Errorf("member %s: %w", value.Quote(name), err)
		}
	}
	return cells, nil
}

func (l *Layout) parseMember(column int, text []byte) (value.Value, error) {
	switch t := l.memberType(column); {
	case t.Kind == value.JSON:
	case text[0] == '"':
		var s string
		if err := json.Unmarshal(text, &s); err != nil {
			return value.Value{}, err
		}
		text = []byte(s)
		if digits, ok := strings.CutPrefix(s, binaryTag); ok && t.Kind.IsBinary() {
			b, err := base64.StdEncoding.DecodeString(digits)
			return value.FromBytes(b), err
		}
	case t.Kind.IsText(), t.Kind.IsBinary(), text[0] == '{', text[0] == '[':
		return value.Value{}, fmt.Errorf("%s would not read back as it is from a cell of type %s; "+
			"give a string, or map the prefix with OF and another type", value.Quote(string(text)), t)
	}
	v, err := l.members[column].Decode(text)
	if err == nil && v.Null {
		err = fmt.Errorf("%s is no value of %s", value.Quote(string(text)), l.memberType(column))
	}
	return v, err
}
