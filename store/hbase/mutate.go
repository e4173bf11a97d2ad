package hbase

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"hsql/store"
	"hsql/store/hbase/rpc"
	"hsql/store/hbase/wire"
)

// Mutate implements store.Writer. A mutation is sent again only if the server cannot have applied
// it, or will know it by its nonce.
func (s *Store) Mutate(ctx context.Context, table store.TableName, mutations []store.Mutation) []store.Outcome {
	w := &write{store: s, ctx: ctx, mutations: mutations, outcomes: make([]store.Outcome, len(mutations))}
	tasks := make([]task, len(mutations))
	for i := range mutations {
		if err := mutations[i].Check(); err != nil {
			err = inTable(table, err)
			for i := range w.outcomes {
				w.outcomes[i].Err = err
			}
			return w.outcomes
		}
		tasks[i] = task{index: i, key: mutations[i].Key, size: wire.MutationSize(&mutations[i])}
	}
	s.spread(ctx, table, tasks, w.send)
	for _, t := range tasks {
		if errors.Is(t.err, errPanic) {
			t.err = unknown(t.err)
		}
		if t.err != nil {
			w.outcomes[t.index] = store.Outcome{Err: inTable(table, t.err)}
		}
	}
	return w.outcomes
}

// write is one call of Mutate.
type write struct {
	store     *Store
	ctx       context.Context
	mutations []store.Mutation
	outcomes  []store.Outcome
}

// attempt is a task on its way to a server.
type attempt struct {
	*task
	nonce uint64
}

func (w *write) send(tasks []task) {
	if slices.ContainsFunc(tasks, func(t task) bool { return w.mutations[t.index].If != nil }) {
		if err := w.store.checkConditions(w.ctx, tasks[0].region); err != nil {
			fail(tasks, err)
			return
		}
	}
	attempts := make([]attempt, len(tasks))
	for i := range tasks {
		attempts[i] = attempt{&tasks[i], newNonce()}
	}
	sent, results, err := w.call(attempts)
	for i, result := range results {
		w.record(sent[i].task, result)
	}
	if err == nil {
		return
	}
	link, broken := errors.AsType[*rpc.LinkError](err)
	if broken && !link.Sent || refusedCall(err) {
		for _, a := range sent {
			a.err = err
		}
		return
	}
	for _, a := range sent {
		a.err = unknown(err)
	}
	if broken {
		w.repeatIncrements(sent)
	}
}

// call sends the attempts that can be encoded, and returns those with their results.
func (w *write) call(attempts []attempt) (sent []attempt, results []wire.Result, err error) {
	size := 0
	for _, a := range attempts {
		size += a.size
	}
	multi := wire.Multi{Cells: make(store.Block, 0, size)}
	multi.Request.NonceGroup = &w.store.nonceGroup
	sent = attempts[:0]
	for _, a := range attempts {
		if err := multi.AddMutation(a.region.name, &w.mutations[a.index], a.nonce); err != nil {
			a.err = err
		} else {
			sent = append(sent, a)
		}
	}
	if len(sent) > 0 {
		results, err = w.store.callMulti(w.ctx, sent[0].region.Server, &multi)
	}
	return sent, results, err
}

func (w *write) record(t *task, result wire.Result) {
	switch t.err = result.Err; {
	case t.err == nil:
		w.outcomes[t.index].Applied = !result.Skipped
		if !result.Skipped && len(w.mutations[t.index].Increments) > 0 {
			w.outcomes[t.index].Incremented = result.Cells
		}
	case !refusedAction(t.err):
		t.err = unknown(t.err)
	}
}

// repeatIncrements settles increments whose reply was lost. It asks the same server at once, since
// nonces do not follow a region that moves. A condition would be tested anew, and could now fail.
func (w *write) repeatIncrements(lost []attempt) {
	var increments []attempt
	for _, a := range lost {
		if m := &w.mutations[a.index]; len(m.Increments) > 0 && m.If == nil {
			increments = append(increments, a)
		}
	}
	sent, results, _ := w.call(increments) // after another failure the outcomes stay unknown
	for i, result := range results {
		// For a known nonce the server reads back the old cells, which later increments may have replaced.
		cells := 0
		for range result.Cells.Cells() {
			cells++
		}
		if result.Err == nil && cells == len(w.mutations[sent[i].index].Increments) {
			w.record(sent[i].task, result)
		}
	}
}

// refusedCall reports whether an exception for a whole call is one that comes before any work.
func refusedCall(err error) bool {
	kind := troubleOf(err)
	return kind == busy || kind == moved || storeErrors[thrown(err)] != nil
}

// refusedAction is the same for one mutation. Other exceptions, such as a failure to sync the log,
// can follow a write.
func refusedAction(err error) bool {
	switch thrown(err) {
	case "DoNotRetryIOException", "FailedSanityCheckException", "SpaceLimitingException",
		"ConstraintException", "WrongRegionException", "WrongRowIOException":
		return true
	}
	return refusedCall(err)
}

func unknown(cause error) error { return fmt.Errorf("%w: %w", store.ErrUnknownOutcome, cause) }
