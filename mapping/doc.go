// Package mapping is the model of how one HBase table shows as one SQL table.
//
// A Mapping lists columns. Each has a SQL type, a source (a part of the row key, a cell, a field
// of a cell, the cells under a prefix, a timestamp) and an encoding. The mapping's scope is the
// families that it owns: a row exists when it has a cell in one of them.
//
// This package checks a mapping by itself (Validate), against its table (CheckTable,
// ReadOnlyReason) and against other mappings of that table (Conflicts). Its sub-packages turn it
// into text and back (ddl), and into a codec for whole rows (layout, with formula for computed
// key parts).
package mapping
