// Package value defines SQL values as hsql holds them between the store and the SQL engine.
//
//   - A Type is a MySQL column type. Its Class says how its values are held and compared.
//   - A Value is NULL, a 64-bit word or a byte string. It has meaning only beside its Type.
//   - A Set is a union of Intervals of one class. It never holds NULL.
//   - A Vector is one column of many rows, and a Batch is several Vectors of one length.
package value
