package scan

import (
	"context"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/sqlerr"
	"hsql/store"
	"hsql/table"
	"hsql/value"
)

// batches is one run of a scan. Its TIMESTAMP columns are in the connection's time zone.
type batches struct {
	scan *Scan
	rows *table.Rows
	zone *time.Location
}

func (s *Scan) open(ctx *sql.Context, outerRow sql.Row) (*batches, error) {
	read, err := s.planFor(ctx, outerRow)
	if err != nil {
		return nil, err
	}
	var readCtx context.Context = ctx
	if s.source.Measure {
		if s.work == nil {
			s.work = &work{Meter: store.Meter{Parent: store.MeterOf(ctx)}}
		}
		s.work.last = read
		s.work.runs++
		readCtx = store.WithMeter(ctx, &s.work.Meter)
	}
	warn := func(err error) { sqlerr.WrongValue.Warn(ctx, "%v", err) }
	rows := table.Read(readCtx, s.source.Reader(), read, table.Options{Warn: warn})
	s.source.track(rows)
	return &batches{scan: s, rows: rows, zone: convert.Zone(ctx)}, nil
}

func (b *batches) next() (*value.Batch, error) {
	work := b.scan.work
	if work != nil {
		defer func(start time.Time) { work.waited += time.Since(start) }(time.Now())
	}
	batch, err := b.rows.Next()
	if err != nil {
		return nil, err
	}
	if work != nil {
		work.rows += batch.Len
	}
	if b.zone != time.UTC {
		localize(batch, b.zone)
	}
	if watch := b.scan.source.Watch; watch != nil {
		return batch, watch(b.scan.layout(), &batch.Columns[len(b.scan.query.Columns)-1])
	}
	return batch, nil
}

func localize(batch *value.Batch, zone *time.Location) {
	for _, column := range batch.Columns {
		if column.Type.Kind == value.Timestamp {
			for i, micros := range column.Words {
				column.Words[i] = convert.Local(time.UnixMicro(micros), zone).UnixMicro()
			}
		}
	}
}

func (b *batches) close() { b.scan.source.close(b.rows) }

// rowIter hands a scan's batches to the engine, row by row.
type rowIter struct {
	*batches
	batch *value.Batch
	at    int
}

func (it *rowIter) Next(*sql.Context) (sql.Row, error) {
	if it.batch == nil || it.at == it.batch.Len {
		var err error
		if it.batch, err = it.next(); err != nil {
			return nil, err
		}
		it.at = 0
	}
	row := make(sql.Row, len(it.scan.Columns))
	for i := range row {
		if slot := it.scan.slot(i); slot >= 0 {
			column := &it.batch.Columns[slot]
			row[i] = convert.GoValue(column.Type, column.At(it.at))
		}
	}
	it.at++
	return row, nil
}

func (it *rowIter) Close(*sql.Context) error {
	it.close()
	return nil
}
