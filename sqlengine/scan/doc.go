// Package scan puts hsql's reads into the plans of go-mysql-server.
//
//   - A Scan is the leaf that reads one mapped table. It takes over what it can of the filter, the
//     order and the limit above it.
//   - A Source makes the scans of one statement, gives them the store, and closes what they leave open.
//   - A key join reads its smaller side first, and narrows a scan on the other side to those keys.
//     A key filter does the same for the keys that a subquery gives.
//   - A kept scan is one in a correlated subquery that has read its table once, and looks rows up in memory.
//   - A Stream is a plan that is nothing but a scan, so its batches can go straight to the client.
package scan
