package hbase

import (
	"context"
	"sync/atomic"
)

// cached is something looked up in the cluster. Callers who need it at the same time share one
// look-up, and those who can use the old value do not wait for it.
type cached[T any] struct {
	value atomic.Pointer[T]
	// turn is a lock that a context can give up on. It guards failure.
	turn     chan struct{}
	failure  error
	failures atomic.Int64
}

func newCached[T any]() *cached[T] { return &cached[T]{turn: make(chan struct{}, 1)} }

// get returns the value, looking it up if there is none or if it is the one that proved stale.
func (c *cached[T]) get(ctx context.Context, stale *T, lookUp func() (*T, error)) (*T, error) {
	if value := c.value.Load(); value != nil && value != stale {
		return value, nil
	}
	failures := c.failures.Load()
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if value := c.value.Load(); value != nil && value != stale {
		return value, nil
	}
	// An outage would cost each waiter the same timeout in turn. But an answer such as "no table"
	// is not shared: it may date from before this call.
	if c.failures.Load() != failures && troubleOf(c.failure) != fatal {
		return nil, c.failure
	}
	value, err := lookUp()
	switch {
	case err == nil:
		c.value.Store(value)
	case ctx.Err() == nil:
		c.failure = err
		c.failures.Add(1)
	}
	return value, err
}

// forget drops the value, unless it has been replaced already.
func (c *cached[T]) forget(stale *T) { c.value.CompareAndSwap(stale, nil) }
