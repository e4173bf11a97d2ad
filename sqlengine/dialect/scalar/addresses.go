package scalar

import (
	"encoding/binary"
	"math"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
)

var addressFunctions = []*expr.Func{
	expr.Fixed("inet_aton", 1, 1, types.Uint64, func(v values) (any, error) {
		if b := dotted(v.Text(0)); b != nil { // 1.2 is short for 1.0.0.2
			return uint64(binary.BigEndian.Uint32(slices.Insert(b, len(b)-1, make([]byte, 4-len(b))...))), nil
		}
		return nil, nil
	}),
	expr.Spelling("inet_ntoa", 1, 1, func(v values) (any, error) {
		if n := v.Int(0); 0 <= n && n <= math.MaxUint32 {
			return spellAddress(binary.BigEndian.AppendUint32(nil, uint32(n))), nil
		}
		return nil, nil
	}),
	expr.Fixed("inet6_aton", 1, 1, types.LongBlob, func(v values) (any, error) {
		if b := parseAddress(v.Text(0)); b != nil {
			return b, nil
		}
		return nil, nil
	}),
	expr.Spelling("inet6_ntoa", 1, 1, func(v values) (any, error) {
		if _, t := v.At(0); convert.FamilyOf(t) == convert.Bytes {
			return spellAddress([]byte(v.Text(0))), nil
		}
		return nil, nil
	}),
	test("is_ipv4", func(s string) bool { return len(parseAddress(s)) == 4 }),
	test("is_ipv6", func(s string) bool { return len(parseAddress(s)) == 16 }),
	test("is_uuid", regexp.MustCompile(`^(?:[[:xdigit:]]{32}|`+uuidSyntax+`|\{`+uuidSyntax+`\})$`).MatchString),
}

const uuidSyntax = `[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`

func test(name string, f func(string) bool) *expr.Func {
	return expr.Fixed(name, 1, 1, types.Boolean, func(v values) (any, error) { return f(v.Text(0)), nil })
}

// dotted reads up to four bytes in decimal, or returns nil. Unlike netip, it takes leading zeros.
func dotted(s string) (b []byte) {
	for part := range strings.SplitSeq(s, ".") {
		n, err := strconv.ParseUint(part, 10, 8)
		if err != nil || len(b) == 4 {
			return nil
		}
		b = append(b, byte(n))
	}
	return b
}

// parseAddress returns 4 or 16 bytes, or nil.
func parseAddress(s string) []byte {
	if b := dotted(s); len(b) == 4 {
		return b
	}
	if address, err := netip.ParseAddr(s); err == nil && address.Zone() == "" {
		return address.AsSlice()
	}
	return nil
}

func spellAddress(b []byte) any {
	address, ok := netip.AddrFromSlice(b)
	switch s := address.String(); {
	case !ok:
		return nil
	case strings.HasPrefix(s, "::") && strings.Count(s, ":") == 3 && !address.Is4In6():
		return "::" + netip.AddrFrom4([4]byte(b[12:])).String()
	case !strings.Contains(s, "::") && strings.Contains(":"+s+":", ":0:"): // MySQL shortens even a single zero
		s = strings.Replace("<:"+s+":>", ":0:", "::", 1)
		return strings.NewReplacer("<::", "::", "<:", "", "::>", "::", ":>", "").Replace(s)
	default:
		return s
	}
}
