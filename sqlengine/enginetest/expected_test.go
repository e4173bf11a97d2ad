package enginetest

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/enginetest/queries"
	"github.com/dolthub/go-mysql-server/sql"
)

// matches compares rows from the wire with the Go values that a test expects.
func matches(got []row, test queries.QueryTest) bool {
	if len(got) != len(test.Expected) {
		return false
	}
	ordered := strings.Contains(strings.ToLower(test.Query), "order by")
	left := slices.Clone(got)
	for _, want := range test.Expected {
		i := slices.IndexFunc(left, func(r row) bool { return slices.EqualFunc(r, want, spells) })
		if i < 0 || ordered && i > 0 {
			return false
		}
		left = slices.Delete(left, i, i+1)
	}
	return true
}

// spells reports whether text is a way to send want.
func spells(text []byte, want any) bool {
	if text == nil || want == nil {
		return text == nil && want == nil
	}
	switch want := want.(type) {
	case string:
		return string(text) == want
	case []byte:
		return string(text) == string(want)
	case bool:
		return string(text) == map[bool]string{false: "0", true: "1"}[want]
	case float32:
		f, err := strconv.ParseFloat(string(text), 32)
		return err == nil && float32(f) == want
	case float64:
		f, err := strconv.ParseFloat(string(text), 64)
		return err == nil && f == want
	case time.Time:
		return slices.ContainsFunc([]string{time.DateOnly, time.DateTime}, func(layout string) bool {
			at, err := time.Parse(layout, string(text))
			return err == nil && at.Equal(want)
		})
	case sql.JSONWrapper:
		var a, b any
		document, err := want.ToInterface(context.Background())
		encoded, _ := json.Marshal(document) // nothing, and so no match, if it fails
		return err == nil && json.Unmarshal(text, &a) == nil && json.Unmarshal(encoded, &b) == nil && reflect.DeepEqual(a, b)
	}
	a, isNumber := new(big.Rat).SetString(string(text))
	b, wantsNumber := new(big.Rat).SetString(fmt.Sprint(want))
	return isNumber && wantsNumber && a.Cmp(b) == 0 || string(text) == fmt.Sprint(want)
}
