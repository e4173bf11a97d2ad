package embedded

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"hsql/store"
)

const childFolder = "HSQL_TEST_CHILD_FOLDER"

// runChild makes the test binary a program that writes rows until it is killed, and prints the key
// of each one that the store has acknowledged.
func runChild() {
	dir := os.Getenv(childFolder)
	if dir == "" {
		return
	}
	s, err := Open(dir)
	if err != nil {
		log.Fatal(err)
	}
	for writer := range 4 {
		go func() {
			for i := 0; ; i++ {
				row := fmt.Sprintf("%d-%d-%d", os.Getpid(), writer, i)
				if err := writePair(s, row); err != nil {
					log.Fatal(err)
				}
				fmt.Println(row)
			}
		}()
	}
	_, _ = io.Copy(io.Discard, os.Stdin) // ends if the test dies first
	os.Exit(1)
}

// writePair writes two cells, large enough to make Pebble start new logs and flush.
func writePair(s *Store, row string) error {
	edits := []store.Edit{edit(store.Put, "d", "q", 1, strings.Repeat("x", 4000)), edit(store.Put, "k", "q", 1, row)}
	return s.Mutate(context.Background(), testTable, []store.Mutation{{Key: []byte(row), Edits: edits}})[0].Err
}

// wantPairs checks that the acknowledged rows are there, and that no row is there in part.
func wantPairs(t *testing.T, s *Store, acknowledged []string) {
	t.Helper()
	cells := map[string]int{}
	for _, cell := range read(t, s, store.Scan{}) {
		row, _, _ := strings.Cut(cell, " ")
		cells[row]++
	}
	for row, n := range cells {
		if n != 2 {
			t.Fatalf("row %s has %d cells", row, n)
		}
	}
	for _, row := range acknowledged {
		if cells[row] == 0 {
			t.Fatalf("row %s was acknowledged and is lost", row)
		}
	}
}

func TestKilledProcessLosesNothing(t *testing.T) {
	dir := t.TempDir()
	s := openFolder(t, dir)
	must(t, s.CreateTable(t.Context(), testDefinition, nil))
	var acknowledged []string
	for _, killAfter := range []int{1, 70, 1200, 300} {
		must(t, s.Close())
		child := exec.CommandContext(t.Context(), os.Args[0])
		child.Env, child.Stderr = append(os.Environ(), childFolder+"="+dir), os.Stderr
		_, err := child.StdinPipe()
		must(t, err)
		stdout, err := child.StdoutPipe()
		must(t, err)
		must(t, child.Start())

		n := 0
		for lines := bufio.NewScanner(stdout); lines.Scan(); {
			acknowledged = append(acknowledged, lines.Text())
			if n++; n == killAfter {
				_, err := Open(dir)
				wantMessage(t, err, "is in use")
				must(t, child.Process.Kill())
			}
		}
		wantMessage(t, child.Wait(), "killed")
		s = openFolder(t, dir)
		wantPairs(t, s, acknowledged)
	}
}

// A killed process leaves what it wrote to the kernel. A power cut leaves only what it synced.
func TestPowerCutLosesNothing(t *testing.T) {
	disk := vfs.NewCrashableMem()
	s, err := open("", disk)
	must(t, err)
	defer func() { must(t, s.Close()) }()
	must(t, s.CreateTable(t.Context(), testDefinition, nil))
	var acknowledged []string
	for i := range 200 {
		acknowledged = append(acknowledged, fmt.Sprint(i))
		must(t, writePair(s, fmt.Sprint(i)))
		if i%20 == 0 {
			restarted, err := open("", disk.CrashClone(vfs.CrashCloneCfg{}))
			must(t, err)
			wantPairs(t, restarted, acknowledged)
			must(t, restarted.Close())
		}
	}
}

func TestWritersShareSyncs(t *testing.T) {
	var syncs atomic.Int64
	slowDisk := errorfs.Wrap(vfs.NewMem(), errorfs.InjectorFunc(func(op errorfs.Op) error {
		if (op.Kind == errorfs.OpFileSync || op.Kind == errorfs.OpFileSyncData) && strings.HasSuffix(op.Path, ".log") {
			syncs.Add(1)
			time.Sleep(20 * time.Millisecond)
		}
		return nil
	}))
	s, err := open("", slowDisk)
	must(t, err)
	defer func() { must(t, s.Close()) }()
	must(t, s.CreateTable(t.Context(), testDefinition, nil))

	batch := make([]store.Mutation, 64)
	for i := range batch {
		batch[i] = store.Mutation{Key: fmt.Append(nil, i), Edits: []store.Edit{edit(store.Put, "d", "q", 1, "x")}}
	}
	syncs.Store(0)
	must(t, s.Mutate(t.Context(), testTable, batch)[0].Err)
	equal(t, "syncs for one call", syncs.Swap(0), 1)

	var writers sync.WaitGroup
	for i := range batch {
		writers.Go(func() { equal(t, "applied", s.Mutate(t.Context(), testTable, batch[i:i+1])[0].Applied, true) })
	}
	writers.Wait()
	if n := syncs.Load(); n > int64(len(batch)/2) {
		t.Errorf("%d concurrent calls took %d syncs", len(batch), n)
	}
}
