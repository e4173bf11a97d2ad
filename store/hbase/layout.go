package hbase

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sort"

	"github.com/tsuna/gohbase/pb"

	"hsql/store"
)

// region is where some of a table's rows were when hbase:meta was read. A region's name fixes its
// span, so a server either holds exactly those rows or refuses the name.
type region struct {
	store.Region // Server is empty until the region is first assigned
	name         *pb.RegionSpecifier
	// opening differs each time a region is opened.
	opening   string
	startCode uint64
}

// layout is a table's regions, by start key. It may have holes while the table is being created
// or repaired, which keep only the rows inside them from being served. It is immutable.
type layout struct {
	regions []region
	// listed is the same regions, or nil unless they cover each key once.
	listed []store.Region
}

func newLayout(regions []region) *layout {
	sort.SliceStable(regions, func(i, j int) bool { return bytes.Compare(regions[i].Span.Start, regions[j].Span.Start) < 0 })
	l := &layout{regions: regions}
	var listed []store.Region
	var next []byte
	for i, r := range regions {
		if !bytes.Equal(r.Span.Start, next) || (len(r.Span.Stop) == 0) != (i == len(regions)-1) {
			return l
		}
		listed, next = append(listed, r.Region), r.Span.Stop
	}
	l.listed = listed
	return l
}

// holding returns the index of the region that holds key.
func (l *layout) holding(key []byte) (int, error) {
	at := sort.Search(len(l.regions), func(i int) bool { return bytes.Compare(l.regions[i].Span.Start, key) > 0 }) - 1
	if at < 0 || !l.regions[at].Span.Contains(key) || l.regions[at].Server == "" {
		return 0, fmt.Errorf("%w, at row %s", errInTransition, store.Printable(key))
	}
	return at, nil
}

// before returns the index of the region that holds the keys just before stop, as a Span means it.
func (l *layout) before(stop []byte) (int, error) {
	at := len(l.regions) - 1
	if len(stop) > 0 {
		at = sort.Search(len(l.regions), func(i int) bool { return bytes.Compare(l.regions[i].Span.Start, stop) >= 0 }) - 1
	}
	if at >= 0 && l.regions[at].Server != "" {
		if end := l.regions[at].Span.Stop; len(end) == 0 || len(stop) > 0 && bytes.Compare(stop, end) <= 0 {
			return at, nil
		}
	}
	return 0, fmt.Errorf("%w, before row %s", errInTransition, store.Printable(stop))
}

// layoutOf returns the table's cached layout, or a newer one if that is stale.
func (s *Store) layoutOf(ctx context.Context, table store.TableName, stale *layout) (*layout, error) {
	s.mu.RLock()
	entry := s.layouts[table]
	s.mu.RUnlock()
	if entry == nil {
		s.mu.Lock()
		if entry = s.layouts[table]; entry == nil {
			entry = newCached[layout]()
			s.layouts[table] = entry
		}
		s.mu.Unlock()
	}
	return entry.get(ctx, stale, func() (*layout, error) { return s.readLayout(ctx, table) })
}

// readLayout reads the table's layout afresh.
func (s *Store) readLayout(ctx context.Context, table store.TableName) (*layout, error) {
	rows, err := s.readMeta(ctx, table)
	if err != nil {
		return nil, err
	}
	l, err := parseMeta(table, rows)
	if errors.Is(err, store.ErrNoTable) || errors.Is(err, store.ErrTableDisabled) {
		s.forgetLayout(table)
	}
	return l, err
}

func (s *Store) forgetLayout(table store.TableName) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.layouts, table)
}

// Regions implements store.Reader.
func (s *Store) Regions(ctx context.Context, table store.TableName) ([]store.Region, error) {
	var regions []store.Region
	var stale *layout
	err := s.retry(ctx, func() error {
		l, err := s.layoutOf(ctx, table, stale)
		if err != nil {
			return err
		}
		if regions, stale = l.listed, l; regions == nil {
			return errInTransition
		}
		return nil
	})
	return regions, inTable(table, err)
}
