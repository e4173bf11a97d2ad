package pushdown

import "hsql/value"

// Predicate says which rows a query wants. It has no NOT: whoever builds it moves negation into
// the leaves, where SQL's three truth values reduce to "true or not". A nil Predicate wants all rows.
type Predicate interface{ isPredicate() }

type (
	// And wants the rows that all of its predicates want: all rows if it is empty.
	And []Predicate

	// Or wants the rows that one of its predicates wants: none if it is empty.
	Or []Predicate

	// In wants the rows whose Column, an index into the mapping's columns, is one of Values.
	// The bounds are values of the column's type, or any bytes if it is a string that sorts as bytes.
	In struct {
		Column int
		Values value.Set
		// OrNull also wants the rows where the column is NULL.
		OrNull bool
	}
)

func (And) isPredicate() {}
func (Or) isPredicate()  {}
func (In) isPredicate()  {}
