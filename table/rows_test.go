package table_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"hsql/internal/mappingtest"
	"hsql/mapping/layout"
	"hsql/store"
	"hsql/table"
)

func long(n int64) []byte { return binary.BigEndian.AppendUint64(nil, uint64(n)) }

// numbers makes a table of the ids from -1000 to 999, with v = id mod 10 as text, in five regions.
func numbers(t *testing.T, s store.Store, key, options string) *layout.Layout {
	l := mappingtest.Layout(t, uniqueName(), "("+key+", v INT FROM 'd:v' ENCODING text) WITH (families = 'd'"+options+")")
	var mutations []store.Mutation
	var splits [][]byte
	for id := -1000; id < 1000; id++ {
		key, err := l.EncodeKey(mappingtest.Row(t, l, fmt.Sprint(id), "NULL"))
		must(t, err)
		mutations = append(mutations, store.Mutation{Key: key, Edits: []store.Edit{put("d", "v", fmt.Sprint((id+1000)%10))}})
		if slices.Contains([]int{-500, -2, 3, 500}, id) {
			splits = append(splits, key)
		}
	}
	createTable(t, s, l, splits, store.Family{Name: "d"})
	write(t, s, l, mutations...)
	return l
}

func TestRowsFetched(t *testing.T) {
	onBothStores(t, func(t *testing.T, s store.Store) {
		plain := numbers(t, s, "id BIGINT KEY", "")
		salted := numbers(t, s, "id BIGINT KEY 2, salt TINYINT KEY 1 AS (CRC32(id) % 4)", "")
		for _, c := range []struct {
			layout      *layout.Layout
			query, want string
			fetched     int64
		}{
			{plain, "id WHERE id = 7", "7", 1},
			{plain, "id WHERE id BETWEEN -5 AND 5 ORDER BY id", "-5 -4 -3 -2 -1 0 1 2 3 4 5", 11},
			{plain, "id WHERE id IN (600, -7, 5000) ORDER BY id", "-7 600", 2},
			{plain, "id WHERE id BETWEEN 10 AND 11 OR id BETWEEN 900 AND 901 ORDER BY id DESC", "901 900 11 10", 4},
			{plain, "id WHERE id < 2 ORDER BY id DESC LIMIT 4", "1 0 -1 -2", 4},
			{plain, "id ORDER BY id LIMIT 1", "-1000", 1},
			{plain, "id WHERE id IN (1, 2, 3, 4) ORDER BY id LIMIT 2", "1 2", 2},
			{plain, "id WHERE id > 3 AND id < 2", "", 0},
			{plain, "id WHERE v IS NULL", "", 0},
			// The first two rows do not match, so the next request asks for 64.
			{plain, "id WHERE id BETWEEN 10 AND 400 AND v = 9 ORDER BY id LIMIT 2", "19 29", 66},
			{salted, "id WHERE id = -7", "-7", 1},
			{salted, "id WHERE id BETWEEN -2 AND 2 ORDER BY id", "-2 -1 0 1 2", 5},
			{salted, "id ORDER BY id DESC LIMIT 3", "999 998 997", 12},
		} {
			var meter store.Meter
			got, err := readAll(store.WithMeter(t.Context(), &meter), s, mustPlan(t, c.layout, mappingtest.Query(t, c.layout, c.query)), table.Options{})
			if strings.Join(got, " ") != c.want || meter.Rows.Load() != c.fetched || err != nil {
				t.Errorf("%s: got %v, %v from %d rows; want %s from %d", c.query, got, err, meter.Rows.Load(), c.want, c.fetched)
			}
		}
	})
}

func TestLongKeyListKeepsItsOrder(t *testing.T) {
	s := openEmbedded(t)
	l := numbers(t, s, "id BIGINT KEY", "")
	var ids []string
	for id := 10_000; id >= -10_000; id-- {
		ids = append(ids, fmt.Sprint(id))
	}
	got, err := readAll(t.Context(), s, mustPlan(t, l, mappingtest.Query(t, l, "id WHERE id IN ("+strings.Join(ids, ",")+") ORDER BY id DESC")), table.Options{})
	if must(t, err); !slices.Equal(got, ids[9001:11001]) {
		t.Errorf("got %d rows, not 999 down to -1000", len(got))
	}
}

// watched counts open scanners, and calls fault before each reply.
type watched struct {
	store.Reader
	open, replies atomic.Int64
	fault         func(reply int64) error
}

type watchedScanner struct {
	store.Scanner
	of *watched
}

func (w *watched) Scan(ctx context.Context, scan store.Scan) store.Scanner {
	w.open.Add(1)
	return watchedScanner{w.Reader.Scan(ctx, scan), w}
}

func (s watchedScanner) Next() (store.Block, error) {
	if err := s.of.fault(s.of.replies.Add(1)); err != nil {
		return nil, err
	}
	return s.Scanner.Next()
}

func (s watchedScanner) Close() {
	s.of.open.Add(-1)
	s.Scanner.Close()
}

func TestEveryEndingFreesEverything(t *testing.T) {
	s := openEmbedded(t)
	plain := numbers(t, s, "id BIGINT KEY", ", rows_per_rpc = 5")
	salted := numbers(t, s, "id BIGINT KEY 2, salt TINYINT KEY 1 AS (CRC32(id) % 4)", ", rows_per_rpc = 5")
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	for _, c := range []struct {
		layout *layout.Layout
		query  string
	}{{plain, "id"}, {plain, "id ORDER BY id"}, {plain, "id WHERE id > 600"}, {salted, "id ORDER BY id"}} {
		for ending, want := range map[string]string{"close": "EOF", "cancel": "canceled", "error": "unavailable", "panic": "internal error"} {
			if ending == "panic" && c.query == "id WHERE id > 600" {
				continue // it runs on the caller's goroutine
			}
			reader := &watched{Reader: s, fault: func(reply int64) error {
				switch {
				case ending == "panic" && reply == 3:
					panic("a bug")
				case ending == "error" && reply == 30:
					return store.ErrUnavailable
				}
				return nil
			}}
			ctx, cancel := context.WithCancel(t.Context())
			rows := table.Read(ctx, reader, mustPlan(t, c.layout, mappingtest.Query(t, c.layout, c.query)), table.Options{})
			_, err := rows.Next()
			switch ending {
			case "close":
				rows.Close()
			case "cancel":
				cancel()
			}
			for err == nil {
				_, err = rows.Next()
			}
			if _, again := rows.Next(); !strings.Contains(err.Error(), want) || !errors.Is(again, err) || reader.open.Load() != 0 {
				t.Errorf("%s, %s: got %v and then %v, with %d scanners open", c.query, ending, err, again, reader.open.Load())
			}
			// Workers may run only a few replies ahead, of the 400 that there are.
			if ending == "close" && reader.replies.Load() > 30 {
				t.Errorf("%s: read %d replies ahead", c.query, reader.replies.Load())
			}
			cancel()
		}
	}
}

func TestBadCellsFailOrWarn(t *testing.T) {
	s := openEmbedded(t)
	strict, lenient := numbers(t, s, "id BIGINT KEY", ""), numbers(t, s, "id BIGINT KEY", ", on_error = 'null'")
	for _, l := range []*layout.Layout{strict, lenient} {
		edit := put("d", "v", "many")
		write(t, s, l, store.Mutation{Key: long(5000), Edits: []store.Edit{edit}}, store.Mutation{Key: long(-5000), Edits: []store.Edit{edit}})
	}
	if _, err := readAll(t.Context(), s, mustPlan(t, strict, mappingtest.Query(t, strict, "v")), table.Options{}); !errors.As(err, new(*layout.DecodeError)) {
		t.Errorf("got %v, want a DecodeError", err)
	}
	warnings, count := 0, 0
	rows := table.Read(t.Context(), s, mustPlan(t, lenient, mappingtest.Query(t, lenient, "id WHERE v IS NULL")), table.Options{Warn: func(error) { warnings++ }})
	defer rows.Close()
	for batch, err := rows.Next(); !errors.Is(err, io.EOF); batch, err = rows.Next() {
		must(t, err)
		count += batch.Len
	}
	if count != 2 || warnings != 2 {
		t.Errorf("got %d rows and %d warnings, want 2 of each", count, warnings)
	}
}

func TestWideRowComesInPieces(t *testing.T) {
	const cells = 200_000
	onBothStores(t, func(t *testing.T, s store.Store) {
		l := mappingtest.Layout(t, uniqueName(), "(k CHAR(1) KEY, q BIGINT FROM QUALIFIER, v VARCHAR(40) FROM VALUE) WITH (families = 'd')")
		createTable(t, s, l, nil, store.Family{Name: "d"})
		for start := int64(0); start < cells; start += 10_000 {
			m := store.Mutation{Key: []byte("k")}
			for q := range int64(10_000) {
				m.Edits = append(m.Edits, put("d", string(long(start+q)), strings.Repeat("x", 40)))
			}
			write(t, s, l, m)
		}
		rows := table.Read(t.Context(), s, mustPlan(t, l, mappingtest.Query(t, l, "q, v WHERE k = 'k'")), table.Options{})
		defer rows.Close()
		next := int64(0)
		for batch, err := rows.Next(); !errors.Is(err, io.EOF); batch, err = rows.Next() {
			must(t, err)
			if batch.Len > cells/4 || batch.Columns[0].Words[0] != next {
				t.Fatalf("after %d cells came %d, from qualifier %d", next, batch.Len, batch.Columns[0].Words[0])
			}
			next += int64(batch.Len)
		}
		if next != cells {
			t.Errorf("got %d cells", next)
		}
	})
}

func TestBoundsLongerThanAnyKey(t *testing.T) {
	onBothStores(t, func(t *testing.T, s store.Store) {
		l := mappingtest.Layout(t, uniqueName(), "(k VARBINARY(60000) KEY) WITH (families = 'd')")
		createTable(t, s, l, [][]byte{[]byte("b")}, store.Family{Name: "d"})
		for _, key := range []string{"a", "b", "c"} {
			write(t, s, l, store.Mutation{Key: []byte(key), Edits: []store.Edit{put("d", "q", "")}})
		}
		for query, want := range map[string]string{
			"k WHERE k = ?":                             "",
			"k WHERE k > ?":                             "'c'",
			"k WHERE k <= ? ORDER BY k DESC":            "'b' 'a'",
			"k WHERE k <> ? ORDER BY k":                 "'a' 'b' 'c'",
			"k WHERE k = 'a' OR k >= ? ORDER BY k DESC": "'c' 'a'",
		} {
			q := mappingtest.Query(t, l, strings.ReplaceAll(query, "?", "'"+strings.Repeat("b", 40_000)+"'"))
			if got, err := readAll(t.Context(), s, mustPlan(t, l, q), table.Options{}); strings.Join(got, " ") != want || err != nil {
				t.Errorf("%s: got %v, %.300v; want %s", query, got, err, want)
			}
		}
	})
}
