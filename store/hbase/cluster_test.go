package hbase

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tsuna/gohbase/pb"

	"hsql/internal/hbasetest"
	"hsql/store"
	"hsql/store/hbase/rpc"
)

// everyUse returns the errors of a get, a scan, a write and a stamp. The context's end stands for
// "never", since the stores of these tests would retry for an hour.
func (f fixture) everyUse(t *testing.T) []error {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	errs := make([]error, 4)
	var uses sync.WaitGroup
	uses.Go(func() { _, errs[0] = f.Get(ctx, store.Get{Table: f.table, Keys: keys("0000")}) })
	uses.Go(func() {
		scanner := f.Scan(ctx, store.Scan{Table: f.table})
		defer scanner.Close()
		_, errs[1] = scanner.Next()
	})
	uses.Go(func() { errs[2] = f.try(ctx, put("0000", "v")).Err })
	uses.Go(func() { _, errs[3] = f.Stamps(ctx, f.table, store.Span{}) })
	uses.Wait()
	return errs
}

func (f fixture) wantEveryUse(t *testing.T, want error, saying string) {
	t.Helper()
	for _, err := range f.everyUse(t) {
		wantError(t, err, want)
		if err != nil && (!strings.Contains(err.Error(), saying) || errors.Is(err, store.ErrUnknownOutcome)) {
			t.Errorf("got %q, want a definite error with %q", err, saying)
		}
	}
}

func TestTableChangesUnderTheCache(t *testing.T) {
	t.Parallel()
	operator := newFixture(t, "m")
	f := fixture{open(t, Config{RetryTimeout: time.Hour}), operator.table}
	f.fill(t, "0000", "z")

	operator.disable(t)
	f.wantEveryUse(t, store.ErrTableDisabled, f.table.String())
	operator.enable(t)
	f.wantEveryUse(t, nil, "")

	must(t, operator.TruncateTable(t.Context(), f.table))
	wantCells(t, f.get(t, "0000", "z"), nil)

	must(t, operator.DeleteTable(t.Context(), f.table))
	f.wantEveryUse(t, store.ErrNoTable, f.table.String())
}

func TestSimilarNamesAreDistinct(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	want := f.fill(t, "own")
	for _, name := range []store.TableName{
		{Namespace: store.DefaultNamespace, Name: f.table.Name},
		{Namespace: f.table.Namespace, Name: f.table.Name + "-"},
	} {
		other := fixture{f.Store, name}
		other.wantEveryUse(t, store.ErrNoTable, name.String())
		must(t, f.CreateTable(t.Context(), store.Descriptor{Name: name, Families: []store.Family{{Name: "d"}}}, keys("n")))
		theirs := other.fill(t, "other")
		wantCells(t, other.scan(t, store.Scan{}, nil), theirs)
		wantCells(t, fixture{open(t, Config{}), f.table}.scan(t, store.Scan{}, nil), want)
		must(t, f.DeleteTable(t.Context(), name))
	}
}

func TestStampsFollowRegions(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "m")
	f.fill(t, "a", "z")
	var seen []string // the first region's tokens
	step := func(what string, changes bool) {
		t.Helper()
		stamps, err := f.Stamps(t.Context(), f.table, store.Span{})
		must(t, err)
		if slices.Contains(seen, stamps[0].Token) == changes {
			t.Errorf("after %s the token is %q; before, %q", what, stamps[0].Token, seen)
		}
		seen = append(seen, stamps[0].Token)
	}
	step("the start", true)
	f.scan(t, store.Scan{}, nil)
	f.fill(t, "y")
	step("a read, and a write elsewhere", false)
	f.fill(t, "b")
	step("a write", true)
	f.move(t, "a")
	step("a move", true)
	f.disable(t)
	f.enable(t)
	step("reopening", true)
	f.split(t, "b")
	step("a split", true)
}

// listen serves each connection on a loopback port, for as long as the test lasts.
func listen(t *testing.T, serve func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	var running sync.WaitGroup
	t.Cleanup(func() {
		must(t, listener.Close())
		running.Wait()
	})
	running.Go(func() {
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			running.Go(func() {
				serve(socket)
				_ = socket.Close()
			})
		}
	})
	return listener.Addr().String()
}

func silent(socket net.Conn) { _, _ = io.Copy(io.Discard, socket) }

func TestUnreachableClusters(t *testing.T) {
	t.Parallel()
	quorum := hbasetest.Cluster(t).Quorum
	refuse := func(context.Context, string) (net.Conn, error) { return nil, errors.New("connection refused") }
	onlyZooKeeper := func(ctx context.Context, address string) (net.Conn, error) {
		if address != quorum[0] {
			return refuse(ctx, address)
		}
		return net.Dial("tcp", address)
	}
	cases := []struct {
		config Config
		saying string
	}{
		{Config{Dial: refuse}, "ZooKeeper at " + quorum[0] + ": connection refused"},
		{Config{Quorum: []string{listen(t, silent)}}, "no answer in ZooKeeper's protocol"},
		{Config{Quorum: []string{listen(t, func(net.Conn) {})}}, "no answer in ZooKeeper's protocol"},
		{Config{ZNodeParent: "/elsewhere"}, "zookeeper.znode.parent"},
		{Config{Dial: onlyZooKeeper}, "server localhost:"},
	}
	var waiting sync.WaitGroup
	defer waiting.Wait()
	for _, c := range cases {
		waiting.Go(func() {
			t.Run(c.saying, func(t *testing.T) {
				c.config.RetryTimeout = time.Hour
				f := fixture{open(t, c.config), store.TableName{Namespace: store.DefaultNamespace, Name: "any"}}
				f.wantEveryUse(t, store.ErrUnavailable, c.saying)
			})
		})
	}
}

func TestFindingTheCluster(t *testing.T) {
	t.Parallel()
	cluster := hbasetest.Cluster(t)
	direct := newFixture(t)
	want := direct.fill(t, "0000")

	t.Run("from the site file", func(t *testing.T) {
		config, err := ReadSite(cluster.SiteFile)
		must(t, err)
		wantCells(t, fixture{open(t, config), direct.table}.get(t, "0000"), want)
	})

	t.Run("past a broken member", func(t *testing.T) {
		quorum := append([]string{listen(t, silent)}, cluster.Quorum...)
		wantCells(t, fixture{open(t, Config{Quorum: quorum}), direct.table}.get(t, "0000"), want)
	})

	t.Run("after an outage", func(t *testing.T) {
		var down atomic.Bool
		down.Store(true)
		f := fixture{open(t, Config{Dial: func(_ context.Context, address string) (net.Conn, error) {
			if down.Load() {
				return nil, errors.New("down")
			}
			return net.Dial("tcp", address)
		}}), direct.table}
		_, err := f.Tables(t.Context())
		wantError(t, err, store.ErrUnavailable)
		down.Store(false)
		f.wantEveryUse(t, nil, "")
	})

	t.Run("while the master starts", func(t *testing.T) {
		for _, class := range []string{"ipc.ServerNotRunningYetException", "PleaseHoldException"} {
			f, p := direct.proxied(t, Config{})
			p.set(first(3, "GetTableDescriptors", fault{throw: class}))
			_, err := f.Describe(t.Context(), f.table)
			must(t, err)
		}
	})

	t.Run("when the master's reply is lost", func(t *testing.T) {
		f, p := direct.proxied(t, Config{})
		p.set(first(1, "CreateTable", fault{cut: true}))
		newFixtureIn(t, f.Store).fill(t, "served")
	})

	t.Run("not once closed", func(t *testing.T) {
		f := fixture{open(t, Config{}), direct.table}
		f.wantEveryUse(t, nil, "")
		must(t, f.Close())
		f.wantEveryUse(t, rpc.ErrClosed, "closed")
	})
}

func TestOwnCluster(t *testing.T) {
	t.Parallel()
	const controller = "org.apache.hadoop.hbase.security.access.AccessController"
	cluster := hbasetest.Start(t, "--heap", "700m", "hbase.server.keyvalue.maxsize=10000",
		"hbase.security.authorization=true", "hbase.superuser=operator",
		"hbase.coprocessor.master.classes="+controller, "hbase.coprocessor.region.classes="+controller)
	s := open(t, Config{Quorum: cluster.Quorum, User: "operator"})
	for acl := (store.TableName{Namespace: store.SystemNamespace, Name: "acl"}); ; time.Sleep(100 * time.Millisecond) {
		if _, err := s.Stamps(t.Context(), acl, store.Span{}); !errors.Is(err, store.ErrNoTable) {
			break // the master makes that table after it has started, and no other before it
		}
	}
	f := newFixtureIn(t, s, "0100", "0200", "0300")
	want := f.fill(t, numbered(400)...)

	t.Run("a stranger is denied", func(t *testing.T) {
		stranger := fixture{open(t, Config{Quorum: cluster.Quorum, User: "stranger"}), f.table}
		stranger.wantEveryUse(t, store.ErrDenied, "stranger")
		_, err := stranger.Describe(t.Context(), f.table)
		wantError(t, err, store.ErrDenied)
	})

	t.Run("the server's own limit on cells", func(t *testing.T) {
		wantError(t, f.try(t.Context(), put("large", strings.Repeat("x", 20_000))).Err, store.ErrTooLarge)
	})

	t.Run("the server of hbase:meta stops in mid-scan", func(t *testing.T) {
		victim := *s.metaServer.value.Load()
		if f.regionAt(t, "0000").Server != victim {
			f.move(t, "0000")
		}
		wantCells(t, f.scan(t, store.Scan{BatchRows: 10}, func(block int) {
			if block == 0 {
				stopServer(t, victim)
			}
		}), want)
		f.wantEveryUse(t, nil, "")
		if f.regionAt(t, "0000").Server == victim {
			t.Error("the region is still on the stopped server")
		}
	})
}

func stopServer(t *testing.T, address string) {
	config, err := Config{Quorum: []string{address}}.complete()
	must(t, err)
	admin := rpc.NewClient("AdminService", rpc.Options{User: "operator", Dial: config.Dial, Timeout: time.Minute, Connections: 1})
	defer admin.Close()
	// gohbase lacks StopServerRequest, which has this shape.
	call := &rpc.Call{Method: "StopServer", Request: &pb.Coprocessor{Name: new("a test")}, Response: &pb.EmptyMsg{}}
	for admin.Do(t.Context(), address, call) == nil {
		time.Sleep(100 * time.Millisecond)
	}
}
