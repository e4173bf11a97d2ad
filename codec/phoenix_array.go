package codec

import (
	"encoding/json"
	"errors"
	"fmt"

	"hsql/codec/hivetype"
	"hsql/value"
)

// newPhoenixArray shows as JSON an ARRAY of a type of fixed width, whose elements stand end to end.
func newPhoenixArray(spec Spec) (Codec, error) {
	shape, err := hivetype.Parse(spec.Format)
	if err != nil {
		return nil, formatError(spec, err)
	}
	unsupported := formatError(spec, errors.New("a Phoenix array must be array<T>, where T has a fixed width"))
	if shape.Kind != hivetype.Array || shape.Members[0].Kind != hivetype.Primitive {
		return nil, unsupported
	}
	t := shape.Members[0].SQL
	stored, err := phoenixValue(Spec{Type: t, Encoding: spec.Encoding, Place: InKey})
	if err != nil || stored.Traits().Width == 0 {
		return nil, unsupported
	}
	element, err := newScalar(t, stored)
	array := phoenixArray{element, stored.Traits().Width}
	return &custom{t: spec.Type, write: array.write, read: array.read}, err
}

type phoenixArray struct {
	element *scalar
	width   int
}

func (a phoenixArray) write(dst []byte, v value.Value) (_ []byte, err error) {
	var elements []json.RawMessage
	err = unmarshal(v.Bytes, &elements, "array")
	for i := 0; i < len(elements) && err == nil; i++ {
		dst, err = a.element.appendFromJSON(dst, elements[i])
	}
	return dst, err
}

func (a phoenixArray) read(b []byte) (_ value.Value, err error) {
	if len(b)%a.width != 0 {
		return value.Value{}, fmt.Errorf("%d bytes are no array of %s, which takes %d each", len(b), a.element.t, a.width)
	}
	out := []byte("[")
	for i := 0; i < len(b) && err == nil; i += a.width {
		out, err = a.element.appendJSON(appendComma(out, i), b[i:i+a.width])
	}
	return value.FromBytes(append(out, ']')), err
}
