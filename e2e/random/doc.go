// Package random holds the seeded tester. Each seed makes a world: a few mappings, their regions and
// awkward rows, the same rows in a real MySQL, and rounds of writes and queries. Every query must give
// MySQL's answer as it stands, without pushdown, without the cache, and as a prepared statement.
// docs/testing.md says how to run it, and which questions it does not ask.
package random
