package hbase

import (
	"context"

	"github.com/tsuna/gohbase/pb"

	"hsql/store/hbase/rpc"
	"hsql/store/hbase/wire"
)

// checkConditions refuses a server from before HBase 2.4, which would overlook the conditions in a
// batch and write regardless. Each server is asked once, with a condition that guards no write.
func (s *Store) checkConditions(ctx context.Context, r *region) error {
	if _, known := s.recentServers.Load(r.Server); known {
		return nil
	}
	var probe wire.Multi
	if err := probe.AddProbe(r.name); err != nil {
		return err
	}
	var response pb.MultiResponse
	if err := s.regionServers.Do(ctx, r.Server, &rpc.Call{Method: "Multi", Request: &probe.Request, Response: &response}); err != nil {
		return err
	}
	results, err := probe.Results(&response, nil)
	if err != nil {
		return err
	}
	// Only a server that reads the condition can find fault with it.
	if err := results[0].Err; err != nil && (thrown(err) == "" || troubleOf(err) != fatal) {
		return err
	}
	s.recentServers.Store(r.Server, true)
	return nil
}
