package codec

import (
	"bytes"
	"encoding/json"
	"fmt"

	"hsql/value"
)

// scalar is a primitive member of a collection that a JSON column shows.
type scalar struct {
	t *value.Type
	// stored is the codec of its bytes, and shown that of its text in JSON.
	stored, shown Codec
}

func newScalar(t *value.Type, stored Codec) (*scalar, error) {
	// Hive's text suits JSON as it is: numbers and booleans are the same, and bytes are Base64.
	shown, err := hiveWriter(Spec{Type: t})
	if t.Kind == value.Char {
		shown = &verbatim{t}
	}
	return &scalar{t, stored, shown}, err
}

func isJSONNull(raw json.RawMessage) bool { return string(bytes.TrimSpace(raw)) == "null" }

func appendJSONString(dst, text []byte) []byte {
	out := bytes.NewBuffer(dst)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(string(text)) // a string always encodes
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

func (s *scalar) isQuoted() bool { return !isNumber(s.t) && s.t.Kind != value.Boolean }

// text returns stored bytes as unquoted text, or nil for NULL.
func (s *scalar) text(b []byte) ([]byte, error) {
	v, err := s.stored.Decode(b)
	if err != nil || v.Null {
		return nil, err
	}
	return s.shown.Append([]byte{}, v)
}

func (s *scalar) appendJSON(dst, b []byte) ([]byte, error) {
	switch text, err := s.text(b); {
	case text == nil:
		return append(dst, "null"...), err
	case s.isQuoted():
		return appendJSONString(dst, text), nil
	default:
		return append(dst, text...), nil
	}
}

// appendStored appends the stored bytes of unquoted text.
func (s *scalar) appendStored(dst, text []byte) ([]byte, error) {
	v, err := s.shown.Decode(text)
	if err != nil {
		return dst, err
	}
	if s.t.Kind.IsBinary() {
		if again, _ := s.shown.Append(nil, v); !bytes.Equal(again, text) {
			return dst, fmt.Errorf("%s is not Base64", excerpt(text))
		}
	}
	return s.stored.Append(dst, v)
}

func (s *scalar) appendFromJSON(dst []byte, raw json.RawMessage) ([]byte, error) {
	if !s.isQuoted() {
		return s.appendStored(dst, raw)
	}
	var text string
	if err := unmarshal(raw, &text, "string"); err != nil {
		return dst, err
	}
	return s.appendStored(dst, []byte(text))
}

func unmarshal[T any](raw json.RawMessage, into *T, kind string) error {
	if isJSONNull(raw) || json.Unmarshal(raw, into) != nil {
		return fmt.Errorf("the column's FORMAT wants a JSON %s where %s stands", kind, excerpt(raw))
	}
	return nil
}

// appendComma separates the members of the JSON array or object at the end of dst, as MySQL does.
func appendComma(dst []byte, position int) []byte {
	if position == 0 {
		return dst
	}
	return append(dst, ", "...)
}
