package wire

import (
	"bytes"
	"fmt"
	"math"

	"github.com/dolthub/vitess/go/mysql"
	"github.com/dolthub/vitess/go/sqltypes"
	querypb "github.com/dolthub/vitess/go/vt/proto/query"

	"hsql/value"
)

// Param is one parameter of a prepared statement.
type Param struct {
	// Type is Null, or Int64, Uint64 or Float64 with the value in a Word, or Decimal, Date,
	// Datetime, Time, VarChar or VarBinary with its text in Bytes.
	Type querypb.Type
	value.Value
}

// The protocol's numbers for the types that are not sent as counted text.
const (
	typeDecimal    = 0x00
	typeTiny       = 0x01
	typeShort      = 0x02
	typeLong       = 0x03
	typeFloat      = 0x04
	typeDouble     = 0x05
	typeNull       = 0x06
	typeTimestamp  = 0x07
	typeLongLong   = 0x08
	typeInt24      = 0x09
	typeDate       = 0x0a
	typeTime       = 0x0b
	typeDateTime   = 0x0c
	typeYear       = 0x0d
	typeNewDecimal = 0xf6
	typeTinyBlob   = 0xf9
	typeBlob       = 0xfc

	unsignedFlag = 0x80
)

var integerSizes = [...]uint64{typeTiny: 1, typeShort: 2, typeYear: 2, typeLong: 4, typeInt24: 4, typeLongLong: 8}

func (s *prepared) readParams(p *payload) ([]Param, error) {
	params := make([]Param, s.Params())
	if len(params) == 0 {
		return nil, p.err()
	}
	p.rest = bytes.Clone(p.rest) // the parameters outlive the packet
	nulls := p.bytes(uint64(len(params)+7) / 8)
	if p.byte() != 0 {
		s.types = bytes.Clone(p.bytes(uint64(2 * len(params))))
	}
	if p.short || len(s.types) == 0 {
		return nil, mysql.NewSQLError(mysql.ERWrongArguments, mysql.SSUnknownSQLState, "Incorrect arguments to mysqld_stmt_execute")
	}
	for i := range params {
		fieldType := s.types[2*i]
		if long, ok := s.longData[i]; ok {
			params[i] = stringParam(fieldType, long)
		} else if nulls[i/8]&(1<<(i%8)) != 0 || fieldType == typeNull {
			params[i] = Param{sqltypes.Null, value.Null}
		} else {
			params[i] = p.param(fieldType, s.types[2*i+1]&unsignedFlag != 0)
		}
	}
	return params, p.err()
}

func (p *payload) param(fieldType byte, unsigned bool) Param {
	switch fieldType {
	case typeTiny, typeShort, typeYear, typeLong, typeInt24, typeLongLong:
		size := integerSizes[fieldType]
		n, unused := p.integer(size), 64-8*size
		if unsigned {
			return Param{sqltypes.Uint64, value.FromUint(n)}
		}
		return Param{sqltypes.Int64, value.FromInt(int64(n<<unused) >> unused)}
	case typeFloat:
		return Param{sqltypes.Float64, value.FromFloat(float64(math.Float32frombits(p.uint32())))}
	case typeDouble:
		return Param{sqltypes.Float64, value.FromFloat(math.Float64frombits(p.integer(8)))}
	case typeDate, typeDateTime, typeTimestamp:
		fields := payload{rest: p.counted()} // trailing zeros are left out, and read as such
		text := fmt.Appendf(nil, "%04d-%02d-%02d", fields.uint16(), fields.byte(), fields.byte())
		if fieldType == typeDate {
			return Param{sqltypes.Date, value.FromBytes(text)}
		}
		return Param{sqltypes.Datetime, value.FromBytes(fields.appendClock(append(text, ' '), 0))}
	case typeTime:
		fields := payload{rest: p.counted()}
		var text []byte
		if fields.byte() != 0 {
			text = append(text, '-')
		}
		return Param{sqltypes.Time, value.FromBytes(fields.appendClock(text, uint64(fields.uint32())))}
	}
	return stringParam(fieldType, p.counted())
}

func (p *payload) appendClock(text []byte, days uint64) []byte {
	text = fmt.Appendf(text, "%02d:%02d:%02d", 24*days+uint64(p.byte()), p.byte(), p.byte())
	if micros := p.uint32(); micros != 0 {
		text = fmt.Appendf(text, ".%06d", micros)
	}
	return text
}

func stringParam(fieldType byte, text []byte) Param {
	switch {
	case fieldType == typeDecimal, fieldType == typeNewDecimal:
		return Param{sqltypes.Decimal, value.FromBytes(text)}
	case typeTinyBlob <= fieldType && fieldType <= typeBlob:
		return Param{sqltypes.VarBinary, value.FromBytes(text)}
	}
	return Param{sqltypes.VarChar, value.FromBytes(text)}
}
