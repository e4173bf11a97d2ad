// Package keylock makes one gateway's writers of a row take turns.
//
// A lock is held for the few round trips of one write and never while a client thinks. Correctness
// across gateways rests on HBase's conditions; the locks keep a gateway from racing with itself.
package keylock

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"slices"
	"sync"
	"time"

	"hsql/store"
)

// MaxWait is how long a writer waits for one row, as in MySQL.
const MaxWait = 50 * time.Second

// ErrTimeout means that other writers kept a row busy for MaxWait.
var ErrTimeout = errors.New("other writers kept the row busy for 50 seconds")

// ID names a row's lock. Two rows that happen to share one merely wait for each other.
type ID uint64

var seed = maphash.MakeSeed()

// Of returns the ID of a row's lock.
func Of(table store.TableName, key []byte) ID {
	return ID(maphash.String(seed, table.Name) ^ maphash.Bytes(seed, key)<<1)
}

// Locks is a set of locks, each granted in the order asked for. The zero Locks is ready for use.
type Locks struct {
	mu sync.Mutex
	// held has an entry for each lock that is taken, listing who waits for it.
	held map[ID][]chan struct{}
}

// Lock takes all of the locks, or none if ctx ends first. It sorts ids in place, which rules out
// deadlock, and returns what to pass to Unlock.
func (l *Locks) Lock(ctx context.Context, ids []ID) ([]ID, error) {
	slices.Sort(ids)
	ids = slices.Compact(ids)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held == nil {
		l.held = map[ID][]chan struct{}{}
	}
	for i, id := range ids {
		if _, taken := l.held[id]; !taken {
			l.held[id] = nil
		} else if !l.await(ctx, id) {
			l.release(ids[:i])
			return nil, cmp.Or(context.Cause(ctx), ErrTimeout)
		}
	}
	return ids, nil
}

// await queues for a lock that is taken, and reports whether it got it. It lets go of mu meanwhile.
func (l *Locks) await(ctx context.Context, id ID) bool {
	turn := make(chan struct{})
	l.held[id] = append(l.held[id], turn)
	l.mu.Unlock()
	select {
	case <-turn:
	case <-ctx.Done():
	case <-time.After(MaxWait):
	}
	l.mu.Lock()
	place := slices.Index(l.held[id], turn)
	if place >= 0 {
		l.held[id] = slices.Delete(l.held[id], place, place+1)
	}
	return place < 0
}

// Unlock hands each lock to the next in its queue.
func (l *Locks) Unlock(ids []ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.release(ids)
}

func (l *Locks) release(ids []ID) {
	for _, id := range ids {
		if queue := l.held[id]; len(queue) == 0 {
			delete(l.held, id)
		} else {
			close(queue[0])
			l.held[id] = queue[1:]
		}
	}
}
