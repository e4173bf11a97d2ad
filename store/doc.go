// Package store is what hsql needs of HBase, as one interface with HBase's meaning.
//
//   - A table is rows in the byte order of their keys, cut into Regions.
//   - A row is Cells, ordered by family, then qualifier, then newest first.
//   - A Span is a half-open range of row keys; a Block is cells in HBase's wire form.
//   - A Filter drops rows or cells inside the store.
//   - A Mutation changes one row atomically, optionally on a Condition.
//
// store/hbase speaks to a cluster and store/embedded imitates one on local disk. store/storetest
// holds both to the same behaviour; where they differ, HBase is right.
package store
