// Package pushdown decides what to ask of HBase for a query. It does no I/O.
//
//   - A Predicate says which rows are wanted, and a Query adds columns, order and limit.
//   - A constraint is the values that one column may have; a box has one for each key part.
//   - A Read is the plan: keys to get, or Lanes of key Spans to scan, and the cells to select.
//   - A Matcher tests decoded rows against the whole Predicate.
//
// Since the gateway tests every row again, whatever goes to HBase only has to keep a superset of the
// wanted rows. In doubt, the planner asks for more.
package pushdown
