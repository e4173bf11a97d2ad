// Package change turns changes of SQL rows into HBase mutations. It does no I/O.
//
//   - Cells are what a read found in one HBase row.
//   - A Draft is what is to become of one HBase row: edits, and the Expectations they rest on.
//   - A Shape knows one mapping, and adds to a Draft what an INSERT, UPDATE or DELETE means for it.
//
// A Draft becomes a store.Mutation only when it is sent, because the timestamps and delete markers
// that make its edits visible depend on the cells that are stored by then.
package change
