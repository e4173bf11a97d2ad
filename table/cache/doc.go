// Package cache keeps decoded columns of long reads in memory, and serves them for as long as the
// store shows that their region has not changed.
//
//   - A View is the cache as one read sees it, after comparing the regions' stamps.
//   - A segment is the rows of one span of one region, as columns cut into the same batches. One of
//     the columns is the row keys.
//   - A load fills a segment on a goroutine of its own, so that no client's pace holds up another.
//   - A Stream hands out the batches of a segment, also while it is being loaded. If the load is
//     given up, the stream says from where the caller has to scan for itself.
//
// The cache reads no key that the query would not have read, and reports no bad bytes: it leaves
// them to the caller's own scan. One mutex guards all that changes; batches never do.
package cache
