// Package batch runs the heavy parts of a query on column batches and all cores, in place of the
// engine's nodes. Whatever it does not recognise stays with the engine.
//
//   - A relation is scans, the joins between them and the conditions on them. It yields frames.
//   - A grouping, a shortlist for ORDER BY with LIMIT, or a plain listing turns those into the engine's rows.
//
// It has no rules of SQL of its own: package kernel evaluates expressions with the dialect's code, and
// the dialect's buffers finish each aggregate.
package batch
