// Package ddl reads and prints the statements that define mappings.
//
// Parse takes one statement from a client, ParseFile takes a file of them, and Print gives text
// that Parse turns into the same mapping. The catalog stores that text, so whatever one release
// prints, every later one must read. No word is reserved, which lets a column be called key.
//
// A mistake is an *Error, with a line and a column. docs/mappings.md has the grammar.
package ddl
