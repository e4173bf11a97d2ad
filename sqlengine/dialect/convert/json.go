package convert

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
)

func decodeJSON(text []byte) (document any, err error) {
	in := json.NewDecoder(bytes.NewReader(text))
	in.UseNumber()
	err = in.Decode(&document)
	return document, err
}

// hasLongNumber reports whether text may hold an integer that a float64 cannot.
func hasLongNumber(text []byte) bool {
	digits := 0
	for _, c := range text {
		if c-'0' > 9 {
			digits = 0
		} else if digits++; digits == 16 {
			return true
		}
	}
	return false
}

// newDocument returns a valid document as the engine's value. The engine's lazy one reads every number as
// a float64, which would change a 64-bit identifier.
func newDocument(text []byte) sql.JSONWrapper {
	if hasLongNumber(text) {
		if document, err := decodeJSON(text); err == nil {
			return types.JSONDocument{Val: withExactIntegers(document)}
		}
	}
	return types.NewLazyJSONDocument(text)
}

func withExactIntegers(v any) any {
	switch v := v.(type) {
	case map[string]any:
		for name, member := range v {
			v[name] = withExactIntegers(member)
		}
	case []any:
		for i, member := range v {
			v[i] = withExactIntegers(member)
		}
	case json.Number:
		// Some of the engine's functions know no other number than a float64.
		f := Float(nil, string(v), types.LongText)
		if math.Abs(f) < 1<<53 {
			return f
		}
		if n, err := v.Int64(); err == nil {
			return n
		}
		if n, err := strconv.ParseUint(string(v), 10, 64); err == nil {
			return n
		}
		return f
	}
	return v
}

// normalJSON spells a valid document as MySQL prints it. Numbers stay as written, so none loses a digit.
func normalJSON(text []byte) ([]byte, error) {
	document, err := decodeJSON(text)
	if err != nil {
		return nil, err
	}
	var w jsonWriter
	w.scalars = json.NewEncoder(&w)
	w.scalars.SetEscapeHTML(false)
	w.write(document)
	return w.Bytes(), nil
}

type jsonWriter struct {
	bytes.Buffer
	scalars *json.Encoder
}

func (w *jsonWriter) write(v any) {
	switch v := v.(type) {
	case map[string]any:
		names := slices.SortedFunc(maps.Keys(v), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
		w.list("{}", len(names), func(i int) {
			w.write(names[i])
			w.WriteString(": ")
			w.write(v[names[i]])
		})
	case []any:
		w.list("[]", len(v), func(i int) { w.write(v[i]) })
	default:
		_ = w.scalars.Encode(v) // what was decoded can be encoded
		w.Truncate(w.Len() - len("\n"))
	}
}

func (w *jsonWriter) list(brackets string, n int, member func(int)) {
	w.WriteString(brackets[:1])
	for i := range n {
		if i > 0 {
			w.WriteString(", ")
		}
		member(i)
	}
	w.WriteString(brackets[1:])
}
