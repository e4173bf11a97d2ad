// Package embedded imitates HBase on local disk, for trying, developing and testing hsql.
//
// Each column of a row is one Pebble entry, whose value is the column's history: its versions and
// delete markers. The store acts like an HBase that flushes after every write and never runs a
// major compaction:
//
//   - A write drops the versions that no read can return any more, so overwriting takes no space.
//     It rewrites those that remain, so a column that keeps thousands of versions is slow to write.
//   - A delete marker stays, and goes on hiding back-dated puts. The cells that it hides stay only
//     in a family that keeps deleted cells.
//   - An expired cell is never returned, but takes space until its column is written again.
//
// A write is on disk before it is acknowledged. Readers can see it while that sync is under way.
package embedded
