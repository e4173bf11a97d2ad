package mapping

import (
	"fmt"

	"hsql/value"
)

// ColumnError is a fault in the definition of one column. The DDL parser gives it a position.
type ColumnError struct {
	Column string
	Err    error
}

func (e *ColumnError) Error() string {
	return fmt.Sprintf("column %s: %v", value.QuoteName(e.Column), e.Err)
}

func (e *ColumnError) Unwrap() error { return e.Err }

// Errorf returns a ColumnError about c.
func (c *Column) Errorf(format string, args ...any) error {
	return &ColumnError{Column: c.Name, Err: fmt.Errorf(format, args...)}
}
