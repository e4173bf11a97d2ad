// Package write runs INSERT, REPLACE, UPDATE and DELETE against a store, and holds transactions.
//
//   - A Writer is one gateway's way into a store. It makes writers of the same row take turns.
//   - A Statement pulls Items from its source, and works through them a chunk at a time.
//   - A chunk is locked, read, evaluated into drafts (package change) and checked whole before any
//     of it is sent. Rows whose condition fails in HBase are read and evaluated again.
//   - A Tx keeps the drafts instead, and sends them at Commit if what they expect still holds.
//   - An Add to readless counters reads nothing and leaves a delta. Fold merges those in the background.
package write
