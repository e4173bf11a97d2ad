package value

// Vector is one column of a Batch. A row that is NULL still has a slot, which is zero or empty.
type Vector struct {
	Type  *Type
	Nulls []bool
	// Words holds the rows of every class but String.
	Words []int64
	// Data holds the rows of the String class end to end, and Ends where each one stops.
	Data []byte
	Ends []int

	isString bool
}

// NewVector returns an empty vector of type t.
func NewVector(t *Type) Vector { return Vector{Type: t, isString: t.Class() == String} }

// Append adds a row, copying its bytes.
func (c *Vector) Append(v Value) {
	c.Nulls = append(c.Nulls, v.Null)
	if c.isString {
		c.Data = append(c.Data, v.Bytes...)
		c.Ends = append(c.Ends, len(c.Data))
	} else {
		c.Words = append(c.Words, v.Word)
	}
}

// At returns row i. Its bytes belong to the vector.
func (c *Vector) At(i int) Value {
	switch {
	case c.Nulls[i]:
		return Null
	case !c.isString:
		return Value{Word: c.Words[i]}
	}
	return Value{Bytes: c.Data[c.start(i):c.Ends[i]:c.Ends[i]]}
}

func (c *Vector) start(i int) int {
	if i == 0 {
		return 0
	}
	return c.Ends[i-1]
}

// Truncate keeps the first n rows, and the memory of the rest for reuse.
func (c *Vector) Truncate(n int) {
	c.Nulls = c.Nulls[:n]
	if c.isString {
		c.Data, c.Ends = c.Data[:c.start(n)], c.Ends[:n]
	} else {
		c.Words = c.Words[:n]
	}
}

// Batch is some rows of a table, column by column. It may have rows and no columns.
type Batch struct {
	Len     int
	Columns []Vector
}

// NewBatch returns an empty batch with columns of the given types.
func NewBatch(types []*Type) *Batch {
	b := &Batch{Columns: make([]Vector, len(types))}
	for i, t := range types {
		b.Columns[i] = NewVector(t)
	}
	return b
}

// Truncate keeps the first n rows, and the memory of the rest for reuse.
func (b *Batch) Truncate(n int) {
	b.Len = n
	for i := range b.Columns {
		b.Columns[i].Truncate(n)
	}
}

// AppendRows adds the given rows of from, whose leading columns are those of b.
func (b *Batch) AppendRows(from *Batch, rows []int) {
	b.Len += len(rows)
	for i := range b.Columns {
		for _, row := range rows {
			b.Columns[i].Append(from.Columns[i].At(row))
		}
	}
}
