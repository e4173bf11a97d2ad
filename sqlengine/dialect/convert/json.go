package convert

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
)

// normalJSON spells a valid document as MySQL prints it. Numbers stay as written, so none loses a digit.
func normalJSON(text []byte) ([]byte, error) {
	var document any
	in := json.NewDecoder(bytes.NewReader(text))
	in.UseNumber()
	if err := in.Decode(&document); err != nil {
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
