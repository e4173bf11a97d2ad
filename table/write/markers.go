package write

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"hsql/pushdown/change"
	"hsql/store"
	"hsql/value"
)

// avoidMarkers sees to it that no delete marker hides the prepared parcels' puts: it waits until
// the markers of the last millisecond are past, and looks for those that cover a put's own date.
// Blind writes are left to HBase's rules.
func (w *Writer) avoidMarkers(ctx context.Context, parcels []*parcel) error {
	var settled time.Time
	var suspects []*parcel
	since := time.Now().UnixMilli()
	for _, p := range parcels {
		if p.Reads.IsEmpty() || p.past == pastBlank {
			continue
		}
		suspect := p.past == pastWritten
		for _, e := range p.mutation.Edits {
			if e.Kind != store.Put || p.stored.Find(e.Column, e.Timestamp) != nil {
				continue // no marker covers a cell that could be read, or anything newer
			}
			if e.Timestamp != store.Now {
				suspect, since = true, min(since, e.Timestamp)
			} else {
				settled = latest(settled, p.seenAt.Add(markerSettle))
			}
		}
		if suspect {
			suspects = append(suspects, p)
		}
	}
	for len(suspects) > 0 {
		n := 1
		for n < min(len(suspects), batchRows) && suspects[n].Table == suspects[0].Table {
			n++
		}
		if err := w.checkMarkers(ctx, suspects[:n], since); err != nil {
			return err
		}
		suspects = suspects[n:]
	}
	return sleepUntil(ctx, settled)
}

// checkMarkers reads the delete markers from since on, for parcels of one table.
func (w *Writer) checkMarkers(ctx context.Context, parcels []*parcel, since int64) error {
	byKey := make(map[string]*parcel, len(parcels))
	keys := make([]value.Interval, len(parcels))
	for i, p := range parcels {
		byKey[string(p.Key)] = p
		keys[i] = value.Interval{Low: value.Including(value.FromBytes(p.Key)), High: value.Excluding(value.FromBytes(store.KeyAfter(p.Key)))}
	}
	var spans store.RowRanges
	for _, iv := range value.NewSet(value.String, keys...).Intervals() {
		spans = append(spans, store.Span{Start: iv.Low.Value.Bytes, Stop: iv.High.Value.Bytes})
	}
	scanner := w.store.Scan(ctx, store.Scan{
		Table: parcels[0].Table, Span: store.Span{Start: spans[0].Start, Stop: spans[len(spans)-1].Stop}, Raw: true, SplitRows: true,
		Selection: store.Selection{Families: writtenFamilies(parcels), Since: since, Filter: store.All{spans, store.NoValues{}}},
	})
	defer scanner.Close()
	for {
		block, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for row := range block.Rows() {
			if p := byKey[string(row.FirstKey())]; p != nil {
				if err := change.CheckMarkers(&p.mutation, row, time.Now().UnixMilli()); err != nil {
					return err
				}
			}
		}
	}
}

func writtenFamilies(parcels []*parcel) []string {
	var families []string
	for _, p := range parcels {
		for i := range p.Edits {
			if family := p.Edits[i].Column.Family; !slices.Contains(families, family) {
				families = append(families, family)
			}
		}
	}
	return families
}

// probe looks at the row of a one-row INSERT with a raw read. A row without cells or markers needs
// neither another read nor time to settle.
func (w *Writer) probe(ctx context.Context, p *parcel) error {
	scanner := w.store.Scan(ctx, store.Scan{
		Table: p.Table, Span: store.RowSpan(p.Key), Raw: true, Limit: 1,
		Selection: store.Selection{Families: p.Reads.Families, Filter: store.All{store.FirstCell{}, store.NoValues{}}},
	})
	defer scanner.Close()
	_, err := scanner.Next()
	if p.past = pastWritten; errors.Is(err, io.EOF) {
		p.past, err = pastBlank, nil
	}
	return err
}
