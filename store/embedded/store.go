package embedded

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"hsql/store"
)

var errClosed = errors.New("the embedded store is closed")

// Store is a store.Store in one folder, which it holds alone until it is closed.
type Store struct {
	db       *pebble.DB
	now      func() int64 // milliseconds from 1970
	scanners sync.Map     // the set of open *scanner

	// mu is shared by reads and writes of rows, and held alone to change tables or to close.
	mu     sync.RWMutex
	tables map[store.TableName]*table
	closed bool
}

var _ store.Store = (*Store)(nil)

// Open opens the store in dir, or starts one if dir is empty or missing.
func Open(dir string) (*Store, error) {
	if err := claimFolder(dir); err != nil {
		return nil, err
	}
	// Within one process, Pebble knows a locked folder by its path alone.
	path, err := filepath.Abs(dir)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return nil, err
	}
	s, err := open(path, vfs.Default)
	if isLocked(err) {
		return nil, fmt.Errorf("%s is in use by another hsql: stop that one, or choose another folder", dir)
	} else if err != nil {
		return nil, fmt.Errorf("opening the embedded store in %s: %w", dir, err)
	}
	return s, nil
}

// OpenMemory returns an empty store that lives in memory until it is closed.
func OpenMemory() (*Store, error) { return open("", vfs.NewMem()) }

func open(dir string, fs vfs.FS) (*Store, error) {
	db, err := pebble.Open(dir, &pebble.Options{
		FS:                 fs,
		FormatMajorVersion: pebbleFormat,
		CacheSize:          32 << 20,
		Logger:             quietLogger{pebble.DefaultLogger},
	})
	if err != nil {
		return nil, err
	}
	s := &Store{db: db, now: func() int64 { return time.Now().UnixMilli() }}
	if s.tables, err = loadTables(db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

// Close waits for the calls under way and ends all scans. It may be repeated.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	for sc := range s.scanners.Range {
		sc.(*scanner).leaveRegion()
	}
	return s.db.Close()
}

// ready says why no call may start. The caller holds mu.
func (s *Store) ready(ctx context.Context) error {
	if s.closed {
		return errClosed
	}
	return ctx.Err()
}

// table finds a table for a call that is about to start. The caller holds mu.
func (s *Store) table(ctx context.Context, name store.TableName) (*table, error) {
	if err := s.ready(ctx); err != nil {
		return nil, err
	}
	t, ok := s.tables[name]
	if !ok {
		return nil, fmt.Errorf("%w: %s", store.ErrNoTable, name)
	}
	return t, nil
}

// quietLogger drops Pebble's reports of routine work.
type quietLogger struct{ pebble.Logger }

func (quietLogger) Infof(string, ...any) {}

func (quietLogger) Errorf(format string, args ...any) {
	slog.Error("embedded store: " + fmt.Sprintf(format, args...))
}
