// Package hbase is the store on a real cluster, of HBase 2.4 or later.
//
// ZooKeeper names the server of hbase:meta, and hbase:meta a table's layout: its regions and their
// servers. Both are cached until a call fails. This package decides where a call goes and whether
// it may be repeated; below it,
//
//   - rpc carries one call to one server,
//   - wire builds and checks the messages,
//   - zookeeper and site find the cluster.
//
// A Store has no goroutine between calls.
package hbase

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"hsql/store"
	"hsql/store/hbase/rpc"
	"hsql/store/hbase/zookeeper"
)

// Store implements store.Store.
type Store struct {
	regionServers, masters *rpc.Client
	zooKeeper              zookeeper.Ensemble
	retryTimeout           time.Duration
	// nonceGroup tells this client's nonces from those of others.
	nonceGroup uint64

	// recentServers holds the addresses of the servers known to test conditions.
	recentServers sync.Map

	metaServer, master *cached[string]
	mu                 sync.RWMutex
	layouts            map[store.TableName]*cached[layout]
	hosts              hosts
}

var _ store.Store = (*Store)(nil)

// Open checks the configuration and does no I/O. The store connects when it is first used, and
// again whenever it has to.
func Open(config Config) (*Store, error) {
	config, err := config.complete()
	if err != nil {
		return nil, err
	}
	options := rpc.Options{User: config.User, Dial: config.Dial, Timeout: config.CallTimeout, Connections: config.Connections}
	return &Store{
		regionServers: rpc.NewClient(rpc.RegionService, options),
		masters:       rpc.NewClient(rpc.MasterService, options),
		zooKeeper:     zookeeper.Ensemble{Members: config.Quorum, Parent: config.ZNodeParent, Dial: config.Dial},
		retryTimeout:  config.RetryTimeout,
		nonceGroup:    newNonce(),
		metaServer:    newCached[string](),
		master:        newCached[string](),
		layouts:       map[store.TableName]*cached[layout]{},
	}, nil
}

// Close closes the connections. Calls in flight finish, and later ones fail.
func (s *Store) Close() error {
	s.regionServers.Close()
	s.masters.Close()
	return nil
}

// newNonce is never zero, which to HBase means no nonce.
func newNonce() uint64 { return rand.Uint64() | 1 }

// inTable names the table in an error, if there is one.
func inTable(table store.TableName, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("HBase table '%s': %w", table, err)
}
