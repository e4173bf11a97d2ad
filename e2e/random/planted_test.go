package random

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestPlantedBugs flips one bound at a time, in a copy of a source file, and wants the short run to fail.
func TestPlantedBugs(t *testing.T) {
	if !*long {
		t.Skip("builds the server anew for each bug; run with -long")
	}
	for _, bug := range []struct{ name, file, right, wrong string }{
		{"key range ends one early", "pushdown/spans.go", "s.Stop = store.KeyAfter(iv.High.Value.Bytes)", "s.Stop = iv.High.Value.Bytes"},
		{"cell filter starts one late", "pushdown/filters.go", "iv.Low, store.GreaterOrEqual, store.Greater", "iv.Low, store.Greater, store.Greater"},
		{"mirrored bound loses its equal", "sqlengine/scan/predicate.go", "return compare.GreaterOrEqual", "return compare.Greater"},
	} {
		t.Run(bug.name, func(t *testing.T) {
			path := must(filepath.Abs(filepath.Join("..", "..", bug.file)))
			source := string(must(os.ReadFile(path)))
			if strings.Count(source, bug.right) != 1 {
				t.Fatalf("%s no longer holds %q once", bug.file, bug.right)
			}
			flipped := tempFile(t, []byte(strings.Replace(source, bug.right, bug.wrong, 1)))
			overlay := tempFile(t, must(json.Marshal(map[string]map[string]string{"Replace": {path: flipped}})))
			out, _ := exec.Command("go", "test", "-tags", "gms_pure_go", "-overlay", overlay, "-failfast", "-run", "TestRandom/embedded").CombinedOutput()
			_, report, caught := strings.Cut(string(out), differs)
			if !caught {
				t.Fatalf("the bug went unnoticed:\n%s", out)
			}
			report, _, _ = strings.Cut(report, "to repeat")
			t.Log("caught:", report)
		})
	}
}

func tempFile(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
