package hbase

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"net"
	"slices"
	"sync"
	"testing"

	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"hsql/internal/hbasetest"
)

// fault is what the proxy does to a call.
type fault struct {
	// cut lets the server do the work, and breaks the connection halfway through the reply.
	cut bool
	// stall keeps the reply back for good.
	stall bool
	// throw answers with this exception in the server's stead.
	throw string
	// old takes the conditions out of a batch, as a server before HBase 2.4 cannot see them.
	old bool
}

// proxy stands on loopback between a store and the test cluster's servers.
type proxy struct {
	running sync.WaitGroup

	mu       sync.Mutex
	plan     func(method string) fault
	calls    map[string]int
	scanners map[uint64]bool // that the store has seen opened and not closed
	sockets  []net.Conn
}

// proxied returns f with a store that goes through a proxy, and knows the table's layout and servers already.
func (f fixture) proxied(t *testing.T, config Config) (fixture, *proxy) {
	p := &proxy{calls: map[string]int{}, scanners: map[uint64]bool{}}
	t.Cleanup(func() {
		p.hangUp()
		p.running.Wait()
	})
	quorum := hbasetest.Cluster(t).Quorum
	config.Dial = func(_ context.Context, address string) (net.Conn, error) {
		server, err := net.Dial("tcp", address)
		if err != nil || slices.Contains(quorum, address) {
			return server, err
		}
		return p.interpose(server)
	}
	f.Store = open(t, config)
	l, err := f.layoutOf(t.Context(), f.table, nil)
	must(t, err)
	for i := range l.regions {
		must(t, f.checkConditions(t.Context(), &l.regions[i]))
	}
	p.set(nil)
	return f, p
}

func (p *proxy) interpose(server net.Conn) (net.Conn, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	defer func() { _ = listener.Close() }()
	near, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return nil, err
	}
	client, err := listener.Accept()
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sockets = append(p.sockets, client, server)
	p.running.Go(func() {
		_ = p.relay(client, server) // it ends with either connection
		_, _ = client.Close(), server.Close()
	})
	return near, nil
}

// set replaces the plan, and counts calls from zero.
func (p *proxy) set(plan func(method string) fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.plan = plan
	clear(p.calls)
}

// first is the plan that harms the next n calls of a method.
func first(n int, method string, f fault) func(string) fault {
	return func(called string) fault {
		if called != method || n == 0 {
			return fault{}
		}
		n--
		return f
	}
}

func (p *proxy) count(method string) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.calls[method]
}

func (p *proxy) openScanners() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.scanners)
}

func (p *proxy) hangUp() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, socket := range p.sockets {
		_ = socket.Close()
	}
}

func (p *proxy) decide(method string) fault {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.calls[method]++; p.plan == nil {
		return fault{}
	}
	return p.plan(method)
}

func (p *proxy) relay(client, server net.Conn) error {
	const preamble = 6
	if _, err := io.CopyN(server, client, preamble); err != nil {
		return err
	}
	hello, err := readFrame(client)
	if err == nil {
		_, err = server.Write(hello)
	}
	for err == nil {
		err = p.relayCall(client, server)
	}
	return err
}

func (p *proxy) relayCall(client, server net.Conn) error {
	request, err := readFrame(client)
	if err != nil {
		return err
	}
	var header pb.RequestHeader
	parseFrame(request, &header)
	f := p.decide(header.GetMethodName())
	if f.throw != "" {
		thrown := &pb.ExceptionResponse{ExceptionClassName: new("org.apache.hadoop.hbase." + f.throw), StackTrace: new("on purpose")}
		encoded, _ := proto.Marshal(&pb.ResponseHeader{CallId: header.CallId, Exception: thrown})
		body := protowire.AppendBytes(nil, encoded)
		_, err = client.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...))
		return err
	}
	if f.old {
		request = withoutConditions(request)
	}
	if _, err := server.Write(request); err != nil {
		return err
	}
	reply, err := readFrame(server)
	switch {
	case err != nil || f.stall:
		return err
	case f.cut:
		_, _ = client.Write(reply[:len(reply)/2])
		return io.EOF
	case header.GetMethodName() == "Scan":
		p.watchScanner(request, reply)
	}
	_, err = client.Write(reply)
	return err
}

func withoutConditions(frame []byte) []byte {
	header, n := protowire.ConsumeBytes(frame[4:])
	encoded, m := protowire.ConsumeBytes(frame[4+n:])
	var request pb.MultiRequest
	_ = proto.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(encoded, &request)
	encoded, _ = proto.Marshal(&request)
	body := append(protowire.AppendBytes(protowire.AppendBytes(nil, header), encoded), frame[4+n+m:]...)
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)
}

func (p *proxy) watchScanner(requestFrame, replyFrame []byte) {
	var request pb.ScanRequest
	var reply pb.ScanResponse
	parseFrame(requestFrame, &pb.RequestHeader{}, &request)
	parseFrame(replyFrame, &pb.ResponseHeader{}, &reply)
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.scanners, request.GetScannerId())
	if reply.GetMoreResults() && reply.GetMoreResultsInRegion() && !request.GetCloseScanner() {
		p.scanners[reply.GetScannerId()] = true
	}
}

func readFrame(r io.Reader) ([]byte, error) {
	var frame bytes.Buffer
	_, err := io.CopyN(&frame, r, 4)
	if err == nil {
		_, err = io.CopyN(&frame, r, int64(binary.BigEndian.Uint32(frame.Bytes())))
	}
	return frame.Bytes(), err
}

func parseFrame(frame []byte, messages ...proto.Message) {
	frame = frame[4:]
	for _, m := range messages {
		if encoded, n := protowire.ConsumeBytes(frame); n > 0 {
			_ = proto.Unmarshal(encoded, m)
			frame = frame[n:]
		}
	}
}
