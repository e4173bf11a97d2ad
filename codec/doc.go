// Package codec turns SQL values into the bytes that HBase programs store, and back.
//
//   - An Encoding names a family of byte layouts. Each has a file of its name, which picks the
//     layout for a SQL type.
//   - A Codec is one layout for one type. New builds it from a Spec.
//   - Its Traits and Ranges say what key layouts and the planner may assume about the bytes.
//
// The encodings are put together from a few pieces: word (fixed-width integers and times), ieee
// (floats), verbatim and padded (strings), custom (a pair of functions), and the wrappers labelled,
// terminated, escaped, tagged, nullable and inverted.
package codec
