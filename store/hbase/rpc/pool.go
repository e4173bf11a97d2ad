package rpc

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

// maxIdle is below the time after which firewalls and load balancers silently forget a connection.
const maxIdle = time.Minute

var errCrowded = errors.New("all connections stayed busy")

// pool is the connections to one server.
type pool struct {
	inFlight chan struct{}

	mu     sync.Mutex
	idle   []*conn // the most recently used last
	closed bool
}

// enter waits until one more call may be in flight.
func (p *pool) enter(ctx context.Context, timeout time.Duration) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	select {
	case p.inFlight <- struct{}{}:
		return nil
	default:
	}
	select {
	case p.inFlight <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(timeout):
		return errCrowded
	}
}

func (p *pool) leave() { <-p.inFlight }

// takeIdle returns an idle connection, or nil.
func (p *pool) takeIdle(probe bool) *conn {
	for {
		c := p.pop()
		if c == nil || !probe || !hungUp(c.socket) {
			return c
		}
		c.close()
	}
}

func (p *pool) pop() *conn {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.idle) > 0 && time.Since(p.idle[0].used) > maxIdle {
		p.idle[0].close()
		p.idle = slices.Delete(p.idle, 0, 1)
	}
	if len(p.idle) == 0 {
		return nil
	}
	last := len(p.idle) - 1
	c := p.idle[last]
	p.idle = slices.Delete(p.idle, last, last+1)
	return c
}

func (p *pool) putIdle(c *conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed || c.spent {
		c.close()
		return
	}
	p.idle = append(p.idle, c)
}

func (p *pool) dropIdle() {
	for c := p.pop(); c != nil; c = p.pop() {
		c.close()
	}
}

func (p *pool) close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.dropIdle()
}
