package hbase

import (
	"context"
	"fmt"
	"slices"

	"github.com/tsuna/gohbase/pb"
	"golang.org/x/sync/errgroup"

	"hsql/store"
	"hsql/store/hbase/rpc"
	"hsql/store/hbase/wire"
)

const stampsInFlight = 32

// Stamps implements store.Admin. A region's read point moves with each change and never with a
// read, but may repeat once the region has been reopened. So a token also says which opening it is.
func (s *Store) Stamps(ctx context.Context, table store.TableName, span store.Span) ([]store.Stamp, error) {
	var stamps []store.Stamp
	err := s.retry(ctx, func() error {
		l, err := s.readLayout(ctx, table)
		if err != nil {
			return err
		}
		if l.listed == nil {
			return errInTransition
		}
		regions := slices.DeleteFunc(l.regions, func(r region) bool { return r.Span.Intersect(span).IsEmpty() })
		stamps = make([]store.Stamp, len(regions))
		var calls errgroup.Group
		calls.SetLimit(stampsInFlight)
		for i := range regions {
			calls.Go(func() error {
				return guarded(func() (err error) {
					stamps[i], err = s.stamp(ctx, &regions[i])
					return err
				})
			})
		}
		if err := calls.Wait(); err != nil {
			return err
		}
		doubt, err := s.doubt(ctx, table, regions)
		for i := range stamps {
			stamps[i].Doubt = doubt
		}
		return err
	})
	if err != nil {
		return nil, inTable(table, err)
	}
	return stamps, nil
}

// stamp opens a scanner and closes it in one call, without reading a row.
func (s *Store) stamp(ctx context.Context, r *region) (store.Stamp, error) {
	if r.Server == "" {
		return store.Stamp{}, errInTransition
	}
	request := &pb.ScanRequest{
		Region: r.name, Scan: new(wire.Selection).Scan(&store.Scan{Limit: 1}, store.RowSpan(store.KeyAfter(r.Span.Start))),
		NumberOfRows: new(uint32(0)), CloseScanner: new(true),
	}
	var response pb.ScanResponse
	if err := s.regionServers.Do(ctx, r.Server, &rpc.Call{Method: "Scan", Request: request, Response: &response}); err != nil {
		return store.Stamp{}, err
	}
	point, err := wire.ReadPoint(&response)
	return store.Stamp{Region: r.Region, Token: fmt.Sprintf("%q %s%s %d", r.name.Value, r.Server, r.opening, point)}, err
}
