package sqlscript

import (
	"fmt"

	"hsql/value"
)

// cell takes a value from the driver, which parses numbers, back to the text that MySQL sends.
type cell struct {
	isYear bool
	text   []byte
}

// Scan implements sql.Scanner.
func (c *cell) Scan(v any) error {
	switch v := v.(type) {
	case nil:
		c.text = nil
	case []byte:
		c.text = append([]byte{}, v...)
	case float64:
		c.text = value.AppendFloat64(nil, v)
	case float32:
		c.text = value.AppendFloat32(nil, v)
	default:
		if c.text = fmt.Append(nil, v); c.isYear {
			c.text = fmt.Appendf(nil, "%04d", v)
		}
	}
	return nil
}
