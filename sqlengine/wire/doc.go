// Package wire is the server side of the MySQL protocol.
//
//   - A Server accepts connections and hands each login to its Handler.
//   - A Session answers one connection's commands, on that connection's goroutine.
//   - A Result is a count, or Columns and Rows. Rows are pulled one by one into a RowWriter, which
//     encodes them straight into the outgoing buffer.
//
// It takes vitess's constants and errors but not its command loop, which drops the connection when
// a result fails part-way, prepares only its own grammar, and reads packets of any size.
package wire
