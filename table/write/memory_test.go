package write_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"hsql/store"
	"hsql/table/write"
)

// weighed records the largest answer to a get.
type weighed struct {
	store.Store
	largest *int
}

func (w weighed) Get(ctx context.Context, get store.Get) (store.Block, error) {
	rows, err := w.Store.Get(ctx, get)
	*w.largest = max(*w.largest, len(rows))
	return rows, err
}

func TestStoredRowsCountTowardsTheBudget(t *testing.T) {
	const count, budget = 1000, 1 << 20
	f := embeddedFixture(t)
	for _, inTx := range []bool{false, true} {
		largest := 0
		m := f.mapping(t, "k VARCHAR(9) KEY, n BIGINT FROM 'a:n'").through(weighed{f.store, &largest}, write.Limits{StatementBytes: budget})
		var rows []row
		var want []string
		for i := range count {
			key := fmt.Sprintf("%04d", i)
			m.foreign(key, store.Put, "a:unmapped", strings.Repeat("x", 5000), store.Now)
			m.foreign(key, store.Put, "a:n", long(0), store.Now)
			rows, want = append(rows, row{key, 0}), append(want, key+" 2")
		}
		if inTx {
			m = m.begin()
		}
		upsert := adding(m.source(append(rows, rows...)...), 1)
		upsert.Verb = write.Insert
		result, err := m.run(upsert)
		if err == nil && inTx {
			err = m.tx.Commit(t.Context())
		}
		if err != nil || result[write.Updated] != 2*count || largest > budget {
			t.Errorf("in a transaction: %t; got %v and %v, with %d bytes read at once", inTx, result, err, largest)
		}
		m.wantRows(want...)
	}
}
