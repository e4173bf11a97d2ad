// Package catalog keeps databases, mappings, views and accounts in a store, for all gateways to share.
//
//   - A Snapshot is the whole catalog at one moment. It is immutable, and getting it takes no lock.
//   - A Draft collects edits to a Snapshot. Catalog.Change stores them all or none.
//   - Local mappings come from a file. They hide stored ones of the same name, and are never stored.
//   - A Sequence hands out the AUTO_INCREMENT values of one mapping.
//
// Names match in any letter case, and keep the spelling that they were created with. Mappings and
// views of one database share their names. format.go describes what is stored.
package catalog
