// Package result turns the engine's rows, and a scan's batches, into results on the wire.
package result

import (
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"
	querypb "github.com/dolthub/vitess/go/vt/proto/query"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/wire"
)

// anyDecimals is how MySQL says that a number's digits after the point are not fixed.
const anyDecimals = 31

// Columns describes a schema to the client.
func Columns(ctx *sql.Context, schema sql.Schema) []wire.Column {
	columns := make([]wire.Column, len(schema))
	for i, c := range schema {
		column := wire.Column{
			Table: c.Source, Name: c.Name, Type: c.Type.Type(), Collation: wire.BinaryCollation, Length: length(ctx, c.Type),
		}
		if c.Source != "" {
			setOrigin(&column, c)
		}
		switch family := convert.FamilyOf(c.Type); {
		case family == convert.Chars, family == convert.Enum, family == convert.JSON:
			column.Collation = wire.TextCollation
		case family == convert.Real:
			column.Decimals = anyDecimals
		case family == convert.Exact, family.IsTemporal():
			column.Decimals = uint8(convert.Scale(c.Type))
		}
		if _, ok := c.Type.(sql.SystemVariableType); ok && !sqltypes.IsIntegral(column.Type) && !sqltypes.IsFloat(column.Type) {
			column.Type, column.Collation = sqltypes.VarChar, wire.TextCollation
		}
		if column.Type == sqltypes.Text || column.Type == sqltypes.Blob {
			column.Flags |= querypb.MySqlFlag_BLOB_FLAG
		}
		// No column is marked NOT NULL: the engine's flag is wrong after an outer join or an aggregate.
		columns[i] = column
	}
	return columns
}

func setOrigin(column *wire.Column, origin *sql.Column) {
	column.Database, column.OriginalTable, column.OriginalName = origin.DatabaseSource, origin.Source, origin.Name
	if origin.PrimaryKey {
		column.Flags |= querypb.MySqlFlag_PRI_KEY_FLAG
	}
	if origin.AutoIncrement {
		column.Flags |= querypb.MySqlFlag_AUTO_INCREMENT_FLAG
	}
}

// length is what drivers derive a column's precision from, and the name of its type.
func length(ctx *sql.Context, t sql.Type) uint32 {
	if t == types.Boolean {
		return 1 // drivers take TINYINT(1) for a boolean
	}
	withFraction := func(whole string) uint32 { return uint32(len(whole) + min(convert.Scale(t), 1) + convert.Scale(t)) }
	switch t.Type() {
	case sqltypes.Datetime, sqltypes.Timestamp:
		return withFraction(time.DateTime)
	case sqltypes.Time:
		return withFraction("-838:59:59")
	case sqltypes.Text:
		if text, ok := t.(sql.StringType); ok {
			return uint32(text.MaxByteLength())
		}
	}
	return t.MaxTextResponseByteLength(ctx)
}
